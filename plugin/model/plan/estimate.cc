#include "model/plan/estimate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "model/plan/traffic.h"
#include "model/plan/tuning.h"
#include "model/schedule/form.h"
#include "model/schedule/gate.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;

// The time of two things that mostly overlap.
double overlapped(double a, double b) {
  return std::max(a, b) + tuning::interference * std::min(a, b);
}

} // namespace

class Estimate::Builder {
public:
  Builder(Estimate &estimate, const Storage &storage)
      : estimate_(estimate), context_(*estimate.context_), layout_(*estimate.layout_),
        storage_(storage) {}

  // COPIES tells how often the code of NODE stands in the output.
  Version version(NodeId id, Version::Role role, const Grouping &grouping, double copies) {
    Version made;
    made.node = id;
    made.role = role;
    made.width = grouping.width();
    if (made.width > 1)
      groups_.push_back({layout_.node(id).dim, grouping});
    for (NodeId child(id + 1); child < layout_.site(id).end; child = layout_.site(child).end)
      if (layout_.node(child).kind == Node::Kind::Block)
        add_block(made, child, copies);
      else
        add_versions(made.inner, child, copies);
    if (made.width > 1)
      groups_.pop_back();
    if (layout_.node(id).is_loop()) {
      const double placing = grouping.overlaps() ? tuning::overlap_slots * grouping.copies : 0;
      made.demand.always.arithmetic += tuning::counting_slots + placing;
      estimate_.instructions_ += copies * (tuning::set_up_slots + placing);
    }
    return made;
  }

private:
  void add_block(Version &version, NodeId block, double copies) {
    const Demand demand = demand_of(context_, layout_, storage_, block, groups_, passed_);
    version.demand.always.add(demand.always, 1);
    version.demand.sometimes.add(demand.sometimes, 1);
    version.demand.once.add(demand.once, 1);
    version.demand.stalls += demand.stalls;
    version.demand.spills_recurrence |= demand.spills_recurrence;
    estimate_.instructions_ += copies * demand.size;
    estimate_.spilled_bytes_ = std::max(estimate_.spilled_bytes_, demand.spilled_bytes);
  }

  // The gate of LOOP, if one test ahead of it can serve all copies; or none.
  StatementId gate_of(NodeId loop) const {
    const StepId gated = gated_step(context_.nest(), layout_, storage_, loop);
    if (gated == none)
      return none;
    const StatementId gate = context_.nest().statements[layout_.step(gated).statement].predicate;
    const Layout::Site &around = layout_.site(layout_.site(loop).parent);
    const bool differs = (context_.varies(gate) & around.jammed) ||
                         (predicate_dims(context_, layout_, storage_, gated) & ~around.open);
    return differs || std::count(passed_.begin(), passed_.end(), gate) ? none : gate;
  }

  void add_versions(std::vector<Version> &versions, NodeId id, double copies) {
    const StatementId gate = gate_of(id);
    if (gate != none)
      passed_.push_back(gate);
    const std::size_t first = versions.size();
    add_groups(versions, id, copies);
    const Recurrence recurrence =
        layout_.is_innermost(id) ? recurrence_of(context_, layout_, storage_, id) : Recurrence{};
    for (std::size_t i = first; i < versions.size(); i++) {
      versions[i].is_gated = gate != none;
      versions[i].recurrence = recurrence;
    }
    if (gate != none)
      passed_.pop_back();
    add_ragged_ends(id, copies);
  }

  void add_groups(std::vector<Version> &versions, NodeId id, double copies) {
    using Role = Version::Role;
    Grouping grouping = layout_.node(id).grouping;
    if (grouping.mode == Mode::Serial) {
      versions.push_back(version(id, Role::Only, grouping, copies));
    } else if (grouping.mode == Mode::Delegated) {
      // At -O3, GCC finishes with vectors of half the size, and then with an unrolled scalar loop.
      const Machine &machine = context_.machine();
      grouping.lanes = machine.vector_bytes / element_bytes(context_, layout_, id).first;
      versions.push_back(version(id, Role::Main, grouping,
                                 (machine.is_small || !machine.stock_vectorizes ? 1 : 2) * copies));
      versions.push_back(
          version(id, Role::Rest, {}, (context_.machine().stock_vectorizes ? 3 : 1) * copies));
    } else if (grouping.remainder == Grouping::Remainder::Scalar) {
      const std::optional<double> trips = constant_trips(loop_of(id));
      const bool divides = trips && std::fmod(*trips, grouping.width()) == 0;
      versions.push_back(version(id, Role::Main, grouping, copies));
      versions.push_back(version(id, Role::Rest, {}, divides ? 0 : copies));
    } else {
      if (layout_.is_innermost(id)) {
        const Grouping whole{
            Mode::Lanes, grouping.copies - grouping.overlaps(), grouping.lanes, {}};
        versions.push_back(version(id, Role::Main, whole, copies));
      }
      versions.push_back(version(id, Role::Only, grouping, copies));
      // Where the guard cannot see to it that there is a vector of iterations, a scalar loop stays.
      if (grouping.fewest() > 1)
        versions.push_back(
            version(id, Role::Rest, {}, is_triangular(context_.view(), loop_of(id)) ? copies : 0));
    }
  }

  // Each copy has a loop of its own at each ragged end. They are short, so only their code counts.
  void add_ragged_ends(NodeId id, double copies) {
    if (layout_.node(id).kind != Node::Kind::For)
      return;
    const DimId dim = ragged_by(context_.nest(), layout_, id);
    const auto group = std::find_if(groups_.begin(), groups_.end(),
                                    [&](const ActiveGroup &it) { return it.dim == dim; });
    if (group == groups_.end())
      return;
    const std::vector<Affine> &rows = layout_.node(id).rows;
    const auto ends = std::count_if(rows.begin(), rows.end(), [&](const Affine &row) {
      return row.mentions(variable_of(context_.nest(), dim));
    });
    const std::size_t index = group - groups_.begin();
    const unsigned count = std::exchange(groups_[index].grouping.copies, 1);
    version(id, Version::Role::Rest, {}, copies * static_cast<double>(ends) * (count - 1));
    groups_[index].grouping.copies = count;
  }

  const Loop &loop_of(NodeId id) const {
    return context_.view().loops[origin_of(layout_.node(id).dim)];
  }

  Estimate &estimate_;
  const Context &context_;
  const Layout &layout_;
  const Storage &storage_;
  std::vector<ActiveGroup> groups_;
  std::vector<StatementId> passed_;
};

class Estimate::Pricer {
public:
  Pricer(const Estimate &estimate, const Sizes &sizes)
      : context_(*estimate.context_), machine_(context_.machine()), layout_(*estimate.layout_),
        sizes_(sizes), cycles_(layout_.node_count()), reach_(layout_.node_count(), 1) {}

  double total(const Version &root) {
    add(root, 1);
    const std::vector<double> misses = miss_cycles(context_, layout_, sizes_);
    double sum = 0;
    for (const NodeId id : layout_.nodes())
      sum += overlapped(cycles_[id], misses[id] * reach_[id]);
    return sum;
  }

  // That total, had every access hit the cache.
  double work() const { return std::accumulate(cycles_.begin(), cycles_.end(), 0.0); }

private:
  const Loop &source_of(const Node &loop) const {
    return context_.view().loops[origin_of(loop.dim)];
  }

  // Of RANGE iterations, those that do not fill groups of WIDTH. Where the count is a guess, so is
  // its remainder.
  double left_over(const Node &loop, double range, double width) const {
    if (range < width)
      return range;
    const Loop &source = source_of(loop);
    // Only the last strip has any.
    const double share = range / sizes_.trips[loop.dim];
    return share *
           (constant_trips(source) ? std::fmod(sizes_.trips[loop.dim], width) : (width - 1) / 2);
  }

  // How often the body of VERSION runs in one run of its loop.
  double iterations(const Version &version) const {
    const Node &node = layout_.node(version.node);
    if (!node.is_loop())
      return 1;
    const double range = range_of(context_.nest(), layout_, version.node, sizes_);
    if (node.kind == Node::Kind::Strip)
      return std::ceil(range / node.width);
    if (node.grouping.remainder != Grouping::Remainder::Scalar)
      return overlapping_iterations(version, range);
    if (version.role == Version::Role::Only)
      return range;
    double width = node.grouping.width();
    if (node.grouping.mode == Mode::Delegated)
      width = static_cast<double>(machine_.least_vector_bytes()) /
              element_bytes(context_, layout_, version.node).first;
    const double rest = left_over(node, range, std::max(width, 1.0));
    return version.role == Version::Role::Rest ? rest : (range - rest) / version.width;
  }

  double overlapping_iterations(const Version &version, double range) const {
    const Node &node = layout_.node(version.node);
    const Grouping &grouping = node.grouping;
    if (range < grouping.fewest() || version.role == Version::Role::Rest)
      return range < grouping.fewest() && version.role == Version::Role::Rest ? range : 0;
    if (layout_.is_innermost(version.node)) {
      const double tail = (grouping.width() + (grouping.repeats() ? 1 : grouping.lanes)) / 2.0;
      return version.role == Version::Role::Main ? std::max(0.0, range - tail) / version.width : 1;
    }
    // The last group takes as long as a full one.
    double rest = left_over(node, range, version.width);
    if (sizes_.is_adverse && rest < range && !constant_trips(source_of(node)))
      rest = std::min(rest, 1.0);
    const double last = rest == range ? 1 : range / sizes_.trips[node.dim];
    return (range - rest) / version.width + (rest > 0 ? last : 0);
  }

  // The cycles of one iteration of VERSION's own blocks, in a run of COUNT.
  double pace(const Version &version, double count) const {
    Ports ports = version.demand.always;
    ports.add(version.demand.sometimes, sizes_.is_rare ? tuning::rare_density : 1);
    double throughput = std::max(ports.cycles(machine_), 1.0) + version.demand.stalls;
    const Grouping &grouping = layout_.node(version.node).grouping;
    const bool is_vector = version.width > 1 && grouping.mode != Mode::Unrolled;
    if (is_vector) {
      // A vector load that straddles a fresh store waits until that store has reached the cache.
      const bool straddles =
          version.recurrence.nearest_reload.value_or(version.width) < version.width;
      throughput += straddles ? 3 * machine_.store_to_load : 0;
    }
    double chain =
        (is_vector ? version.recurrence.lane_cycles : version.recurrence.cycles) * version.width;
    if (chain > 0 && version.demand.spills_recurrence)
      chain += machine_.store_to_load;
    if (machine_.is_small)
      return std::max(throughput, chain);
    return overlapped(throughput,
                      chain * std::min(1.0, count * ports.instructions() / tuning::window));
  }

  double overhead(const Version &version, double count) const {
    const Node &node = layout_.node(version.node);
    if (!node.is_loop())
      return 0;
    const double entered = std::min(1.0, count);
    const bool is_delegated =
        node.grouping.mode == Mode::Delegated && version.role == Version::Role::Main;
    const double share = sizes_.is_adverse && !machine_.is_small ? tuning::predicted_share : 1;
    return share +
           entered * (share * (tuning::loop_cycles - 1) + version.demand.once.cycles(machine_)) +
           (is_delegated ? share * tuning::delegated_loop_cycles : 0);
  }

  void add(const Version &version, double runs, double reach = 1) {
    const Node &node = layout_.node(version.node);
    if (version.is_gated) {
      const double share =
          sizes_.is_rare ? tuning::rare_gate_density : context_.gate_share(node.dim);
      runs *= share;
      reach *= share;
    }
    reach_[version.node] = reach;
    const double count = iterations(version);
    cycles_[version.node] += runs * overhead(version, count);
    if (count <= 0)
      return;
    cycles_[version.node] += runs * count * pace(version, count);
    for (const Version &inner : version.inner)
      add(inner, runs * count * share_of_side(node), reach);
  }

  const Context &context_;
  const Machine &machine_;
  const Layout &layout_;
  const Sizes &sizes_;
  std::vector<double> cycles_; // By node: of its own blocks, over all runs.
  std::vector<double> reach_;  // By node: the share of its runs that the gates let through.
};

Estimate::Estimate(const Context &context, const Layout &layout, const Storage &storage)
    : context_(&context), layout_(&layout) {
  root_ = Builder(*this, storage).version(root_node, Version::Role::Only, {}, 1);
}

double Estimate::cycles(const Sizes &sizes) const { return Pricer(*this, sizes).total(root_); }

double Estimate::share_of_misses(const Sizes &sizes) const {
  Pricer pricer(*this, sizes);
  const double total = pricer.total(root_);
  return 1 - pricer.work() / total;
}

} // namespace cleave
