#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "analysis/facts/refuter.h"
#include "analysis/facts/wording.h"
#include "gcc/blocks.h"

namespace cleave {

using namespace facts;

struct Prover::State : Knowledge {
  using Knowledge::Knowledge;
};

namespace {

// How far up the chain of facts `prospect_of` looks.
constexpr unsigned most_facts_scanned = 256;

constexpr unsigned long quick_steps = 160;

bool can_encode(const Comparison &comparison) {
  return is_tracked(comparison.lhs) && is_tracked(comparison.rhs);
}

// Whether a loop of FN has a subscript from which GCC might bound its trips.
bool indexes_arrays_in_loops(function *fn) {
  const auto is_indexed = [](gimple *, tree, tree reference, void *) {
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
      if (TREE_CODE(reference) == ARRAY_REF && TREE_CODE(TREE_OPERAND(reference, 1)) == SSA_NAME)
        return true;
    return false;
  };
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    if (bb_loop_depth(block) > 0)
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (gimple_vuse(gsi_stmt(at)) &&
            walk_stmt_load_store_ops(gsi_stmt(at), nullptr, is_indexed, is_indexed))
          return true;
  return false;
}

// Whether FACT, once drawn in, might say something about the leaf with this VERSION.
bool may_constrain(const Fact &fact, unsigned version) {
  if (fact.leaves.contains(version) || fact.arm_leaves.contains(version))
    return true;
  // An invariant can mention any value from before the loop.
  return fact.kind == Fact::Kind::Loop && is_defined_above(ssa_name(version), fact.block);
}

// Whether FACT is on the chain from INNERMOST, and not just on one of the paths that join there.
bool dominates(const Fact *fact, const Fact *innermost) {
  while (innermost && innermost != fact)
    innermost = innermost->outer;
  return innermost;
}

// A fact about the variables or the paths inside a library's function would mean nothing to the
// user.
std::optional<Wording> library_summary(const Fact &fact, bool is_on_every_path) {
  const auto is_of_library = [](unsigned version) {
    const_tree variable = SSA_NAME_VAR(ssa_name(version));
    return phi_of(ssa_name(version)) && (!variable || DECL_IN_SYSTEM_HEADER(variable));
  };
  if (fact.kind == Fact::Kind::Passed ||
      (is_on_every_path && std::none_of(fact.leaves.begin(), fact.leaves.end(), is_of_library)))
    return std::nullopt;
  return library_wording(last_statement(fact.way ? fact.way->src : fact.block));
}

// Words for the fewest reasons that still refute what ENCODE builds, given FACTS.
std::vector<Wording> explain_refutation(Knowledge &knowledge, const Fact *facts,
                                        const std::function<Formula(Encoder &)> &encode) {
  knowledge.budget = Budget(limit_of(Limit::ProverSteps));
  knowledge.may_induct = true;
  std::vector<Reason> ignored;
  std::vector<Reason> used;
  const auto attempt = [&] {
    Refuter refuter(knowledge, facts, ignored);
    const bool refuted = refuter.refutes(encode(refuter.encoder()));
    if (refuted || ignored.empty())
      used = refuter.reasons();
    return refuted;
  };
  attempt();
  // The last to be drawn in are the furthest from the question, so they go first.
  for (std::vector<Reason> untried = used; !untried.empty(); untried.pop_back()) {
    ignored.push_back(untried.back());
    if (!attempt())
      ignored.pop_back();
  }
  std::vector<Wording> texts;
  for (const auto &[fact, index] : used) {
    const bool is_on_every_path = dominates(fact, facts);
    if (const std::optional<Wording> summary = library_summary(*fact, is_on_every_path)) {
      texts.push_back(*summary);
    } else if (fact->kind == Fact::Kind::Branch) {
      texts.push_back(branch_wording(fact->way));
      texts.back().is_on_every_path = is_on_every_path;
    } else if (fact->kind == Fact::Kind::Passed) {
      texts.push_back(passed_wording(fact->statement));
    } else if (const auto *invariants = knowledge.induction.invariants_of(fact->block)) {
      if (index < invariants->size())
        texts.push_back({invariant_text((*invariants)[index]), "loop invariant"});
    }
  }
  return texts;
}

} // namespace

Prover::Prover(function *fn, const Premises &premises)
    : function_(fn), premises_(premises), total_(limit_of(Limit::ProverSteps)), failures_(total_) {}

Prover::~Prover() = default;

Prover::State &Prover::state() {
  if (!state_) {
    calculate_dominance_info(CDI_DOMINATORS);
    if (premises_.is_defined && !premises_.subscripts_fit)
      premises_.subscripts_fit =
          !flag_aggressive_loop_optimizations || !indexes_arrays_in_loops(function_);
    state_ = std::make_unique<State>(function_, premises_);
  }
  state_->limit_reached.reset();
  return *state_;
}

bool Prover::refutes(Refuter &refuter, const Formula &formula, Effort effort) {
  const unsigned long left = std::min(total_.remaining(), failures_.remaining());
  const unsigned long allowed = effort == Effort::Full ? left : std::min(left, quick_steps);

  state_->budget = Budget(allowed);
  state_->may_induct = effort == Effort::Full;
  const bool refuted = refuter.refutes(formula);
  const unsigned long spent = allowed - state_->budget.remaining();
  total_.spend(spent);
  if (!refuted)
    failures_.spend(spent);

  return refuted;
}

bool Prover::cannot_wrap(const Operation &operation, const gimple *at) {
  if (!can_work_at(at))
    return false;
  State &known = state();
  Refuter refuter(known, known.context.facts_at(at));
  const std::optional<Value> value = refuter.encoder().unbounded(operation);
  return value && refutes(refuter, !fits(*value, operation.type), Effort::Full);
}

bool Prover::always_passes(const ImplicitCheck &check) {
  if (!can_work_at(check.statement))
    return false;
  State &known = state();
  Refuter refuter(known, known.context.facts_at(check.statement));
  return refutes(refuter, !refuter.encoder().passes(check), Effort::Full);
}

std::optional<bool> Prover::decide(const Comparison &comparison, const gimple *at, Effort effort,
                                   std::optional<bool> expected) {
  if (!can_encode(comparison) || !can_work_at(at))
    return std::nullopt;
  State &known = state();
  Refuter refuter(known, known.context.facts_at(at));
  Encoder &encoder = refuter.encoder();
  const Formula condition = encoder.compare(comparison);
  // Where the program does not evaluate the comparison, either outcome will do.
  encoder.problem().require(encoder.evaluated(comparison));
  const bool first = expected.value_or(false);
  const bool always_first = refutes(refuter, first ? !condition : condition, effort);
  const bool never_first = refutes(refuter, first ? condition : !condition,
                                   always_first || expected ? Effort::Quick : effort);
  if (always_first == never_first)
    return std::nullopt;
  return always_first == first;
}

std::optional<Integer> Prover::value_of(tree value, const gimple *at) {
  if (!is_tracked(value) || !can_work_at(at))
    return std::nullopt;
  State &known = state();
  Refuter refuter(known, known.context.facts_at(at));
  const Value unknown = refuter.encoder().exact(value);
  // If there is only one value, any witness has it.
  if (refutes(refuter, Formula::constant(true), Effort::Full))
    return std::nullopt;
  std::vector<Integer> candidates{0, 1};
  if (const std::optional<std::vector<Integer>> &witness = refuter.witness())
    candidates = {evaluate(unknown.form, *witness)};
  const Range range = range_of_type(TREE_TYPE(value));
  for (const Integer &candidate : candidates)
    if (candidate >= range.low && candidate <= range.high &&
        refutes(refuter, !equal(unknown, Value::constant(candidate)), Effort::Full))
      return candidate;
  return std::nullopt;
}

bool Prover::is_never_taken(edge way, Effort effort) {
  State &known = state();
  const Fact *before = known.context.facts_after(way->src);
  if (known.context.facts_on(way) == before)
    return false;
  Refuter refuter(known, before);
  return refutes(refuter, refuter.encoder().taken(way), effort) &&
         !refutes(refuter, Formula::constant(true), Effort::Quick);
}

Prospect Prover::prospect_of(const Comparison &comparison, const gimple *at) {
  if (!can_encode(comparison))
    return Prospect::None;
  State &known = state();
  Expression whole = known.names.expression_of(comparison.lhs);
  whole.include(known.names.expression_of(comparison.rhs));
  Leaves constrained;
  bool only_ranges = true;
  bool is_related = whole.leaves.size() > 1;
  unsigned count = 0;
  for (const Fact *fact = known.context.facts_at(at); fact && count < most_facts_scanned;
       fact = fact->outer, ++count) {
    if (!fact->leaves.intersects(whole.leaves))
      continue;
    only_ranges &= fact->is_range;
    is_related |= fact->is_relation;
    for (const unsigned leaf : whole.leaves)
      if (may_constrain(*fact, leaf))
        constrained.insert(leaf);
  }
  tree left = plain_leaf(known.names, comparison.lhs);
  tree right = plain_leaf(known.names, comparison.rhs);
  // A side about which nothing is known can tip the comparison either way.
  const auto is_free = [&](tree side) {
    return side && !constrained.contains(SSA_NAME_VERSION(side));
  };
  if (!whole.repeats_a_leaf && (is_free(left) || is_free(right) || constrained.size() == 0 ||
                                (only_ranges && left && whole.leaves.size() == 1)))
    return Prospect::None;
  return is_related && !is_logic(comparison.lhs) ? Prospect::Relation : Prospect::OneValue;
}

std::vector<Wording> Prover::explain(const Comparison &proved, const gimple *at) {
  State &known = state();
  return explain_refutation(known, known.context.facts_at(at), [&](Encoder &encoder) {
    const Formula opposite = !encoder.compare(proved);
    return opposite & encoder.evaluated(proved);
  });
}

std::vector<Wording> Prover::explain(const ImplicitCheck &proved) {
  State &known = state();
  return explain_refutation(known, known.context.facts_at(proved.statement),
                            [&](Encoder &encoder) { return !encoder.passes(proved); });
}

bool Prover::holds_on(const Invariant &inequality, edge way) {
  State &known = state();
  known.budget = Budget(limit_of(Limit::ProverSteps));
  known.may_induct = true;
  Refuter refuter(known, known.context.facts_on(way));
  return refuter.refutes(!encode_invariant(refuter.encoder(), inequality, way->dest));
}

std::vector<Wording> Prover::explain_never_taken(edge way) {
  State &known = state();
  return explain_refutation(known, known.context.facts_after(way->src),
                            [&](Encoder &encoder) { return encoder.taken(way); });
}

void Prover::budget_failures(unsigned long steps, Limit limit) {
  failures_ = Budget(steps);
  failure_limit_ = limit;
}

bool Prover::is_exhausted() const { return total_.exhausted() || failures_.exhausted(); }

bool Prover::can_work_at(const gimple *at) {
  if (is_exhausted())
    return false;
  State &known = state();
  if (const Fact *facts = known.context.facts_at(at);
      facts && facts->depth > limit_of(Limit::Facts))
    known.limit_reached = Limit::Facts;
  return !known.limit_reached;
}

const char *Prover::limit_reached() const {
  if (is_exhausted())
    return limit_name(total_.exhausted() ? Limit::ProverSteps : failure_limit_);
  return state_ && state_->limit_reached ? limit_name(*state_->limit_reached) : nullptr;
}

} // namespace cleave
