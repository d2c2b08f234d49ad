#include "analysis/lift/lift.h"

#include "analysis/lift/accesses.h"
#include "analysis/lift/bounds.h"
#include "analysis/lift/screen.h"
#include "analysis/lift/statements.h"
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

} // namespace

MaybeRefusal lift(Lifted &lifted, const LiftOptions &options) {
  if (MaybeRefusal refusal = screen(lifted.region))
    return refusal;
  Invariants invariants(lifted.region);
  if (MaybeRefusal refusal = walk_region(lifted.region, invariants, options.remove_checks))
    return refusal;
  if (!options.reorder && !lifted.region.checks)
    return Refusal{"distribution is turned off"};
  lifted.nest.address_bits = TYPE_PRECISION(sizetype);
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
