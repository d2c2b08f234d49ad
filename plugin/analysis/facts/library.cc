#include "gcc/gcc.h"

#include "analysis/facts/library.h"

#include "analysis/facts/names.h"

namespace cleave::facts {

std::optional<Guarantee> guarantee_of(const_tree value) {
  const gimple *call = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (!call || !gimple_call_builtin_p(call, BUILT_IN_NORMAL))
    return std::nullopt;
  const auto argument = [&](unsigned i) { return gimple_call_arg(call, i); };
  Guarantee guarantee;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
  case BUILT_IN_MEMCHR:
    guarantee.origin = argument(0);
    guarantee.may_be_null = true;
    guarantee.limit = argument(2);
    guarantee.stays_below = true;
    break;
  case BUILT_IN_INDEX:
  case BUILT_IN_RINDEX:
  case BUILT_IN_STRCHR:
  case BUILT_IN_STRPBRK:
  case BUILT_IN_STRRCHR:
  case BUILT_IN_STRSTR:
    guarantee.origin = guarantee.string = argument(0);
    guarantee.may_be_null = true;
    break;
  case BUILT_IN_STPNCPY:
    guarantee.origin = argument(0);
    guarantee.limit = argument(2);
    break;
  case BUILT_IN_STRLEN:
    guarantee.string = argument(0);
    guarantee.is_length = true;
    break;
  case BUILT_IN_STRNLEN:
    guarantee.string = argument(0);
    guarantee.limit = argument(1);
    break;
  case BUILT_IN_STRCSPN:
  case BUILT_IN_STRSPN:
    guarantee.string = argument(0);
    break;
  default:
    return std::nullopt;
  }
  for (tree operand : {guarantee.origin, guarantee.limit, guarantee.string})
    if (operand && !is_tracked(operand))
      return std::nullopt;
  // A length is told from another by the state of memory in which it is taken.
  if (guarantee.string && !gimple_vuse(call))
    return std::nullopt;
  return guarantee;
}

} // namespace cleave::facts
