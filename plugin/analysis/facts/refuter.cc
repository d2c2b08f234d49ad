#include "gcc/gcc.h"

#include "analysis/facts/refuter.h"
#include "analysis/facts/witness.h"

namespace cleave::facts {
namespace {

// Leaving out facts is always safe. These keep one step of the search small.
constexpr std::size_t longest_chain = 256;
constexpr std::size_t most_variables = 48;
constexpr std::size_t most_drawn_facts = 40;
constexpr unsigned deepest_case = 48;
// What translating one fact costs, in the solver's steps.
constexpr unsigned long steps_per_fact = 4;

template <class T> bool contains(const std::vector<T> &items, const T &item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

} // namespace

Refuter::Scope::Scope(Refuter &refuter)
    : refuter_(refuter), encoder_(refuter.encoder_.mark()), pending_(refuter.pending_.size()),
      drawn_(refuter.drawn_.size()), arrivals_(refuter.arrivals_.size()),
      links_(refuter.links_.size()), splits_(refuter.splits_.size()) {}

Refuter::Scope::~Scope() {
  for (std::size_t i = drawn_; i < refuter_.drawn_.size(); ++i)
    refuter_.pending_[refuter_.drawn_[i]].is_drawn = false;
  refuter_.encoder_.roll_back(encoder_);
  truncate(refuter_.pending_, pending_);
  truncate(refuter_.drawn_, drawn_);
  truncate(refuter_.arrivals_, arrivals_);
  truncate(refuter_.links_, links_);
  truncate(refuter_.splits_, splits_);
}

Refuter::Refuter(Knowledge &knowledge, const Fact *facts, std::vector<Reason> ignored)
    : knowledge_(knowledge), encoder_(knowledge.names, knowledge.premises),
      ignored_(std::move(ignored)) {
  add_pending(facts, nullptr);
}

void Refuter::add_pending(const Fact *innermost, const Fact *end) {
  const std::size_t most = pending_.size() + longest_chain;
  for (const Fact *fact = innermost; fact != end && pending_.size() < most; fact = fact->outer)
    pending_.push_back({fact, false});
}

bool Refuter::is_relevant(const Pending &pending) const {
  const Leaves &leaves = pending.fact->leaves;
  const std::vector<unsigned> &known = encoder_.leaves();
  return !pending.is_drawn && std::find_first_of(leaves.begin(), leaves.end(), known.begin(),
                                                 known.end()) != leaves.end();
}

void Refuter::mark_drawn(std::size_t index) {
  pending_[index].is_drawn = true;
  drawn_.push_back(index);
}

// Whether REASON may be used. If so, it is recorded and paid for.
bool Refuter::admit(const Reason &reason) {
  if (contains(ignored_, reason))
    return false;
  if (!contains(reasons_, reason))
    reasons_.push_back(reason);
  budget_.spend(steps_per_fact);
  return true;
}

// FACT is a branch, or a statement that has run.
Formula Refuter::established_by(const Fact &fact) {
  if (fact.kind == Fact::Kind::Branch)
    return encoder_.taken(fact.way);
  if (const std::optional<ImplicitCheck> check = implicit_check_in(fact.statement))
    return encoder_.passes(*check);
  Formula any = Formula::constant(false);
  for (const std::vector<Comparison> &alternative : fact.assumed) {
    Formula all = Formula::constant(true);
    for (const Comparison &comparison : alternative) {
      all = std::move(all) & encoder_.compare(comparison);
      all = std::move(all) & encoder_.evaluated(comparison);
    }
    any = std::move(any) | std::move(all);
  }
  return any;
}

// Adds a pending fact to the problem, unless that would take a case split or an induction.
bool Refuter::draw_fact(std::size_t index) {
  const Fact *fact = pending_[index].fact;
  if (fact->kind == Fact::Kind::Join)
    return false;
  if (fact->kind != Fact::Kind::Loop) {
    if (admit({fact, 0}))
      encoder_.problem().require(established_by(*fact));
  } else {
    const std::vector<Invariant> *invariants = knowledge_.induction.invariants_of(fact->block);
    if (!invariants)
      return false;
    for (std::size_t i = 0; i < invariants->size(); ++i)
      if (admit({fact, i}))
        encoder_.problem().require(encode_invariant(encoder_, (*invariants)[i], fact->block));
  }
  mark_drawn(index);
  return true;
}

// Equates the PHIs in use with their arguments, where the case fixes the edge. Returns whether
// there were any.
bool Refuter::link_phis() {
  const std::size_t before = links_.size();
  for (std::size_t i = 0; !arrivals_.empty() && i < encoder_.leaves().size(); ++i) {
    const unsigned version = encoder_.leaves()[i];
    const gphi *phi = phi_of(ssa_name(version));
    if (!phi || contains(links_, version))
      continue;
    for (edge way : arrivals_) {
      if (way->dest != gimple_bb(phi) || !is_tracked(gimple_phi_arg_def(phi, way->dest_idx)))
        continue;
      links_.push_back(version);
      const Value argument = encoder_.exact(gimple_phi_arg_def(phi, way->dest_idx));
      const Value result = encoder_.exact(ssa_name(version));
      // The equation alone would say that the argument fits.
      const Formula is_unused = is_speculative_phi(ssa_name(version))
                                    ? !within(argument, result.range)
                                    : Formula::constant(false);
      encoder_.problem().require(equal(result, argument) | is_unused);
    }
  }
  return links_.size() > before;
}

bool Refuter::is_full() const {
  return encoder_.problem().ranges().size() > most_variables || drawn_.size() > most_drawn_facts;
}

void Refuter::draw_relevant_facts() {
  for (bool grew = true; grew;) {
    grew = link_phis();
    for (std::size_t i = 0; i < pending_.size(); ++i) {
      if (is_full() || budget_.exhausted())
        return;
      if (is_relevant(pending_[i]))
        grew |= draw_fact(i);
    }
  }
}

// The shortest clause that the witness violates, and the newest among those. Without a witness,
// any clause may be the violated one.
std::optional<std::size_t> Refuter::choose_clause() const {
  const std::deque<Formula> &clauses = encoder_.problem().clauses();
  std::optional<std::size_t> best;
  for (std::size_t i = clauses.size(); i-- > 0;)
    if ((!best || clauses[i].parts().size() < clauses[*best].parts().size()) &&
        !contains(splits_, i) && !(witness_ && clauses[i].holds_at(*witness_)))
      best = i;
  return best;
}

std::optional<std::size_t> Refuter::choose_pending(Fact::Kind kind) const {
  for (std::size_t i = 0; i < pending_.size(); ++i)
    if (pending_[i].fact->kind == kind && is_relevant(pending_[i]))
      return i;
  return std::nullopt;
}

bool Refuter::refutes(const Formula &formula, unsigned long most_steps) {
  witness_.reset();
  if (formula.is_constant(false))
    return true;
  const unsigned long most = limit_of(Limit::SolverSteps);
  const unsigned long allowed = std::min({most, most_steps, knowledge_.budget.remaining()});
  budget_ = Budget(allowed);
  // What this draws in is the same for a formula and its negation, so it outlives the scope.
  draw_relevant_facts();
  const Scope scope(*this);
  encoder_.problem().require(formula);
  const bool refuted = refute();
  knowledge_.budget.spend(allowed - budget_.remaining());
  if (!refuted && budget_.exhausted() && allowed == most)
    knowledge_.limit_reached = Limit::SolverSteps;
  return refuted;
}

bool Refuter::refute() {
  witness_.reset();
  if (budget_.exhausted() || depth_ == deepest_case)
    return false;
  draw_relevant_facts();

  const std::deque<Formula> &clauses = encoder_.problem().clauses();
  const auto is_false = [](const Formula &clause) { return clause.is_constant(false); };
  if (std::any_of(clauses.begin(), clauses.end(), is_false))
    return true;
  witness_ = find_witness(encoder_.problem(), budget_);
  if (!witness_ && solve(encoder_.problem().linear_part(), budget_) == Feasibility::Empty)
    return true;
  ++depth_;
  const bool refuted = refute_by_cases();
  --depth_;
  return refuted;
}

bool Refuter::refute_by_cases() {
  if (const std::optional<std::size_t> clause = choose_clause())
    return refute_clause(*clause);
  if (is_full())
    return false;
  if (const std::optional<std::size_t> join = choose_pending(Fact::Kind::Join))
    return refute_join(*join);
  if (const std::optional<std::size_t> loop = choose_pending(Fact::Kind::Loop);
      loop && knowledge_.may_induct)
    return refute_loop(*loop);
  return false;
}

bool Refuter::refute_clause(std::size_t index) {
  const Scope outer(*this);
  splits_.push_back(index);
  for (const Formula &alternative : encoder_.problem().clauses()[index].parts()) {
    {
      const Scope inner(*this);
      encoder_.problem().require(alternative);
      if (!refute())
        return false;
    }
    if (alternative.kind() == Formula::Kind::Nonnegative)
      encoder_.problem().require(!alternative);
  }
  return true;
}

bool Refuter::refute_join(std::size_t index) {
  const Fact *join = pending_[index].fact;
  for (edge way : join->block->preds) {
    const Scope scope(*this);
    mark_drawn(index);
    arrivals_.push_back(way);
    add_pending(knowledge_.context.facts_on(way), join->outer);
    if (!refute())
      return false;
  }
  return true;
}

// Invariants tie a loop's PHIs together, so a test of any of them may bear on the question.
void Refuter::include_tested_phis(const Fact &loop) {
  for (const unsigned version : loop.leaves) {
    const auto tests_it = [&](const Pending &pending) {
      return pending.fact->kind == Fact::Kind::Branch && pending.fact->leaves.contains(version);
    };
    if (std::any_of(pending_.begin(), pending_.end(), tests_it))
      encoder_.exact(ssa_name(version));
  }
}

bool Refuter::refute_loop(std::size_t index) {
  basic_block header = pending_[index].fact->block;
  // No invariant can exclude what may happen on the first trip, and that is cheaper to find out.
  if (edge entry = entry_edge(header)) {
    const Scope scope(*this);
    mark_drawn(index);
    arrivals_.push_back(entry);
    include_tested_phis(*pending_[index].fact);
    if (!refute())
      return false;
  }
  if (!knowledge_.induction.invariants_of(header))
    knowledge_.induction.establish(header);
  return refute();
}

} // namespace cleave::facts
