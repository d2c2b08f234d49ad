#include "analysis/lift/accesses.h"

#include "analysis/lift/alias.h"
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
std::optional<Access::Reach> reach_of(Lifted &lifted, Forms &forms, Conditions &conditions,
                                      gimple *stmt) {
  constexpr unsigned widest_bits = 20;
  tree reference = reference_of(stmt);
  if (TREE_CODE(reference) != MEM_REF || TREE_CODE(TREE_OPERAND(reference, 1)) != INTEGER_CST ||
      !lifted.region.defines(TREE_OPERAND(reference, 0)))
    return std::nullopt;
  const auto *sum = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(TREE_OPERAND(reference, 0)));
  if (!sum || gimple_assign_rhs_code(sum) != POINTER_PLUS_EXPR ||
      TREE_CODE(gimple_assign_rhs2(sum)) != SSA_NAME)
    return std::nullopt;
  const auto bounds = recorded_bounds(gimple_assign_rhs2(sum));
  const MaybeForm table = forms.of(gimple_assign_rhs1(sum), gimple_bb(sum));
  if (!bounds || wi::geu_p(bounds->second, 1U << widest_bits) || !table ||
      lifted.nest.loops_in(table->value) || !conditions.meet(table->needs, false))
    return std::nullopt;
  const Polynomial origin =
      table->value + Polynomial(signed_integer_of(TREE_OPERAND(reference, 1)));
  return Access::Reach{
      object_number(lifted, table->base), origin + Polynomial(bounds->first.to_shwi()),
      origin + Polynomial(bounds->second.to_shwi() + int_size_in_bytes(TREE_TYPE(reference)))};
}

} // namespace

unsigned object_number(Lifted &lifted, tree base) {
  const auto known = std::find(lifted.objects.begin(), lifted.objects.end(), base);
  if (known != lifted.objects.end())
    return known - lifted.objects.begin();
  lifted.objects.push_back(base);
  return lifted.objects.size() - 1;
}

Access lift_access(Lifted &lifted, Forms &forms, Conditions &conditions, gimple *stmt,
                   bool assume) {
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
  if (!address) {
    access.reach = reach_of(lifted, forms, conditions, stmt);
    return access;
  }
  for (const auto &[monomial, coefficient] : address->value.terms())
    if (std::count_if(monomial.begin(), monomial.end(), [&](Variable variable) {
          return lifted.nest.symbols[variable].kind == Symbol::Kind::Counter;
        }) > 1)
      return access;
  if (!conditions.meet(address->needs, assume))
    return access;
  access.object = object_number(lifted, address->base);
  access.offset = address->value;
  return access;
}

std::string accessed_name(gimple *stmt) { return name_of(reference_of(stmt), 0); }

void find_conflicts(Lifted &lifted) {
  std::vector<const Statement *> accesses;
  for (Statement &statement : lifted.nest.statements)
    if (statement.accesses_memory()) {
      statement.access.id = accesses.size();
      accesses.push_back(&statement);
    }
  const auto reference = [&](const Statement *statement) {
    return reference_of(lifted.sources[statement->source].stmt);
  };
  for (const Statement *earlier : accesses) {
    std::vector<bool> &row = lifted.nest.conflicts.emplace_back();
    for (const Statement *later : accesses) {
      const bool same_object =
          earlier->access.affine() && earlier->access.object == later->access.object;
      row.push_back((earlier->writes() || later->writes()) &&
                    may_overlap(lifted.region, reference(earlier), reference(later),
                                !later->writes() && !same_object));
    }
  }
}

} // namespace cleave
