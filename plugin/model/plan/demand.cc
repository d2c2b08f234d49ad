#include "model/plan/demand.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "model/plan/tuning.h"
#include "model/schedule/turning.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;
using Mode = Grouping::Mode;

DimSet axes_of(const Layout &layout, const Slot &slot) {
  DimSet axes = 0;
  for (const NodeId axis : slot.axes)
    axes |= only(layout.node(axis).dim);
  return axes;
}

class Tally {
public:
  Tally(const Context &context, const Layout &layout, const Storage &storage, NodeId block,
        const std::vector<ActiveGroup> &groups, const std::vector<StatementId> &passed)
      : context_(context), machine_(context.machine()), layout_(layout), storage_(storage),
        block_(block), groups_(groups), passed_(passed), seen_streams_(context.streams().size()) {
    const NodeId loop = layout.loop_around(block);
    if (loop != none && layout.is_innermost(loop))
      inner_ = layout.node(loop).dim;
    for (const ActiveGroup &group : groups)
      if (group.grouping.lanes > 1)
        vector_ = &group;
  }

  Demand run() {
    for (const StepId id : layout_.steps(block_)) {
      step_ = id;
      add_step(id);
      add_buffers(id);
    }
    if (inner_ != none)
      add_spills();
    return demand_;
  }

private:
  const Statement &statement(StatementId id) const { return context_.nest().statements[id]; }
  bool by_gcc() const { return vector_ && vector_->grouping.mode == Mode::Delegated; }
  bool is_vector(DimSet dims) const { return vector_ && (dims & only(vector_->dim)); }
  double lanes() const { return vector_->grouping.lanes; }
  // The vectors that hold one copy's values of BYTES.
  double parts(unsigned bytes) const {
    return std::ceil(lanes() * bytes / (by_gcc() ? machine_.vector_bytes : machine_.lane_bytes));
  }

  bool is_in_order(long bytes) const { return !machine_.interleaves_lanes || parts(bytes) == 1; }

  // The copies of something that changes with DIMS.
  double copies(DimSet dims) const {
    double count = 1;
    for (const ActiveGroup &group : groups_)
      if (dims & only(group.dim))
        count *= group.grouping.copies;
    return count;
  }

  // The same for an access. Copies that are at fixed distances along one row share addresses.
  double addresses(const Stream &stream) const {
    double count = 1;
    double along_row = 1;
    unsigned pitch = none;
    for (const ActiveGroup &group : groups_)
      for (const Stream::Motion &motion : stream.motions) {
        if (motion.dim != group.dim)
          continue;
        const bool is_fixed = !group.grouping.overlaps() && group.grouping.lanes == 1;
        if (is_fixed && (pitch == none || pitch == motion.pitch)) {
          pitch = motion.pitch;
          along_row += group.grouping.copies - 1;
        } else {
          count *= group.grouping.copies;
        }
      }
    return count * along_row;
  }

  // The registers that hold the addresses of STREAM's copies, or their distances.
  double pointers(const Stream &stream) const {
    double count = stream.rows;
    for (const ActiveGroup &group : groups_) {
      const std::optional<long> stride = stream.stride(group.dim);
      if (!stride && group.dim != inner_)
        count *= group.grouping.width();
      else if (stride != 0 && group.grouping.overlaps() && group.dim != inner_)
        count += group.grouping.copies - 1;
    }
    return count;
  }

  StatementId predicate_of(const Statement &it) const {
    return std::count(passed_.begin(), passed_.end(), it.predicate) ? none : it.predicate;
  }

  // Whether STEP loads what its block has just loaded or stored, as fused loops do.
  bool is_at_hand(StepId step) const {
    const StatementId id = layout_.step(step).statement;
    const std::vector<Statement> &seen = context_.view().statements;
    if (seen[id].kind != Kind::Load || !seen[id].access.affine())
      return false;
    for (unsigned before = step; before-- > layout_.site(block_).first_step;) {
      const StatementId other = layout_.step(StepId(before)).statement;
      if (context_.stream_of(other) == context_.stream_of(id) && seen[other].predicate == none &&
          seen[other].access.offset == seen[id].access.offset)
        return true;
      if (context_.nest().may_conflict(other, id))
        return false;
    }
    return false;
  }

  void add_step(StepId step) {
    const StatementId id = layout_.step(step).statement;
    const Statement &it = statement(id);
    if (is_at_hand(step))
      return;
    DimSet dims = context_.varies(id);
    const StatementId predicate = predicate_of(it);
    const DimSet tested = predicate == none ? 0 : predicate_dims(context_, layout_, storage_, step);
    dims |= tested;
    const bool is_masked = predicate != none && is_vector(tested);
    double count = copies(dims);
    bool stays = inner_ == none || (dims & only(inner_));

    if (const unsigned number = context_.stream_of(id); number != none && predicate == none) {
      const Stream &stream = context_.streams()[number];
      // What is at one address throughout the loop, or throughout its copies, stays in a register.
      count = addresses(stream);
      dims = stream.dims;
      if (inner_ != none && stays && !(dims & only(inner_)) && !is_vector(only(inner_))) {
        stays = false;
        if (it.writes())
          hold(it, dims, count, true);
      }
    }
    if (stays)
      note_stream(id);

    const Ports one = is_vector(dims) ? vector_ports(id, is_masked) : scalar_ports(id);
    const bool branches = predicate != none && !is_masked;
    (!stays                                      ? demand_.once
     : branches && !context_.is_usual(predicate) ? demand_.sometimes
                                                 : demand_.always)
        .add(one, branches ? count * context_.share(id) : count);
    // A lane that is on its own has its own address, too.
    const bool is_scattered =
        it.accesses_memory() && is_vector(dims) && one.loads + one.stores >= lanes();
    demand_.size += count * (one.instructions() + (is_scattered ? lanes() : 0));
    if (stays)
      add_branch(branches ? predicate : none);
    if (it.kind == Kind::Update)
      carry(it, dims, storage_.slots()[storage_.variable(step)]);
    else if (!stays && it.kind == Kind::Load && !is_accumulator(id))
      hold(it, dims, count, false);
  }

  // Whether the element that LOAD reads is also stored, and so has the store's register.
  bool is_accumulator(StatementId load) const {
    const unsigned stream = context_.stream_of(load);
    return stream != none && context_.streams()[stream].is_written &&
           std::any_of(layout_.steps(block_).begin(), layout_.steps(block_).end(), [&](StepId it) {
             const StatementId other = layout_.step(it).statement;
             return statement(other).writes() && context_.stream_of(other) == stream &&
                    statement(other).predicate == none;
           });
  }

  // A variable stays in registers, even if it is in a buffer between the runs of its loop.
  void carry(const Statement &update, DimSet dims, const Slot &slot) {
    if (slot.in_memory() && (inner_ == none || (slot.dims & only(inner_))))
      return;
    hold(update, dims, copies(slot.dims), true);
    if (!slot.in_memory())
      return;
    const double moves = copies(slot.dims) * (is_vector(slot.dims) ? parts(update.work.bytes) : 1);
    demand_.once.loads += moves;
    demand_.once.stores += moves;
    demand_.size += 2 * moves;
  }

  // A run of steps shares one test, but lanes take their turns step by step.
  void add_branch(StatementId predicate) {
    const bool is_new = std::exchange(last_predicate_, predicate) != predicate;
    if (predicate == none)
      return;
    const DimSet dims = context_.varies(predicate);
    const bool in_turns = std::any_of(groups_.begin(), groups_.end(), [&](const ActiveGroup &it) {
      return it.grouping.mode == Mode::Lanes && (dims & only(it.dim));
    });
    if (is_new || in_turns) {
      demand_.always.arithmetic += tuning::branch_slots * copies(dims);
      demand_.size += tuning::branch_slots * copies(dims);
    }
  }

  Ports scalar_ports(StatementId id) const {
    const Statement &it = statement(id);
    Ports ports;
    (it.kind == Kind::Load    ? ports.loads
     : it.kind == Kind::Store ? ports.stores
                              : ports.arithmetic) = it.work.slots;
    ports.busy = it.work.busy;
    return ports;
  }

  Ports vector_ports(StatementId id, bool is_masked) const {
    const Statement &it = statement(id);
    if (it.kind == Kind::Call)
      return call_ports(id, is_masked);
    if (it.accesses_memory())
      return access_ports(id, is_masked);
    const Work &work = it.work;
    if (!by_gcc() && !work.in_lanes)
      return lane_by_lane(id, is_masked, work.slots > 0 ? 2 : 0);
    Ports ports;
    const double vectors = parts(work.widest);
    const bool changes_width = work.widest != work.bytes && !work.is_truth;
    (changes_width ? ports.shuffles : ports.arithmetic) =
        vectors * (changes_width ? std::max(work.slots, 1.0) : work.slots);
    ports.arithmetic +=
        vectors * work.slots * ((by_gcc() ? work.gcc_factor : work.lane_factor) - 1);
    if (by_gcc() && !work.is_floating && work.widest * lanes() > machine_.vector_bytes)
      ports.arithmetic *= tuning::narrowing_discount;
    // Idle lanes get harmless operands, unless arithmetic under the same mask has made them so.
    if (is_masked && work.may_trap)
      for (const StatementId operand : it.operands)
        if (const Statement &from = statement(operand);
            from.kind != Kind::Compute || from.predicate != it.predicate || !from.work.may_trap)
          ports.arithmetic += vectors;
    const bool is_wide =
        (by_gcc() ? machine_.vector_bytes : machine_.lane_bytes) > tuning::divider_bytes;
    if (work.adds_lanes_in_turn) {
      ports.arithmetic = lanes();
      ports.shuffles = lanes() - vectors;
    }
    ports.busy = work.busy * std::min(lanes(), vectors * (is_wide ? tuning::wide_division
                                                                  : tuning::vector_division));
    return ports;
  }

  // MOVES are the shuffles that take each lane's operands out of vectors, and put its result in
  // one.
  Ports lane_by_lane(StatementId id, bool is_masked, double moves) const {
    Ports ports;
    ports.add(scalar_ports(id), lanes());
    ports.shuffles += lanes() * (moves + is_masked);
    ports.arithmetic += is_masked ? lanes() * tuning::branch_slots : 0;
    ports.busy += is_masked ? lanes() * tuning::lane_branch_cycles : 0;
    return ports;
  }

  // Whether unrolled copies read along the rows that the lanes of the load ID are across.
  bool is_turned(StatementId id) const {
    const Statement &it = statement(id);
    if (by_gcc() || !is_in_order(it.access.size.to_long()) ||
        !may_turn(context_.nest(), layout_, step_, vector_->grouping.lanes, machine_.lane_bytes))
      return false;
    return std::any_of(groups_.begin(), groups_.end(), [&](const ActiveGroup &group) {
      return group.grouping.mode == Mode::Unrolled &&
             context_.stride(id, group.dim) == it.access.size.to_long() &&
             group.grouping.copies % turned_side(it.access) == 0;
    });
  }

  // Each vector is put together from pieces of rows, and shuffled once for each halving of a side.
  Ports turned_ports(long size) const {
    Ports ports;
    const double pieces = static_cast<double>(machine_.lane_bytes) / turned_bytes;
    ports.loads = parts(size) * pieces;
    ports.arithmetic = parts(size) * (pieces - 1);
    ports.shuffles =
        parts(size) * std::log2(static_cast<double>(turned_bytes) / static_cast<double>(size));
    return ports;
  }

  // Under a mask, the lanes are looked at only if one of them calls.
  Ports call_ports(StatementId id, bool is_masked) const {
    Ports ports;
    ports.add(lane_by_lane(id, is_masked, 2),
              is_masked ? std::min(1.0, context_.share(id) * lanes()) : 1);
    ports.arithmetic += is_masked ? lanes() : 0;
    return ports;
  }

  Ports access_ports(StatementId id, bool is_masked) const {
    const Statement &it = statement(id);
    const long size = it.access.size.to_long();
    const long stride = context_.stride(id, vector_->dim).value_or(0);
    const long farthest = by_gcc() ? tuning::widest_interleave * size : size;
    const bool is_whole =
        stride != 0 && std::abs(stride) <= farthest &&
        (by_gcc() || (it.work.in_lanes && std::abs(stride) == size && is_in_order(size))) &&
        (!is_masked || (stride == size && it.work.maskable));
    if (!is_whole && !is_masked && is_turned(id))
      return turned_ports(size);
    if (!is_whole)
      return lane_by_lane(id, is_masked, it.access.affine() ? 1 : 2);
    Ports ports;
    const double vectors = parts(size);
    if (it.writes())
      ports.stores = vectors * (is_masked ? tuning::masked_store_slots : machine_.vector_store);
    else
      ports.loads = vectors * machine_.vector_load;
    // A store whose mask is empty is skipped. Where lanes disagree, the original mispredicts.
    if (it.writes() && is_masked && machine_.masks_are_vectors)
      ports.microcode = vectors * tuning::masked_store_stall * context_.share(id);
    if (stride != size)
      ports.shuffles = vectors * static_cast<double>(std::abs(stride)) / static_cast<double>(size);
    return ports;
  }

  // Each element of a buffer is loaded or stored once in a block, however many steps use it.
  void add_buffers(StepId step) {
    for (std::size_t i = 0; i < storage_.input_count(step); i++)
      touch(storage_.input(step, i).slot, false);
    for (const SlotId slot : storage_.slot_ids())
      if (storage_.slots()[slot].writer == step && storage_.variable(step) == none)
        touch(slot, true);
    touch(storage_.variable(step), statement(layout_.step(step).statement).writes());
  }

  void touch(SlotId id, bool is_write) {
    if (id == none || std::count(seen_slots_.begin(), seen_slots_.end(), 2 * id + is_write))
      return;
    seen_slots_.push_back(2 * id + is_write);
    const Slot &slot = storage_.slots()[id];
    const Statement &writer = statement(layout_.step(slot.writer).statement);
    const DimSet axes = axes_of(layout_, slot);
    if (!slot.in_memory() || (inner_ != none && !(axes & only(inner_)))) {
      if (!is_write && !writer.accesses_variable()) {
        const DimSet dims = context_.varies(layout_.step(slot.writer).statement);
        hold(writer, dims, copies(dims), false);
      }
      return;
    }
    const double count = copies(axes) * (is_vector(axes) ? parts(writer.work.bytes) : 1);
    (is_write ? demand_.always.stores : demand_.always.loads) += count;
    demand_.size += count;
  }

  void note_stream(StatementId id) {
    const unsigned number = context_.stream_of(id);
    if (number == none || seen_streams_[number])
      return;
    seen_streams_[number] = true;
    const Stream &stream = context_.streams()[number];
    general_.fixed += pointers(stream);
    demand_.size += tuning::address_slots * pointers(stream);
    // A small core has few addressing modes, and so steps each pointer by itself.
    if (machine_.is_small && inner_ != none)
      demand_.always.arithmetic += pointers(stream) - 1;
    if (inner_ == none || machine_.is_small || !is_far(stream, inner_))
      return;
    // A walk down a column meets a new line, and often a new page, in each iteration.
    double lines = stream.rows;
    for (const ActiveGroup &group : groups_)
      lines *= is_far(stream, group.dim) ? group.grouping.width() : 1;
    const bool is_across = vector_ && vector_->dim == inner_ && !by_gcc();
    demand_.stalls += lines * (stream.is_written ? tuning::column_store_stall
                               : is_across       ? tuning::column_vector_stall
                                                 : tuning::column_load_stall);
  }

  bool is_far(const Stream &stream, DimId dim) const {
    const std::optional<long> stride = stream.stride(dim);
    return stride ? std::abs(*stride) >= long{machine_.line_bytes} : stream.has_known_stride();
  }

  // COUNT values like that of IT, which changes with DIMS, stay in registers throughout the loop.
  void hold(const Statement &it, DimSet dims, double count, bool is_carried) {
    const bool in_vector = is_vector(dims) && (by_gcc() || it.work.in_lanes);
    const bool in_value = machine_.value_registers && (vector_ || it.work.is_floating);
    const double words = std::ceil(static_cast<double>(it.work.bytes) / machine_.word_bytes);
    const double each =
        in_vector ? parts(it.work.bytes) : (is_vector(dims) ? lanes() : 1) * (in_value ? 1 : words);
    File &file = in_value ? values_ : general_;
    (is_carried ? file.carried : file.fixed) += count * each;
  }

  // In a tile of two dimensions, one row's loads are kept while the other rows use them.
  double shared_loads() const {
    const auto has_copies = [](const ActiveGroup &it) { return it.grouping.copies > 1; };
    const auto last = std::find_if(groups_.rbegin(), groups_.rend(), has_copies);
    return std::count_if(groups_.begin(), groups_.end(), has_copies) > 1 ? last->grouping.copies
                                                                         : 0;
  }

  struct File {
    double carried = 0; // Registers that the loop changes.
    double fixed = 0;   // Those that it only reads.
  };

  void add_spills() {
    (values_.carried > 0 ? values_ : general_).carried += shared_loads();
    general_.carried += 2; // The counter and its end.
    spill(general_, machine_.address_registers, machine_.word_bytes);
    if (machine_.value_registers)
      spill(values_, machine_.value_registers, vector_ ? machine_.vector_bytes : sizeof(double));
  }

  void spill(const File &file, double registers, double bytes) {
    const double room = registers - tuning::scratch_registers;
    const double all = std::max(0.0, file.carried + file.fixed - room);
    const double carried = std::max(0.0, file.carried - room);
    demand_.always.loads += all;
    demand_.always.stores += carried;
    demand_.size += 2 * all;
    demand_.spilled_bytes += all * bytes;
    demand_.spills_recurrence |= carried > 0;
  }

  const Context &context_;
  const Machine &machine_;
  const Layout &layout_;
  const Storage &storage_;
  NodeId block_;
  const std::vector<ActiveGroup> &groups_;
  const std::vector<StatementId> &passed_;
  DimId inner_ = none; // Of the loop around the block, if that is an innermost one.
  const ActiveGroup *vector_ = nullptr;
  Demand demand_;
  StepId step_; // That is being tallied.
  File general_, values_;
  std::vector<bool> seen_streams_;
  std::vector<unsigned> seen_slots_;
  StatementId last_predicate_ = none;
};

} // namespace

void Ports::add(const Ports &other, double times) {
  arithmetic += times * other.arithmetic;
  shuffles += times * other.shuffles;
  loads += times * other.loads;
  stores += times * other.stores;
  busy += times * other.busy;
  microcode += times * other.microcode;
}

double Ports::cycles(const Machine &machine) const {
  const double width = machine.issue_width;
  const auto port = [&](double count, double share) {
    return count / std::max(1.0, width * share);
  };
  const double issue = instructions() / width;
  const double limit =
      std::max({issue, port(arithmetic + shuffles, tuning::arithmetic_share),
                port(shuffles, tuning::shuffle_share), port(loads, tuning::load_share),
                port(stores, tuning::store_share), busy});
  return (1 - tuning::contention) * limit + tuning::contention * issue + microcode;
}

DimSet predicate_dims(const Context &context, const Layout &layout, const Storage &storage,
                      StepId step) {
  const Statement &it = context.nest().statements[layout.step(step).statement];
  const SlotId slot = storage.input(step, it.operands.size()).slot;
  return context.varies(it.predicate) | (slot == none ? 0 : axes_of(layout, storage.slots()[slot]));
}

Demand demand_of(const Context &context, const Layout &layout, const Storage &storage, NodeId block,
                 const std::vector<ActiveGroup> &groups, const std::vector<StatementId> &passed) {
  return Tally(context, layout, storage, block, groups, passed).run();
}

std::pair<unsigned, unsigned> element_bytes(const Context &context, const Layout &layout,
                                            NodeId loop) {
  std::pair<unsigned, unsigned> bytes{sizeof(double), 1};
  for (const StepId step : layout.steps(loop)) {
    const StatementId id = layout.step(step).statement;
    const Statement &it = context.nest().statements[id];
    const bool counts = it.accesses_memory() || it.accesses_variable() || it.work.slots > 0;
    if (counts && !it.work.is_truth && (context.varies(id) & only(layout.node(loop).dim)))
      bytes = {std::min(bytes.first, it.work.bytes), std::max(bytes.second, it.work.bytes)};
  }
  bytes.second = std::clamp<unsigned>(bytes.second, bytes.first, sizeof(double));
  return bytes;
}

} // namespace cleave
