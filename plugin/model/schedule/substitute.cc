#include "model/schedule/substitute.h"

namespace cleave {

Schedule substitute(const Nest &nest, const Node &node, DimId old, const Affine &value,
                    DimId renamed) {
  const Variable variable = variable_of(nest, old);
  Node made = node;
  if (made.dim == old)
    made.dim = renamed;
  for (Affine &row : made.rows)
    row = row.substituted(variable, value);
  for (Step &step : made.steps) {
    std::vector<std::pair<Variable, Affine>> binding;
    for (const LoopId loop : nest.chain(nest.statements[step.statement].loop)) {
      const Affine counter = Affine::variable(nest.loops[loop].counter);
      if (Affine now = step.bound(counter).substituted(variable, value); now != counter)
        binding.emplace_back(nest.loops[loop].counter, std::move(now));
    }
    step.binding = std::move(binding);
  }
  for (Schedule &child : made.children)
    child = substitute(nest, *child, old, value, renamed);
  return std::make_shared<const Node>(std::move(made));
}

} // namespace cleave
