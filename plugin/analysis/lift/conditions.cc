#include "analysis/lift/conditions.h"

#include "gcc/blocks.h"

namespace cleave {
namespace {

constexpr unsigned most_dominators = 32;
constexpr unsigned most_boolean_depth = 4;

} // namespace

bool Conditions::add_comparisons(tree_code code, tree left, tree right, basic_block block,
                                 std::vector<SignTest> &found, unsigned depth) {
  tree type = TREE_TYPE(left);
  if (!INTEGRAL_TYPE_P(type) && !POINTER_TYPE_P(type))
    return false;
  if (TREE_CODE(type) == BOOLEAN_TYPE && TREE_CODE(left) == SSA_NAME && integer_zerop(right) &&
      (code == NE_EXPR || code == EQ_EXPR)) {
    const auto *made = dyn_cast<gassign *>(SSA_NAME_DEF_STMT(left));
    if (!made || depth >= most_boolean_depth)
      return false;
    const tree_code inner = gimple_assign_rhs_code(made);
    tree a = gimple_assign_rhs1(made);
    tree b = gimple_assign_rhs2(made);
    if (TREE_CODE_CLASS(inner) == tcc_comparison)
      return add_comparisons(code == NE_EXPR ? inner : invert_tree_comparison(inner, false), a, b,
                             block, found, depth + 1);
    return inner == (code == NE_EXPR ? BIT_AND_EXPR : BIT_IOR_EXPR) &&
           add_comparisons(code, a, right, block, found, depth + 1) &&
           add_comparisons(code, b, right, block, found, depth + 1);
  }

  MaybeForm form = forms_.difference(left, right, block);
  if (!form)
    return false;
  if (code == LT_EXPR || code == LE_EXPR)
    form->value = -form->value;
  if (code == LT_EXPR || code == GT_EXPR)
    form->value -= Polynomial(1);
  found.push_back({*form, code == NE_EXPR});
  if (code == EQ_EXPR) {
    form->value = -form->value;
    found.push_back({*form, false});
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
  if (const Region &region = lifted_.region; taken->src == region.root->header) {
    left = region.on_leaving(left);
    right = region.on_leaving(right);
  }
  std::vector<SignTest> found;
  if (!add_comparisons(taken->flags & EDGE_TRUE_VALUE ? code : invert_tree_comparison(code, false),
                       left, right, taken->src, found, 0))
    return std::nullopt;
  return found;
}

std::optional<Affine> Conditions::row_of(const SignTest &comparison, const Where &here) {
  const Polynomial &value = comparison.form.value;
  if (!comparison.unequal)
    return lifted_.nest.linearise(value);
  for (const Polynomial &side : {value, -value})
    if (lifted_.assumptions.proves(side, here))
      return lifted_.nest.linearise(side - Polynomial(1));
  return std::nullopt;
}

std::optional<std::vector<Affine>> Conditions::rows(edge taken) {
  const std::optional<std::vector<SignTest>> all = comparisons(taken);
  if (!all)
    return std::nullopt;
  std::vector<Affine> found;
  for (const SignTest &comparison : *all) {
    const std::optional<Affine> row =
        meet(comparison.form.needs, false) ? row_of(comparison, where(taken->src)) : std::nullopt;
    if (!row)
      return std::nullopt;
    found.push_back(*row);
  }
  return found;
}

Where Conditions::where(basic_block block) {
  const BlockInfo *info = lifted_.region.find(block);
  return info ? where(info->path, info->loop) : Where{};
}

Where Conditions::where(PathId path, LoopId loop) {
  Where result{loop, 0, {}};
  for (; path != none; path = lifted_.region.paths[path].parent) {
    const Path &step = lifted_.region.paths[path];
    if (step.kind != Path::Kind::Branch)
      continue;
    if (step.loop != none) {
      result.before_last |= only(step.loop);
      continue;
    }
    const auto [entry, fresh] = facts_.try_emplace(path);
    if (fresh)
      entry->second = rows(step.taken).value_or(std::vector<Affine>{});
    result.facts.insert(result.facts.end(), entry->second.begin(), entry->second.end());
  }
  return result;
}

bool Conditions::proved(const Need &need, const Where &here) {
  return lifted_.assumptions.proves(need.value - Polynomial(need.least), here) &&
         lifted_.assumptions.proves(Polynomial(need.most) - need.value, here);
}

bool Conditions::meet_one(const Need &need, bool assume) {
  if (need.load) {
    if (!assume && invariants_.exposed(need.load))
      return false;
    preloads_.push_back(need.load);
    return true;
  }
  const Where here = where(need.block);
  return assume ? lifted_.assumptions.require_within(need.value, need.least, need.most, here)
                : proved(need, here);
}

bool Conditions::meet(const Needs &needs, bool assume) {
  const Needs met_before = met_;
  const std::size_t preloads_before = preloads_.size();
  const auto facts_before = facts_;
  const bool all_met = lifted_.assumptions.tentatively([&] {
    return std::all_of(needs.begin(), needs.end(), [&](unsigned id) {
      if (met_.count(id))
        return true;
      // A copy, since meeting it can make more needs.
      const Need need = forms_.need(id);
      if (!meet_one(need, assume))
        return false;
      met_.insert(id);
      return true;
    });
  });
  if (!all_met && assume) {
    met_ = met_before;
    preloads_.resize(preloads_before);
    for (auto it = facts_.begin(); it != facts_.end();)
      it = facts_before.count(it->first) ? std::next(it) : facts_.erase(it);
  }
  return all_met;
}

void Conditions::learn_from(edge taken) {
  // The loops' bounds rest on these facts, so the facts must not rest on the bounds.
  for (const SignTest &comparison : comparisons(taken).value_or(std::vector<SignTest>{})) {
    const Needs &needs = comparison.form.needs;
    const bool stands = std::all_of(needs.begin(), needs.end(), [&](unsigned id) {
      return forms_.need(id).load ? met_.count(id) : proved(forms_.need(id), {});
    });
    if (const std::optional<Affine> row = stands ? row_of(comparison, {}) : std::nullopt)
      lifted_.nest.facts.require_nonnegative(*row);
  }
}

void Conditions::learn_from_dominators() {
  std::vector<edge> above;
  basic_block block = loop_preheader_edge(lifted_.region.root)->src;
  for (unsigned i = 0; i < most_dominators && block; i++) {
    if (single_pred_p(block) &&
        (single_pred_edge(block)->flags & (EDGE_TRUE_VALUE | EDGE_FALSE_VALUE)))
      above.push_back(single_pred_edge(block));
    block = get_immediate_dominator(CDI_DOMINATORS, block);
  }
  std::for_each(above.rbegin(), above.rend(), [&](edge taken) { learn_from(taken); });
}

} // namespace cleave
