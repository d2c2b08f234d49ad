#include "model/simplify/scratch.h"

#include <algorithm>
#include <set>

#include "model/domain.h"
#include "model/simplify/extents.h"

namespace cleave {
namespace {

constexpr unsigned line_bytes = 64;
constexpr unsigned most_width = 16;
// A buffer with room for fewer elements of the array would seldom be enough.
constexpr unsigned long fewest_elements = 16;

std::vector<StatementId> accesses_to(const Nest &nest, ObjectId object) {
  std::vector<StatementId> found;
  for (const StatementId id : nest.statement_ids())
    if (nest.statements[id].access.object == object)
      found.push_back(id);
  return found;
}

class ScratchTest {
public:
  ScratchTest(const Nest &nest, ObjectId object, SolverLimit &limit)
      : nest_(nest), accesses_(accesses_to(nest, object)), limit_(limit) {}

  bool passes() const {
    const auto all = [&](bool (ScratchTest::*holds)(StatementId) const) {
      return std::all_of(accesses_.begin(), accesses_.end(),
                         [&](StatementId id) { return (this->*holds)(id); });
    };
    return all(&ScratchTest::is_plain) && all(&ScratchTest::is_alone) &&
           !all(&ScratchTest::fills) && all(&ScratchTest::is_filled);
  }

private:
  const Statement &statement(StatementId id) const { return nest_.statements[id]; }
  const Affine &element(StatementId id) const { return statement(id).access.subscripts[0]; }
  Variable root_counter() const { return nest_.loops[first_loop].counter; }

  bool is_plain(StatementId id) const {
    const Access &access = statement(id).access;
    return statement(id).loop != none && access.subscripts.size() == 1 && access.extent == 1 &&
           access.size == statement(accesses_[0]).access.size &&
           access.size == gcd(access.size, line_bytes) && !access.offset.mentions(root_counter());
  }

  // No other access may see that the array is not written.
  bool is_alone(StatementId id) const {
    const IdRange<StatementId> all = nest_.statement_ids();
    return std::none_of(all.begin(), all.end(), [&](StatementId other) {
      return statement(other).access.object != statement(id).access.object &&
             (nest_.may_conflict(id, other) || nest_.may_conflict(other, id));
    });
  }

  // Whether ID stores to one element, or to a run of them, and to the same in each iteration of the
  // outermost loop.
  bool fills(StatementId id) const {
    const Statement &it = statement(id);
    if (!it.writes() || it.predicate != none)
      return false;
    if (it.loop == first_loop)
      return true;
    const std::vector<Affine> bounds = own_bounds(nest_, it.loop);
    return nest_.loops[it.loop].parent == first_loop && nest_.loops[it.loop].gate == none &&
           abs(element(id).coefficient(nest_.loops[it.loop].counter)) == 1 &&
           std::none_of(bounds.begin(), bounds.end(),
                        [&](const Affine &row) { return row.mentions(root_counter()); });
  }

  // Rows that are nonnegative where STORE, which fills, has written the element of ID earlier in
  // the same iteration of the outermost loop.
  std::optional<std::vector<Affine>> written_before(StatementId store, StatementId id) const {
    const LoopId loop = statement(store).loop;
    const bool is_inside = loop != first_loop && (nest_.chain_set(statement(id).loop) & only(loop));
    if (!is_inside && store > id)
      return std::nullopt;
    if (loop == first_loop)
      return std::vector{element(id) - element(store), element(store) - element(id)};
    const Variable counter = nest_.loops[loop].counter;
    const Affine when = (element(id) - element(store).substituted(counter, 0)) *
                        element(store).coefficient(counter);
    std::vector<Affine> rows = own_bounds(nest_, loop);
    for (Affine &row : rows)
      row = row.substituted(counter, when);
    if (is_inside)
      rows.push_back(Affine::variable(counter) - when - Affine(store < id ? 0 : 1));
    return rows;
  }

  // So no load sees an earlier iteration's value, and no other store outlives the last iteration.
  bool is_filled(StatementId id) const {
    if (fills(id))
      return true;
    std::vector<std::vector<Affine>> parts;
    for (const StatementId store : accesses_)
      if (const auto rows = fills(store) ? written_before(store, id) : std::nullopt)
        parts.push_back(*rows);
    System domain;
    for (const Affine &row : bounds_of(nest_, statement(id).loop))
      domain.require_nonnegative(row);
    return is_covered(nest_, domain, parts, limit_);
  }

  const Nest &nest_;
  std::vector<StatementId> accesses_;
  SolverLimit &limit_;
};

// Makes room for a new outermost loop by moving every loop one number up, and one level down.
void add_outermost_loop(Nest &nest) {
  nest.add_loop(none);
  const auto count = static_cast<unsigned>(nest.loops.size());
  const auto renumber = [&](LoopId &id) { id = id == none ? id : LoopId((id + 1) % count); };
  std::rotate(nest.loops.begin(), nest.loops.end() - 1, nest.loops.end());
  for (const LoopId id : IdRange<LoopId>(1, count)) {
    Loop &loop = nest.loops[id];
    loop.parent = loop.parent == none ? first_loop : LoopId(loop.parent + 1);
    loop.depth++;
  }
  for (Symbol &symbol : nest.symbols) {
    renumber(symbol.loop);
    symbol.varies <<= 1U;
  }
  for (const LoopId id : nest.loop_ids())
    nest.symbols[nest.loops[id].counter].name = "i" + std::to_string(id);
  for (Statement &statement : nest.statements) {
    renumber(statement.loop);
    renumber(statement.carrier);
  }
}

// Cuts the outermost loop into one over groups of WIDTH iterations and one within each.
void cut_into_groups(Nest &nest, unsigned width) {
  const Polynomial trips = nest.expand(nest.loops[first_loop].upper + Affine(1));
  const Affine groups = Affine::variable(nest.derive(trips, width));
  add_outermost_loop(nest);
  Loop &outer = nest.loops[first_loop];
  Loop &inner = nest.loops[LoopId(1)];
  const Affine whole = Affine::variable(outer.counter, width) + Affine::variable(inner.counter);
  const auto rewrite = [&](auto &form) { form = form.substituted(inner.counter, whole); };
  for (Loop &loop : nest.loops) {
    rewrite(loop.lower);
    rewrite(loop.upper);
    std::for_each(loop.limits.begin(), loop.limits.end(), rewrite);
  }
  for (Statement &statement : nest.statements) {
    rewrite(statement.index);
    rewrite(statement.access.offset);
    std::for_each(statement.rows.begin(), statement.rows.end(), rewrite);
    std::for_each(statement.access.subscripts.begin(), statement.access.subscripts.end(), rewrite);
  }
  outer.upper = groups - Affine(1);
  outer.source = inner.source;
  outer.line = inner.line;
  outer.group = width;
  outer.measured_trips = inner.measured_trips / width;
  outer.likely_trips = inner.likely_trips / width;
  inner.upper = width - 1;
  inner.measured_trips = inner.likely_trips = 0;
  inner.most_trips = width;
}

// The first byte of ARRAY and a bound on its length, which the guard holds to at most MOST.
std::optional<std::pair<Polynomial, unsigned long>>
bound_length(const Nest &nest, Assumptions &assumptions, ObjectId array, unsigned long most) {
  const std::optional<Extent> extent = extent_of(nest, assumptions, accesses_to(nest, array));
  if (!extent)
    return std::nullopt;
  const Polynomial &first = extent->starts[0];
  const auto all_ends = [&](const auto &holds) {
    return std::all_of(extent->ends.begin(), extent->ends.end(),
                       [&](const Polynomial &end) { return holds(end - first); });
  };
  while (most > line_bytes && all_ends([&](const Polynomial &length) {
           return assumptions.proves(Polynomial(most / 2) - length, {});
         }))
    most /= 2;
  for (const Polynomial &start : extent->starts)
    if (!assumptions.require(start - first, {}))
      return std::nullopt;
  if (!all_ends([&](const Polynomial &length) {
        return assumptions.require(Polynomial(most) - length, {});
      }))
    return std::nullopt;
  return std::pair(first, most);
}

} // namespace

std::vector<ObjectId> scratch_arrays(const Nest &nest, SolverLimit &limit) {
  std::set<ObjectId> written;
  for (const Statement &it : nest.statements) {
    // It would have to be handed on by both of the new loops.
    if (it.carrier == first_loop)
      return {};
    if (it.kind == Statement::Kind::Store && it.access.affine() && it.loop != first_loop &&
        !nest.table_of(it.access.object))
      written.insert(it.access.object);
  }
  std::vector<ObjectId> found;
  std::copy_if(written.begin(), written.end(), std::back_inserter(found),
               [&](ObjectId it) { return ScratchTest(nest, it, limit).passes(); });
  return nest.loops.size() < most_loops ? found : std::vector<ObjectId>{};
}

unsigned expansion_width(const Nest &nest, const std::vector<ObjectId> &arrays) {
  unsigned width = most_width;
  for (const ObjectId array : arrays)
    while (width > 2 &&
           nest.statements[accesses_to(nest, array)[0]].access.size * width > line_bytes)
      width /= 2;
  return width;
}

std::vector<Expansion> expand_scratch(Nest &nest, Assumptions &assumptions,
                                      const std::vector<ObjectId> &arrays, unsigned width,
                                      unsigned long bytes, ObjectId first_buffer) {
  std::vector<Expansion> made;
  std::vector<Polynomial> firsts;
  const unsigned long room = bytes / arrays.size() / width;
  for (const ObjectId array : arrays) {
    const Statement &one = nest.statements[accesses_to(nest, array)[0]];
    const auto bound = Integer(room) >= one.access.size * fewest_elements
                           ? bound_length(nest, assumptions, array, room)
                           : std::nullopt;
    if (!bound)
      return {};
    firsts.push_back(bound->first);
    made.push_back({ObjectId(first_buffer + made.size()), one.type, bound->second * width});
  }
  cut_into_groups(nest, width);
  const Affine lane = Affine::variable(nest.loops[LoopId(1)].counter);
  for (std::size_t i = 0; i < arrays.size(); i++)
    for (const StatementId id : accesses_to(nest, arrays[i])) {
      Access &access = nest.statements[id].access;
      access.object = made[i].object;
      access.offset = (access.offset - firsts[i]) * Polynomial(width) + lane * access.size;
      access.subscripts.push_back(lane);
    }
  return made;
}

} // namespace cleave
