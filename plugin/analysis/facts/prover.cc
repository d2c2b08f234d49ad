#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "analysis/facts/search.h"
#include "analysis/facts/wording.h"

namespace cleave {

using namespace facts;

struct Prover::State : Knowledge {
  using Knowledge::Knowledge;
};

namespace {

// How far up the chain of facts `promise_of` looks.
constexpr unsigned most_facts_scanned = 256;

constexpr unsigned long quick_steps = 160;

bool is_readable(const Comparison &comparison) {
  return is_tracked(comparison.lhs) && is_tracked(comparison.rhs);
}

Formula encode(Encoder &encoder, const Comparison &comparison) {
  return encoder.compare(comparison.code, comparison.lhs, comparison.rhs);
}

// Whether FACT, once drawn in, might say something about the leaf with this VERSION.
bool may_constrain(const Fact &fact, unsigned version) {
  if (fact.leaves.contains(version) || fact.arm_leaves.contains(version))
    return true;
  // An invariant can mention any value from before the loop.
  return fact.kind == Fact::Kind::Loop && is_defined_above(ssa_name(version), fact.block);
}

// OPERATION done on unbounded integers, if it is one that can wrap.
std::optional<Value> unbounded_result(Encoder &encoder, const gassign *operation) {
  const tree_code code = gimple_assign_rhs_code(operation);
  tree first = gimple_assign_rhs1(operation);
  tree second = gimple_assign_rhs2(operation);
  if (!is_tracked(first) || (second && !is_tracked(second)))
    return std::nullopt;
  const Value a = encoder.exact(first);
  const bool by_constant = second && TREE_CODE(second) == INTEGER_CST;
  switch (code) {
  CASE_CONVERT:
    return a;
  case NEGATE_EXPR:
    return a * -1;
  case PLUS_EXPR:
    return by_constant ? a + signed_integer_of(second) : a + encoder.exact(second);
  case MINUS_EXPR:
    return a - encoder.exact(second);
  case MULT_EXPR:
    return encoder.problem().multiply(a, encoder.exact(second));
  case LSHIFT_EXPR:
    if (!by_constant || !wi::ltu_p(wi::to_widest(second), TYPE_PRECISION(TREE_TYPE(first))))
      return std::nullopt;
    return a * Integer::power_of_two(TREE_INT_CST_LOW(second));
  default:
    return std::nullopt;
  }
}

// Words for the fewest reasons that still refute what ENCODE builds, given FACTS.
std::vector<std::string> explain_refutation(Knowledge &knowledge, const Fact *facts,
                                            const std::function<Formula(Encoder &)> &encode) {
  knowledge.budget = Budget(limit_of(Limit::ProverSteps));
  knowledge.may_induct = true;
  std::vector<Reason> ignored;
  std::vector<Reason> used;
  const auto attempt = [&] {
    Search search(knowledge, facts, ignored);
    const bool refuted = search.refutes(encode(search.encoder()));
    if (refuted || ignored.empty())
      used = search.reasons();
    return refuted;
  };
  attempt();
  // The last to be drawn in are the furthest from the question, so they go first.
  for (std::vector<Reason> untried = used; !untried.empty(); untried.pop_back()) {
    ignored.push_back(untried.back());
    if (!attempt())
      ignored.pop_back();
  }
  std::vector<std::string> texts;
  for (const auto &[fact, index] : used) {
    if (fact->kind == Fact::Kind::Branch) {
      texts.push_back(branch_text(fact->way));
    } else if (const auto *invariants = knowledge.induction.invariants_of(fact->block)) {
      if (index < invariants->size())
        texts.push_back(invariant_text((*invariants)[index]));
    }
  }
  return texts;
}

} // namespace

Prover::Prover(function *fn)
    : function_(fn), total_(limit_of(Limit::ProverSteps)), ration_(total_) {}

Prover::~Prover() = default;

Prover::State &Prover::state() {
  if (!state_) {
    calculate_dominance_info(CDI_DOMINATORS);
    state_ = std::make_unique<State>(function_);
  }
  state_->limit_reached.reset();
  return *state_;
}

bool Prover::refutes(Search &search, const Formula &formula, Effort effort) {
  const unsigned long left = std::min(total_.remaining(), ration_.remaining());
  const unsigned long allowed = effort == Effort::Full ? left : std::min(left, quick_steps);

  state_->budget = Budget(allowed);
  state_->may_induct = effort == Effort::Full;
  const bool refuted = search.refutes(formula);
  const unsigned long spent = allowed - state_->budget.remaining();
  total_.spend(spent);
  if (!refuted)
    ration_.spend(spent);

  return refuted;
}

bool Prover::cannot_wrap(const gassign *operation, const gimple *at) {
  tree result = gimple_assign_lhs(operation);
  if (!is_tracked(result) || !can_work_in(gimple_bb(at)))
    return false;
  State &known = state();
  Search search(known, known.context.facts_in(gimple_bb(at)));
  const std::optional<Value> value = unbounded_result(search.encoder(), operation);
  const Range range = range_of_type(TREE_TYPE(result));
  return value && refutes(search, !(at_least(*value, range.low) & at_most(*value, range.high)),
                          Effort::Full);
}

std::optional<bool> Prover::decide(const Comparison &comparison, basic_block block, Effort effort,
                                   std::optional<bool> expected) {
  if (!is_readable(comparison) || !can_work_in(block))
    return std::nullopt;
  State &known = state();
  Search search(known, known.context.facts_in(block));
  const Formula condition = encode(search.encoder(), comparison);
  const bool first = expected.value_or(false);
  const bool always_first = refutes(search, first ? !condition : condition, effort);
  const bool never_first = refutes(search, first ? condition : !condition,
                                   always_first || expected ? Effort::Quick : effort);
  if (always_first == never_first)
    return std::nullopt;
  return always_first == first;
}

std::optional<Integer> Prover::value_of(tree value, basic_block block) {
  if (!is_tracked(value) || !can_work_in(block))
    return std::nullopt;
  State &known = state();
  Search search(known, known.context.facts_in(block));
  const Value unknown = search.encoder().exact(value);
  // If there is only one value, any witness has it.
  if (refutes(search, Formula::constant(true), Effort::Full))
    return std::nullopt;
  std::vector<Integer> candidates{0, 1};
  if (const std::optional<std::vector<Integer>> &witness = search.witness())
    candidates = {evaluate(unknown.form, *witness)};
  const Range range = range_of_type(TREE_TYPE(value));
  for (const Integer &candidate : candidates)
    if (candidate >= range.low && candidate <= range.high &&
        refutes(search, !equal(unknown, Value::constant(candidate)), Effort::Full))
      return candidate;
  return std::nullopt;
}

bool Prover::is_never_taken(edge way, Effort effort) {
  State &known = state();
  const Fact *before = known.context.facts_in(way->src);
  if (known.context.facts_on(way) == before)
    return false;
  Search search(known, before);
  return refutes(search, search.encoder().taken(way), effort) &&
         !refutes(search, Formula::constant(true), Effort::Quick);
}

Promise Prover::promise_of(const Comparison &comparison, basic_block block) {
  if (!is_readable(comparison))
    return Promise::None;
  State &known = state();
  Expression whole = known.names.expression_of(comparison.lhs);
  whole.include(known.names.expression_of(comparison.rhs));
  Leaves constrained;
  bool only_ranges = true;
  bool is_related = whole.leaves.size() > 1;
  unsigned count = 0;
  for (const Fact *fact = known.context.facts_in(block); fact && count < most_facts_scanned;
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
    return Promise::None;
  return is_related && !is_logic(comparison.lhs) ? Promise::Relation : Promise::Slight;
}

std::vector<std::string> Prover::explain(const Comparison &proved, basic_block block) {
  State &known = state();
  return explain_refutation(known, known.context.facts_in(block),
                            [&](Encoder &encoder) { return !encode(encoder, proved); });
}

std::vector<std::string> Prover::explain_never_taken(edge way) {
  State &known = state();
  return explain_refutation(known, known.context.facts_in(way->src),
                            [&](Encoder &encoder) { return encoder.taken(way); });
}

void Prover::ration(unsigned long steps, Limit limit) {
  ration_ = Budget(steps);
  ration_limit_ = limit;
}

bool Prover::is_exhausted() const { return total_.exhausted() || ration_.exhausted(); }

bool Prover::can_work_in(basic_block block) {
  if (is_exhausted())
    return false;
  State &known = state();
  if (const Fact *facts = known.context.facts_in(block);
      facts && facts->depth > limit_of(Limit::Facts))
    known.limit_reached = Limit::Facts;
  return !known.limit_reached;
}

const char *Prover::limit_reached() const {
  if (is_exhausted())
    return limit_name(total_.exhausted() ? Limit::ProverSteps : ration_limit_);
  return state_ && state_->limit_reached ? limit_name(*state_->limit_reached) : nullptr;
}

} // namespace cleave
