#include "emit/generate.h"

#include "emit/guard_code.h"
#include "emit/steps.h"
#include "emit/trips.h"

namespace cleave {
namespace {

// Walks the schedule tree.
class Generator {
public:
  Generator(const Version &version, Builder &builder, Inputs &inputs, Trips &trips)
      : version_(version), builder_(builder), trips_(trips),
        position_(version.lifted, builder, inputs),
        slots_(version.lifted, version.storage, builder, position_),
        steps_(version.lifted, version.storage, version.liberties, builder, inputs, position_,
               slots_) {}

  const Steps &run() {
    emit_children(version_.schedule);
    slots_.release();
    return steps_;
  }

private:
  void emit_children(const Node &node) {
    const Node *end = node.children.data() + node.children.size();
    for (const Node *child = node.children.data(); child != end;)
      if (child->kind == Node::Kind::Step)
        child = steps_.emit_run(child, end);
      else
        emit(*child++);
  }

  void emit(const Node &node) {
    if (node.kind == Node::Kind::Sequence)
      return emit_children(node);
    if (node.kind == Node::Kind::Split)
      return emit_split(node);
    if (node.kind == Node::Kind::Loop && node.unrolled)
      return emit_copies(node);
    const auto body = [&] { node.kind == Node::Kind::Tile ? emit_tile(node) : emit_loop(node); };
    if (position_.counter(node.loop).first)
      return body();
    steps_.under_gate(node, version_.lifted.nest.loops[node.loop].gate, body);
  }

  void emit_split(const Node &split) {
    position_.range().push_back(split.condition);
    emit(split.children[0]);
    position_.range().back() = -split.condition - Affine(1);
    emit(split.children[1]);
    position_.range().pop_back();
  }

  void emit_copies(const Node &node) {
    Position::Counter &counter = position_.counter(node.loop);
    counter.value = counter.first;
    for (; counter.copy < counter.copies; counter.copy++)
      emit_children(node);
    counter.copy = 0;
    counter.value = NULL_TREE;
  }

  template <typename Body>
  class loop *iterate(LoopId counts, tree first, tree last, long step, double trips, Body body) {
    slots_.flush();
    steps_.forget_loads();
    const Builder::Loop &made = position_.enter(counts, first, last, step, trips);
    class loop *loop = made.loop;
    body(made.counter);
    slots_.flush();
    steps_.forget_loads();
    // Remarks of later passes then name the loop that the user wrote.
    builder_.begin_line(location_);
    position_.leave();
    return loop;
  }

  void locate(LoopId loop) {
    location_ = version_.lifted.region.loops[loop].location();
    builder_.set_location(location_);
  }

  void emit_loop(const Node &node) {
    locate(node.loop);
    const auto [first, last] = position_.bounds(node.loop);
    class loop *loop = iterate(node.loop, first, last, 1, trips_.of_loop(node.loop),
                               [&](tree) { emit_children(node); });
    if (version_.liberties.lock_step.count(&node))
      loop->safelen = INT_MAX;
    if (node.vector && version_.force_vectorize)
      loop->force_vectorize = cfun->has_force_vectorize_loops = true;
  }

  tree add(tree value, long amount) {
    return builder_.build(PLUS_EXPR, ssizetype, value, ssize_int(amount));
  }

  // Runs the body of TILE for strips of WIDTH that start from FIRST to LAST, and end by LIMIT.
  void emit_strips(const Node &tile, tree first, tree last, tree limit, unsigned width,
                   double trips) {
    Position::Counter &strip = position_.counter(tile.loop);
    const Position::Counter before = strip;
    iterate(none, first, last, width, trips, [&](tree start) {
      strip.open_at_strip = position_.open_loops();
      strip.first = start;
      strip.last = add(start, width - 1);
      if (!tile.unrolled)
        strip.last = builder_.build(MIN_EXPR, ssizetype, strip.last, limit);
      strip.copies = width;
      slots_.begin_strip(tile);
      emit_children(tile);
      slots_.end_strip(tile);
      slots_.flush();
    });
    strip = before;
  }

  void emit_tile(const Node &tile) {
    locate(tile.loop);
    const std::pair<tree, tree> bounds = position_.bounds(tile.loop);
    tree first = bounds.first;
    tree last = bounds.second;
    if (!tile.unrolled)
      return trips_.in_strips(tile.loop, tile.width, 2, [&](double trips) {
        emit_strips(tile, first, last, last, tile.width, trips);
      });
    const long width = tile.width;
    trips_.in_strips(tile.loop, tile.width, trips_.of_loop(tile.loop) / 2, [&](double trips) {
      emit_strips(tile, first, add(last, 1 - width), last, width, trips);
    });
    tree count =
        builder_.build(MAX_EXPR, ssizetype,
                       add(builder_.build(MINUS_EXPR, ssizetype, last, first), 1), ssize_int(0));
    tree left = builder_.build(TRUNC_MOD_EXPR, ssizetype, count, ssize_int(width));
    emit_strips(tile, builder_.build(MINUS_EXPR, ssizetype, add(last, 1), left), last, last, 1, 2);
  }

  const Version &version_;
  Builder &builder_;
  Trips &trips_;
  Position position_;
  Slots slots_;
  Steps steps_;
  location_t location_ = UNKNOWN_LOCATION; // Of the loop last begun.
};

// Debug statements after the nest can no longer count on the names that it defines, and the
// variables that it binds have no known value in the new version.
void reset_debug_bindings(const Region &region, Builder &builder) {
  const auto reset_outside = [&](tree name) {
    gimple *user = nullptr;
    imm_use_iterator iterator;
    FOR_EACH_IMM_USE_STMT (user, iterator, name)
      if (gimple_debug_bind_p(user) && !region.contains(gimple_bb(user))) {
        gimple_debug_bind_reset_value(user);
        update_stmt(user);
      }
  };
  std::set<tree> bound;
  for (basic_block block : region.blocks) {
    for (gphi_iterator it = gsi_start_phis(block); !gsi_end_p(it); gsi_next(&it))
      reset_outside(gimple_phi_result(it.phi()));
    for (gimple_stmt_iterator it = gsi_start_bb(block); !gsi_end_p(it); gsi_next(&it)) {
      gimple *stmt = gsi_stmt(it);
      if (tree name = gimple_get_lhs(stmt); name && TREE_CODE(name) == SSA_NAME)
        reset_outside(name);
      if (gimple_debug_bind_p(stmt) && bound.insert(gimple_debug_bind_get_var(stmt)).second)
        builder.append(
            gimple_build_debug_bind(gimple_debug_bind_get_var(stmt), NULL_TREE, nullptr));
    }
  }
}

// Joins the new version, which ends at BUILDER, to the original at EXIT.
void join_versions(const Region &region, edge exit, const Steps &steps, Builder &builder) {
  edge joined = builder.join(exit->dest);
  for (gphi_iterator it = gsi_start_phis(exit->dest); !gsi_end_p(it); gsi_next(&it)) {
    tree value = PHI_ARG_DEF_FROM_EDGE(it.phi(), exit);
    if (virtual_operand_p(value))
      value = gimple_vop(cfun);
    else if (region.defines(value))
      value = steps.output(value);
    add_phi_arg(it.phi(), unshare_expr(value), joined, UNKNOWN_LOCATION);
  }
}

} // namespace

bool peel_first_iterations(const Lifted &lifted) {
  class loop *loop = lifted.region.root;
  initialize_original_copy_tables();
  const bool peeled = peel_iterations(loop, lifted.peeled);
  free_original_copy_tables();
  update_ssa(TODO_update_ssa);
  free_numbers_of_iterations_estimates(loop);
  loop->any_upper_bound = loop->any_likely_upper_bound = loop->any_estimate = false;
  scev_reset();
  return peeled;
}

void emit_version(const Version &version) {
  const Region &region = version.lifted.region;
  Trips trips(region);
  free_dominance_info(CDI_DOMINATORS);
  edge exit = single_pred_edge(split_loop_exit_edge(region.loops[0].exit));

  // The guard takes the place of an edge between two new blocks, neither of which has PHIs.
  basic_block start = split_edge(loop_preheader_edge(region.root));
  basic_block fallback = split_edge(single_succ_edge(start));
  remove_edge(single_succ_edge(start));
  if (fallback->count.initialized_p())
    fallback->count = fallback->count.apply_scale(0, 1);

  Builder builder(start);
  builder.set_location(region.loops[0].location());
  Inputs inputs(version.lifted, builder);
  emit_guard(version.lifted, version.guard, builder, inputs, fallback);
  reset_debug_bindings(region, builder);
  inputs.settle_in(builder.block());
  inputs.detach(loop_depth(region.root) == 1 && !region.root->inner);
  builder.start_block();
  Generator generator(version, builder, inputs, trips);
  join_versions(region, exit, generator.run(), builder);
  const profile_probability kept = fallback->count.probability_in(start->count);
  for (basic_block block : region.blocks)
    block->count = block->count.apply_probability(kept);
}

void finish_versions() {
  calculate_dominance_info(CDI_DOMINATORS);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  free_numbers_of_iterations_estimates(cfun);
  scev_reset();
  release_recorded_exits(cfun);
  record_loop_exits();
  rewrite_into_loop_closed_ssa(nullptr, TODO_update_ssa);
}

} // namespace cleave
