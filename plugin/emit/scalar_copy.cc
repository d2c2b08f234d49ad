#include "emit/scalar_copy.h"

namespace cleave {

tree scalar_copy(Emitter &emitter, StepId step, std::vector<tree> operands) {
  const Source &source = emitter.source_of(step);
  Builder &builder = emitter.builder;
  for (tree &operand : operands)
    operand = unshare_expr(operand);
  if (source.follows_loop)
    return source.result ? emitter.opaque.result(source.result) : NULL_TREE;
  if (!source.stmt && !source.opaque) {
    operands.resize(3);
    return builder.assign(source.code, emitter.type_of(step), operands[0], operands[1],
                          operands[2]);
  }
  // A constant may not stand wherever a name does, so each operand gets a name.
  for (std::size_t i = 0; i < operands.size(); i++)
    if (TREE_CODE(operands[i]) != SSA_NAME)
      operands[i] = builder.copy(TREE_TYPE(source.names[i]), operands[i]);
  if (source.opaque) {
    emitter.opaque.append(*source.opaque, source.names, operands);
    return NULL_TREE;
  }
  gimple *copy = copy_with(source.stmt, source.names, operands);
  if (source.speculative)
    return append_speculatively(builder, copy);
  builder.append(copy);
  return gimple_store_p(copy) ? NULL_TREE : gimple_get_lhs(copy);
}

Value lane_by_lane(Emitter &emitter, StepId step, const std::vector<Value> &operands,
                   const Value *mask, const LaneCode &make) {
  Values &values = emitter.values;
  values.note("vector-lane-by-lane");
  return values.by_lane(emitter.type_of(step), [&](unsigned index) {
    std::vector<tree> scalars;
    scalars.reserve(operands.size());
    for (const Value &operand : operands)
      scalars.push_back(values.lane(operand, index));
    if (!mask)
      return make(scalars, index);
    const std::vector<Value> made =
        values.only_if(values.lane(*mask, index), emitter.statement(step).work.frequency, [&] {
          tree result = make(scalars, index);
          return result ? std::vector{Value::uniform(emitter.type_of(step), result)}
                        : std::vector<Value>{};
        });
    return made.empty() ? NULL_TREE : made[0].trees[0];
  });
}

bool are_uniform(const std::vector<Value> &values) {
  return std::all_of(values.begin(), values.end(), [](const Value &it) { return it.is_uniform(); });
}

std::vector<tree> trees_of(const std::vector<Value> &values) {
  std::vector<tree> trees;
  for (const Value &value : values)
    trees.insert(trees.end(), value.trees.begin(), value.trees.end());
  return trees;
}

} // namespace cleave
