// The fold pass removes a check when the facts at that point show that it cannot fire:
//
//   if (off > cap || len > cap - off) return;        if (off > cap || len > cap - off) return;
//   for (i = 0; i < len; i++) {                =>    for (i = 0; i < len; i++)
//     if (off + i >= cap) abort();                     sum += buf[off + i];
//     sum += buf[off + i];
//   }
//
// GCC cannot add inequalities, so it keeps the check, and the check keeps the loop from being
// vectorized. The same prover answers constant queries. The work is spread over the pipeline:
//
//   cleave-fold_sizes    before any inlining     notes the sizes that resize and assign leave
//   cleave-fold_number   after early inlining    keeps each cleave_constant_p distinct
//   cleave-fold_hide     after all inlining      hides it from the passes that would answer 0
//   cleave-fold          before the first VRP    branches, and both kinds of query
//   cleave-fold_again    before the loop passes  what PRE and code motion have exposed
//   cleave-fold_last     after the loop passes   the remaining queries, true or false

#include "gcc/gcc.h"

#include "gcc/options.h"
#include "gcc/pass_timer.h"
#include "passes/fold/attempt.h"
#include "passes/fold/pass.h"
#include "passes/fold/queries.h"
#include "passes/fold/sizes.h"

namespace cleave {
namespace {

using fold_pass::Stage;

class FoldPass final : public gimple_opt_pass {
public:
  // Does the work and returns the pass's TODO flags.
  using Action = unsigned (*)(function *);

  FoldPass(const char *name, Action action)
      : gimple_opt_pass(
            {GIMPLE_PASS, name, OPTGROUP_OTHER, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0}, g),
        action_(action) {}

  unsigned execute(function *fn) override {
    const PassTimer timer("cleave-fold");
    return action_(fn);
  }

private:
  Action action_;
};

// Whether FN will go through the attempts, which are part of the optimizing pipeline.
bool is_folded(function *fn) { return optimize && !optimize_debug && pass_enabled(Pass::Fold, fn); }

unsigned note_sizes(function *fn) {
  return is_folded(fn) && fold_pass::note_container_sizes(fn) ? TODO_update_ssa : 0;
}

unsigned number(function *fn) {
  if (is_folded(fn))
    fold_pass::number_queries(fn);
  return 0;
}

unsigned hide(function *fn) {
  fold_pass::hide_queries(fn, is_folded(fn));
  return 0;
}

template <Stage stage> unsigned attempt(function *fn) {
  return is_folded(fn) && fold_pass::attempt(fn, stage) ? TODO_cleanup_cfg : 0;
}

// The pass that follows the first one called NAME, in the list FIRST or below it.
const opt_pass *pass_after(const opt_pass *first, std::string_view name) {
  for (const opt_pass *pass = first; pass; pass = pass->next) {
    if (pass->name && pass->name == name)
      return pass->next;
    if (const opt_pass *found = pass_after(pass->sub, name))
      return found;
  }
  return nullptr;
}

} // namespace

void register_fold_pass(const char *plugin_name) {
  const auto insert = [&](const char *name, FoldPass::Action action, pass_positioning_ops position,
                          const char *anchor, int instance) {
    register_pass_info info = {new FoldPass(name, action), anchor, instance, position};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
  };
  fold_pass::register_query_attribute(plugin_name);
  // The first value numbering after inlining. Its instance number differs between releases.
  const opt_pass *numbering = pass_after(g->get_passes()->all_passes, "retslot");
  insert("cleave-fold_sizes", note_sizes, PASS_POS_INSERT_AFTER, "ubsan", 1);
  insert("cleave-fold_number", number, PASS_POS_INSERT_AFTER, "einline", 1);
  insert("cleave-fold_hide", hide, PASS_POS_INSERT_AFTER, "adjust_alignment", 1);
  insert("cleave-fold", attempt<Stage::First>, PASS_POS_INSERT_AFTER, numbering->name,
         numbering->static_pass_number);
  insert("cleave-fold_again", attempt<Stage::BeforeLoops>, PASS_POS_INSERT_AFTER, "sink", 1);
  insert("cleave-fold_last", attempt<Stage::Last>, PASS_POS_INSERT_BEFORE, "slsr", 1);
}

} // namespace cleave
