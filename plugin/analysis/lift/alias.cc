#include "analysis/lift/alias.h"

namespace cleave {
namespace {

// A reference as a base and a range of bits from it.
struct Span {
  explicit Span(tree reference) {
    poly_int64 size;
    bool reversed = false;
    base = get_ref_base_and_extent(reference, &start, &size, &most, &reversed);
  }

  bool indirect() const { return TREE_CODE(base) == MEM_REF; }
  tree pointer() const { return indirect() ? TREE_OPERAND(base, 0) : build_address(); }
  poly_offset_int first_bit() const {
    return (indirect() ? mem_ref_offset(base) * BITS_PER_UNIT : poly_offset_int(0)) + start;
  }
  bool constant() const {
    return TREE_CODE(base) == STRING_CST ||
           (VAR_P(base) && TREE_STATIC(base) && TREE_READONLY(base) && DECL_INITIAL(base));
  }

  tree base;
  poly_int64 start, most;

private:
  tree build_address() const { return build1(ADDR_EXPR, ptr_type_node, base); }
};

// A restrict clique that came with an inlined call holds within one call only, so it is trusted
// only if that call encloses the whole nest.
bool restrict_separates(const Region &region, tree a, tree b) {
  const unsigned clique = MR_DEPENDENCE_CLIQUE(a);
  if (!clique || clique != MR_DEPENDENCE_CLIQUE(b) ||
      MR_DEPENDENCE_BASE(a) == MR_DEPENDENCE_BASE(b))
    return false;
  for (const class loop *loop = region.root; loop; loop = loop_outer(loop))
    if (loop->owned_clique == clique)
      return true;
  return clique == 1;
}

} // namespace

tree reference_of(const gimple *stmt) {
  return gimple_vdef(stmt) ? gimple_assign_lhs(stmt) : gimple_assign_rhs1(stmt);
}

bool same_base(tree a, tree b) {
  const Span first(a);
  const Span second(b);
  if (first.indirect() != second.indirect())
    return false;
  return first.indirect() ? operand_equal_p(first.pointer(), second.pointer(), 0)
                          : first.base == second.base;
}

bool may_overlap(const Region &region, tree earlier, tree later, bool read_after_write) {
  const Span a(earlier);
  const Span b(later);
  if (a.constant() || b.constant())
    return false;
  if (!(a.indirect() || DECL_P(a.base)) || !(b.indirect() || DECL_P(b.base)))
    return true;
  if (same_base(earlier, later))
    return (a.indirect() && region.defines(a.pointer())) ||
           ranges_maybe_overlap_p(a.first_bit(), a.most, b.first_bit(), b.most);
  if (!a.indirect() && !b.indirect())
    return compare_base_decls(a.base, b.base) != 0;
  if (a.indirect() && b.indirect() && restrict_separates(region, a.base, b.base))
    return false;
  if (read_after_write && flag_strict_aliasing &&
      !alias_sets_conflict_p(get_alias_set(earlier), get_alias_set(later)))
    return false;
  return ptr_derefs_may_alias_p(a.pointer(), b.pointer());
}

} // namespace cleave
