// The vector forms of the model's computations.
//
// Under a mask, every lane is computed. Integers wrap, so an idle lane cannot overflow, and an
// operation that may raise an exception gets 1 for each operand there, which raises none. What the
// idle lanes of its result hold is then known, so a chain of arithmetic needs no more selects for
// as long as it is exact on those values.
#pragma once

#include "emit/value.h"

namespace cleave {

class VectorOperations {
public:
  VectorOperations(Builder &builder, Position &position, Values &values)
      : builder_(builder), position_(position), values_(values) {}

  // What SOURCE computes from OPERANDS, as TYPE. Lanes where MASK is false, if it is not null, may
  // get any value, but a truth value is false there. Empty if the target has no vector form.
  std::optional<Value> compute(const Source &source, tree type, const std::vector<Value> &operands,
                               const Value *mask);
  // CODE alone, likewise.
  std::optional<Value> apply(tree_code code, tree type, std::vector<Value> operands,
                             const Value *mask = nullptr);
  // FIRST, FIRST + STEP and so on, in the integer TYPE. Empty likewise.
  std::optional<Value> series(tree type, tree first, tree step);

private:
  std::optional<Value> call(const gcall *stmt, tree type, std::vector<Value> arguments,
                            const Value *mask);
  bool make_harmless(std::vector<Value> &operands, const Value &mask);
  tree idle_value(const Value &value, const Value &mask) const;
  tree make_arithmetic_harmless(tree_code code, std::vector<Value> &operands, const Value &mask);
  Value each_part(tree_code code, tree type, const std::vector<Value> &operands);
  Value compare(tree_code code, tree type, const std::vector<Value> &operands);
  Value logic(tree_code code, tree type, const std::vector<Value> &operands);
  Value select(tree type, const Value &condition, const Value &yes, const Value &no);
  tree blend(tree mask, tree yes, tree no, tree type);
  Value convert(tree type, const Value &operand);
  std::optional<Value> shift(tree_code code, tree type, const Value &operand, const Value &amount);
  std::optional<Value> unmasked(tree_code code, tree type, const std::vector<Value> &operands);

  Builder &builder_;
  Position &position_;
  Values &values_;
  // By the trees of a value and of a mask: the constant in the lanes where that is false.
  std::map<std::pair<std::vector<tree>, std::vector<tree>>, tree> idle_values_;
};

} // namespace cleave
