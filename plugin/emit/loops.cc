#include "emit/loops.h"

#include "emit/markers.h"
#include "emit/prefetches.h"
#include "model/schedule/form.h"
#include "model/schedule/pack.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;

unsigned long rounded_up(unsigned long dividend, unsigned long divisor) {
  return (dividend + divisor - 1) / divisor;
}

} // namespace

void Loops::run() {
  // A panel or a scratch array is large, and calls that the guard turns away should not pay for it.
  const IdRange<StepId> steps = layout_.steps();
  const bool is_large =
      !emitter_.lifted.buffers.empty() || std::any_of(steps.begin(), steps.end(), [&](StepId it) {
        return pinned_dim(emitter_.nest, layout_.step(it)) != none;
      });
  slots_.with_buffers(root_node,
                      is_large ? options_.frame != Frame::Fixed : options_.frame == Frame::Lean,
                      [&] { emit(root_node); });
}

void Loops::emit(NodeId id) {
  const Node &node = layout_.node(id);
  if (node.is_loop())
    builder_.set_location(
        emitter_.lifted.region.loops[emitter_.nest.loops[origin_of(node.dim)].source].location());
  switch (node.kind) {
  case Node::Kind::Sequence:
    return emit_children(id);
  case Node::Kind::Block:
    return steps_.emit_block(id);
  case Node::Kind::Split:
    return emit_split(id);
  case Node::Kind::Choice:
    return emit_choice(id);
  case Node::Kind::Strip:
    return steps_.under_gate(id, [&] { emit_strip(id); });
  case Node::Kind::For:
    return steps_.under_gate(id, [&] { slots_.in_registers(id, [&] { emit_for(id); }); });
  }
}

void Loops::emit_children(NodeId id) {
  for (const NodeId child : layout_.children(id))
    emit(child);
}

// A + B or A - B, which the guard keeps in range. They are computed unsigned all the same, so that
// no later pass reasons from overflow and warns of it.
tree Loops::sum(tree_code code, tree a, tree b) {
  return builder_.convert(ssizetype, builder_.build(code, sizetype, builder_.convert(sizetype, a),
                                                    builder_.convert(sizetype, b)));
}

Loops::Span Loops::span_of(const Range &range) {
  return {range.first, sum(PLUS_EXPR, sum(MINUS_EXPR, range.last, range.first), size_one_node)};
}

void Loops::emit_split(NodeId id) {
  const Affine &condition = layout_.node(id).rows[0];
  // Otherwise the loops below it have the condition among their bounds.
  if (dims_in(emitter_.nest, condition) & ~layout_.site(id).open)
    return emit_children(id);
  const std::vector<NodeId> sides = layout_.children(id);
  tree value = builder_.convert(ssizetype, position_.evaluate(condition, sizetype));
  position_.conditionally([&] {
    builder_.branch(
        {GE_EXPR, value, ssize_int(0), profile_probability::even()}, [&] { emit(sides[0]); },
        [&] { emit(sides[1]); });
  });
}

// Nothing but speed rests on the choice, so the product may wrap.
void Loops::emit_choice(NodeId id) {
  const Node &node = layout_.node(id);
  const std::vector<NodeId> sides = layout_.children(id);
  tree product = size_one_node;
  for (const Affine &factor : node.rows)
    product = builder_.build(MULT_EXPR, sizetype, product, position_.evaluate(factor, sizetype));
  const auto emit_side = [&](NodeId side) {
    slots_.with_buffers(side, options_.frame != Frame::Fixed, [&] { emit(side); });
  };
  position_.conditionally([&] {
    builder_.branch(
        {LT_EXPR, product, size_int(node.limit), profile_probability::even()},
        [&] { emit_side(sides[0]); }, [&] { emit_side(sides[1]); });
  });
}

// Makes one loop for the node ID. It runs at most MOST times, unless that is 0.
class loop *Loops::iterate(NodeId id, tree count, double trips, unsigned long most,
                           const Body &body) {
  const location_t location =
      emitter_.lifted.region.loops[emitter_.nest.loops[origin_of(layout_.node(id).dim)].source]
          .location();
  builder_.set_location(location);
  steps_.change_loop();
  Builder::Loop made = builder_.begin_loop(count, trips);
  if (options_.is_planned && layout_.is_innermost(id))
    builder_.append(make_barrier());
  tree step = body(made);
  // Remarks of later passes then name the loop that the user wrote.
  builder_.begin_line(location);
  builder_.end_loop(made, step);
  steps_.change_loop();
  if (most)
    record_niter_bound(made.loop, most - 1, false, true);
  // The plan has priced this code as it stands.
  if (options_.is_planned &&
      (remainders_ || layout_.node(id).is_jammed() || !position_.groups().empty() ||
       starts_in(emitter_.nest, layout_.node(id).rows))) {
    made.loop->dont_vectorize = layout_.node(id).grouping.mode != Mode::Delegated;
    made.loop->unroll = made.loop->dont_vectorize;
  }
  return made.loop;
}

// The iterations for the next pass through LOOP: at most WIDTH, and so that the last pass has at
// least SHORTEST.
tree Loops::next_piece(const Builder::Loop &loop, unsigned width, unsigned shortest) {
  tree left = builder_.build(MINUS_EXPR, sizetype, loop.count, loop.done);
  tree piece = builder_.build(MIN_EXPR, sizetype, left, size_int(width));
  if (shortest == 1)
    return piece;
  tree would_be_short = builder_.build(
      LT_EXPR, boolean_type_node, builder_.build(MINUS_EXPR, sizetype, left, size_int(width + 1)),
      size_int(shortest - 1));
  return builder_.assign(COND_EXPR, sizetype, would_be_short, size_int(width - shortest), piece);
}

void Loops::emit_strip(NodeId id) {
  const Node &node = layout_.node(id);
  const Span span = span_of(position_.range(node.dim, node.rows));
  const unsigned shortest = shortest_strip(layout_, id);
  const unsigned long most = most_iterations(emitter_.nest, layout_, id);
  iterate(id, span.count, trips_.expected(layout_, id, node.width),
          most ? most / node.width + 2 : 0, [&](Builder::Loop &loop) {
            tree count = next_piece(loop, node.width, shortest);
            tree first = sum(PLUS_EXPR, span.first, loop.done);
            const Range strip{first, sum(MINUS_EXPR, sum(PLUS_EXPR, first, count), size_one_node)};
            position_.in_strip(loop, node.dim, strip, [&] {
              slots_.begin_strip(id);
              emit_children(id);
              slots_.end_strip(id, count);
            });
            return count;
          });
}

void Loops::emit_for(NodeId id) {
  const Node &node = layout_.node(id);
  const Position::Group *group = position_.group_of(ragged_by(emitter_.nest, layout_, id));
  if (group)
    return emit_ragged(id, Position::Group(*group));
  // A row that the strip was cut by says nothing more, unless it was loose there.
  std::vector<Affine> rows = node.rows;
  if (const NodeId strip = layout_.enclosing(Node::Kind::Strip, node.dim, id); strip != none)
    for (const Affine &row : layout_.node(strip).rows)
      if (!(dims_in(emitter_.nest, row) & ~layout_.site(strip).open & ~only(node.dim)))
        rows.erase(std::remove(rows.begin(), rows.end(), row), rows.end());
  emit_grouped(id, span_of(position_.range(node.dim, rows)));
}

void Loops::emit_ragged(NodeId id, const Position::Group &group) {
  const Node &node = layout_.node(id);
  const Variable outer = variable_of(emitter_.nest, group.dim);
  const auto range_of = [&](unsigned copy) {
    std::vector<Affine> rows = node.rows;
    for (Affine &row : rows)
      row += Affine(row.coefficient(outer) * copy);
    return position_.range(node.dim, rows);
  };
  if (group.end_copy - group.first_copy == 1)
    return emit_grouped(id, span_of(range_of(group.first_copy)));

  // Each bound moves one way with the copy, so the outer two copies decide.
  const Range low = range_of(group.first_copy);
  const Range high = range_of(group.end_copy - 1);
  const Range shared{builder_.build(MAX_EXPR, ssizetype, low.first, high.first),
                     builder_.build(MIN_EXPR, ssizetype, low.last, high.last)};
  const auto emit_ends = [&](int sign) {
    const bool is_ragged = std::any_of(node.rows.begin(), node.rows.end(), [&](const Affine &row) {
      return row.mentions(outer) &&
             row.coefficient(variable_of(emitter_.nest, node.dim)).sign() == sign;
    });
    for (unsigned copy = group.first_copy; is_ragged && copy < group.end_copy; copy++) {
      Range own = range_of(copy);
      if (sign > 0)
        own.last = builder_.build(MIN_EXPR, ssizetype, own.last,
                                  sum(MINUS_EXPR, shared.first, size_one_node));
      else
        own.first = builder_.build(MAX_EXPR, ssizetype, shared.first,
                                   sum(PLUS_EXPR, shared.last, size_one_node));
      position_.in_one_copy(group.dim, copy, [&] { emit_rest(id, span_of(own), 0); });
    }
  };
  emit_ends(1);
  emit_grouped(id, span_of(shared));
  emit_ends(-1);
}

void Loops::emit_grouped(NodeId id, const Span &span) {
  const Grouping &grouping = layout_.node(id).grouping;
  if (!grouping.is_jammed())
    return emit_serial(id, span);
  // A path that is rarer would be optimized for size, and might then call a library.
  const profile_probability mostly = profile_probability::guessed_always().apply_scale(49, 50);
  const auto when_at_least = [&](unsigned fewest, const Builder::Code &then,
                                 const Builder::Code &otherwise) {
    position_.conditionally([&] {
      builder_.branch({GE_EXPR, span.count, ssize_int(fewest), mostly}, then, otherwise);
    });
  };
  if (grouping.remainder == Grouping::Remainder::Scalar)
    return when_at_least(1,
                         [&] {
                           emit_rest(id, emit_whole_groups(id, span, grouping.copies, 0),
                                     grouping.width() - 1);
                         },
                         {});
  const auto emit_groups = [&] {
    grouping.repeats() ? emit_repeating(id, span) : emit_overlapping(id, span);
  };
  if (emitter_.facts.fill_a_vector.count(id))
    return when_at_least(1, emit_groups, {});
  when_at_least(grouping.fewest(), emit_groups,
                [&] { emit_rest(id, span, grouping.fewest() - 1); });
}

void Loops::emit_serial(NodeId id, const Span &span) {
  const Node &node = layout_.node(id);
  class loop *loop = iterate(id, span.count, trips_.expected(layout_, id, 1),
                             most_iterations(emitter_.nest, layout_, id), [&](Builder::Loop &made) {
                               position_.in_loop(&made, node.dim, span.first, 1, [&] {
                                 emit_prefetches(emitter_, id);
                                 emit_children(id);
                               });
                               return size_one_node;
                             });
  if (node.grouping.mode != Mode::Delegated)
    return;
  if (emitter_.facts.independent.count(id))
    loop->safelen = INT_MAX;
  if (options_.force_vectorize) {
    loop->force_vectorize = cfun->has_force_vectorize_loops = true;
    // GCC makes no second vector loop for the remainder while it is asked for a number of lanes
    // that it has not found, and one lane it never finds.
    loop->simdlen = 1;
    loop->unroll = 1;
  }
  if (!remainders_)
    delegated_.emplace_back(origin_of(node.dim), tag_loop(loop));
}

// A few iterations one at a time: at most MOST, unless that is 0.
void Loops::emit_rest(NodeId id, const Span &span, unsigned long most) {
  const unsigned long whole = most_iterations(emitter_.nest, layout_, id);
  remainders_++;
  iterate(id, span.count, Trips::few, whole && (whole < most || !most) ? whole : most,
          [&](Builder::Loop &made) {
            position_.in_loop(&made, layout_.node(id).dim, span.first, 1,
                              [&] { emit_children(id); });
            return size_one_node;
          });
  remainders_--;
}

// Runs groups of COPIES while they leave SPARE iterations of SPAN, which has so many. Returns what
// is left.
Loops::Span Loops::emit_whole_groups(NodeId id, const Span &span, unsigned copies, unsigned spare) {
  const Node &node = layout_.node(id);
  const unsigned width = copies * node.grouping.lanes;
  tree available =
      builder_.build(MINUS_EXPR, sizetype, builder_.convert(sizetype, span.count), size_int(spare));
  tree groups = builder_.build(TRUNC_DIV_EXPR, sizetype, available, size_int(width));
  const unsigned long most = rounded_up(most_iterations(emitter_.nest, layout_, id), width);
  iterate(id, builder_.convert(ssizetype, groups), trips_.expected(layout_, id, width), most,
          [&](Builder::Loop &made) {
            position_.in_loop(&made, node.dim, span.first, width, [&] {
              emit_prefetches(emitter_, id);
              position_.in_group(
                  {node.dim, node.grouping.mode == Mode::Lanes, node.grouping.lanes, 0, copies},
                  [&] { emit_children(id); });
            });
            return size_one_node;
          });
  tree done = builder_.build(MULT_EXPR, sizetype, groups, size_int(width));
  return {sum(PLUS_EXPR, span.first, done), sum(MINUS_EXPR, span.count, done)};
}

// SPAN has at least a vector of iterations.
void Loops::emit_overlapping(NodeId id, const Span &span) {
  const Grouping &grouping = layout_.node(id).grouping;
  if (grouping.lanes > 1)
    emitter_.values.note("vector-overlap");
  if (layout_.is_innermost(id)) {
    const Span rest = emit_whole_groups(id, span, grouping.copies - 1, grouping.lanes);
    return emit_sliding_group(id, nullptr, rest.first, builder_.convert(sizetype, rest.count));
  }
  const unsigned long most = most_iterations(emitter_.nest, layout_, id);
  iterate(id, span.count, trips_.expected(layout_, id, grouping.width()),
          most ? most / grouping.width() + 2 : 0, [&](Builder::Loop &made) {
            tree count = next_piece(made, grouping.width(), grouping.lanes);
            emit_sliding_group(id, &made, sum(PLUS_EXPR, span.first, made.done), count);
            return count;
          });
}

// SPAN has at least a group of iterations.
void Loops::emit_repeating(NodeId id, const Span &span) {
  const Node &node = layout_.node(id);
  const unsigned width = node.grouping.width();
  emitter_.values.note("repeated");
  const auto emit_group_before = [&](Builder::Loop *loop, tree end) {
    tree first = sum(PLUS_EXPR, span.first, sum(MINUS_EXPR, end, size_int(width)));
    position_.in_loop(loop, node.dim, first, 0, [&] {
      position_.in_group({node.dim, true, node.grouping.lanes, 0, node.grouping.copies},
                         [&] { emit_children(id); });
    });
  };
  if (layout_.is_innermost(id)) {
    emit_whole_groups(id, span, node.grouping.copies, 1);
    return emit_group_before(nullptr, span.count);
  }
  const unsigned long most = most_iterations(emitter_.nest, layout_, id);
  iterate(id, span.count, trips_.expected(layout_, id, width), most ? most / width + 2 : 0,
          [&](Builder::Loop &made) {
            tree count = next_piece(made, width, 1);
            emit_group_before(&made, sum(PLUS_EXPR, made.done, count));
            return count;
          });
}

// One group for COUNT iterations from FIRST on. A copy that would pass their end slides back.
void Loops::emit_sliding_group(NodeId id, Builder::Loop *loop, tree first, tree count) {
  const Node &node = layout_.node(id);
  Position::Group group{node.dim,        true, node.grouping.lanes, 0, node.grouping.copies,
                        {size_zero_node}};
  tree last = builder_.build(MINUS_EXPR, sizetype, count, size_int(group.lanes));
  for (unsigned copy = 1; copy + 1 < group.end_copy; copy++)
    group.offsets.push_back(builder_.build(MIN_EXPR, sizetype, last, size_int(copy * group.lanes)));
  group.offsets.push_back(last);
  position_.in_loop(loop, node.dim, first, 0,
                    [&] { position_.in_group(group, [&] { emit_children(id); }); });
}

} // namespace cleave
