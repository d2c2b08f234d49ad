#include "model/simplify/unit_stride.h"

#include <algorithm>

#include "model/domain.h"

namespace cleave {
namespace {

// The input that ACCESS moves by in LOOP, counted in elements.
std::optional<Variable> stride_in(const Nest &nest, const Access &access, LoopId loop) {
  const Polynomial bytes = access.offset.coefficient(nest.loops[loop].counter);
  if (bytes.terms().size() != 1)
    return std::nullopt;
  const auto &[inputs, factor] = *bytes.terms().begin();
  if (inputs.size() != 1 || abs(factor) != access.size)
    return std::nullopt;
  const Symbol &symbol = nest.symbols[inputs[0]];
  if (symbol.kind != Symbol::Kind::Input || symbol.origin != Symbol::Origin::Program ||
      symbol.least > 1 || symbol.most < 1)
    return std::nullopt;
  return inputs[0];
}

bool bounds_a_loop(const Nest &nest, Variable input) {
  for (const LoopId id : nest.loop_ids())
    for (const Affine &row : own_bounds(nest, id))
      if (nest.expand(row).mentions(input))
        return true;
  return false;
}

// `x * step + dx < width` shows that the product is a coordinate, not the start of a row.
bool scales_a_tested_counter(const Nest &nest, Variable input) {
  for (const Statement &statement : nest.statements)
    for (const Polynomial &row : statement.rows)
      if (nest.loops_in(row.coefficient(input)))
        return true;
  return false;
}

// In `a[i * n + j]` it is j that counts elements, and n is a pitch.
bool has_finer_term(const Access &access, Variable input) {
  return std::any_of(
      access.offset.terms().begin(), access.offset.terms().end(),
      [&](const auto &term) { return term.first.size() == 1 && term.first[0] != input; });
}

// The count of the middle loop ID, if that only subdivides the loop around it, as r does in
// `c * copies + r`, and some other access is contiguous in that outer loop.
std::optional<Variable> count_of_copies(const Nest &nest, LoopId id) {
  const Loop &loop = nest.loops[id];
  const Affine trips = loop.trips();
  if (loop.parent == none || trips.terms().size() != 1 ||
      trips != Affine::variable(trips.terms()[0].variable) ||
      std::none_of(nest.loops.begin(), nest.loops.end(),
                   [&](const Loop &it) { return it.parent == id; }))
    return std::nullopt;
  const Variable count = trips.terms()[0].variable;
  bool is_subdivided = false;
  bool is_contiguous = false;
  for (const Statement &statement : nest.statements) {
    const Polynomial &offset = statement.access.offset;
    if (!offset.mentions(loop.counter))
      is_contiguous |= nest.stride(statement.access, loop.parent) == statement.access.size;
    else if (stride_in(nest, statement.access, loop.parent) == count &&
             nest.stride(statement.access, id) == statement.access.size)
      is_subdivided = true;
    else
      return std::nullopt;
  }
  return is_subdivided && is_contiguous ? std::optional(count) : std::nullopt;
}

std::vector<Variable> likely_unit_strides(const Nest &nest) {
  std::vector<Variable> strides;
  for (const LoopId id : nest.loop_ids())
    if (const std::optional<Variable> count = count_of_copies(nest, id))
      strides.push_back(*count);
  for (const Statement &statement : nest.statements)
    for (const LoopId loop : nest.chain(statement.access.affine() ? statement.loop : LoopId())) {
      const std::optional<Variable> input = stride_in(nest, statement.access, loop);
      if (input && !std::count(strides.begin(), strides.end(), *input) &&
          !bounds_a_loop(nest, *input) &&
          (!has_finer_term(statement.access, *input) || scales_a_tested_counter(nest, *input)))
        strides.push_back(*input);
    }
  return strides;
}

} // namespace

bool assume_unit_strides(Nest &nest, Assumptions &assumptions) {
  bool any = false;
  for (const Variable stride : likely_unit_strides(nest)) {
    if (!assumptions.tentatively(
            [&] { return assumptions.require_within(Polynomial::variable(stride), 1, 1, {}); }))
      continue;
    any = true;
    for (Loop &loop : nest.loops)
      loop.upper = loop.upper.substituted(stride, 1);
    for (Statement &statement : nest.statements) {
      statement.index = statement.index.substituted(stride, 1);
      statement.access.offset = statement.access.offset.substituted(stride, 1);
      for (Polynomial &row : statement.rows)
        row = row.substituted(stride, 1);
    }
  }
  return any;
}

} // namespace cleave
