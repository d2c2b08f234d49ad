#include "gcc/gcc.h"

#include "analysis/facts/implicit.h"

#include "analysis/facts/names.h"

namespace cleave {
namespace {

using Kind = ImplicitCheck::Kind;

// Whether CALL is like memcpy, with the length and then the room for it as its last arguments.
bool is_fortified_copy(const gimple *call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return false;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
  case BUILT_IN_MEMCPY_CHK:
  case BUILT_IN_MEMMOVE_CHK:
  case BUILT_IN_MEMPCPY_CHK:
  case BUILT_IN_MEMSET_CHK:
  case BUILT_IN_STPNCPY_CHK:
  case BUILT_IN_STRNCPY_CHK:
    // All ones stands for a size that is not known, and GCC drops such a check itself.
    return !integer_all_onesp(gimple_call_arg(call, 3));
  default:
    return false;
  }
}

bool is_checked_arithmetic(const gimple *statement) {
  tree result = gimple_get_lhs(statement);
  if (!result || TREE_CODE(result) != SSA_NAME || !INTEGRAL_TYPE_P(TREE_TYPE(result)) ||
      (!is_gimple_call(statement) && !TYPE_OVERFLOW_TRAPS(TREE_TYPE(result))))
    return false;
  const std::optional<Operation> operation = read_operation(result);
  return operation && operation->overflow == Operation::Overflow::Checked;
}

} // namespace

bool ImplicitCheck::establishes_its_condition() const {
  return (kind == Kind::Subscript && sanitizer_stops(SANITIZE_BOUNDS)) ||
         (kind == Kind::Offset && sanitizer_stops(SANITIZE_POINTER_OVERFLOW));
}

std::optional<ImplicitCheck> implicit_check_in(gimple *statement) {
  const auto of_arguments = [&](Kind kind, unsigned first) -> std::optional<ImplicitCheck> {
    tree value = gimple_call_arg(statement, first);
    tree bound = gimple_call_arg(statement, first + 1);
    if (!facts::is_tracked(value) || !facts::is_tracked(bound))
      return std::nullopt;
    return ImplicitCheck{kind, statement, value, bound};
  };
  if (gimple_call_internal_p(statement, IFN_UBSAN_BOUNDS))
    return of_arguments(Kind::Subscript, 1);
  if (gimple_call_internal_p(statement, IFN_UBSAN_PTR))
    return of_arguments(Kind::Offset, 0);
  if (is_fortified_copy(statement))
    return of_arguments(Kind::Length, 2);
  if (is_checked_arithmetic(statement))
    return ImplicitCheck{Kind::Arithmetic, statement, gimple_get_lhs(statement), NULL_TREE};
  return std::nullopt;
}

} // namespace cleave
