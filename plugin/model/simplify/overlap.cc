#include "model/simplify/overlap.h"

#include <algorithm>
#include <map>

#include "model/simplify/delinearise.h"
#include "model/describe.h"

namespace cleave {
namespace {

using Accesses = std::vector<StatementId>;

class Resolver {
public:
  Resolver(Nest &nest, Assumptions &assumptions) : nest_(nest), assumptions_(assumptions) {
    for (StatementId id = 0; id < nest.statements.size(); id++)
      if (nest.statements[id].accesses_memory() && access(id).affine())
        (access(id).preloaded ? preloads_ : objects_)[access(id).object].push_back(id);
  }

  void compare_by_subscripts() {
    for (const auto &[object, accesses] : objects_) {
      if (!conflict(accesses, accesses) || !require_exact_offsets(accesses))
        continue;
      delinearise(nest_, assumptions_, accesses);
      if (access(accesses[0]).subscripts.size() == 1)
        separate_streams(accesses);
    }
  }

  void separate_objects() {
    for (auto a = objects_.begin(); a != objects_.end(); ++a)
      for (auto b = std::next(a); b != objects_.end(); ++b)
        separate(a->second, b->second);
  }

  // Only where a load would otherwise wait for a store: a table may be shorter than its index
  // allows, and then the test can fail for no reason.
  void separate_tables() {
    for (StatementId table = 0; table < nest_.statements.size(); table++)
      for (const auto &[object, accesses] : objects_) {
        const bool writes = nest_.statements[table].writes();
        if (access(table).reach && access(table).reach->object != object &&
            std::any_of(accesses.begin(), accesses.end(), [&](StatementId other) {
              return nest_.statements[other].writes() != writes &&
                     (writes ? nest_.may_conflict(table, other) : nest_.may_conflict(other, table));
            }))
          separate({table}, accesses);
      }
  }

  MaybeRefusal protect_preloads() {
    for (const auto &[base, loads] : preloads_)
      for (const auto &[object, accesses] : objects_) {
        Accesses stores;
        std::copy_if(accesses.begin(), accesses.end(), std::back_inserter(stores),
                     [&](StatementId id) { return nest_.statements[id].writes(); });
        separate(loads, stores);
      }
    for (StatementId load = 0; load < nest_.statements.size(); load++)
      for (StatementId store = 0; access(load).preloaded && store < nest_.statements.size();
           store++)
        if (nest_.may_conflict(store, load))
          return Refusal{"store-may-change-bound", describe(nest_, store) + " may change " +
                                                       describe(nest_, load) +
                                                       ", on which its bounds or addresses depend"};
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

  void separate_streams(const Accesses &accesses) {
    std::map<Polynomial, Accesses> streams;
    for (const StatementId id : accesses)
      streams[access(id).offset - Polynomial(access(id).offset.constant())].push_back(id);
    for (auto a = streams.begin(); a != streams.end(); ++a)
      for (auto b = std::next(a); b != streams.end(); ++b)
        if (!nest_.loops_in(a->first - b->first))
          separate(a->second, b->second);
  }

  std::optional<Extent> extent_of(const Accesses &accesses) {
    if (const std::optional<Access::Reach> &reach = access(accesses[0]).reach)
      return Extent{reach->object, {reach->start}, {reach->end}};
    Extent extent;
    extent.object = access(accesses[0]).object;
    for (const StatementId id : accesses) {
      const Where where{nest_.statements[id].loop, 0, {}};
      const std::optional<Polynomial> first = assumptions_.least(access(id).offset, where);
      const std::optional<Polynomial> last = assumptions_.greatest(access(id).offset, where);
      if (!first || !last)
        return std::nullopt;
      add_bound(extent.starts, *first, -1);
      add_bound(extent.ends, *last + Polynomial(access(id).size), 1);
    }
    return extent;
  }

  // Whether two extents of one object are known to share a byte.
  bool always_overlap(const Extent &a, const Extent &b) {
    const auto begins_before_end = [&](const Extent &x, const Extent &y) {
      return assumptions_.proves(y.ends[0] - x.starts[0] - Polynomial(1), {});
    };
    return a.object == b.object && begins_before_end(a, b) && begins_before_end(b, a);
  }

  void separate(const Accesses &first, const Accesses &second) {
    if (!conflict(first, second))
      return;
    assumptions_.tentatively([&] {
      const std::optional<Extent> a = extent_of(first);
      const std::optional<Extent> b = extent_of(second);
      if (!a || !b || always_overlap(*a, *b))
        return false;
      GuardTerm term;
      term.kind = GuardTerm::Kind::Apart;
      term.first = *a;
      term.second = *b;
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
  std::map<unsigned, Accesses> objects_, preloads_; // By object.
};

} // namespace

MaybeRefusal resolve_overlaps(Nest &nest, Assumptions &assumptions, bool preloads_only) {
  Resolver resolver(nest, assumptions);
  if (!preloads_only) {
    resolver.compare_by_subscripts();
    resolver.separate_objects();
    resolver.separate_tables();
  }
  return resolver.protect_preloads();
}

} // namespace cleave
