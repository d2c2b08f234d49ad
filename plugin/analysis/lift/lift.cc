#include "analysis/lift/lift.h"

#include "analysis/lift/accesses.h"
#include "analysis/lift/bounds.h"
#include "analysis/lift/screen.h"
#include "analysis/lift/statements.h"
#include "analysis/lift/undefined.h"
#include "analysis/lift/walk.h"

namespace cleave {
namespace {

unsigned iterations_to_peel(const Region &region) {
  if (region.root->inner || region.checks || region.rotated || !can_duplicate_loop_p(region.root))
    return 0;
  unsigned count = 0;
  for (gphi_iterator it = gsi_start_phis(region.root->header); !gsi_end_p(it); gsi_next(&it))
    count = std::max(count, trailing_distance(it.phi()).value_or(0));
  return count;
}

// Divisors are constants, so where GCC optimizes for speed the high half of a product will do.
bool has_division(tree word) {
  return target_supports_op_p(word, TRUNC_DIV_EXPR, optab_default) ||
         (optimize_function_for_speed_p(cfun) &&
          target_supports_op_p(word, MULT_HIGHPART_EXPR, optab_default));
}

Arithmetic inline_arithmetic() {
  constexpr unsigned wide = 64;
  constexpr unsigned narrow = 32;
  const unsigned word_bits = BITS_PER_WORD < wide ? narrow : wide;
  tree word = build_nonstandard_integer_type(word_bits, 1);
  Arithmetic arithmetic;
  arithmetic.multiplies = target_supports_op_p(word, MULT_EXPR, optab_default);
  // A product of two words is made of the high and low halves of products of one.
  arithmetic.bits =
      target_supports_op_p(word, MULT_HIGHPART_EXPR, optab_default) ? wide : word_bits;
  arithmetic.division_bits = has_division(word) ? word_bits : 0;
  return arithmetic;
}

} // namespace

MaybeRefusal lift(Lifted &lifted, const LiftOptions &options) {
  if (MaybeRefusal refusal = screen(lifted.region))
    return refusal;
  Invariants invariants(lifted.region);
  if (MaybeRefusal refusal = walk_region(lifted.region, invariants, options.remove_checks))
    return refusal;
  if (MaybeRefusal refusal = screen_undefined_values(lifted.region))
    return refusal;
  if (!options.reorder && !lifted.region.checks)
    return Refusal{"distribution-off", "distribution is turned off"};
  lifted.nest.address_bits = TYPE_PRECISION(sizetype);
  lifted.nest.arithmetic = inline_arithmetic();
  lifted.peeled = options.reorder ? iterations_to_peel(lifted.region) : 0;

  Forms forms(lifted, invariants);
  Conditions conditions(lifted, invariants, forms);
  if (MaybeRefusal refusal = lift_bounds(lifted, forms, conditions))
    return refusal;
  if (MaybeRefusal refusal = lift_statements(lifted, invariants, forms, conditions))
    return refusal;
  find_conflicts(lifted);
  return std::nullopt;
}

} // namespace cleave
