#include "model/simplify/extents.h"

#include <algorithm>

#include "model/simplify/delinearise.h"

namespace cleave {
namespace {

// The bytes that one instance of ACCESS stays within.
Access::Reach bytes_of(const Nest &nest, const Access &access) {
  if (access.reach)
    return *access.reach;
  const RowTable *table = nest.table_of(access.object);
  const Polynomial start = table ? row_and_byte(*table, access.offset).second : access.offset;
  return {access.object, start, start + Polynomial(access.size)};
}

// Drops those of BOUNDS that can never be the only greatest (SIGN 1) or least (SIGN -1).
void drop_implied(Assumptions &assumptions, std::vector<Polynomial> &bounds, int sign) {
  for (auto it = bounds.begin(); it != bounds.end();) {
    const bool is_implied = std::any_of(bounds.begin(), bounds.end(), [&](const Polynomial &other) {
      return &other != &*it && assumptions.proves((other - *it) * Polynomial(sign), {});
    });
    it = is_implied ? bounds.erase(it) : std::next(it);
  }
}

// The extent of ACCESSES, with each offset replaced by what PART makes of it.
template <typename Part>
std::optional<Extent> extent_of_parts(const Nest &nest, Assumptions &assumptions,
                                      const std::vector<StatementId> &accesses, Part part) {
  Extent extent;
  for (const StatementId id : accesses) {
    const Where where{nest.statements[id].loop, 0, {}};
    const Access::Reach bytes = bytes_of(nest, nest.statements[id].access);
    const auto negated_starts = assumptions.upper_bounds(-part(bytes.start), where);
    const auto ends = assumptions.upper_bounds(part(bytes.end), where);
    if (!negated_starts || !ends)
      return std::nullopt;
    extent.object = bytes.object;
    for (const Polynomial &negated : *negated_starts)
      add_bound(extent.starts, -negated, -1);
    for (const Polynomial &end : *ends)
      add_bound(extent.ends, end, 1);
  }
  drop_implied(assumptions, extent.starts, -1);
  drop_implied(assumptions, extent.ends, 1);
  return extent;
}

// The one stride of ACCESSES that is known only at run time, if that is an input times a constant.
std::optional<Polynomial> pitch_of(const Nest &nest, const std::vector<StatementId> &accesses) {
  std::optional<Polynomial> pitch;
  for (const StatementId id : accesses) {
    const Access &access = nest.statements[id].access;
    if (!access.affine() || nest.table_of(access.object))
      return std::nullopt;
    for (const Loop &loop : nest.loops) {
      const Polynomial stride = access.offset.coefficient(loop.counter);
      if (stride.is_constant())
        continue;
      const auto &[monomial, factor] = *stride.terms().begin();
      const Polynomial size = Polynomial::term(monomial, abs(factor));
      if (stride.terms().size() > 1 || monomial.size() > 1 || (pitch && *pitch != size))
        return std::nullopt;
      pitch = size;
    }
  }
  return pitch;
}

// OFFSET without its terms that are multiples of PITCH.
Polynomial column_of(const Polynomial &offset, const Polynomial &pitch) {
  const auto &[input, factor] = *pitch.terms().begin();
  Polynomial rest;
  for (const auto &[monomial, coefficient] : offset.terms())
    if (!std::count(monomial.begin(), monomial.end(), input[0]) ||
        floor_mod(coefficient, factor) != 0)
      rest += Polynomial::term(monomial, coefficient);
  return rest;
}

// Fills in the columns of EXTENT, unless ACCESSES take whole rows and so leave no room for another
// block. Nor does a vector with a stride repay the code: it is seldom a column of the other.
bool add_columns(const Nest &nest, Assumptions &assumptions, Extent &extent,
                 const std::vector<StatementId> &accesses) {
  const std::optional<Polynomial> pitch = pitch_of(nest, accesses);
  const std::optional<Extent> columns =
      pitch ? extent_of_parts(nest, assumptions, accesses,
                              [&](const Polynomial &offset) { return column_of(offset, *pitch); })
            : std::nullopt;
  if (!columns)
    return false;
  const Polynomial width = columns->ends[0] - columns->starts[0];
  if (width.is_constant() || width.mentions(pitch->variables()[0]))
    return false;
  extent.pitch = *pitch;
  extent.lefts = columns->starts;
  extent.rights = columns->ends;
  return true;
}

} // namespace

std::pair<Polynomial, Polynomial> row_and_byte(const RowTable &table, const Polynomial &offset) {
  return {offset.coefficient(table.pitch), offset.substituted(table.pitch, 0)};
}

std::optional<Extent> extent_of(const Nest &nest, Assumptions &assumptions,
                                const std::vector<StatementId> &accesses) {
  return extent_of_parts(nest, assumptions, accesses,
                         [](const Polynomial &offset) { return offset; });
}

void find_columns(const Nest &nest, Assumptions &assumptions, GuardTerm &term,
                  const std::vector<StatementId> &first, const std::vector<StatementId> &second) {
  // The test divides, and needs the distance between two extents to fit a signed word.
  if (!nest.arithmetic.divides_by_variable || nest.address_bits < 64 || !pitch_of(nest, second))
    return;
  GuardTerm wider = term;
  if (assumptions.tentatively([&] {
        return add_columns(nest, assumptions, wider.first, first) &&
               add_columns(nest, assumptions, wider.second, second);
      }))
    term = std::move(wider);
}

} // namespace cleave
