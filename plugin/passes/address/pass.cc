// The pass has two halves, because no one place in GCC knows enough.
//
// 1. cleave-address, at the end of GIMPLE, still knows which indices cannot wrap. It builds the
//    address tree and computes the variable part of each group once (index_sharing.h).
// 2. cleave-address-base, before register allocation, sees the target's instructions. It chooses
//    the constant part: where each base points, and where it is set (base_sharing.h).
#include "gcc/gcc.h"

#include "passes/address/pass.h"

#include "passes/address/costs.h"
#include "gcc/options.h"
#include "gcc/pass_timer.h"
#include "passes/address/base_sharing.h"
#include "passes/address/index_sharing.h"

namespace cleave {
namespace {

constexpr const char *timer_name = "cleave-address";

// Registers do not survive every abnormal edge, and where an access can throw, the form of its
// address decides whether GCC thinks that it does.
bool applies_to(function *fn) {
  return optimize > 0 && !optimize_debug && pass_enabled(Pass::Address, fn) &&
         AddressCosts::supports_target() && !fn->calls_setjmp && !fn->has_nonlocal_label &&
         !fn->can_throw_non_call_exceptions &&
         !lookup_attribute("naked", DECL_ATTRIBUTES(fn->decl));
}

const pass_data index_pass_data = {
    GIMPLE_PASS, "cleave-address", OPTGROUP_OTHER, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

class IndexPass : public gimple_opt_pass {
public:
  explicit IndexPass(gcc::context *context) : gimple_opt_pass(index_pass_data, context) {}

  bool gate(function *fn) override { return applies_to(fn); }

  unsigned execute(function *fn) override {
    const PassTimer timer(timer_name);
    share_indices(fn);
    return 0;
  }
};

const pass_data base_pass_data = {
    RTL_PASS, "cleave-address-base", OPTGROUP_OTHER, TV_NONE, 0, 0, 0, 0, TODO_df_finish,
};

class BasePass : public rtl_opt_pass {
public:
  explicit BasePass(gcc::context *context) : rtl_opt_pass(base_pass_data, context) {}

  bool gate(function *fn) override { return applies_to(fn); }

  unsigned execute(function *fn) override {
    const PassTimer timer(timer_name);
    share_bases(fn);
    return 0;
  }
};

void register_pass_at(const char *plugin_name, opt_pass *pass, pass_positioning_ops position,
                      const char *anchor) {
  register_pass_info info = {pass, anchor, 1, position};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace

void register_address_pass(const char *plugin_name) {
  // After every pass that warns about accesses or instruments them: they read an address's shape.
  register_pass_at(plugin_name, new IndexPass(g), PASS_POS_INSERT_BEFORE, "optimized");
  // After combine, and before constants are split into the instructions that build them.
  register_pass_at(plugin_name, new BasePass(g), PASS_POS_INSERT_BEFORE, "bbpart");
}

} // namespace cleave
