#include "gcc/gcc.h"

#include "passes/fold/kept.h"

#include "analysis/facts/context.h"
#include "analysis/facts/spelling.h"
#include "analysis/facts/wording.h"
#include "gcc/blocks.h"
#include "gcc/remarks.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {
namespace {

using facts::Invariant;
using Kind = Operation::Kind;

constexpr unsigned deepest_sum = 8;

bool varies_in(const class loop *loop, tree value) {
  basic_block home = TREE_CODE(value) == SSA_NAME ? gimple_bb(SSA_NAME_DEF_STMT(value)) : nullptr;
  return home && flow_bb_inside_loop_p(loop, home);
}

// Adds FACTOR * VALUE to SUM, looking through the sums in it as if none wrapped. A value from
// before LOOP keeps the name that the user gave it.
void add(Invariant &sum, tree value, const Integer &factor, const class loop *loop,
         unsigned depth = deepest_sum) {
  if (TREE_CODE(value) == INTEGER_CST) {
    sum.constant += factor * integer_of(value);
    return;
  }
  const std::optional<Operation> operation =
      depth > 0 && (varies_in(loop, value) || facts::is_spelled_out(value)) ? read_operation(value)
                                                                            : std::nullopt;
  if (const std::optional<Integer> added = operation ? operation->constant_added() : std::nullopt) {
    sum.constant += factor * *added;
    return add(sum, operation->first(), factor, loop, depth - 1);
  }
  if (operation && operation->kind == Kind::Sum) {
    sum.constant += factor * operation->constant;
    for (unsigned i = 0; i < 2 && operation->operands[i]; ++i)
      add(sum, operation->operands[i], factor * operation->factors[i], loop, depth - 1);
    return;
  }
  const auto same = std::find_if(sum.terms.begin(), sum.terms.end(),
                                 [&](const auto &term) { return term.first == value; });
  if (same == sum.terms.end())
    sum.terms.emplace_back(value, factor);
  else if ((same->second += factor) == 0)
    sum.terms.erase(same);
}

void add(Invariant &sum, const Invariant &other, const Integer &factor, const class loop *loop) {
  sum.constant += other.constant * factor;
  for (const auto &[value, coefficient] : other.terms)
    add(sum, value, coefficient * factor, loop);
}

// LHS CODE RHS as a sum that is at least zero. CODE is an order.
Invariant inequality(tree_code code, tree lhs, tree rhs, const class loop *loop) {
  const int sign = code == GT_EXPR || code == GE_EXPR ? 1 : -1;
  Invariant sum;
  sum.constant = code == LT_EXPR || code == GT_EXPR ? -1 : 0;
  add(sum, lhs, sign, loop);
  add(sum, rhs, -sign, loop);
  return sum;
}

Integer coefficient_in(const Invariant &sum, const_tree value) {
  for (const auto &[term, coefficient] : sum.terms)
    if (term == value)
      return coefficient;
  return 0;
}

tree first_varying(const Invariant &sum, const class loop *loop) {
  for (const auto &[value, coefficient] : sum.terms)
    if (varies_in(loop, value))
      return value;
  return NULL_TREE;
}

// What one trip of LOOP adds to VALUE, if it is a PHI of the header with a constant step.
std::optional<Integer> step_of(tree value, const class loop *loop) {
  const gphi *phi = facts::phi_of(value);
  if (!phi || gimple_bb(phi) != loop->header || !loop->latch)
    return std::nullopt;
  Invariant change;
  add(change, PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop)), 1, loop);
  add(change, value, -1, loop);
  return change.terms.empty() && change.constant != 0 ? std::optional(change.constant)
                                                      : std::nullopt;
}

// A sum that is at least zero at CHECK, in which only COUNTER varies and falls by one as it
// advances by one. It comes from the loop's own test.
std::optional<Invariant> room_left(tree counter, const Integer &step, const gimple *check,
                                   const class loop *loop) {
  for (edge exit : get_loop_exit_edges(loop)) {
    const gcond *test = test_ending(exit->src);
    if (!test || is_failure(exit->dest) || !facts::is_tracked(gimple_cond_lhs(test)) ||
        !facts::is_tracked(gimple_cond_rhs(test)))
      continue;
    tree_code stays = gimple_cond_code(test);
    if (exit->flags & EDGE_TRUE_VALUE)
      stays = invert_tree_comparison(stays, false);
    for (const tree_code order :
         {stays == NE_EXPR ? LT_EXPR : stays, stays == NE_EXPR ? GT_EXPR : stays}) {
      Invariant room = inequality(order, gimple_cond_lhs(test), gimple_cond_rhs(test), loop);
      Invariant rest = room;
      add(rest, counter, step.sign(), loop);
      if (order == EQ_EXPR || first_varying(rest, loop))
        continue;
      // A test that follows the check speaks of the trip before.
      if (!dominated_by_p(CDI_DOMINATORS, gimple_bb(check), exit->src) ||
          gimple_bb(check) == exit->src)
        room.constant += abs(step);
      if (stays == NE_EXPR)
        room.constant -= abs(step) - 1;
      return room;
    }
  }
  return std::nullopt;
}

// Makes NEED a fact about values from before LOOP that implies it. Returns a value that prevents
// this, or null.
tree hoist(Invariant &need, const gimple *check, const class loop *loop, edge entry) {
  while (tree value = first_varying(need, loop)) {
    const Integer factor = coefficient_in(need, value);
    const std::optional<Integer> step = step_of(value, loop);
    if (!step)
      return value;
    if (factor.sign() == step->sign()) {
      add(need, value, -factor, loop);
      add(need, PHI_ARG_DEF_FROM_EDGE(facts::phi_of(value), entry), factor, loop);
    } else if (const std::optional<Invariant> room = room_left(value, *step, check, loop)) {
      add(need, *room, -abs(factor), loop);
    } else {
      return value;
    }
  }
  return NULL_TREE;
}

// The sums that are at least zero when CHECK passes.
std::vector<Invariant> needs_of(const KeptCheck &check, const class loop *loop) {
  auto [code, lhs, rhs] = check.passing;
  if (const std::optional<ImplicitCheck> implicit = implicit_check_in(check.statement)) {
    if (implicit->kind == ImplicitCheck::Kind::Offset)
      return {};
    lhs = implicit->value;
    tree type = TREE_TYPE(lhs);
    if (implicit->kind == ImplicitCheck::Kind::Arithmetic)
      return {inequality(LE_EXPR, lhs, TYPE_MAX_VALUE(type), loop),
              inequality(GE_EXPR, lhs, TYPE_MIN_VALUE(type), loop)};
    rhs = implicit->bound;
    code = implicit->kind == ImplicitCheck::Kind::Subscript ? sanitized_index_order : LE_EXPR;
  }
  if (code == EQ_EXPR || code == NE_EXPR)
    return {};
  std::vector<Invariant> needs{inequality(code, lhs, rhs, loop)};
  // As an unsigned number, an index below zero is too large.
  if (tree lesser = code == LT_EXPR || code == LE_EXPR ? lhs : rhs; TYPE_UNSIGNED(TREE_TYPE(rhs)))
    needs.push_back(inequality(GE_EXPR, lesser, integer_zero_node, loop));
  return needs;
}

// Where the missing fact can be tested for the most loops at once.
std::string missing_fact(Invariant need, const gimple *check, const class loop *loop) {
  std::string text = "nothing before the loop shows that " + facts::invariant_text(need);
  for (unsigned count = 2; loop_depth(loop) > 1; ++count) {
    loop = loop_outer(loop);
    edge entry = facts::entry_edge(loop->header);
    if (!entry || hoist(need, check, loop, entry) || need.terms.empty())
      break;
    text = "nothing before the " + std::to_string(count) + " loops shows that " +
           facts::invariant_text(need);
  }
  return text;
}

} // namespace

void report_kept(const KeptCheck &check) {
  gimple *statement = check.statement;
  const class loop *loop = gimple_bb(statement)->loop_father;
  const dump_user_location_t place = facts::user_location(statement);
  const std::optional<ImplicitCheck> implicit = implicit_check_in(statement);
  const std::string opening =
      "could not prove a check in a loop, that " +
      (implicit ? facts::check_text(*implicit) : facts::comparison_text(check.passing)) + ": ";
  edge entry = facts::entry_edge(loop->header);
  for (Invariant &need : entry ? needs_of(check, loop) : std::vector<Invariant>()) {
    if (tree obstacle = hoist(need, statement, loop, entry))
      return remark_missed(place, "check-depends-on-loop",
                           opening + "nothing bounds " + facts::value_text(obstacle) +
                               ", which the loop changes or loads again");
    if (!need.terms.empty() && !check.prover->holds_on(need, entry))
      return remark_missed(place, "check-lacks-fact",
                           opening + missing_fact(need, statement, loop));
  }
  remark_missed(place, "check-not-implied",
                opening + "it does not follow from the tests before it");
}

} // namespace cleave::fold_pass
