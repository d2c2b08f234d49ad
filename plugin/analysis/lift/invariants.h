// Which values of a nest the guard can compute before the nest begins.
//
// GCC leaves an invariant load in the loop when it might trap or a store might change it, as it
// does with the size and data pointer of a vector. The guard may load it if the original certainly
// would, or if it reads a member of an object that must exist, and then has to show that no store
// changes it.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

class Invariants {
public:
  explicit Invariants(const Region &region) : region_(region) {}

  bool holds(tree value) { return known(value, false); }
  // Whether the guard can compute what VALUE is in the first iteration of every loop.
  bool known_at_first(tree value) { return known(value, true); }

  // The loads of the nest that VALUE comes from, in the first iteration of every loop or in ALL.
  std::vector<gimple *> loads_under(tree value, bool all = false) const;
  // Whether the guard can do LOAD only if it knows that the original gets there.
  bool must_be_reached(gimple *load) const;
  // Whether some store of the nest may change what LOAD reads.
  bool exposed(gimple *load) const;
  // Whether a store may change a load under VALUE before the original first runs that load. Until
  // the guard has ruled that out, its copy of VALUE may be one that the original never sees.
  bool may_be_stale(tree value) const;

private:
  bool known(tree value, bool at_first);
  bool computable(gimple *stmt, bool at_first);
  bool is_stored_to(gimple *load) const;
  // The argument that PHI has in the first iteration; null if that is not plain.
  tree first_argument(gphi *phi, bool at_first);

  const Region &region_;
  std::map<std::pair<unsigned, bool>, bool> answers_; // By SSA version and `at_first`.
};

// The SSA names that STMT reads, each once.
std::vector<tree> names_used_by(gimple *stmt);

} // namespace cleave
