#include "model/schedule/form.h"

#include <algorithm>

#include "model/schedule/pack.h"

namespace cleave {
namespace {

using Mode = Grouping::Mode;

bool is_single(DimSet dims) { return (dims & (dims - 1)) == 0; }

DimSet dims_in_rows(const Nest &nest, const Node &node) {
  DimSet dims = 0;
  for (const Affine &row : node.rows)
    dims |= dims_in(nest, row);
  return dims;
}

// Whether dividing by DIVISOR needs no library.
bool can_divide(const Nest &nest, const Integer &divisor) {
  return nest.arithmetic.division_bits >= nest.address_bits ||
         (divisor.fits_long() && is_single(divisor.to_long()));
}

bool needs_no_library(const Nest &nest, const Layout &layout, NodeId id) {
  const Node &loop = layout.node(id);
  const Grouping &group = loop.grouping;
  const bool divides = group.remainder == Grouping::Remainder::Scalar || layout.is_innermost(id);
  return (!divides || can_divide(nest, group.copies - group.overlaps())) &&
         std::all_of(loop.rows.begin(), loop.rows.end(), [&](const Affine &row) {
           return can_divide(nest, abs(row.coefficient(variable_of(nest, loop.dim))));
         });
}

// Every row bounds the loop's own dimension, and there is one for each end.
bool has_both_ends(const Nest &nest, const Node &loop) {
  const auto has_sign = [&](int sign) {
    return std::any_of(loop.rows.begin(), loop.rows.end(), [&](const Affine &row) {
      return row.coefficient(variable_of(nest, loop.dim)).sign() == sign;
    });
  };
  return has_sign(1) && has_sign(-1) && !has_sign(0);
}

bool has_valid_grouping(const Layout &layout, NodeId id) {
  const Grouping &grouping = layout.node(id).grouping;
  if (grouping.mode != Mode::Lanes &&
      (grouping.lanes != 1 || grouping.remainder != Grouping::Remainder::Scalar))
    return false;
  if (!grouping.is_jammed() && grouping.copies != 1)
    return false;
  if (grouping.mode == Mode::Delegated && layout.site(id).encloses_loop)
    return false;
  // One copy cannot slide back without running iterations of the group before it again.
  if (grouping.width() < (grouping.is_jammed() ? 2U : 1U) || !is_single(grouping.lanes) ||
      (grouping.overlaps() && grouping.copies < 2))
    return false;
  // A vector has one dimension.
  if (grouping.lanes > 1 || grouping.mode == Mode::Delegated)
    for (NodeId at = layout.site(id).parent; at != none; at = layout.site(at).parent)
      if (layout.node(at).grouping.lanes > 1)
        return false;
  return true;
}

// Whether the last iterations of loop ID may run a second time. They then load what they did
// before, and start each variable afresh, so they store the same values again, in the same order.
bool is_idempotent(const Nest &nest, const Layout &layout, NodeId id) {
  using Kind = Statement::Kind;
  std::vector<StatementId> loads;
  std::vector<StatementId> stores;
  std::vector<bool> is_fresh(nest.variables);
  for (const StepId step : layout.steps(id)) {
    const StatementId statement = layout.step(step).statement;
    const Statement &it = nest.statements[statement];
    if (it.kind == Kind::Call || (it.kind == Kind::Update && !is_fresh[it.variable]))
      return false;
    // Under a Split or in one half of a triangle, an Init may not run for each run of the Update.
    if (it.kind == Kind::Init)
      is_fresh[it.variable] = layout.site(layout.block_of(step)).parent == id;
    if (it.accesses_memory())
      (it.writes() ? stores : loads).push_back(statement);
  }
  return std::none_of(stores.begin(), stores.end(), [&](StatementId store) {
    return std::any_of(loads.begin(), loads.end(), [&](StatementId load) {
      return nest.may_conflict(store, load) || nest.may_conflict(load, store);
    });
  });
}

// The copies of a group share the loops inside it. Only unrolled copies can also go their own ways,
// at the two ends of a For.
bool copies_share_bounds(const Nest &nest, const Layout &layout, NodeId id) {
  const Node &loop = layout.node(id);
  const NodeId parent = layout.site(id).parent;
  const DimSet tied = dims_in_rows(nest, loop) & layout.site(parent).jammed;
  if (!tied)
    return true;
  if (loop.kind != Node::Kind::For || !is_single(tied))
    return false;
  const NodeId group = layout.enclosing(Node::Kind::For, ragged_by(nest, layout, id), parent);
  return layout.node(group).grouping.mode == Mode::Unrolled;
}

// A start needs its strip. It is one value for each instance only while counters are dimensions.
bool has_its_starts(const Nest &nest, const Layout &layout, NodeId id) {
  const DimSet starts = starts_in(nest, layout.node(id).rows);
  const IdRange<StepId> steps = layout.steps(id);
  return !starts || (!(starts & ~layout.site(layout.site(id).parent).stripped) &&
                     std::all_of(steps.begin(), steps.end(), [&](StepId it) {
                       const Step &step = layout.step(it);
                       return step.binding.empty() || pinned_dim(nest, step) != none;
                     }));
}

// Only a pinned step binds a counter to a start. It stands within that strip, and outside its For.
bool pins_in_place(const Nest &nest, const Layout &layout, NodeId block) {
  const Layout::Site &site = layout.site(block);
  const std::vector<Step> &steps = layout.node(block).steps;
  return std::all_of(steps.begin(), steps.end(), [&](const Step &step) {
    if (const DimId dim = pinned_dim(nest, step); dim != none)
      return (site.stripped & ~site.open & only(dim)) != 0;
    return std::none_of(step.binding.begin(), step.binding.end(),
                        [&](const auto &it) { return starts_in(nest, {it.second}); });
  });
}

} // namespace

DimId ragged_by(const Nest &nest, const Layout &layout, NodeId id) {
  const DimSet jammed = layout.site(layout.site(id).parent).jammed;
  const DimSet tied = jammed ? dims_in_rows(nest, layout.node(id)) & jammed : 0;
  return tied ? DimId(__builtin_ctzll(tied)) : none;
}

bool is_well_formed(const Nest &nest, const Layout &layout, NodeId id) {
  const Node &node = layout.node(id);
  const Layout::Site &site = layout.site(id);
  const DimSet mentioned = dims_in_rows(nest, node);
  if (!has_its_starts(nest, layout, id))
    return false;
  switch (node.kind) {
  case Node::Kind::Sequence:
    return true;
  case Node::Kind::Block:
    return pins_in_place(nest, layout, id);
  case Node::Kind::Choice:
    return node.children.size() == 2 && !mentioned;
  case Node::Kind::Split: {
    const bool is_test = !(mentioned & ~site.open);
    return node.children.size() == 2 && node.rows.size() == 1 &&
           !(is_test && (mentioned & site.jammed));
  }
  case Node::Kind::Strip:
  case Node::Kind::For:
    break;
  }
  if (site.parent == none || (layout.site(site.parent).open & only(node.dim)) ||
      (mentioned & ~(site.open | site.stripped)) || !has_both_ends(nest, node) ||
      !copies_share_bounds(nest, layout, id) || !needs_no_library(nest, layout, id))
    return false;
  if (node.grouping.repeats() && !is_idempotent(nest, layout, id))
    return false;
  return node.kind == Node::Kind::For ? has_valid_grouping(layout, id)
                                      : node.width > 0 && !node.is_jammed();
}

} // namespace cleave
