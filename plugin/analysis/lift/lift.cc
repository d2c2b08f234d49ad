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

Objection lift(Lifted &lifted, const LiftOptions &options) {
  if (Objection objection = screen(lifted.region))
    return objection;
  Invariants invariants(lifted.region);
  if (Objection objection = walk_region(lifted.region, invariants, options.remove_checks))
    return objection;
  if (!options.reorder && !lifted.region.checks)
    return Refusal{"distribution is turned off"};
  lifted.nest.address_bits = TYPE_PRECISION(sizetype);
  lifted.peeled = options.reorder ? iterations_to_peel(lifted.region) : 0;

  Forms forms(lifted, invariants);
  Conditions conditions(lifted, invariants, forms);
  if (Objection objection = lift_bounds(lifted, forms, conditions))
    return objection;
  if (Objection objection = lift_statements(lifted, invariants, forms, conditions))
    return objection;
  find_conflicts(lifted);
  return std::nullopt;
}

} // namespace cleave
