#include "gcc/gcc.h"

#include "passes/address/statics.h"

#include "gcc/bisection.h"
#include "gcc/options.h"
#include "gcc/remarks.h"
#include "model/result.h"
#include "passes/address/encoding.h"

namespace cleave {
namespace {

// The linker keeps or discards a section whole, so a variable that only discarded functions use may
// stay. These bound what that wastes. The second is also the reach of a 16-bit load of a word.
constexpr HOST_WIDE_INT largest_variable = 32;
constexpr HOST_WIDE_INT largest_group = 128;

// A variable is paired with this many others of a function, which keeps the work linear.
constexpr size_t most_partners = 16;

// How many variables a remark names.
constexpr size_t most_named = 4;

struct Group {
  // Those that the symbol table holds, so they are not collected. Empty once the group is settled.
  std::vector<tree> variables;
  // How many loads of an address one base in each function would spare.
  int spared_loads = 0;
};

std::vector<Group> groups;
// From the DECL_UID of a function to the index of each group that it uses.
std::map<unsigned, std::set<size_t>> groups_of_function;
std::map<const object_block *, rtx> anchors;

HOST_WIDE_INT size_of(tree variable) { return tree_to_shwi(DECL_SIZE_UNIT(variable)); }

int relocations_of(tree variable) {
  const tree initial = DECL_INITIAL(variable);
  return initial && initial != error_mark_node ? compute_reloc_for_constant(initial) : 0;
}

section_category category_of(tree variable) {
  return categorize_decl_for_section(variable, relocations_of(variable));
}

// Any other attribute may say where the variable goes, or that something unseen refers to it.
bool has_only_plain_attributes(tree variable) {
  for (tree attribute = DECL_ATTRIBUTES(variable); attribute; attribute = TREE_CHAIN(attribute))
    if (const tree name = get_attribute_name(attribute);
        !is_attribute_p("unused", name) && !is_attribute_p("aligned", name))
      return false;
  return true;
}

// Whether this compilation alone decides where the variable goes. One that a link has made private
// is still public, but hidden, if another of its partitions uses it.
bool is_free_to_place(varpool_node &node) {
  const tree variable = node.decl;
  const bool is_private = !TREE_PUBLIC(variable) || (in_lto_p && !node.externally_visible);
  return is_private && !DECL_EXTERNAL(variable) && !node.in_other_partition && !node.alias &&
         !node.has_aliases_p() && !node.get_comdat_group() && !DECL_COMMON(variable) &&
         !node.force_output && !node.no_reorder && (!node.get_section() || node.implicit_section) &&
         !DECL_HARD_REGISTER(variable) && has_only_plain_attributes(variable) &&
         ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(variable)));
}

// GCC is about to delete a variable that is only written.
bool is_candidate(varpool_node &node) {
  const tree variable = node.decl;
  if (!is_free_to_place(node) || node.writeonly || !tree_fits_shwi_p(DECL_SIZE_UNIT(variable)) ||
      !IN_RANGE(size_of(variable), 1, largest_variable) || DECL_ALIGN_UNIT(variable) > 8)
    return false;
  // An initializer may fill a flexible array past the size of the type.
  if (int_size_in_bytes(TREE_TYPE(variable)) != size_of(variable))
    return false;
  // Under -flto an initializer is read on demand, and until then even zeros count as data.
  node.get_constructor();
  const section_category category = category_of(variable);
  return category == SECCAT_BSS || category == SECCAT_SBSS || category == SECCAT_DATA ||
         category == SECCAT_SDATA;
}

// For each function, by DECL_UID, the indices of those of VARIABLES that it mentions, in order.
using Users = std::map<unsigned, std::vector<size_t>>;

Users users_of(const std::vector<varpool_node *> &variables) {
  Users users;
  for (size_t index = 0; index < variables.size(); index++) {
    ipa_ref *reference = nullptr;
    for (unsigned i = 0; variables[index]->iterate_referring(i, reference); i++) {
      const cgraph_node *user = dyn_cast<cgraph_node *>(reference->referring);
      if (!user)
        continue;
      std::vector<size_t> &used =
          users[DECL_UID((user->inlined_to ? user->inlined_to : user)->decl)];
      if (used.empty() || used.back() != index)
        used.push_back(index);
    }
  }
  return users;
}

using Pair = std::pair<size_t, size_t>;

// The pairs of variables that a function uses together, those with the most such functions first.
std::vector<Pair> closest_pairs(const Users &users) {
  std::map<Pair, int> counts;
  for (const auto &[function, used] : users)
    for (size_t i = 0; i < used.size(); i++)
      for (size_t j = i + 1; j < std::min(used.size(), i + 1 + most_partners); j++)
        counts[{used[i], used[j]}]++;
  std::vector<Pair> pairs;
  pairs.reserve(counts.size());
  for (const auto &[pair, count] : counts)
    pairs.push_back(pair);
  std::stable_sort(pairs.begin(), pairs.end(),
                   [&](Pair left, Pair right) { return counts.at(left) > counts.at(right); });
  return pairs;
}

bool can_join(const Group &first, const Group &second) {
  HOST_WIDE_INT size = 0;
  for (const Group *group : {&first, &second})
    for (const tree variable : group->variables)
      size += size_of(variable);
  return size <= largest_group &&
         category_of(first.variables[0]) == category_of(second.variables[0]);
}

// GCC would reach every variable of a block from its anchor, whether or not that pays.
void keep_gcc_from_merged_anchors() {
  static const auto target_hook = targetm.use_anchors_for_symbol_p;
  targetm.use_anchors_for_symbol_p = [](const_rtx symbol) {
    return !merged_anchor(symbol) && target_hook(symbol);
  };
}

// Lays out VARIABLES in the section of the first, as one of GCC's object blocks. Alias analysis
// knows how the anchor of such a block relates to each variable in it.
void merge(const std::vector<tree> &variables) {
  resolve_unique_section(variables[0], relocations_of(variables[0]), true);
  const varpool_node &first = *varpool_node::get(variables[0]);
  // GCC makes no blocks under this option.
  flag_data_sections = false;
  object_block *block = nullptr;
  for (const tree variable : variables) {
    varpool_node &node = *varpool_node::get(variable);
    if (&node != &first)
      node.set_section(first);
    // AddressSanitizer would not guard a variable in a section of the user's choice.
    node.implicit_section = true;
    // It has a place from now on, even if later passes remove its last use.
    node.force_output = true;
    const rtx symbol = XEXP(DECL_RTL(variable), 0);
    gcc_assert(SYMBOL_REF_HAS_BLOCK_INFO_P(symbol) && SYMBOL_REF_BLOCK(symbol));
    place_block_symbol(symbol);
    block = SYMBOL_REF_BLOCK(symbol);
  }
  flag_data_sections = true;
  anchors[block] = get_section_anchor(block, 0, TLS_MODEL_NONE);
  keep_gcc_from_merged_anchors();
}

std::string names_text(const std::vector<tree> &variables) {
  std::string text;
  for (size_t i = 0; i < std::min(variables.size(), most_named); i++) {
    const std::string name = user_name(variables[i]);
    text += (i == 0 ? "" : ", ") + (name.empty() ? "an unnamed variable" : "'" + name + "'");
  }
  if (variables.size() > most_named)
    text += " and " + std::to_string(variables.size() - most_named) + " more";
  return text;
}

void settle(function *fn, Group group) {
  // A function that the pass left alone may have fixed a variable's place already.
  std::vector<tree> &variables = group.variables;
  variables.erase(std::remove_if(variables.begin(), variables.end(),
                                 [](tree variable) { return DECL_RTL_SET_P(variable); }),
                  variables.end());
  if (variables.size() < 2)
    return;
  // The narrower an access, the shorter its reach. Among equals, the order is the source's.
  std::sort(variables.begin(), variables.end(), [](tree left, tree right) {
    return std::pair(size_of(left), varpool_node::get(left)->order) <
           std::pair(size_of(right), varpool_node::get(right)->order);
  });
  const dump_user_location_t location =
      counted_location(DECL_SOURCE_LOCATION(variables[0]), ENTRY_BLOCK_PTR_FOR_FN(fn)->count);
  if (!merges_statics()) {
    if (optimize_size && reach_of(variables[0]) != Reach::Near)
      remark_missed(location, "statics-apart",
                    "not sharing a base among " + names_text(variables) +
                        ": each has its own section, and merge-statics would save about " +
                        counted(group.spared_loads * (is_thumb() ? 6 : 4), "byte"));
  } else if (claim_transformation()) {
    merge(variables);
    remark_optimized(location, {"statics-merged"},
                     "merged " + names_text(variables) + " into the section " +
                         DECL_SECTION_NAME(variables[0]));
  }
}

} // namespace

void group_statics() {
  std::vector<varpool_node *> variables;
  varpool_node *node = nullptr;
  FOR_EACH_DEFINED_VARIABLE(node)
  if (is_candidate(*node))
    variables.push_back(node);
  const Users users = users_of(variables);

  // Each variable starts in a group of its own, and the closest pairs join theirs.
  std::vector<size_t> group_of(variables.size());
  std::iota(group_of.begin(), group_of.end(), 0);
  std::map<tree, size_t> index_of;
  for (const varpool_node *variable : variables) {
    index_of[variable->decl] = groups.size();
    groups.push_back({{variable->decl}});
  }
  for (const auto &[left, right] : closest_pairs(users)) {
    Group &kept = groups[group_of[left]];
    Group &joining = groups[group_of[right]];
    if (&kept == &joining || !can_join(kept, joining))
      continue;
    for (const tree variable : std::exchange(joining.variables, {})) {
      kept.variables.push_back(variable);
      group_of[index_of[variable]] = group_of[left];
    }
  }

  for (const auto &[function, used] : users)
    for (const size_t index : used)
      if (!groups_of_function[function].insert(group_of[index]).second)
        groups[group_of[index]].spared_loads++;
}

void merge_statics_of(function *fn) {
  const auto used = groups_of_function.find(DECL_UID(fn->decl));
  if (used == groups_of_function.end() || !flag_section_anchors)
    return;
  for (const size_t index : used->second)
    settle(fn, std::exchange(groups[index], {}));
}

rtx merged_anchor(const_rtx symbol) {
  if (!SYMBOL_REF_P(symbol) || !SYMBOL_REF_HAS_BLOCK_INFO_P(symbol))
    return nullptr;
  const auto found = anchors.find(SYMBOL_REF_BLOCK(symbol));
  return found == anchors.end() ? nullptr : found->second;
}

} // namespace cleave
