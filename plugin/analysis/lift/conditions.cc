#include "analysis/lift/conditions.h"

#include "analysis/lift/readable.h"
#include "gcc/blocks.h"

namespace cleave {
namespace {

constexpr unsigned most_dominators = 32;
constexpr unsigned most_boolean_depth = 4;

// The arithmetic whose overflow FLAG tells, as after __builtin_add_overflow.
std::optional<Operation> overflow_in(tree flag) {
  std::optional<Operation> operation = read_operation(flag);
  if (operation && operation->kind == Operation::Kind::Convert)
    operation = read_operation(operation->first());
  return operation && operation->kind == Operation::Kind::Overflows ? read_checked(operation->call)
                                                                    : std::nullopt;
}

} // namespace

bool Conditions::add_flag(tree flag, bool is_set, basic_block block, std::vector<SignTest> &found,
                          unsigned depth) {
  const std::optional<Operation> made = read_operation(flag);
  if (!made || depth >= most_boolean_depth)
    return false;
  if (made->kind == Operation::Kind::Compare)
    return add_comparisons(is_set ? made->comparison
                                  : invert_tree_comparison(made->comparison, false),
                           made->first(), made->second(), block, found, depth + 1);
  return made->kind == (is_set ? Operation::Kind::And : Operation::Kind::Or) &&
         add_flag(made->first(), is_set, block, found, depth + 1) &&
         add_flag(made->second(), is_set, block, found, depth + 1);
}

bool Conditions::add_comparisons(tree_code code, tree left, tree right, basic_block block,
                                 std::vector<SignTest> &found, unsigned depth) {
  if (!is_readable(left))
    return false;
  const bool tests_zero = integer_zerop(right) && (code == NE_EXPR || code == EQ_EXPR);
  if (const std::optional<Operation> checked = tests_zero ? overflow_in(left) : std::nullopt) {
    const MaybeForm result =
        code == EQ_EXPR ? forms_.without_overflow(*checked, block) : std::nullopt;
    if (result)
      found.push_back({{{}, NULL_TREE, true, result->needs}, false});
    return result.has_value();
  }
  if (tests_zero && TREE_CODE(TREE_TYPE(left)) == BOOLEAN_TYPE && TREE_CODE(left) == SSA_NAME)
    return add_flag(left, code == NE_EXPR, block, found, depth);

  std::optional<SignTest> test =
      forms_.compare(code == EQ_EXPR ? GE_EXPR : code, left, right, block);
  if (!test)
    return false;
  found.push_back(*test);
  if (code == EQ_EXPR) {
    test->form.value = -test->form.value;
    found.push_back(*test);
  }
  return true;
}

std::optional<std::vector<SignTest>> Conditions::comparisons(edge taken) {
  const gcond *test = test_ending(taken->src);
  if (!test)
    return std::nullopt;
  const tree_code code = gimple_cond_code(test);
  tree left = gimple_cond_lhs(test);
  tree right = gimple_cond_rhs(test);
  if (taken->src == region_.root->header) {
    left = region_.on_leaving(left);
    right = region_.on_leaving(right);
  }
  std::vector<SignTest> found;
  if (!add_comparisons(taken->flags & EDGE_TRUE_VALUE ? code : invert_tree_comparison(code, false),
                       left, right, taken->src, found, 0))
    return std::nullopt;
  return found;
}

std::optional<std::vector<Polynomial>> Conditions::rows_of(const SignTest &comparison,
                                                           const Where &here) {
  const Polynomial &value = comparison.form.value;
  if (!comparison.unequal)
    return conjuncts_of(nest_, value);
  for (const Polynomial &side : {value, -value})
    if (assumptions_.proves(side, here))
      return conjuncts_of(nest_, side - Polynomial(1));
  return std::nullopt;
}

std::optional<std::vector<Polynomial>> Conditions::met_rows(const std::vector<SignTest> &all,
                                                            basic_block block) {
  std::vector<Polynomial> found;
  for (const SignTest &comparison : all) {
    if (nest_.has_symbol(comparison.form.value, Symbol::Kind::Element) ||
        !meet(comparison.form.needs, false))
      return std::nullopt;
    const std::optional<std::vector<Polynomial>> rows = rows_of(comparison, where(block));
    if (!rows)
      return std::nullopt;
    found.insert(found.end(), rows->begin(), rows->end());
  }
  return found;
}

std::optional<std::vector<Affine>> Conditions::rows(edge taken) {
  const std::optional<std::vector<SignTest>> all = comparisons(taken);
  const std::optional<std::vector<Polynomial>> values =
      all ? met_rows(*all, taken->src) : std::nullopt;
  if (!values)
    return std::nullopt;
  std::vector<Affine> found;
  for (const Polynomial &value : *values) {
    const std::optional<Affine> row = nest_.linearise(value);
    if (!row)
      return std::nullopt;
    found.push_back(*row);
  }
  return found;
}

// `(unsigned) x < n` says 0 <= x < n, as long as both are within the range of the signed type.
std::optional<std::vector<Polynomial>> Conditions::range_test(tree_code code, tree left, tree right,
                                                              basic_block block) {
  if (code == GT_EXPR || code == GE_EXPR)
    return range_test(swap_tree_comparison(code), right, left, block);
  tree type = TREE_TYPE(left);
  if ((code != LT_EXPR && code != LE_EXPR) || !is_integer(type) || !TYPE_UNSIGNED(type))
    return std::nullopt;
  MaybeForm value = forms_.of(left, block);
  MaybeForm limit = forms_.of(right, block);
  if (!value || !limit || !nest_.is_plain(value->value) || !nest_.loops_in(value->value) ||
      nest_.loops_in(limit->value))
    return std::nullopt;
  forms_.make_exact(*value, signed_type_for(type), block);
  forms_.make_exact(*limit, build_nonstandard_integer_type(TYPE_PRECISION(type) - 1, 1), block);
  value->add_needs(*limit);
  const bool is_small = TREE_CODE(right) != INTEGER_CST || !tree_int_cst_sign_bit(right);
  if (!is_small || (limit->value.is_constant() && TREE_CODE(right) != INTEGER_CST) ||
      !meet(value->needs, true))
    return std::nullopt;
  return std::vector{value->value,
                     limit->value - value->value - Polynomial(code == LT_EXPR ? 1 : 0)};
}

std::optional<std::vector<Polynomial>> Conditions::counter_test(tree_code code, tree left,
                                                                tree right, basic_block block) {
  std::vector<SignTest> all;
  if (code == EQ_EXPR || !add_comparisons(code, left, right, block, all, 0) ||
      std::none_of(all.begin(), all.end(),
                   [&](const SignTest &it) { return nest_.loops_in(it.form.value); }))
    return std::nullopt;
  if (std::optional<std::vector<Polynomial>> found = met_rows(all, block))
    return found;
  return range_test(code, left, right, block);
}

std::optional<Polynomial> Conditions::counter_gap(tree left, tree right, basic_block block) {
  const std::optional<SignTest> test =
      is_integer(TREE_TYPE(left)) ? forms_.compare(GE_EXPR, left, right, block) : std::nullopt;
  if (!test || !forms_.is_plain(test->form) || !test->form.value.as_affine() ||
      !nest_.loops_in(test->form.value) || !meet(test->form.needs, false))
    return std::nullopt;
  return test->form.value;
}

Where Conditions::where(basic_block block) {
  const BlockInfo *info = region_.find(block);
  return info ? where(info->path, info->loop) : Where{};
}

Where Conditions::where(PathId path, LoopId loop) {
  Where result{loop, 0, {}};
  for (; path != none; path = region_.paths[path].parent) {
    const Path &step = region_.paths[path];
    result.is_exact &= step.kind != Path::Kind::Merge;
    if (step.kind != Path::Kind::Branch)
      continue;
    if (step.loop != none) {
      result.before_last |= only(step.loop);
      result.is_exact &= nest_.loops[step.loop].limits.empty();
      continue;
    }
    if (facts_.try_emplace(path).second) {
      std::optional<std::vector<Affine>> found = rows(step.taken);
      facts_[path] = std::move(found);
    }
    const std::optional<std::vector<Affine>> &facts = facts_[path];
    if (facts)
      result.facts.insert(result.facts.end(), facts->begin(), facts->end());
    result.is_exact &= facts.has_value();
  }
  return result;
}

bool Conditions::proved(const Need &need, const Where &here) {
  return assumptions_.proves(need.value - Polynomial(need.least), here) &&
         assumptions_.proves(Polynomial(need.most) - need.value, here);
}

bool Conditions::meet_scan(unsigned id, bool assume) {
  if (!state_.scanned.count(id)) {
    const std::optional<ScannedRange> range =
        readable_range(Need(forms_.need(id)), assume, region_, forms_, *this, nest_, assumptions_);
    if (!range)
      return false;
    state_.scanned.emplace(id, *range);
  }
  state_.scanned.at(id).is_relied_on |= assume;
  return true;
}

bool Conditions::meet_one(unsigned id, bool assume) {
  // A copy, since meeting it can make more needs.
  const Need need = forms_.need(id);
  if (need.kind == Need::Kind::Scan)
    return meet_scan(id, assume);
  if (state_.met.count(id))
    return true;
  if (need.kind == Need::Kind::Preload) {
    if (!assume && invariants_.exposed(need.load))
      return false;
    state_.preloads.push_back(need.load);
  } else if (const Where here = where(need.block);
             assume && need.kind == Need::Kind::Range
                 ? !assumptions_.require_within(need.value, need.least, need.most, here)
                 : !proved(need, here)) {
    return false;
  }
  state_.met.insert(id);
  return true;
}

bool Conditions::meet(const Needs &needs, bool assume) {
  const auto all_met = [&] {
    return std::all_of(needs.begin(), needs.end(),
                       [&](unsigned id) { return meet_one(id, assume); });
  };
  if (!assume)
    return all_met();
  const State before = state_;
  const auto facts_before = facts_;
  if (assumptions_.tentatively(all_met))
    return true;
  state_ = before;
  facts_ = facts_before;
  return false;
}

bool Conditions::stops_short(const Needs &needs) const {
  return std::any_of(needs.begin(), needs.end(), [&](unsigned id) {
    return state_.scanned.count(id) && state_.scanned.at(id).stops_short;
  });
}

void Conditions::require_row(const RowTable &table, gimple *load, const Form &place,
                             ObjectId object) {
  const Need need{Need::Kind::Scan, place.value, 0, 0, nullptr, load, place.base, table.pitch};
  state_.scanned.emplace(forms_.need_for(need), ScannedRange{need, place.value, place.value, true});
  GuardTerm term;
  term.kind = GuardTerm::Kind::Points;
  term.value = place.value;
  term.first.object = table.rows;
  term.second.object = object;
  assumptions_.add(term);
}

void Conditions::forget_iterations() {
  for (auto id = state_.met.begin(); id != state_.met.end();)
    id = forms_.need(*id).kind == Need::Kind::Preload ? std::next(id) : state_.met.erase(id);
  state_.scanned.clear();
  facts_.clear();
}

void Conditions::learn_from(edge taken) {
  // The loops' bounds rest on these facts, so the facts must not rest on the bounds.
  for (const SignTest &comparison : comparisons(taken).value_or(std::vector<SignTest>{})) {
    const Needs &needs = comparison.form.needs;
    const bool stands = std::all_of(needs.begin(), needs.end(), [&](unsigned id) {
      return forms_.need(id).load ? state_.met.count(id) : proved(forms_.need(id), {});
    });
    if (!stands || nest_.loops_in(comparison.form.value))
      continue;
    for (const Polynomial &value : rows_of(comparison, {}).value_or(std::vector<Polynomial>{}))
      nest_.facts.require_nonnegative(*nest_.linearise(value));
  }
}

void Conditions::learn_from_dominators() {
  std::vector<edge> above;
  basic_block block = loop_preheader_edge(region_.root)->src;
  for (unsigned i = 0; i < most_dominators && block; i++) {
    if (single_pred_p(block) &&
        (single_pred_edge(block)->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)))
      above.push_back(single_pred_edge(block));
    block = get_immediate_dominator(CDI_DOMINATORS, block);
  }
  std::for_each(above.rbegin(), above.rend(), [&](edge taken) { learn_from(taken); });
}

} // namespace cleave
