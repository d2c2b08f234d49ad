#include "model/plan/iteration.h"

#include <algorithm>
#include <utility>

#include "model/plan/traffic.h"

namespace cleave {
namespace {

// Of the instructions that a processor can start in a cycle, the share that can be each of these.
constexpr double load_share = 0.5;
constexpr double store_share = 0.25;
constexpr double arithmetic_share = 0.75;
// Registers that the temporaries of a loop body need.
constexpr double scratch_registers = 3;
// Instructions to test a condition and branch on it.
constexpr double branch_slots = 2;
// Elements up to this far apart are loaded as whole vectors and then picked out.
constexpr long widest_interleave = 4;

// Counts what one iteration asks of the processor.
class Tally {
public:
  Tally(const Body &body, bool vector)
      : body_(body), machine_(body.context.machine), vector_(vector) {
    for (unsigned leaf = body.first; leaf < body.end; leaf++) {
      if (body.varies(leaf) & only(body.loop)) {
        add_statement(leaf);
        add_slots(leaf);
        add_gate(leaf);
      } else if (body.statement(leaf).kind == Statement::Kind::Load) {
        held_ += body.copies(leaf, body.varies(leaf));
      }
    }
  }

  Iteration result() const {
    Iteration it;
    it.lanes = vector_ ? std::max(1.0, machine_.vector_bytes / narrowest_) : 1;
    const Traffic traffic = memory_traffic(body_);
    const double spills =
        std::max(0.0, held_ + scratch_registers - machine_.value_registers) +
        std::max(0.0, traffic.pointers + scratch_registers - machine_.address_registers);
    const double loads = loads_ + spills / it.lanes;
    const double counting = 1.5 / it.lanes;
    it.instructions = arithmetic_ + loads + stores_ + counting;
    const double width = machine_.issue_width;
    const auto port = [&](double count, double share) {
      return count / std::max(1.0, width * share);
    };
    const double limit = std::max({it.instructions / width, port(arithmetic_, arithmetic_share),
                                   port(loads, load_share), port(stores_, store_share), busy_,
                                   traffic.streaming, 1 / it.lanes});
    // No limit is met in full while the others compete for the same cycles.
    it.cycles = 0.75 * limit + 0.25 * it.instructions / width + traffic.stalls;
    return it;
  }

private:
  // The instructions that one element of BYTES needs, where a scalar needs one.
  double share(double bytes) const { return vector_ ? bytes / machine_.vector_bytes : 1; }

  void add_statement(unsigned leaf) {
    const Statement &statement = body_.statement(leaf);
    const Work &work = statement.work;
    const double count = body_.copies(leaf, body_.varies(leaf)) * (vector_ ? 1 : work.frequency);
    narrowest_ = std::min<double>(narrowest_, work.bytes);
    if (statement.accesses_memory()) {
      add_access(statement, count);
      return;
    }
    arithmetic_ += count * work.slots * share(work.widest);
    // A vector divider is about half as wide as the vectors.
    busy_ += count * work.busy * std::min(1.0, 2 * share(work.widest));
    if (statement.kind == Statement::Kind::Update && statement.carrier == body_.loop)
      held_ += count;
  }

  void add_access(const Statement &statement, double count) {
    double &accesses = statement.writes() ? stores_ : loads_;
    const std::optional<Integer> stride = body_.context.nest.stride(statement.access, body_.loop);
    const Integer &size = statement.access.size;
    if (!vector_) {
      accesses += count;
    } else if (stride && *stride != 0 && abs(*stride) <= size * widest_interleave) {
      const double vectors = count * share(size.to_double());
      const double masked = statement.predicate != none && statement.writes() ? 4 : 1;
      accesses +=
          vectors * masked * (statement.writes() ? machine_.vector_store : machine_.vector_load);
      arithmetic_ += *stride == size ? 0 : vectors * (abs(*stride).to_double() / size.to_double());
    } else {
      accesses += count;
      arithmetic_ += count * (statement.access.affine() ? 1.5 : 2.5);
    }
  }

  // A loop's gate is tested once, ahead of the loop, unless a loop that the gate varies with has
  // moved inside. Then scalar code tests it in every iteration, and in every unrolled copy.
  void add_gate(unsigned leaf) {
    const Statement &statement = body_.statement(leaf);
    const StatementId gate = body_.context.nest.loops[statement.loop].gate;
    if (vector_ || gate == none || statement.predicate != gate ||
        std::exchange(last_gate_, gate) == gate)
      return;
    const LoopSet open = body_.storage.leaves[leaf].open_loops(body_.depth);
    if (const LoopSet inside = body_.context.varies[gate] & ~open)
      arithmetic_ += branch_slots * body_.copies(leaf, inside);
  }

  // Each element of a buffer is loaded or stored once in an iteration, however many steps use it.
  void add_slots(unsigned leaf) {
    const Storage::Wiring &wiring = body_.storage.wiring[leaf];
    for (const unsigned slot : wiring.inputs)
      touch(leaf, slot, false);
    for (const unsigned slot : wiring.outputs)
      touch(leaf, slot, true);
    touch(leaf, wiring.variable, body_.statement(leaf).writes());
  }

  void touch(unsigned leaf, unsigned id, bool write) {
    if (id == none)
      return;
    const Slot &slot = body_.storage.slots[id];
    LoopSet loops = 0;
    for (const Node *tile : slot.tiles)
      loops |= only(tile->loop);
    if (!(loops & only(body_.loop)) || std::count(seen_.begin(), seen_.end(), 2 * id + write))
      return;
    seen_.push_back(2 * id + write);
    narrowest_ = std::min<double>(narrowest_, slot.bytes);
    (write ? stores_ : loads_) += body_.copies(leaf, loops) * share(slot.bytes);
  }

  const Body &body_;
  const Machine &machine_;
  bool vector_;
  double arithmetic_ = 0, loads_ = 0, stores_ = 0, busy_ = 0;
  double held_ = 0;       // Values that stay in registers throughout the loop.
  double narrowest_ = 16; // Bytes of the narrowest element.
  std::vector<unsigned> seen_;
  StatementId last_gate_ = none; // A run of statements shares one test.
};

// Runs a few iterations on a processor with no limit but latency, and measures their pace.
double recurrence_of(const Body &body) {
  constexpr unsigned warm_up = 2;
  constexpr unsigned measured = 4;
  if (body.carried.empty())
    return 0;
  const Nest &nest = body.context.nest;
  std::vector<std::vector<double>> ready(warm_up + measured,
                                         std::vector<double>(body.end - body.first));
  for (unsigned round = 0; round < ready.size(); round++) {
    std::vector<double> &now = ready[round];
    for (const Dependence *dependence : body.carried) {
      const long distance = dependence->distance(nest.loops[body.loop].depth).value_or(0);
      if (dependence->kind != Dependence::Kind::Flow || distance <= 0 || distance > round)
        continue;
      double &start = now[body.leaf_of[dependence->sink] - body.first];
      // Through memory too there is no delay, since the value can be kept in a register.
      start =
          std::max(start, ready[round - distance][body.leaf_of[dependence->source] - body.first]);
    }
    for (unsigned leaf = body.first; leaf < body.end; leaf++) {
      double &time = now[leaf - body.first];
      for (const unsigned producer : body.storage.wiring[leaf].producers)
        if (producer != none && producer >= body.first)
          time = std::max(time, now[producer - body.first]);
      const Statement &statement = body.statement(leaf);
      if (!statement.accesses_memory() || !statement.access.affine())
        time += statement.work.latency * statement.work.frequency;
    }
  }
  double pace = 0;
  for (unsigned i = 0; i < body.end - body.first; i++)
    pace = std::max(pace, (ready.back()[i] - ready[warm_up - 1][i]) / measured);
  return pace;
}

} // namespace

Iteration scalar_iteration(const Body &body) {
  Iteration it = Tally(body, false).result();
  it.recurrence = recurrence_of(body);
  return it;
}

Iteration vector_iteration(const Body &body) {
  Iteration it = Tally(body, true).result();
  // A vector load that straddles a fresh store waits until that store has reached the cache.
  const unsigned depth = body.context.nest.loops[body.loop].depth;
  const auto straddles = [&](const Dependence *dependence) {
    return dependence->through_memory() && dependence->kind == Dependence::Kind::Flow &&
           static_cast<double>(dependence->distance(depth).value_or(0)) < it.lanes;
  };
  if (std::any_of(body.carried.begin(), body.carried.end(), straddles))
    it.cycles += 3 * body.context.machine.store_to_load / it.lanes;
  return it;
}

} // namespace cleave
