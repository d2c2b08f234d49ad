#include "passes/distribute/settle.h"

#include "emit/markers.h"
#include "gcc/pass_timer.h"

namespace cleave {
namespace {

// Of the function that is being compiled. GCC takes one at a time through the loop passes.
std::vector<Unsettled> waiting;
bool has_barriers = false;

template <typename Visit> void for_each_statement(function *fn, Visit visit) {
  basic_block block = nullptr;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator it = gsi_start_bb(block), next; !gsi_end_p(it); it = next) {
      next = it;
      gsi_next(&next);
      visit(it);
    }
}

// The loops of FN, by number, that compute or store a vector.
std::vector<bool> vector_loops(function *fn) {
  std::vector<bool> found(number_of_loops(fn));
  for_each_statement(fn, [&](gimple_stmt_iterator it) {
    if (tree result = gimple_get_lhs(gsi_stmt(it)); result && VECTOR_TYPE_P(TREE_TYPE(result)))
      found[gsi_bb(it)->loop_father->num] = true;
  });
  return found;
}

// Whether the loop with TAG still has copies, of which none is a vector loop.
bool stayed_scalar(function *fn, unsigned tag, const std::vector<bool> &is_vector) {
  bool remains = false;
  for (const class loop *loop : loops_of(fn, 0))
    if (has_tag(loop, tag)) {
      if (is_vector[loop->num])
        return false;
      remains = true;
    }
  return remains;
}

// Why UNSETTLED did not come out as it was meant to; empty if it did.
MaybeRefusal disappointment(function *fn, const Unsettled &unsettled,
                            const std::vector<bool> &is_vector) {
  if (unsettled.original && get_loop(fn, *unsettled.original) && !is_vector[*unsettled.original])
    return Refusal{"vectorizer-declined",
                   "no other order pays, and GCC's vectorizer left it scalar"};
  for (const auto &[line, tag] : unsettled.loops)
    if (stayed_scalar(fn, tag, is_vector))
      return Refusal{"vectorizer-declined",
                     "a new version would pay only if GCC vectorized its loop" +
                         (line ? " at line " + std::to_string(line) : "") + ", which it did not"};
  return std::nullopt;
}

unsigned settle(function *fn) {
  const std::vector<bool> is_vector = vector_loops(fn);
  std::vector<bool> stands;
  for (Unsettled &it : std::exchange(waiting, {})) {
    const MaybeRefusal refusal = disappointment(fn, it, is_vector);
    stands.push_back(!refusal);
    if (refusal)
      it.report.set_refusal(*refusal);
    it.report.publish();
  }
  unsigned todo = 0;
  for_each_statement(fn, [&](gimple_stmt_iterator it) {
    if (const std::optional<unsigned> number = placeholder_number(gsi_stmt(it))) {
      tree result = placeholder_result(gsi_stmt(it));
      replace_uses_by(result, stands[*number] ? integer_one_node : integer_zero_node);
      gsi_remove(&it, true);
      release_ssa_name(result);
      todo = TODO_cleanup_cfg;
    }
  });
  return todo;
}

unsigned remove_barriers(function *fn) {
  has_barriers = false;
  for_each_statement(fn, [](gimple_stmt_iterator it) {
    if (is_barrier(gsi_stmt(it)))
      gsi_remove(&it, true);
  });
  return 0;
}

// A pass that does WORK whenever IS_DUE.
class LatePass : public gimple_opt_pass {
public:
  LatePass(const char *name, bool (*is_due)(), unsigned (*work)(function *))
      : gimple_opt_pass(
            {GIMPLE_PASS, name, OPTGROUP_LOOP, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0}, g),
        is_due_(is_due), work_(work) {}

  bool gate(function *) override { return is_due_(); }
  unsigned execute(function *fn) override {
    const PassTimer timer("cleave-distribute");
    return work_(fn);
  }

private:
  bool (*is_due_)();
  unsigned (*work_)(function *);
};

void insert(const char *plugin_name, pass_positioning_ops side, const char *anchor,
            opt_pass *pass) {
  register_pass_info info = {pass, anchor, 1, side};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace

unsigned next_placeholder() { return waiting.size(); }

void settle_later(Unsettled unsettled) { waiting.push_back(std::move(unsettled)); }

void note_barriers() { has_barriers = true; }

void register_settle_passes(const char *plugin_name) {
  insert(plugin_name, PASS_POS_INSERT_BEFORE, "ifcvt",
         new LatePass(
             "*cleave-unbar", [] { return has_barriers; }, remove_barriers));
  insert(plugin_name, PASS_POS_INSERT_AFTER, "vect",
         new LatePass(
             "cleave-distribute_late", [] { return !waiting.empty(); }, settle));
}

} // namespace cleave
