#include "model/schedule/pack.h"

#include <algorithm>

namespace cleave {
namespace {

// NODE without the steps of LOADS in BLOCK.
Schedule without(const Schedule &node, const Node &block, const std::vector<Step> &loads) {
  if (node.get() == &block) {
    std::vector<Step> steps;
    std::copy_if(
        block.steps.begin(), block.steps.end(), std::back_inserter(steps), [&](const Step &step) {
          return std::none_of(loads.begin(), loads.end(),
                              [&](const Step &load) { return load.statement == step.statement; });
        });
    return make_block(std::move(steps));
  }
  std::vector<Schedule> children;
  for (const Schedule &child : node->children)
    children.push_back(without(child, block, loads));
  return children.empty() ? node : with_children(*node, children);
}

} // namespace

bool is_shared_across(const Nest &nest, StatementId load, DimId across) {
  const Statement &it = nest.statements[load];
  const IdRange<StatementId> all = nest.statement_ids();
  return it.kind == Statement::Kind::Load && it.access.affine() && it.inputs().empty() &&
         !(nest.loops_in(it.access.offset) & only(across)) &&
         std::none_of(it.access.subscripts.begin(), it.access.subscripts.end(),
                      [&](const Affine &row) { return dims_in(nest, row) & only(across); }) &&
         std::none_of(all.begin(), all.end(), [&](StatementId other) {
           return nest.may_conflict(other, load) || nest.may_conflict(load, other);
         });
}

DimId pinned_dim(const Nest &nest, const Step &step) {
  if (step.binding.size() != 1)
    return none;
  const DimId dim = dim_of(nest.symbols[step.binding[0].first].loop);
  return step.binding[0].second == Affine::variable(start_of(nest, dim)) ? dim : none;
}

Schedule pack(const Nest &nest, const Layout &layout, NodeId place, DimId across) {
  const IdRange<NodeId> below = layout.subtree(place);
  const auto innermost =
      std::find_if(below.begin(), below.end(), [&](NodeId id) { return layout.is_innermost(id); });
  const Layout::Site &around = layout.site(layout.site(place).parent);
  const NodeId block(*innermost + 1);
  const DimSet opened = layout.site(block).open & ~around.open;
  if (!(around.stripped & opened & only(across)) || opened == only(across))
    return nullptr;

  const Affine start = Affine::variable(start_of(nest, across));
  std::vector<Step> loads;
  for (const Step &step : layout.node(block).steps)
    if (step.binding.empty() && is_shared_across(nest, step.statement, across) &&
        (opened & ~nest.loops_in(nest.statements[step.statement].access.offset)) == only(across))
      loads.push_back({step.statement, {{variable_of(nest, across), start}}});
  if (loads.empty())
    return nullptr;

  Schedule panel = make_block(loads);
  for (NodeId at = *innermost; at >= place && at != none; at = layout.site(at).parent) {
    Node loop = layout.node(at);
    // The range of ACROSS and those of the others must not depend on each other.
    const DimSet others = loop.dim == across ? opened & ~only(across) : only(across);
    if (loop.kind != Node::Kind::For ||
        std::any_of(loop.rows.begin(), loop.rows.end(),
                    [&](const Affine &row) { return dims_in(nest, row) & others; }))
      return nullptr;
    loop.grouping = {};
    panel = loop.dim == across ? panel : with_children(loop, {panel});
  }
  return make_sequence({panel, without(std::make_shared<const Node>(layout.node(place)),
                                       layout.node(block), loads)});
}

} // namespace cleave
