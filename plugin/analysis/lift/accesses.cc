#include "analysis/lift/accesses.h"

#include "analysis/lift/alias.h"
#include "analysis/lift/effects.h"
#include "gcc/integers.h"
#include "gcc/remarks.h"

namespace cleave {
namespace {

// The name of what REFERENCE selects from, looking through pointer arithmetic and loads.
std::string name_of(tree reference, unsigned depth) {
  constexpr unsigned most_depth = 12;
  if (depth > most_depth)
    return "";
  if (TREE_CODE(reference) == COMPONENT_REF) {
    const std::string whole = name_of(TREE_OPERAND(reference, 0), depth + 1);
    const std::string field = user_name(TREE_OPERAND(reference, 1));
    // A leading underscore marks the innards of a library class, and Fortran has descriptors.
    if (field.empty() || field[0] == '_' || (field == "data" && lang_GNU_Fortran()))
      return whole;
    return whole.empty() || whole == "this" ? field : whole + "." + field;
  }
  if (handled_component_p(reference) || TREE_CODE(reference) == MEM_REF ||
      TREE_CODE(reference) == ADDR_EXPR)
    return name_of(TREE_OPERAND(reference, 0), depth + 1);
  std::string name = user_name(reference);
  if (name.empty() && TREE_CODE(reference) == SSA_NAME &&
      is_gimple_assign(SSA_NAME_DEF_STMT(reference)))
    return name_of(gimple_assign_rhs1(SSA_NAME_DEF_STMT(reference)), depth + 1);
  return name;
}

// The bytes that STMT can touch, if it adds an offset of small range to an invariant pointer.
std::optional<Access::Reach> reach_of(gimple *stmt, const Region &region, Symbols &symbols,
                                      Forms &forms, Conditions &conditions) {
  constexpr unsigned widest_bits = 20;
  tree reference = reference_of(stmt);
  if (TREE_CODE(reference) != MEM_REF || TREE_CODE(TREE_OPERAND(reference, 1)) != INTEGER_CST ||
      !region.defines(TREE_OPERAND(reference, 0)))
    return std::nullopt;
  const auto *sum = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(TREE_OPERAND(reference, 0)));
  if (!sum || gimple_assign_rhs_code(sum) != POINTER_PLUS_EXPR ||
      TREE_CODE(gimple_assign_rhs2(sum)) != SSA_NAME)
    return std::nullopt;
  const auto bounds = recorded_bounds(gimple_assign_rhs2(sum));
  const MaybeForm table = forms.of(gimple_assign_rhs1(sum), gimple_bb(sum));
  if (!bounds || wi::geu_p(bounds->second, 1U << widest_bits) || !table ||
      !forms.is_plain(*table) || symbols.nest().loops_in(table->value) ||
      !conditions.meet(table->needs, false))
    return std::nullopt;
  const Polynomial origin =
      table->value + Polynomial(signed_integer_of(TREE_OPERAND(reference, 1)));
  return Access::Reach{
      symbols.object(table->base), origin + Polynomial(bounds->first.to_shwi()),
      origin + Polynomial(bounds->second.to_shwi() + int_size_in_bytes(TREE_TYPE(reference)))};
}

// The statements behind SOURCE that use memory.
std::vector<gimple *> memory_statements(const Source &source) {
  if (source.stmt)
    return {source.stmt};
  std::vector<gimple *> found;
  for (gimple *stmt : source.opaque->statements())
    if (gimple_vuse(stmt) && !source.follows_loop)
      found.push_back(stmt);
  return found;
}

// The values that an opaque loop leaves last only until it runs again.
bool opaque_conflict(const Region &region, const Source &earlier, const Source &later) {
  if (earlier.opaque == later.opaque)
    return true;
  const std::vector<gimple *> seconds = memory_statements(later);
  for (gimple *first : memory_statements(earlier))
    for (gimple *second : seconds)
      if (may_conflict(region, first, second))
        return true;
  return false;
}

} // namespace

Access lift_access(gimple *stmt, bool assume, const Region &region, Symbols &symbols, Forms &forms,
                   Conditions &conditions) {
  const Nest &nest = symbols.nest();
  tree reference = reference_of(stmt);
  Access access;
  access.size = long{int_size_in_bytes(TREE_TYPE(reference))};
  access.alias_set = get_deref_alias_set(reference_alias_ptr_type(reference));
  access.alignment = std::min(get_object_alignment(reference),
                              TYPE_ALIGN(TYPE_MAIN_VARIANT(TREE_TYPE(reference)))) /
                     BITS_PER_UNIT;
  if (contains_bitfld_component_ref_p(reference) || TREE_CODE(reference) == BIT_FIELD_REF)
    return access;
  const MaybeForm address = forms.address(reference, gimple_bb(stmt));
  if (!address || nest.has_scanned_element(address->value))
    access.reach = reach_of(stmt, region, symbols, forms, conditions);
  if (!address || access.reach || !nest.is_linear_in_counters(address->value))
    return access;

  if (symbols.table_at(address->base) && (!assume || !nest.is_plain(address->value)))
    return access;
  // The reach of a gather may go unused, so it is not worth a term.
  if (!conditions.meet(address->needs, assume && !nest.has_scanned_element(address->value)))
    return access;
  if (nest.is_plain(address->value)) {
    access.object = symbols.object(address->base);
    access.offset = address->value;
    access.reads_ahead = conditions.stops_short(address->needs);
  } else {
    access.reach = {symbols.object(address->base), address->value,
                    address->value + Polynomial(access.size)};
  }
  return access;
}

std::string accessed_name(gimple *stmt) { return name_of(reference_of(stmt), 0); }

std::vector<std::vector<bool>> find_conflicts(const Region &region,
                                              const std::vector<Statement> &statements,
                                              const std::vector<Source> &sources) {
  std::vector<std::vector<bool>> conflicts;
  for (const Statement &earlier : statements) {
    if (!earlier.accesses_memory())
      continue;
    std::vector<bool> &row = conflicts.emplace_back();
    for (const Statement &later : statements) {
      if (!later.accesses_memory())
        continue;
      const gimple *first = sources[earlier.source].stmt;
      const gimple *second = sources[later.source].stmt;
      const auto object = [](const Access &it) { return it.reach ? it.reach->object : it.object; };
      const bool same_object =
          object(earlier.access) != none && object(earlier.access) == object(later.access);
      if (!first || !second)
        row.push_back(opaque_conflict(region, sources[earlier.source], sources[later.source]));
      else if (earlier.kind == Statement::Kind::Call || later.kind == Statement::Kind::Call)
        row.push_back(may_conflict(region, first, second));
      else
        row.push_back((earlier.writes() || later.writes()) &&
                      may_overlap(region, reference_of(first), reference_of(second),
                                  !later.writes() && !same_object));
    }
  }
  return conflicts;
}

} // namespace cleave
