#include "passes/distribute/versions.h"

#include "gcc/blocks.h"
#include "gcc/options.h"
#include "model/plan/tuning.h"
#include "model/simplify/scratch.h"

namespace cleave {
namespace {

std::unique_ptr<Decision> blank_decision(class loop *root, const Weights &weights,
                                         SolverLimit::Steps steps) {
  auto decision = std::make_unique<Decision>(root, steps);
  decision->share = weights.share(root);
  decision->dilution = weights.dilution(root);
  decision->is_repeated = weights.is_repeated(root);
  return decision;
}

// Whether a prefix of the loop may get further than WHOLE did, which met REFUSAL.
bool prefix_may_help(const Decision &whole, const Refusal &refusal) {
  const Region &region = whole.lifted.region;
  const std::string_view id = refusal.id;
  // A loop that stores nothing only searches.
  if (id == "not-countable" || id == "several-exits")
    return !region.stores.empty();
  // A recurrence may pick the windows of the inner loops.
  const std::vector<Statement> &all = whole.lifted.nest.statements;
  return region.root->inner &&
         std::any_of(all.begin(), all.end(),
                     [](const Statement &it) {
                       return it.kind == Statement::Kind::Load && it.loop != first_loop &&
                              !it.access.affine() && !it.access.reach;
                     }) &&
         std::any_of(all.begin(), all.end(), [](const Statement &it) {
           return it.kind == Statement::Kind::Read && it.carrier == first_loop &&
                  !it.work.is_floating;
         });
}

// Whether the GENERAL version is nearly as fast as the one for a stride of 1, and as often
// admitted.
bool does_as_well(const Decision &general, const Decision &unit) {
  return general.plan.pace > 0 && general.plan.pace < unit.plan.pace * tuning::least_speed_up &&
         general.guard.size() <= unit.guard.size() + 1;
}

// How many iterations to expand the scratch arrays of the nest of TRIED for; 0 if it has none.
unsigned group_for(const Decision &tried) {
  const Nest &nest = tried.lifted.nest;
  if (!tried.dependences || nest.loops.size() < 2 || tried.lifted.region.checks)
    return 0;
  SolverLimit limit = tried.lifted.solver;
  const std::vector<ObjectId> arrays = scratch_arrays(nest, limit);
  return arrays.empty() ? 0 : expansion_width(nest, arrays);
}

// Whether the root of REGION does enough beside its OPAQUE loops for a new version to gain.
bool has_work_beside(const Region &region, const std::vector<OpaqueLoop> &opaque) {
  const std::vector<basic_block> body = blocks_of(region.root);
  return std::any_of(body.begin(), body.end(), [&](basic_block block) {
    if (std::any_of(opaque.begin(), opaque.end(),
                    [&](const auto &it) { return it.contains(block); }))
      return false;
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (const auto *work = dyn_cast<gassign *>(gsi_stmt(it));
          work && !gimple_assign_single_p(work) &&
          (FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(work))) ||
           (gimple_assign_rhs_code(work) == MULT_EXPR &&
            TREE_CODE(gimple_assign_rhs2(work)) == SSA_NAME)))
        return true;
    return false;
  });
}

} // namespace

Versions decide_versions(class loop *root, const Weights &weights, SolverLimit::Steps steps,
                         LiftOptions options, const StackRoom &stack) {
  Versions made;
  const auto attempt = [&](const Variant &variant) {
    made.general = blank_decision(root, weights, steps);
    made.general->dilution *= made.unit_stride ? tuning::other_stride_dilution : 1;
    made.refusal = decide(*made.general, options, variant, stack);
  };

  const auto attempt_prefix = [&](unsigned group = 0) {
    LiftOptions own = options;
    own.prefix = true;
    own.group = group;
    own.remove_checks = false;
    std::unique_ptr<Decision> prefix = blank_decision(root, weights, steps);
    if (!options.reorder || decide(*prefix, own, {}, stack))
      return false;
    made.general = std::move(prefix);
    made.refusal.reset();
    return true;
  };

  const bool has_rings = options.may_copy && !rings_of(root).empty();
  if (has_rings && attempt_prefix())
    return made;
  attempt({true, true});
  if (made.general->assumes_unit_strides) {
    if (!made.refusal) {
      made.unit_stride = std::move(made.general);
      options.may_copy = false;
    } else if (flag_version_loops_for_strides && made.general->dependences && !forced()) {
      // A version for any stride would take the calls for which GCC's own is the fastest.
      return made;
    }
    attempt({false, true});
  }
  if (made.refusal && made.general->borders.any())
    attempt({false, false});
  // It would test for the borders in every lane, where the original has branches that predict well.
  if (made.unit_stride && !made.refusal && !forced() && made.unit_stride->borders.any() &&
      !made.general->borders.any())
    made.refusal = Refusal{"no-faster-order", "cost: at other strides its tests stay in the loop"};
  if (made.unit_stride && !made.refusal && !forced() &&
      does_as_well(*made.general, *made.unit_stride))
    made.unit_stride = nullptr;
  if (made.refusal && !has_rings && !made.unit_stride &&
      prefix_may_help(*made.general, *made.refusal))
    attempt_prefix();
  if ((made.refusal || forced()) && !made.unit_stride)
    if (const unsigned group = group_for(*made.general))
      attempt_prefix(group);

  if (made.refusal && strcmp(made.refusal->id, "check-depends-on-data") == 0 && !root->inner &&
      options.may_copy) {
    options.reorder = false;
    options.keep_data_checks = true;
    std::unique_ptr<Decision> copy = blank_decision(root, weights, steps);
    if (!decide(*copy, options, {}, stack))
      return {nullptr, std::move(copy), std::nullopt};
  }
  return made;
}

std::unique_ptr<Decision> decide_around(const Decision &refused, const Weights &weights,
                                        SolverLimit::Steps steps, LiftOptions options,
                                        const StackRoom &stack) {
  constexpr std::size_t most_opaque = 3;
  class loop *root = refused.lifted.region.root;
  options.remove_checks = options.may_copy = false;
  std::vector<OpaqueLoop> opaque;
  class loop *uncounted = refused.lifted.region.uncounted;
  while (options.reorder && uncounted && uncounted != root && opaque.size() < most_opaque) {
    std::optional<OpaqueLoop> found =
        as_opaque(superloop_at_depth(uncounted, loop_depth(root) + 1));
    if (!found)
      break;
    opaque.push_back(std::move(*found));
    if (!forced() && !has_work_beside(refused.lifted.region, opaque))
      break;
    auto decision = blank_decision(root, weights, steps);
    decision->lifted.region.opaque = opaque;
    if (!decide(*decision, options, {}, stack))
      return decision;
    uncounted = decision->lifted.region.uncounted;
  }
  return nullptr;
}

std::unique_ptr<Decision> decide_fusion(class loop *root, std::vector<Sequel> sequels,
                                        const Weights &weights, SolverLimit::Steps steps,
                                        LiftOptions options, const StackRoom &stack) {
  auto decision = blank_decision(root, weights, steps);
  for (const Sequel &sequel : sequels)
    decision->share = std::max(decision->share, weights.share(sequel.loop));
  decision->lifted.region.sequels = std::move(sequels);
  options.remove_checks = options.may_copy = false;
  return decide(*decision, options, {true, true}, stack) ? nullptr : std::move(decision);
}

} // namespace cleave
