#include "gcc/gcc.h"

#include "passes/address/addends.h"

#include "gcc/options.h"
#include "gcc/text.h"
#include "model/result.h"
#include "passes/address/trial/trials.h"

namespace cleave {
namespace {

// Every target adds a smaller constant without a register.
constexpr HOST_WIDE_INT least_addend = 256;

// No access reaches further in one instruction.
constexpr HOST_WIDE_INT max_difference = 4096;

// How many sums and conversions may stand between a constant and its accesses.
constexpr size_t max_carriers = 8;

// A constant whose sum serves only to make addresses.
struct Addend {
  gassign *sum;
  // The sum and the values that are computed from it, each after its operand.
  std::vector<tree> carriers;
  // The MEM_REFs whose pointers are among those, each with its statement.
  std::vector<std::pair<gimple *, tree *>> accesses;

  unsigned HOST_WIDE_INT value() const { return TREE_INT_CST_LOW(gimple_assign_rhs2(sum)); }
};

// Addends that would all take the value of the first.
using Cluster = std::vector<Addend>;

// Arithmetic in such a type is that of addresses, and a smaller operand cannot make it overflow.
bool wraps_like_an_address(tree type) {
  return TREE_CODE(type) == INTEGER_TYPE && TYPE_UNSIGNED(type) &&
         TYPE_PRECISION(type) == GET_MODE_BITSIZE(Pmode);
}

// Whether the result of STATEMENT moves by as much as its one mention of NAME does.
bool carries(const gassign *statement, tree name) {
  const tree type = TREE_TYPE(gimple_assign_lhs(statement));
  if (gimple_assign_rhs_code(statement) == PLUS_EXPR)
    return wraps_like_an_address(type) &&
           gimple_assign_rhs1(statement) != gimple_assign_rhs2(statement);
  return CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)) &&
         wraps_like_an_address(TREE_TYPE(name)) && POINTER_TYPE_P(type) &&
         ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(type)));
}

// The scalar access through NAME in STATEMENT, if that is its only mention of NAME.
tree *access_through(gassign *statement, tree name) {
  if (!gimple_assign_single_p(statement) || gimple_assign_rhs1(statement) == name ||
      !is_gimple_reg_type(TREE_TYPE(gimple_assign_lhs(statement))))
    return nullptr;
  tree *access = gimple_store_p(statement) ? gimple_assign_lhs_ptr(statement)
                                           : gimple_assign_rhs1_ptr(statement);
  // Its alignment, and so its width, must not rest on what is known of NAME.
  const bool is_plain =
      TREE_CODE(*access) == MEM_REF && TREE_OPERAND(*access, 0) == name &&
      TYPE_ALIGN(TREE_TYPE(*access)) >= GET_MODE_ALIGNMENT(TYPE_MODE(TREE_TYPE(*access)));
  return is_plain ? access : nullptr;
}

std::optional<Addend> addend_of(gimple *statement) {
  gassign *sum = dyn_cast<gassign *>(statement);
  if (!sum || gimple_assign_rhs_code(sum) != PLUS_EXPR ||
      !wraps_like_an_address(TREE_TYPE(gimple_assign_lhs(sum))) ||
      TREE_CODE(gimple_assign_rhs2(sum)) != INTEGER_CST ||
      wi::ltu_p(wi::abs(wi::to_wide(gimple_assign_rhs2(sum))), least_addend))
    return std::nullopt;
  Addend addend = {sum, {gimple_assign_lhs(sum)}, {}};
  // A value that is reached along two paths is listed twice, and its accesses move twice.
  for (size_t i = 0; i < addend.carriers.size(); i++) {
    const tree name = addend.carriers[i];
    use_operand_p use = nullptr;
    imm_use_iterator iterator;
    FOR_EACH_IMM_USE_FAST (use, iterator, name) {
      if (is_gimple_debug(USE_STMT(use)))
        continue;
      gassign *user = dyn_cast<gassign *>(USE_STMT(use));
      if (tree *access = user ? access_through(user, name) : nullptr)
        addend.accesses.emplace_back(user, access);
      else if (user && carries(user, name) && addend.carriers.size() < max_carriers)
        addend.carriers.push_back(gimple_assign_lhs(user));
      else
        return std::nullopt;
    }
  }
  return addend.accesses.empty() ? std::nullopt : std::optional(addend);
}

tree moved_offset(tree access, HOST_WIDE_INT difference) {
  const tree offset = TREE_OPERAND(access, 1);
  return wide_int_to_tree(TREE_TYPE(offset), wi::to_wide(offset) + difference);
}

// Whether each access of ADDEND is still one instruction when the constant is BASE.
bool reaches(const Addend &addend, unsigned HOST_WIDE_INT base) {
  return addend.value() - base < max_difference &&
         std::all_of(addend.accesses.begin(), addend.accesses.end(), [&](const auto &access) {
           mem_address parts = {};
           parts.base = integer_one_node;
           parts.offset =
               fold_convert(sizetype, moved_offset(*access.second, addend.value() - base));
           return valid_mem_ref_p(TYPE_MODE(TREE_TYPE(*access.second)), ADDR_SPACE_GENERIC, &parts);
         });
}

std::vector<Cluster> clusters_of(function *fn) {
  std::vector<Addend> addends;
  basic_block block = nullptr;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (std::optional<Addend> addend = addend_of(gsi_stmt(at)))
        addends.push_back(std::move(*addend));
  std::stable_sort(addends.begin(), addends.end(), [](const Addend &left, const Addend &right) {
    return left.value() < right.value();
  });
  std::vector<Cluster> clusters;
  for (const Addend &addend : addends) {
    if (clusters.empty() || !reaches(addend, clusters.back()[0].value()))
      clusters.emplace_back();
    clusters.back().push_back(addend);
  }
  const auto is_uniform = [](const Cluster &cluster) {
    return cluster.front().value() == cluster.back().value();
  };
  clusters.erase(std::remove_if(clusters.begin(), clusters.end(), is_uniform), clusters.end());
  return clusters;
}

void lower(const Addend &addend, unsigned HOST_WIDE_INT base) {
  const HOST_WIDE_INT difference = static_cast<HOST_WIDE_INT>(addend.value() - base);
  if (difference == 0)
    return;
  // The carriers get other values, so what is known of their ranges and alignment no longer holds,
  // and a debugger must compute the old values from their operands.
  for (auto name = addend.carriers.rbegin(); name != addend.carriers.rend(); ++name) {
    insert_debug_temp_for_var_def(nullptr, *name);
    reset_flow_sensitive_info(*name);
  }
  for (const auto &[statement, access] : addend.accesses) {
    TREE_OPERAND(*access, 1) = moved_offset(*access, difference);
    update_stmt(statement);
  }
  gimple_assign_set_rhs2(addend.sum, build_int_cstu(TREE_TYPE(addend.carriers[0]), base));
  update_stmt(addend.sum);
}

} // namespace

void share_addends(function *fn) {
  // Only a trial can tell whether the constant gets a register.
  if (Pmode != ptr_mode || is_trial() || (!forced() && !holds_trials(fn)))
    return;
  const std::vector<Cluster> clusters = clusters_of(fn);
  if (clusters.empty())
    return;
  int saving = 0;
  if (!forced()) {
    Contest contest(fn);
    if (!contest.next_wins())
      return;
    saving = contest.saving() / static_cast<int>(clusters.size());
  }
  for (const Cluster &cluster : clusters) {
    if (!claim_change())
      return;
    const unsigned HOST_WIDE_INT base = cluster[0].value();
    for (const Addend &addend : cluster)
      lower(addend, base);
    remark_change(cluster[0].sum, "addend-shared",
                  "shared addend " + hexadecimal(base) + " among " +
                      counted(cluster.size(), "sum") + ", saving about " + counted(saving, "byte"));
  }
}

} // namespace cleave
