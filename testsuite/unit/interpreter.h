// Runs a schedule on made-up values, by what its nodes are said to mean and through its storage
// map. It shares nothing with the verifier. Strips and groups are cut at random, a Choice goes
// either way, and lanes take their turns in a random order.
#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "model/schedule/storage.h"
#include "random.h"

namespace cleave::testing_support {

// For each instance of a statement, each distinct thing that it saw or gave; for one with an
// effect, once for each time that it ran, but for a repeated group. A value names all the instances
// that went into it.
using Trace = std::map<std::pair<unsigned, std::vector<long>>, std::vector<std::size_t>>;

class Interpreter {
public:
  // INPUTS has a value for each symbol.
  Interpreter(const Nest &nest, const Layout &layout, const Storage &storage, Point inputs,
              Random &random)
      : nest_(nest), layout_(layout), storage_(storage), random_(random),
        strips_(nest.loops.size()), starts_(layout.node_count()) {
    run(root_node, {std::move(inputs)});
  }

  const Trace &trace() const { return trace_; }

private:
  using Points = std::vector<Point>; // Those of the copies that run together.
  using Interval = std::pair<long, long>;
  using Place = std::pair<unsigned, std::vector<long>>;
  static constexpr long far = 1000;

  static std::size_t mixed(std::size_t hash, std::size_t value) {
    return (hash ^ value) * 0x100000001b3U + 1;
  }

  void run(NodeId id, const Points &points) {
    const Node &node = layout_.node(id);
    const std::vector<NodeId> children = layout_.children(id);
    if (points.empty())
      return;
    if (node.kind == Node::Kind::Block)
      return run_block(id, points);
    if (node.is_loop())
      return run_loop(id, points);
    if (node.kind == Node::Kind::Choice)
      return run(children[sides_.try_emplace(id, random_.one_in(2)).first->second], points);
    if (node.kind == Node::Kind::Split && !(dims_in(nest_, node.rows[0]) & ~layout_.site(id).open))
      return run(children[value_at(node.rows[0], points[0]) >= 0 ? 0 : 1], points);
    for (const NodeId child : children)
      run(child, points);
  }

  Interval range(NodeId id, Point point) const {
    const Node &node = layout_.node(id);
    const Layout::Site &around = layout_.site(layout_.site(id).parent);
    const Variable own = variable_of(nest_, node.dim);
    Interval range = around.stripped & only(node.dim) ? strips_[node.dim] : Interval{-far, far};
    for (const Affine &row : node.rows) {
      for (const LoopId loop : nest_.loop_ids())
        if (const Variable other = nest_.loops[loop].counter; !(around.open & only(loop)))
          point[other] = other == own                 ? 0
                         : row.coefficient(other) > 0 ? strips_[loop].second
                                                      : strips_[loop].first;
      const Integer factor = row.coefficient(own);
      if (factor > 0)
        range.first = std::max(range.first, ceil_div(-value_at(row, point), factor).to_long());
      else
        range.second = std::min(range.second, floor_div(value_at(row, point), -factor).to_long());
    }
    return range;
  }

  void run_loop(NodeId id, const Points &points) {
    const Node &node = layout_.node(id);
    std::vector<Interval> ranges;
    Interval hull{far, -far};
    for (const Point &point : points) {
      ranges.push_back(range(id, point));
      hull = {std::min(hull.first, ranges.back().first),
              std::max(hull.second, ranges.back().second)};
    }
    const long width = node.kind == Node::Kind::Strip ? node.width : node.grouping.width();
    for (long first = hull.first, last = 0; first <= hull.second; first = last + 1) {
      last = std::min(
          hull.second,
          first + (random_.one_in(2) ? width : random_.between(1, std::min(width, 4L))) - 1);
      starts_[id] = first;
      if (node.kind == Node::Kind::Strip) {
        run_strip(id, points, {first, last});
        continue;
      }
      run_group(id, points, ranges, {first, last});
    }
    // A group that runs again leaves no trace, unless it changes memory.
    if (node.grouping.repeats() && hull.first <= hull.second) {
      const auto before = std::pair(trace_, memory_);
      starts_[id] = std::max(hull.first, hull.second - width + 1);
      run_group(id, points, ranges, {starts_[id], hull.second});
      if (memory_ == before.second)
        trace_ = before.first;
    }
  }

  // RANGES has the range of the loop for each of POINTS.
  void run_group(NodeId id, const Points &points, const std::vector<Interval> &ranges,
                 const Interval &group) {
    Points inner;
    for (std::size_t i = 0; i < points.size(); i++)
      for (long value = std::max(group.first, ranges[i].first);
           value <= std::min(group.second, ranges[i].second); value++)
        inner.emplace_back(points[i])[variable_of(nest_, layout_.node(id).dim)] = value;
    for (const NodeId child : layout_.children(id))
      run(child, inner);
  }

  void run_strip(NodeId id, Points points, const Interval &strip) {
    if (const DimId dim = layout_.node(id).dim; layout_.outermost_strip(dim, id) == id)
      for (Point &point : points)
        point[start_of(nest_, dim)] = strip.first;
    const Interval outer = std::exchange(strips_[layout_.node(id).dim], strip);
    const auto each_delay = [&](const auto &move) {
      for (const SlotId slot : storage_.slot_ids())
        if (const Slot &it = storage_.slots()[slot]; it.delays() && it.axes[0] == id)
          move(slot, slots_[place(it.home, id, points[0])]);
    };
    each_delay([&](SlotId slot, std::size_t &home) { slots_[{slot, {0}}] = home; });
    for (const NodeId child : layout_.children(id))
      run(child, points);
    each_delay([&](SlotId slot, std::size_t &home) {
      home = slots_[{slot, {strip.second - strip.first + 1}}];
    });
    strips_[layout_.node(id).dim] = outer;
  }

  void run_block(NodeId id, const Points &points) {
    std::map<std::vector<long>, Points> copies;
    for (const Point &point : points) {
      std::vector<long> copy;
      for (const NodeId above : layout_.path(id))
        if (layout_.node(above).grouping.mode == Grouping::Mode::Unrolled)
          copy.push_back(point[variable_of(nest_, layout_.node(above).dim)]);
      copies[copy].push_back(point);
    }
    for (auto &[copy, lanes] : copies)
      for (const StepId step : layout_.steps(id)) {
        std::rotate(lanes.begin(),
                    lanes.begin() + random_.between(0, static_cast<long>(lanes.size()) - 1),
                    lanes.end());
        for (const Point &point : lanes)
          run_step(step, point);
      }
  }

  // The element of a slot for POINT, at the node AT.
  Place place(SlotId id, NodeId at, const Point &point) const {
    const Slot &slot = storage_.slots()[id];
    Place made{id, {}};
    const auto add = [&](NodeId loop) {
      made.second.push_back(point[variable_of(nest_, layout_.node(loop).dim)] - starts_[loop]);
    };
    std::for_each(slot.axes.begin(), slot.axes.end(), add);
    for (const NodeId above : layout_.path(at))
      if (!slot.in_memory() && layout_.node(above).is_jammed() &&
          (slot.dims & only(layout_.node(above).dim)))
        add(above);
    return made;
  }

  bool is_written(ObjectId object) const {
    return std::any_of(nest_.statements.begin(), nest_.statements.end(), [&](const Statement &it) {
      return it.writes() && it.access.object == object;
    });
  }

  void run_step(StepId id, const Point &point) {
    const Step &step = layout_.step(id);
    const Statement &it = nest_.statements[step.statement];
    const NodeId block = layout_.block_of(id);
    std::vector<long> counters;
    std::size_t value = step.statement;
    for (const LoopId loop : nest_.chain(it.loop)) {
      counters.push_back(
          value_at(step.bound(Affine::variable(nest_.loops[loop].counter)), point).to_long());
    }
    // Of what nothing writes, only the element counts, and not which instance reads it.
    if (it.kind == Statement::Kind::Load && !is_written(it.access.object)) {
      counters.clear();
      for (const Affine &subscript : it.access.subscripts)
        counters.push_back(value_at(step.bound(subscript), point).to_long());
    }
    for (const long counter : counters)
      value = mixed(value, counter);
    for (std::size_t i = 0; i < storage_.input_count(id); i++) {
      const Storage::Link &link = storage_.input(id, i);
      value = mixed(value, link.slot == none ? locals_[{link.producer, point}]
                                             : slots_[place(link.slot, block, point)]);
    }
    const std::size_t seen = touch(id, point, value);
    locals_[{id, point}] = value;
    for (const SlotId slot : storage_.slot_ids())
      if (storage_.slots()[slot].writer == id && it.kind != Statement::Kind::Init)
        slots_[place(slot, block, point)] = value;

    std::vector<std::size_t> &entries = trace_[{step.statement, counters}];
    if (it.has_effect() || !std::count(entries.begin(), entries.end(), seen))
      entries.push_back(seen);
  }

  // Reads or writes the location of step ID, if it has one. Returns what it gave and what it found.
  std::size_t touch(StepId id, const Point &point, std::size_t &value) {
    const Step &step = layout_.step(id);
    const Statement &it = nest_.statements[step.statement];
    std::size_t *location = nullptr;
    if (it.accesses_memory()) {
      Place element{it.access.object, {}};
      for (const Affine &subscript : it.access.subscripts)
        element.second.push_back(value_at(step.bound(subscript), point).to_long());
      location = &memory_[element];
    } else if (const SlotId slot = storage_.variable(id); slot != none) {
      Place element = place(slot, layout_.block_of(id), point);
      if (storage_.slots()[slot].delays() && it.writes())
        element.second[0]++;
      location = &slots_[element];
    }
    if (location && !it.writes())
      value = mixed(value, *location);
    const std::size_t before = location && it.writes() ? std::exchange(*location, value) : 0;
    return it.accesses_memory() ? mixed(value, before) : value;
  }

  const Nest &nest_;
  const Layout &layout_;
  const Storage &storage_;
  Random &random_;
  std::vector<Interval> strips_; // By dimension.
  std::vector<long> starts_;     // By node: of its current strip or group.
  std::map<Place, std::size_t> memory_, slots_, locals_;
  std::map<NodeId, bool> sides_; // By Choice: the one that this run takes.
  Trace trace_;
};

} // namespace cleave::testing_support
