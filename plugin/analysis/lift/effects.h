// What a statement of a nest does beside computing its value.
#pragma once

#include "analysis/lift/region.h"

namespace cleave {

// A load or a store.
inline bool is_access(const gimple *stmt) {
  return is_gimple_assign(stmt) && gimple_vuse(stmt) && !gimple_clobber_p(stmt);
}

// Those of REGION, in their order.
std::vector<gimple *> accesses_in(const Region &region);

// What a call to a mathematical function, which has no other effect, may set errno to: EDOM, ERANGE
// or either. None for any other statement.
enum class ErrnoValues { None, Domain, Range, Either };
ErrnoValues errno_values(const gimple *stmt);
inline bool sets_only_errno(const gimple *stmt) { return errno_values(stmt) != ErrnoValues::None; }

// A call that returns, and only reads memory.
bool is_pure_call(const gimple *stmt);

// A check of the undefined-behaviour sanitizer that GCC has not yet turned into a branch.
bool is_sanitizer_check(const gimple *stmt);
// The arithmetic that CHECK, one of those which has a result, does.
tree_code checked_code(const gimple *check);
// Whether BLOCK reports undefined behaviour, and so runs only when a check has failed.
bool is_report(basic_block block);

// GCC calls the library for a square root only where the instruction would not set errno:
//
//   if (x u>= 0) r = .SQRT (x); else r = sqrt (x);
struct SquareRoot {
  gcall *instruction, *library;
};
// The square root that BLOCK's test chooses for, if there is one.
std::optional<SquareRoot> square_root_after(basic_block block);

// Whether TEST, which may be null, asks if something like fabs(x) is in the domain of a root. Stock
// GCC may drop the call behind it, and the program then links without the library; so the new
// version must drop it too.
bool is_needless_domain_test(const gcond *test);

} // namespace cleave
