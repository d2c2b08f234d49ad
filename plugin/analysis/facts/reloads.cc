// The walk follows virtual operands back from the load and stops at a PHI. So it meets every write
// between the two accesses, each runs once between them, and its operands keep their values.

#include "gcc/gcc.h"

#include "analysis/facts/reloads.h"

#include "analysis/facts/names.h"

namespace cleave::facts {
namespace {

constexpr std::size_t most_writes = 6;

bool is_block_write(const gimple *statement) {
  if (!gimple_call_builtin_p(statement, BUILT_IN_NORMAL))
    return false;
  switch (DECL_FUNCTION_CODE(gimple_call_fndecl(statement))) {
  case BUILT_IN_MEMCPY:
  case BUILT_IN_MEMCPY_CHK:
  case BUILT_IN_MEMMOVE:
  case BUILT_IN_MEMMOVE_CHK:
  case BUILT_IN_MEMSET:
  case BUILT_IN_MEMSET_CHK:
  case BUILT_IN_STRNCPY:
  case BUILT_IN_STRNCPY_CHK: {
    tree result = gimple_call_lhs(statement);
    return !result || TREE_CODE(result) == SSA_NAME;
  }
  default:
    return false;
  }
}

// Whether offsets wrap where POINTER does.
bool is_plain_pointer(const_tree pointer) {
  const unsigned width = TYPE_PRECISION(ptr_type_node);
  return is_tracked(pointer) && TYPE_PRECISION(TREE_TYPE(pointer)) == width &&
         TYPE_PRECISION(sizetype) == width;
}

std::optional<Extent> extent_of(tree reference) {
  poly_int64 size;
  poly_int64 position;
  tree offset = NULL_TREE;
  machine_mode mode = VOIDmode;
  int is_unsigned = 0;
  int is_reversed = 0;
  int is_volatile = 0;
  tree base = get_inner_reference(reference, &size, &position, &offset, &mode, &is_unsigned,
                                  &is_reversed, &is_volatile);
  HOST_WIDE_INT bits = 0;
  HOST_WIDE_INT first_bit = 0;
  if (!size.is_constant(&bits) || !position.is_constant(&first_bit) || bits <= 0 ||
      bits % BITS_PER_UNIT != 0 || first_bit % BITS_PER_UNIT != 0)
    return std::nullopt;
  Extent extent{NULL_TREE, offset ? offset : size_zero_node, first_bit / BITS_PER_UNIT,
                size_int(bits / BITS_PER_UNIT)};
  if (VAR_P(base) || TREE_CODE(base) == PARM_DECL) {
    extent.pointer = build_fold_addr_expr(base);
  } else if (TREE_CODE(base) == MEM_REF && TREE_CODE(TREE_OPERAND(base, 1)) == INTEGER_CST) {
    extent.pointer = TREE_OPERAND(base, 0);
    extent.constant += signed_integer_of(TREE_OPERAND(base, 1));
  }
  return extent.pointer && is_plain_pointer(extent.pointer) ? std::optional(extent) : std::nullopt;
}

std::optional<Extent> written_by(const gimple *write) {
  if (is_gimple_assign(write))
    return extent_of(gimple_assign_lhs(write));
  const Extent extent{gimple_call_arg(write, 0), size_zero_node, 0, gimple_call_arg(write, 2)};
  return is_plain_pointer(extent.pointer) && is_tracked(extent.bytes) ? std::optional(extent)
                                                                      : std::nullopt;
}

// Whether A and B are one place, read as one type.
bool is_same_access(tree a, tree b) {
  return operand_equal_p(a, b, 0) && types_compatible_p(TREE_TYPE(a), TREE_TYPE(b));
}

// What a load that dominates LOAD has read from the same place in the state MEMORY, or null. The
// order of a name's uses is not fixed, so this takes the least version.
tree loaded_in(tree memory, const gassign *load) {
  tree found = NULL_TREE;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST (use, uses, memory) {
    const gimple *other = USE_STMT(use);
    if (!gimple_assign_load_p(other))
      continue;
    tree result = gimple_assign_lhs(other);
    if (TREE_CODE(result) == SSA_NAME &&
        is_same_access(gimple_assign_rhs1(other), gimple_assign_rhs1(load)) &&
        dominated_by_p(CDI_DOMINATORS, gimple_bb(load), gimple_bb(other)) &&
        (!found || SSA_NAME_VERSION(result) < SSA_NAME_VERSION(found)))
      found = result;
  }
  return found;
}

std::optional<Reload> past_writes(tree earlier, tree place, const std::vector<gimple *> &writes) {
  const std::optional<Extent> read = is_tracked(earlier) ? extent_of(place) : std::nullopt;
  if (!read)
    return std::nullopt;
  Reload reload{earlier, *read, {}};
  for (gimple *write : writes) {
    if (!stmt_may_clobber_ref_p(write, place))
      continue;
    const std::optional<Extent> extent = written_by(write);
    if (!extent)
      return std::nullopt;
    reload.writes.push_back(*extent);
  }
  return reload;
}

} // namespace

std::optional<Reload> reload_of(tree value) {
  const gassign *load = assignment_of(value);
  if (!load || !gimple_vuse(load) || gimple_has_volatile_ops(load) || !is_tracked(value))
    return std::nullopt;
  tree place = gimple_assign_rhs1(load);
  std::vector<gimple *> writes;
  for (tree memory = gimple_vuse(load); writes.size() < most_writes;) {
    gimple *write = SSA_NAME_DEF_STMT(memory);
    // A write to a device may change any of its registers.
    if (!(is_gimple_assign(write) || is_block_write(write)) || gimple_has_volatile_ops(write))
      break;
    if (is_gimple_assign(write) && is_same_access(gimple_assign_lhs(write), place))
      return past_writes(gimple_assign_rhs1(write), place, writes);
    writes.push_back(write);
    memory = gimple_vuse(write);
    if (tree earlier = loaded_in(memory, load))
      return past_writes(earlier, place, writes);
  }
  return std::nullopt;
}

} // namespace cleave::facts
