#include "passes/distribute/versions.h"

namespace cleave {

Versions decide_versions(class loop *root, const Weights &weights, SolverLimit::Steps steps,
                         LiftOptions options, const StackRoom &stack) {
  Versions made;
  const auto blank = [&] {
    auto decision = std::make_unique<Decision>(root, steps);
    decision->share = weights.share(root);
    decision->dilution = weights.dilution(root);
    return decision;
  };
  const auto attempt = [&](const Variant &variant) {
    made.general = blank();
    made.refusal = decide(*made.general, options, variant, stack);
  };

  attempt({true, true});
  if (made.general->assumes_unit_strides) {
    if (!made.refusal) {
      made.unit_stride = std::move(made.general);
      options.may_copy = false;
    }
    attempt({false, true});
  }
  if (made.refusal && made.general->borders.any())
    attempt({false, false});

  if (made.refusal && strcmp(made.refusal->id, "check-depends-on-data") == 0 && !root->inner &&
      options.may_copy) {
    options.reorder = false;
    options.keep_data_checks = true;
    std::unique_ptr<Decision> copy = blank();
    if (!decide(*copy, options, {}, stack))
      return {nullptr, std::move(copy), std::nullopt};
  }
  return made;
}

} // namespace cleave
