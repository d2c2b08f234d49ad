#include "model/schedule/coverage.h"

#include <algorithm>

#include "model/domain.h"
#include "model/schedule/pack.h"

namespace cleave {
namespace {

using Matrix = std::vector<std::vector<Integer>>;

// Euclid's algorithm on the rows, which keeps the determinant but for its sign.
bool has_unit_determinant(Matrix matrix) {
  for (std::size_t column = 0; column < matrix.size(); column++) {
    std::vector<Integer> &pivot = matrix[column];
    for (std::size_t row = column + 1; row < matrix.size(); row++)
      while (matrix[row][column] != 0) {
        const Integer times = floor_div(pivot[column], matrix[row][column]);
        for (std::size_t i = column; i < matrix.size(); i++)
          pivot[i] -= times * matrix[row][i];
        std::swap(pivot, matrix[row]);
      }
    if (abs(pivot[column]) != 1)
      return false;
  }
  return true;
}

bool is_among(const Affine &row, const std::vector<Affine> &rows) {
  return std::find(rows.begin(), rows.end(), row) != rows.end();
}

} // namespace

bool Coverage::is_empty(System system) const {
  add_facts(nest_, system, false);
  return proved_empty(system, limit_);
}

bool Coverage::is_unimodular(StepId id) const {
  const Step &step = layout_.step(id);
  const LoopId innermost = nest_.statements[step.statement].loop;
  const DimSet open = layout_.site(layout_.block_of(id)).open;
  if (dims_behind(nest_, step, innermost) != open)
    return false;
  if (step.binding.empty())
    return true;
  if (const DimId pinned = pinned_dim(nest_, step); pinned != none)
    return is_shared_across(nest_, step.statement, pinned);
  Matrix matrix;
  const std::vector<LoopId> chain = nest_.chain(innermost);
  for (const LoopId loop : chain) {
    const Affine counter = step.bound(Affine::variable(nest_.loops[loop].counter));
    std::vector<Integer> &row = matrix.emplace_back();
    for (const LoopId dim : nest_.loop_ids())
      if (open & only(dim))
        row.push_back(counter.coefficient(nest_.loops[dim].counter));
    if (row.size() != chain.size())
      return false;
  }
  return has_unit_determinant(std::move(matrix));
}

bool Coverage::hold_in(NodeId block, const std::vector<Affine> &rows) const {
  const std::vector<Affine> known = rows_known_at(nest_, layout_, block);
  return std::all_of(rows.begin(), rows.end(), [&](const Affine &row) {
    if (is_among(row, known))
      return true;
    System broken;
    for (const Affine &bound : known)
      broken.require_nonnegative(bound);
    broken.require_nonnegative(-row - Affine(1));
    return is_empty(std::move(broken));
  });
}

bool Coverage::stays_in_domain(StepId id) const {
  const Step &step = layout_.step(id);
  std::vector<Affine> bounds = bounds_of(nest_, nest_.statements[step.statement].loop);
  for (Affine &row : bounds)
    row = step.bound(row);
  return hold_in(layout_.block_of(id), bounds);
}

// The rows that pick the instances of STEP out from among the values of the counters. Its
// dimensions get variables of their own, by NUMBER, which equations added to SYSTEM tie to the
// counters. Those have exactly one solution, so the rows can be negated. Each Choice is a variable
// too, of whose sign nothing is known, and so is the start of each Strip.
std::vector<Affine> Coverage::instances(StepId id, unsigned number, System &system) const {
  const Step &step = layout_.step(id);
  const NodeId block = layout_.block_of(id);
  const Variable choices = nest_.symbols.size();
  const Variable own = choices + layout_.node_count() + number * nest_.loops.size();
  const auto apart = [&](const Affine &form) {
    return form.renamed([&](Variable variable) {
      const Symbol &symbol = nest_.symbols[variable];
      return symbol.kind == Symbol::Kind::Counter ? own + symbol.loop : variable;
    });
  };

  std::vector<Affine> rows = rows_above(nest_, layout_, block).exact;
  for (Affine &row : rows)
    row = row.renamed([&](Variable variable) {
      const Symbol &symbol = nest_.symbols[variable];
      return symbol.kind == Symbol::Kind::StripStart
                 ? choices + layout_.outermost_strip(dim_of(symbol.loop), block)
                 : variable;
    });
  if (!step.binding.empty()) {
    std::transform(rows.begin(), rows.end(), rows.begin(), apart);
    for (const LoopId loop : nest_.chain(nest_.statements[step.statement].loop)) {
      const Affine counter = Affine::variable(nest_.loops[loop].counter);
      system.require_zero(counter - apart(step.bound(counter)));
    }
  }
  for (const NodeId above : layout_.path(block))
    if (layout_.node(above).kind == Node::Kind::Choice) {
      const Affine outcome = Affine::variable(choices + above);
      rows.push_back(layout_.contains(NodeId(above + 1), block) ? outcome : -outcome - Affine(1));
    }
  return rows;
}

bool Coverage::are_disjoint(StepId a, StepId b) const {
  System both;
  for (const auto &[step, number] : {std::pair(a, 0U), std::pair(b, 1U)})
    for (const Affine &row : instances(step, number, both))
      both.require_nonnegative(row);
  return is_empty(std::move(both));
}

bool Coverage::cover(const std::vector<StepId> &steps, LoopId loop) const {
  System domain;
  for (const Affine &row : bounds_of(nest_, loop))
    domain.require_nonnegative(row);
  std::vector<std::vector<Affine>> parts;
  parts.reserve(steps.size());
  for (const StepId step : steps)
    parts.push_back(instances(step, parts.size(), domain));
  return is_covered(nest_, domain, parts, limit_);
}

} // namespace cleave
