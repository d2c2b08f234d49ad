// Loop distribution, for single loops and for nests, and the removal of checks from loops.
//
//   for (i = 1; i < n; i++) {           if (n is large enough and the arrays are apart)
//     u[i] = v[i - 1] + w[i];     =>      for each strip {
//     v[i] = w[i] * x[i];                   for (i in strip) v[i] = w[i] * x[i];
//   }                                       for (i in strip) u[i] = v[i - 1] + w[i];
//                                         }
//                                       else the original loop
//
// Both new loops vectorize, which is why it pays. The pass works in two phases:
//
//   1. Each nest is decided, from the outside in. A loop that is left alone gets a remark, and the
//      loops inside it get their turn.
//   2. The new versions are generated, and the function is repaired once.
#include "gcc/gcc.h"

#include "emit/generate.h"
#include "emit/overread.h"
#include "gcc/bisection.h"
#include "gcc/options.h"
#include "gcc/pass_timer.h"
#include "gcc/remarks.h"
#include "passes/distribute/decide.h"
#include "passes/distribute/pass.h"
#include "passes/distribute/record.h"

namespace cleave {
namespace {

// What rules out a new version of LOOP whatever it holds, in a function with LOOP_COUNT loops.
MaybeRefusal unsuitable(class loop *loop, std::size_t loop_count) {
  if ((flag_sanitize & ~SANITIZE_LEAK) || flag_sanitize_coverage || profile_arc_flag)
    return Refusal{"it is instrumented, and the order of its checks or counters is the report"};
  // GCC's own passes take more than linear time in the number of loops, and each version adds some.
  if (const unsigned most = limit_of(Limit::Loops); loop_count > most)
    return Refusal{"its function has more than " + counted(most, "loop") + " (limit " +
                   limit_name(Limit::Loops) + ")"};
  if (forced())
    return std::nullopt;
  if (optimize_size)
    return Refusal{"the function is optimized for size"};
  if (optimize < 2)
    return Refusal{"loops are changed only at -O2 and above"};
  if (!optimize_loop_nest_for_speed_p(loop))
    return Refusal{"it is cold, so it is optimized for size"};
  return std::nullopt;
}

// The loops directly inside PARENT, in the order in which they were found in the source.
std::vector<class loop *> loops_inside(class loop *parent) {
  std::vector<class loop *> loops;
  for (class loop *inner = parent->inner; inner; inner = inner->next)
    loops.push_back(inner);
  std::sort(loops.begin(), loops.end(),
            [](class loop *a, class loop *b) { return a->num < b->num; });
  return loops;
}

// How often the hottest of LOOP and the loops inside it iterates.
profile_count hottest_count(const class loop *loop) {
  profile_count count = loop->header->count;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    if (const profile_count inside = hottest_count(inner); inside > count)
      count = inside;
  return count;
}

class Distributor {
public:
  explicit Distributor(function *fn)
      : options_{pass_enabled(Pass::Fold, fn), pass_enabled(Pass::Distribute, fn)},
        loop_count_(loops_of(fn, 0).size()), stack_(stack_room(fn)) {}

  void decide_inside(class loop *parent) {
    for (class loop *loop : loops_inside(parent)) {
      const gcond *test = counting_test(loop);
      const dump_user_location_t location =
          test && gimple_has_location(test) ? dump_user_location_t(test) : find_loop_location(loop);
      if (dump_file)
        fprintf(dump_file, "\nLoop %d\n", loop->num);
      if (!consider(loop, location))
        decide_inside(loop);
    }
  }

  bool emit() const {
    if (decisions_.empty())
      return false;
    const unsigned first_new_loop = number_of_loops(cfun);
    for (const std::unique_ptr<Decision> &it : decisions_)
      emit_version(
          {it->lifted, it->guard, it->schedule, it->storage, it->liberties, it->force_vectorize});
    finish_versions();
    prevent_overreads(first_new_loop);
    return true;
  }

private:
  // Returns whether LOOP will get a new version, and says so or why not.
  bool consider(class loop *loop, const dump_user_location_t &location) {
    auto decision = std::make_unique<Decision>(
        loop, SolverLimit::Steps{limit_of(Limit::SolverSteps), limit_of(Limit::NestSteps)});
    if (MaybeRefusal refusal = take_up(loop, *decision)) {
      if (options_.reorder && remarks_wanted()) {
        remark_missed(location, "loop left alone: " + refusal->reason);
        record_model(location, *decision, false);
      }
      return false;
    }
    remark_optimized(counted_location(location.get_location_t(), hottest_count(loop)),
                     decision->summary);
    record_model(location, *decision, true);
    decisions_.push_back(std::move(decision));
    return true;
  }

  MaybeRefusal take_up(class loop *loop, Decision &decision) const {
    if (MaybeRefusal refusal = unsuitable(loop, loop_count_))
      return refusal;
    if (MaybeRefusal refusal = decide(decision, options_, stack_))
      return refusal;
    if (!claim_transformation())
      return Refusal{"the number of transformations has reached 'limit'"};
    if (decision.lifted.peeled && !peel_first_iterations(decision.lifted))
      return Refusal{"its first iterations could not be copied"};
    return std::nullopt;
  }

  LiftOptions options_;
  std::size_t loop_count_;
  StackRoom stack_;
  std::vector<std::unique_ptr<Decision>> decisions_;
};

const pass_data distribute_data = {
    GIMPLE_PASS, "cleave-distribute", OPTGROUP_LOOP, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

class DistributePass : public gimple_opt_pass {
public:
  explicit DistributePass(gcc::context *context) : gimple_opt_pass(distribute_data, context) {}

  bool gate(function *fn) override {
    return pass_enabled(Pass::Distribute, fn) || pass_enabled(Pass::Fold, fn);
  }

  unsigned execute(function *fn) override {
    const PassTimer timer("cleave-distribute");
    if (!scev_initialized_p())
      return 0;
    calculate_dominance_info(CDI_DOMINATORS);
    Distributor distributor(fn);
    distributor.decide_inside(loops_for_fn(fn)->tree_root);
    return distributor.emit() ? TODO_cleanup_cfg : 0;
  }
};

} // namespace

void register_distribute_pass(const char *plugin_name) {
  register_pass_info info = {new DistributePass(g), "loopinit", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace cleave
