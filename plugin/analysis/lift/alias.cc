#include "analysis/lift/alias.h"

#include "analysis/lift/effects.h"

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

// The pointer from which DEFINITION gets its own by moving or copying it; null if there is none.
tree moved_pointer(const gimple *definition) {
  if (!is_gimple_assign(definition) || gimple_vuse(definition))
    return NULL_TREE;
  tree operand = gimple_assign_rhs1(definition);
  if (TREE_CODE(operand) == ADDR_EXPR) {
    tree base = get_base_address(TREE_OPERAND(operand, 0));
    return base && TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : operand;
  }
  const tree_code code = gimple_assign_rhs_code(definition);
  const bool moves = code == POINTER_PLUS_EXPR || code == SSA_NAME || CONVERT_EXPR_CODE_P(code);
  return moves && POINTER_TYPE_P(TREE_TYPE(operand)) ? operand : NULL_TREE;
}

// What a pointer is based on, in the sense of `restrict`, over all iterations of a nest.
struct Ancestry {
  Ancestry(const Region &region, tree pointer) {
    std::vector<tree> pending{pointer};
    std::set<tree> seen;
    while (!pending.empty()) {
      tree value = pending.back();
      pending.pop_back();
      if (!seen.insert(value).second)
        continue;
      gimple *definition = region.defines(value) ? SSA_NAME_DEF_STMT(value) : nullptr;
      if (auto *phi = safe_dyn_cast<gphi *>(definition)) {
        if (gimple_bb(phi) == gimple_bb(phi)->loop_father->header)
          carried.insert(value);
        for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
          pending.push_back(gimple_phi_arg_def(phi, i));
      } else if (tree moved = definition ? moved_pointer(definition) : NULL_TREE) {
        pending.push_back(moved);
      } else {
        origins++;
      }
    }
  }

  std::set<tree> carried; // The pointers that a loop hands on, of those that it comes from.
  unsigned origins = 0;
};

// Whether pointers A and B cannot have traded roles between iterations. They do when a tail
// recursion, whose `restrict` parameters are new in each call, has become a loop:
//
//   void f(int *restrict to, int *restrict from) { ...; f(to + 1, to); }
bool keep_their_roles(const Region &region, tree a, tree b) {
  const Ancestry first(region, a);
  const Ancestry second(region, b);
  const auto steady = [](const Ancestry &it) { return it.carried.empty() || it.origins == 1; };
  return steady(first) && steady(second) &&
         std::none_of(first.carried.begin(), first.carried.end(),
                      [&](tree pointer) { return second.carried.count(pointer); });
}

// A restrict clique that came with an inlined call holds within one call only, so it is trusted
// only if that call encloses the whole nest.
bool restrict_separates(const Region &region, tree a, tree b) {
  const unsigned clique = MR_DEPENDENCE_CLIQUE(a);
  if (!clique || clique != MR_DEPENDENCE_CLIQUE(b) ||
      MR_DEPENDENCE_BASE(a) == MR_DEPENDENCE_BASE(b))
    return false;
  bool encloses = clique == 1;
  for (const class loop *loop = region.sequels.empty() ? region.root : loop_outer(region.root);
       loop; loop = loop_outer(loop))
    encloses |= loop->owned_clique == clique;
  return encloses && keep_their_roles(region, TREE_OPERAND(a, 0), TREE_OPERAND(b, 0));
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

bool may_conflict(const Region &region, const gimple *earlier, const gimple *later,
                  bool same_object) {
  if (!gimple_vdef(earlier) && !gimple_vdef(later))
    return false;
  if (is_access(earlier) && is_access(later))
    return may_overlap(region, reference_of(earlier), reference_of(later),
                       !gimple_vdef(later) && !same_object);
  const gimple *call = is_access(earlier) ? later : earlier;
  const gimple *other = is_access(earlier) ? earlier : later;
  // Calls that can only set errno to the same value leave it the same in any order.
  if (sets_only_errno(call) && errno_values(call) == errno_values(other))
    return errno_values(call) == ErrnoValues::Either;
  if (!is_access(other) || !sets_only_errno(call))
    return true;
  ao_ref reference;
  ao_ref_init(&reference, reference_of(other));
  return targetm.ref_may_alias_errno(&reference);
}

} // namespace cleave
