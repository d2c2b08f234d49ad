#include "analysis/lift/predicates.h"

#include "gcc/blocks.h"

namespace cleave {

Predicates::Predicates(const Region &region, Nest &nest, Conditions &conditions, Draft &draft,
                       std::function<StatementId(tree)> value_of)
    : region_(region), nest_(nest), conditions_(conditions), draft_(draft),
      value_of_(std::move(value_of)) {
  for (const LoopId loop : nest.loop_ids())
    approaches_.push_back(find_approach(loop));
}

PathId Predicates::find_approach(LoopId loop) {
  const std::vector<Path> &paths = region_.paths;
  PathId path = paths[region_.loops[loop].entry].parent;
  for (; paths[path].kind == Path::Kind::Branch && paths[path].loop == none;
       path = paths[path].parent) {
    const std::optional<std::vector<Affine>> rows = conditions_.rows(paths[path].taken);
    const Where inside = conditions_.where(paths[path].parent, loop);
    if (!rows || !std::all_of(rows->begin(), rows->end(), [&](const Affine &row) {
          return conditions_.proves(nest_.expand(row), inside);
        }))
      break;
  }
  return path;
}

StatementId Predicates::of(PathId path) {
  const Path &it = region_.paths[path];
  if (it.kind == Path::Kind::Always)
    return none;
  if (it.kind == Path::Kind::Entry)
    return of(approaches_[it.loop]);
  if (const auto found = known_.find(path); found != known_.end())
    return found->second;
  if (it.kind == Path::Kind::Branch)
    return known_[path] = of_branch(it);
  StatementId any = of(it.members[0]);
  for (std::size_t i = 1; i < it.members.size(); i++)
    any = draft_.compute(BIT_IOR_EXPR, draft_.place_in(it.block, Place::Joins), boolean_type_node,
                         {any, of(it.members[i])}, UNKNOWN_LOCATION);
  return known_[path] = any;
}

// An argument is negative if it is a number and its root is not. A vector comparison with zero
// would signal on a quiet NaN, and these two do not.
StatementId Predicates::of_negative_root(const Path &path, const SquareRoot &root) {
  const Place place = draft_.place_in(path.taken->src, Place::Test);
  const location_t location = gimple_location(root.library);
  const auto test = [&](tree_code code, StatementId a, StatementId b) {
    return draft_.compute(code, place, boolean_type_node, {a, b}, location);
  };
  const StatementId argument = value_of_(gimple_call_arg(root.library, 0));
  const StatementId result = value_of_(gimple_call_lhs(root.instruction));
  const StatementId is_number = test(EQ_EXPR, argument, argument);
  const StatementId has_failed = is_needless_domain_test(test_ending(path.taken->src))
                                     ? value_of_(boolean_false_node)
                                     : test(NE_EXPR, result, result);
  const StatementId negative = test(BIT_AND_EXPR, is_number, has_failed);
  const StatementId before = of(path.parent);
  return before == none ? negative : test(BIT_AND_EXPR, before, negative);
}

StatementId Predicates::of_branch(const Path &path) {
  if (const std::optional<SquareRoot> root = square_root_after(path.taken->src);
      root && path.taken->dest == gimple_bb(root->library))
    return of_negative_root(path, *root);
  const Place place = draft_.place_in(path.taken->src, Place::Test);
  StatementId taken = of_test(path.taken->src);
  if (path.taken->flags & EDGE_FALSE_VALUE)
    taken = draft_.compute(BIT_NOT_EXPR, place, boolean_type_node, {taken}, UNKNOWN_LOCATION);
  const StatementId before = of(path.parent);
  if (before == none && path.loop != none)
    nest_.loops[path.loop].continues = taken;
  if (before == none)
    return taken;
  return draft_.compute(BIT_AND_EXPR, place, boolean_type_node, {before, taken}, UNKNOWN_LOCATION);
}

StatementId Predicates::of_test(basic_block block) {
  if (const auto found = tests_.find(block->index); found != tests_.end())
    return found->second;
  const gcond *test = test_ending(block);
  if (const StatementId apart =
          of_merged_tests(gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test),
                          draft_.place_in(block, Place::Test), block);
      apart != none)
    return tests_[block->index] = apart;
  // A comparison that can raise an exception runs only where the original's does.
  const StatementId predicate = gimple_could_trap_p(test) ? of(region_.find(block)->path) : none;
  tree left = is_needless_domain_test(test) ? gimple_cond_rhs(test) : gimple_cond_lhs(test);
  const StatementId id =
      draft_.compute(gimple_cond_code(test), draft_.place_in(block, Place::Test), boolean_type_node,
                     {value_of_(left), value_of_(gimple_cond_rhs(test))}, gimple_location(test));
  draft_[id].predicate = predicate;
  Work &work = draft_[id].work;
  work.may_trap = work.was_branch = predicate != none;
  work.maskable = !work.may_trap;
  describe_test(id, gimple_cond_code(test), gimple_cond_lhs(test), gimple_cond_rhs(test), block);
  return tests_[block->index] = id;
}

// What joins the two tests that LEFT CODE RIGHT stands for, or ERROR_MARK if it is only one.
tree_code Predicates::junction_in(tree_code code, tree left, tree right) const {
  const std::optional<Operation> merged =
      region_.defines(left) && is_integer(TREE_TYPE(left)) ? read_operation(left) : std::nullopt;
  const bool is_below = code == LT_EXPR || code == LE_EXPR;
  if (!merged || (!is_below && code != GT_EXPR && code != GE_EXPR))
    return ERROR_MARK;
  const bool tests_sign = (code == LT_EXPR || code == GE_EXPR) && integer_zerop(right);
  if (merged->kind == Operation::Kind::Minimum ||
      (merged->kind == Operation::Kind::Or && tests_sign))
    return is_below ? BIT_IOR_EXPR : BIT_AND_EXPR;
  if (merged->kind == Operation::Kind::Maximum)
    return is_below ? BIT_AND_EXPR : BIT_IOR_EXPR;
  return ERROR_MARK;
}

bool Predicates::has_counter_test(tree_code code, tree left, tree right, basic_block block) {
  if (junction_in(code, left, right) == ERROR_MARK)
    return conditions_.counter_test(code, left, right, block).has_value();
  const Operation merged = *read_operation(left);
  return std::any_of(merged.begin(), merged.end(),
                     [&](tree it) { return has_counter_test(code, it, right, block); });
}

StatementId Predicates::of_merged_tests(tree_code code, tree left, tree right, const Place &place,
                                        basic_block block) {
  const LoopId loop = region_.find(block)->loop;
  if (TREE_CODE_CLASS(code) != tcc_comparison || loop == none ||
      block == region_.loops[loop].exit->src)
    return none;
  if (junction_in(code, left, right) == ERROR_MARK) {
    std::swap(left, right);
    code = swap_tree_comparison(code);
  }
  const tree_code junction = junction_in(code, left, right);
  if (junction == ERROR_MARK || !has_counter_test(code, left, right, block))
    return none;
  const Operation merged = *read_operation(left);
  std::vector<StatementId> tests;
  for (tree operand : merged) {
    StatementId test = of_merged_tests(code, operand, right, place, block);
    if (test == none) {
      test = draft_.compute(code, place, boolean_type_node, {value_of_(operand), value_of_(right)},
                            UNKNOWN_LOCATION);
      describe_test(test, code, operand, right, block);
    }
    tests.push_back(test);
  }
  return draft_.compute(junction, place, boolean_type_node, tests, UNKNOWN_LOCATION);
}

void Predicates::describe_test(StatementId id, tree_code code, tree left, tree right,
                               basic_block block) {
  using Logic = Statement::Logic;
  const LoopId loop = region_.find(block)->loop;
  if (!is_readable(left) || loop == none || block == region_.loops[loop].exit->src)
    return;
  if (TREE_CODE(TREE_TYPE(left)) == BOOLEAN_TYPE) {
    if (integer_zerop(right) && TREE_CODE(left) == SSA_NAME &&
        (code == NE_EXPR || code == EQ_EXPR) && !draft_[id].operands.empty() &&
        draft_[id].operands[0] == value_of_(left))
      draft_[id].logic = code == NE_EXPR ? Logic::Same : Logic::Not;
    return;
  }
  for (const Logic logic : {Logic::Test, Logic::NegatedTest})
    if (std::optional<std::vector<Polynomial>> rows = conditions_.counter_test(
            logic == Logic::Test ? code : invert_tree_comparison(code, false), left, right,
            block)) {
      draft_[id].logic = logic;
      draft_[id].rows = std::move(*rows);
      return;
    }
  if (code != EQ_EXPR && code != NE_EXPR)
    return;
  if (const std::optional<Polynomial> gap = conditions_.counter_gap(left, right, block)) {
    draft_[id].logic = code == EQ_EXPR ? Logic::Equal : Logic::Unequal;
    draft_[id].rows = {*gap};
  }
}

} // namespace cleave
