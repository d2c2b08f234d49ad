// What the solver can promise about the innermost loops of a verified schedule. GCC cannot see what
// the guard has checked, so the code generator acts on these promises or passes them on.
#pragma once

#include <map>
#include <set>

#include "model/solver_limit.h"
#include "model/schedule/storage.h"

namespace cleave {

struct Liberties {
  // Loads that give one value throughout a run of their innermost loop, and can precede it.
  std::set<const Node *> hoisted;
  // Loads of a scalar loop that read what the store beside each wrote one iteration earlier, which
  // can stay in a register.
  std::map<const Node *, const Node *> forwarded;
  // Loops whose iterations may run in lock step, statement by statement: GCC's `safelen`.
  std::set<const Node *> lock_step;
};

Liberties find_liberties(const Nest &nest, const Storage &storage, SolverLimit &limit);

// The position in LEAF's path of the last node that becomes a loop, if that is a Loop with no
// other inside it.
std::optional<std::size_t> innermost_loop(const Leaf &leaf);

} // namespace cleave
