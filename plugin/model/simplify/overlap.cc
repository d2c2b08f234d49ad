#include "model/simplify/overlap.h"

#include <algorithm>
#include <map>
#include <set>

#include "model/describe.h"
#include "model/simplify/delinearise.h"
#include "model/simplify/extents.h"

namespace cleave {
namespace {

using Accesses = std::vector<StatementId>;

class Resolver {
public:
  Resolver(Nest &nest, Assumptions &assumptions) : nest_(nest), assumptions_(assumptions) {
    for (const StatementId id : nest.statement_ids()) {
      if (!nest.statements[id].accesses_memory())
        continue;
      if (access(id).preloaded && (access(id).reach || nest.statements[id].writes()))
        alone_.push_back(id);
      else if (access(id).affine())
        (access(id).preloaded ? preloads_ : objects_)[access(id).object].push_back(id);
      else if (access(id).reach)
        bounded_.push_back(id);
    }
  }

  void compare_by_subscripts() {
    for (const auto &[object, accesses] : objects_) {
      if (!conflict(accesses, accesses))
        continue;
      if (const RowTable *table = nest_.table_of(object)) {
        assumptions_.tentatively([&, &all = accesses] { return subscript_rows(*table, all); });
        continue;
      }
      if (!require_exact_offsets(accesses))
        continue;
      if (!find_subscripts(accesses, false) && !find_subscripts(accesses, true))
        order_streams(accesses);
      else if (access(accesses[0]).subscripts.size() == 1)
        separate_streams(accesses);
    }
  }

  void separate_objects() {
    for (auto a = objects_.begin(); a != objects_.end(); ++a)
      for (auto b = std::next(a); b != objects_.end(); ++b)
        separate(a->second, b->second);
  }

  // Only where a load would otherwise wait for a store: a table may be shorter than its index
  // allows, and then the test can fail for no reason. A scatter stays scalar whatever is known of
  // it, which does not repay a scan of its index.
  void separate_tables() {
    for (const StatementId table : bounded_)
      for (const auto &[object, accesses] : objects_) {
        const bool writes = nest_.statements[table].writes();
        if (access(table).reach->object != object && !(writes && is_indexed(table)) &&
            std::any_of(accesses.begin(), accesses.end(), [&](StatementId other) {
              return nest_.statements[other].writes() != writes &&
                     (writes ? nest_.may_conflict(table, other) : nest_.may_conflict(other, table));
            }))
          separate_bounded(table, accesses);
      }
  }

  MaybeRefusal protect_preloads() {
    for (const auto &[base, loads] : preloads_)
      protect(loads);
    for (const StatementId id : alone_)
      protect({id});
    for (const StatementId kept : nest_.statement_ids())
      for (const StatementId other : nest_.statement_ids())
        if (access(kept).preloaded && other != kept && threatens(other, kept))
          return Refusal{"store-may-change-bound",
                         describe(nest_, other) +
                             (nest_.statements[other].writes() ? " may change " : " may see ") +
                             describe(nest_, kept) + ", on which its bounds or addresses depend"};
    return std::nullopt;
  }

  // GCC vectorizes a loop with `ivdep` in spite of such a pair. The model has no such licence, so
  // a new version could only be slower.
  MaybeRefusal check_ivdep() const {
    for (const StatementId a : nest_.statement_ids())
      for (const StatementId b : nest_.statement_ids())
        if (const LoopId loop = nest_.statements[a].loop;
            loop != none && nest_.loops[loop].has_ivdep && nest_.statements[b].loop == loop &&
            nest_.may_conflict(a, b) &&
            (access(a).subscripts.empty() || access(a).object != access(b).object))
          return Refusal{"has-pragma", "a pragma already says how to compile it"};
    return std::nullopt;
  }

private:
  const Access &access(StatementId id) const { return nest_.statements[id].access; }

  bool conflict(const Accesses &first, const Accesses &second) const {
    for (const StatementId a : first)
      for (const StatementId b : second)
        if (nest_.may_conflict(a, b) || nest_.may_conflict(b, a))
          return true;
    return false;
  }

  // Addresses wrap, so unequal offsets name unequal bytes only while they are small.
  bool require_exact_offsets(const Accesses &accesses) {
    const Integer half = Integer::power_of_two(nest_.address_bits - 1);
    return assumptions_.tentatively([&] {
      return std::all_of(accesses.begin(), accesses.end(), [&](StatementId id) {
        return assumptions_.require_within(access(id).offset, -half, half - access(id).size,
                                           Where{nest_.statements[id].loop, 0, {}});
      });
    });
  }

  // Windows that slide by a run-time step are no rows, unless they have next to no length.
  bool find_subscripts(const Accesses &accesses, bool borrows) {
    const std::size_t known = assumptions_.terms().size();
    const bool found = assumptions_.tentatively([&] {
      delinearise(nest_, assumptions_, accesses, borrows);
      const std::size_t count = access(accesses[0]).subscripts.size();
      return count == 1 || (count > 1 && (assumptions_.terms().size() == known ||
                                          assumptions_.short_loop() == none));
    });
    if (!found)
      for (const StatementId id : accesses)
        nest_.statements[id].access.subscripts.clear();
    return found;
  }

  // Whether each instance of LATER lies beyond all instances of EARLIER that run before it, as the
  // samples that a filter appends do beyond the windows that it has summed.
  bool stays_ahead(StatementId earlier, StatementId later) {
    const std::vector<LoopId> common = nest_.common_loops(earlier, later);
    if (common.size() != 1)
      return false;
    const Variable counter = nest_.loops[common[0]].counter;
    const Polynomial step = access(later).offset.coefficient(counter);
    const auto first_of = [&](StatementId id) { return access(id).offset.substituted(counter, 0); };
    if (step != access(earlier).offset.coefficient(counter) || nest_.loops_in(step) ||
        !assumptions_.proves(step, {}))
      return false;
    return assumptions_.tentatively([&] {
      const std::optional<Polynomial> start =
          assumptions_.least(first_of(later), Where{nest_.statements[later].loop, 0, {}});
      const std::optional<Polynomial> last =
          assumptions_.greatest(first_of(earlier), Where{nest_.statements[earlier].loop, 0, {}});
      return start && last &&
             assumptions_.proves(*start + (earlier < later ? Polynomial() : step) - *last -
                                     Polynomial(access(earlier).size),
                                 {});
    });
  }

  void order_streams(const Accesses &accesses) {
    for (const StatementId a : accesses)
      for (const StatementId b : accesses)
        if (nest_.may_conflict(a, b) && stays_ahead(a, b))
          nest_.conflicts[access(a).id][access(b).id] = false;
  }

  void separate_streams(const Accesses &accesses) {
    std::map<Polynomial, Accesses> streams;
    for (const StatementId id : accesses)
      streams[access(id).offset - Polynomial(access(id).offset.constant())].push_back(id);
    for (auto a = streams.begin(); a != streams.end(); ++a)
      for (auto b = std::next(a); b != streams.end(); ++b)
        if (!nest_.loops_in(a->first - b->first))
          separate(a->second, b->second);
  }

  bool subscript_rows(const RowTable &table, const Accesses &accesses) {
    std::vector<std::vector<Polynomial>> subscripts;
    for (const StatementId id : accesses) {
      const auto [row, byte] = row_and_byte(table, access(id).offset);
      subscripts.push_back({row, byte});
    }
    GuardTerm term;
    term.kind = GuardTerm::Kind::Distinct;
    const std::optional<Extent> extent = extent_of(nest_, assumptions_, accesses);
    if (!extent || !set_subscripts(nest_, accesses, subscripts))
      return false;
    term.first = *extent;
    term.effort = effort();
    assumptions_.add(term);
    return true;
  }

  // The iterations of the deepest loop, roughly.
  Polynomial effort() {
    LoopId deepest = first_loop;
    for (const LoopId id : nest_.loop_ids())
      deepest = nest_.loops[id].depth > nest_.loops[deepest].depth ? id : deepest;
    Polynomial product = 1;
    for (const LoopId id : nest_.chain(deepest)) {
      const Loop &loop = nest_.loops[id];
      const Polynomial trips = nest_.expand(loop.trips());
      product = product * assumptions_.greatest(trips, Where{loop.parent, 0, {}}).value_or(1);
    }
    return product;
  }

  // Whether the reach of ID rests on a scan of its index.
  bool is_indexed(StatementId id) const {
    return nest_.has_scanned_element(access(id).reach->start);
  }

  // The loads from which the opaque access ID gets its address.
  Accesses index_loads(StatementId id) const {
    const Statement &it = nest_.statements[id];
    Accesses pending(it.operands.begin() + (it.writes() ? 1 : 0), it.operands.end());
    Accesses loads;
    std::set<StatementId> seen;
    while (!pending.empty()) {
      const StatementId next = pending.back();
      pending.pop_back();
      if (!seen.insert(next).second)
        continue;
      const Statement &statement = nest_.statements[next];
      if (statement.accesses_memory())
        loads.push_back(next);
      // A value that a loop hands on may have been loaded at any time.
      if (statement.accesses_variable())
        return {id};
      pending.insert(pending.end(), statement.operands.begin(), statement.operands.end());
    }
    return loads;
  }

  // A scan tells the reach of ID only if the nest leaves its index alone. A scatter may vouch for
  // itself: while the index is unchanged it stays within a reach that does not hold the index.
  bool keep_index(StatementId id) {
    for (const StatementId load : index_loads(id)) {
      if (!access(load).affine())
        return false;
      for (const StatementId store : nest_.statement_ids())
        if (nest_.may_conflict(store, load) &&
            !((store == id || access(store).affine()) && separate({store}, {load})))
          return false;
    }
    return true;
  }

  void separate_bounded(StatementId id, const Accesses &others) {
    if (!conflict({id}, others))
      return;
    const auto conflicts = nest_.conflicts;
    if (!assumptions_.tentatively(
            [&] { return (!is_indexed(id) || keep_index(id)) && separate({id}, others); }))
      nest_.conflicts = conflicts;
  }

  // Whether OTHER may change the preloaded access KEPT, or see that it was put off.
  bool threatens(StatementId other, StatementId kept) const {
    return nest_.may_conflict(other, kept) ||
           (nest_.statements[kept].writes() && nest_.may_conflict(kept, other));
  }

  void protect(const Accesses &kept) {
    const auto threats_among = [&](const Accesses &accesses) {
      Accesses found;
      std::copy_if(accesses.begin(), accesses.end(), std::back_inserter(found), [&](auto id) {
        return std::any_of(kept.begin(), kept.end(),
                           [&](StatementId own) { return id != own && threatens(id, own); });
      });
      return found;
    };
    for (const auto &[object, accesses] : objects_)
      separate(kept, threats_among(accesses));
    for (const StatementId id : threats_among(alone_))
      separate(kept, {id});
    for (const StatementId id : threats_among(bounded_))
      separate_bounded(id, kept);
  }

  // Whether two extents of one object are known to share a byte.
  bool always_overlap(const Extent &a, const Extent &b) {
    const auto begins_before_end = [&](const Extent &x, const Extent &y) {
      return assumptions_.proves(y.ends[0] - x.starts[0] - Polynomial(1), {});
    };
    return a.object == b.object && begins_before_end(a, b) && begins_before_end(b, a);
  }

  // Whether FIRST and SECOND are left without a conflict.
  bool separate(const Accesses &first, const Accesses &second) {
    if (!conflict(first, second))
      return true;
    return assumptions_.tentatively([&] {
      const std::optional<Extent> a = extent_of(nest_, assumptions_, first);
      const std::optional<Extent> b = extent_of(nest_, assumptions_, second);
      if (!a || !b || always_overlap(*a, *b) ||
          (a->object == b->object && nest_.table_of(a->object)))
        return false;
      GuardTerm term;
      term.kind = GuardTerm::Kind::Apart;
      term.first = *a;
      term.second = *b;
      if (nest_.table_of(a->object) && nest_.table_of(b->object))
        term.effort = effort();
      find_columns(nest_, assumptions_, term, first, second);
      assumptions_.add(term);
      for (const StatementId x : first)
        for (const StatementId y : second)
          nest_.conflicts[access(x).id][access(y).id] =
              nest_.conflicts[access(y).id][access(x).id] = false;
      return true;
    });
  }

  Nest &nest_;
  Assumptions &assumptions_;
  std::map<ObjectId, Accesses> objects_, preloads_;
  Accesses alone_;   // Arrays that the guard scans, and stores that are put off.
  Accesses bounded_; // Opaque, with a reach.
};

} // namespace

MaybeRefusal resolve_overlaps(Nest &nest, Assumptions &assumptions, bool preloads_only) {
  Resolver resolver(nest, assumptions);
  if (!preloads_only) {
    resolver.compare_by_subscripts();
    resolver.separate_objects();
    resolver.separate_tables();
  }
  if (MaybeRefusal refusal = resolver.protect_preloads())
    return refusal;
  for (Statement &statement : nest.statements)
    statement.access.preloaded = false;
  return preloads_only ? std::nullopt : resolver.check_ivdep();
}

} // namespace cleave
