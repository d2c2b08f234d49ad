// The pass runs in several places, because no one place in GCC knows enough.
//
// 1. cleave-address-statics, after inlining, sees which functions use each variable (statics.h).
// 2. cleave-address, at the end of GIMPLE, still knows which indices cannot wrap. It computes the
//    variable part of neighbouring addresses once (index_sharing.h, addends.h).
// 3. cleave-address-hoist comes before GCC moves constants out of loops (hoisting.h).
// 4. cleave-address-base, before register allocation, sees the target's instructions. It chooses
//    the constant part: where each base points, and where it is set (base_sharing.h).
#include "gcc/gcc.h"

#include "passes/address/pass.h"

#include "gcc/options.h"
#include "gcc/pass_timer.h"
#include "gcc/remarks.h"
#include "passes/address/addends.h"
#include "passes/address/base_sharing.h"
#include "passes/address/costs.h"
#include "passes/address/hoisting.h"
#include "passes/address/index_sharing.h"
#include "passes/address/statics.h"
#include "passes/address/trial/trials.h"

namespace cleave {
namespace {

constexpr const char *timer_name = "cleave-address";

// Registers do not survive every abnormal edge, and where an access can throw, the form of its
// address decides whether GCC thinks that it does.
bool applies_to(function *fn) {
  return optimize > 0 && !optimize_debug && pass_enabled(Pass::Address, fn) && !is_trial() &&
         !fn->calls_setjmp && !fn->has_nonlocal_label && !fn->can_throw_non_call_exceptions &&
         !lookup_attribute("naked", DECL_ATTRIBUTES(fn->decl));
}

// Says once in each compilation what the target rules out.
void remark_on_target(function *fn) {
  static bool has_remarked = false;
  if (std::exchange(has_remarked, true))
    return;
  const dump_user_location_t location = dump_user_location_t::from_function_decl(fn->decl);
  if (const char *lack = AddressCosts::what_target_lacks())
    remark_missed(location, "address-target", std::string("not sharing addresses: ") + lack);
  else if (merges_statics() && !flag_section_anchors)
    remark_missed(location, "address-target",
                  "not merging statics: the target has no section anchors, or they are turned off");
}

const pass_data statics_pass_data = {
    SIMPLE_IPA_PASS, "cleave-address-statics", OPTGROUP_OTHER, TV_NONE, 0, 0, 0, 0, 0,
};

class StaticsPass : public simple_ipa_opt_pass {
public:
  explicit StaticsPass(gcc::context *context) : simple_ipa_opt_pass(statics_pass_data, context) {}

  // Without -fdata-sections, GCC's own anchors serve.
  bool gate(function *) override { return flag_data_sections; }

  unsigned execute(function *) override {
    const PassTimer timer(timer_name);
    if (merges_statics() || remarks_wanted())
      group_statics();
    return 0;
  }
};

const pass_data index_pass_data = {
    GIMPLE_PASS, "cleave-address", OPTGROUP_OTHER, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

class IndexPass : public gimple_opt_pass {
public:
  explicit IndexPass(gcc::context *context) : gimple_opt_pass(index_pass_data, context) {}

  bool gate(function *fn) override { return applies_to(fn); }

  unsigned execute(function *fn) override {
    const PassTimer timer(timer_name);
    remark_on_target(fn);
    if (AddressCosts::what_target_lacks())
      return 0;
    merge_statics_of(fn);
    share_indices(fn);
    share_addends(fn);
    return 0;
  }
};

class RtlPass : public rtl_opt_pass {
public:
  RtlPass(const char *name, unsigned cleanup, void (*work)(function *))
      : rtl_opt_pass({RTL_PASS, name, OPTGROUP_OTHER, TV_NONE, 0, 0, 0, 0, cleanup}, g),
        work_(work) {}

  bool gate(function *fn) override { return applies_to(fn) && !AddressCosts::what_target_lacks(); }

  unsigned execute(function *fn) override {
    const PassTimer timer(timer_name);
    work_(fn);
    return 0;
  }

private:
  void (*work_)(function *);
};

void register_pass_before(const char *plugin_name, opt_pass *pass, const char *anchor) {
  register_pass_info info = {pass, anchor, 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace

void register_address_pass(const char *plugin_name) {
  // Among the last passes over the whole unit or, under -flto, over one partition of the link.
  register_pass_before(plugin_name, new StaticsPass(g), "simdclone");
  // After every pass that warns about accesses or instruments them: they read an address's shape.
  register_pass_before(plugin_name, new IndexPass(g), "optimized");
  register_pass_before(plugin_name, new RtlPass("cleave-address-hoist", 0, weigh_hoisting),
                       invariant_motion);
  // After combine, and before constants are split into the instructions that build them.
  register_pass_before(plugin_name, new RtlPass("cleave-address-base", TODO_df_finish, share_bases),
                       "bbpart");
}

} // namespace cleave
