#include "gcc/gcc.h"

#include "analysis/facts/names.h"

#include "analysis/facts/library.h"
#include "analysis/facts/reloads.h"

namespace cleave::facts {
namespace {

constexpr unsigned most_operations = 32;
constexpr unsigned most_leaves = 8;

// The values that NAME, which OPERATION defines if anything does, is known to depend on.
std::vector<tree> operands_of(tree name, const std::optional<Operation> &operation) {
  if (operation)
    return {operation->begin(), operation->end()};
  std::vector<tree> operands;
  if (const std::optional<Guarantee> guarantee = guarantee_of(name))
    for (tree argument :
         {guarantee->origin ? guarantee->origin : guarantee->string, guarantee->limit})
      if (argument)
        operands.push_back(argument);
  if (const std::optional<Reload> reload = reload_of(name))
    operands.push_back(reload->earlier);
  return operands;
}

bool is_computation(const_tree value) { return EXPR_P(value) && TREE_CODE(value) != ADDR_EXPR; }

// The SSA name that VALUE is, or is a constant offset from. Null if there is none.
tree name_in(tree value) {
  Integer offset;
  if (TREE_CODE(value) == ADDR_EXPR)
    value = address_base(value, offset);
  return value && TREE_CODE(value) == SSA_NAME ? value : NULL_TREE;
}

} // namespace

bool is_tracked(const_tree value) {
  const tree_code code = TREE_CODE(value);
  return (code == SSA_NAME || code == INTEGER_CST || code == ADDR_EXPR) && is_readable(value);
}

bool is_undefined(const_tree name) {
  return SSA_NAME_IS_DEFAULT_DEF(name) &&
         (!SSA_NAME_VAR(name) || TREE_CODE(SSA_NAME_VAR(name)) != PARM_DECL);
}

Range range_of_type(const_tree type) {
  const Integer half = Integer::power_of_two(TYPE_PRECISION(type) - 1);
  return TYPE_UNSIGNED(type) ? Range{0, half + half - 1} : Range{-half, half - 1};
}

bool is_logic(const_tree value) {
  return TYPE_PRECISION(TREE_TYPE(value)) == 1 && TYPE_UNSIGNED(TREE_TYPE(value));
}

gassign *assignment_of(const_tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gassign *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

gphi *phi_of(const_tree value) {
  return TREE_CODE(value) == SSA_NAME ? dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value)) : nullptr;
}

bool is_made_by_pre(const_tree name) {
  const_tree identifier = phi_of(name) ? SSA_NAME_IDENTIFIER(name) : NULL_TREE;
  return identifier && id_equal(identifier, "prephitmp");
}

bool is_speculative_phi(const_tree name) {
  return is_made_by_pre(name) && TYPE_OVERFLOW_UNDEFINED(TREE_TYPE(name));
}

tree address_base(tree address, Integer &offset) {
  poly_int64 bytes;
  HOST_WIDE_INT fixed_bytes = 0;
  tree base = get_addr_base_and_unit_offset(TREE_OPERAND(address, 0), &bytes);
  if (!base || !bytes.is_constant(&fixed_bytes))
    return NULL_TREE;
  offset = fixed_bytes;
  if (VAR_P(base) || TREE_CODE(base) == PARM_DECL)
    return base;
  if (TREE_CODE(base) != MEM_REF || TREE_CODE(TREE_OPERAND(base, 0)) != SSA_NAME ||
      TREE_CODE(TREE_OPERAND(base, 1)) != INTEGER_CST)
    return NULL_TREE;
  offset += signed_integer_of(TREE_OPERAND(base, 1));
  return TREE_OPERAND(base, 0);
}

void Leaves::insert(unsigned version) {
  if (size_ < versions_.size() && !contains(version))
    versions_[size_++] = version;
}

void Leaves::insert(const Leaves &other) {
  for (const unsigned version : other)
    insert(version);
}

bool Leaves::intersects(const Leaves &other) const {
  return std::find_first_of(begin(), end(), other.begin(), other.end()) != end();
}

void Expression::include(const Expression &operand) {
  repeats_a_leaf |= operand.repeats_a_leaf || leaves.intersects(operand.leaves);
  leaves.insert(operand.leaves);
  operations += operand.operations;
}

const Names::Entry *Names::find(const_tree name) const {
  const unsigned version = SSA_NAME_VERSION(name);
  return version < by_version_.size() ? by_version_[version] : nullptr;
}

// Chains of definitions can be as long as the function, so this does not recurse.
void Names::analyse(tree root) {
  by_version_.resize(num_ssa_names);
  std::vector<tree> stack{root};
  while (!stack.empty()) {
    tree name = stack.back();
    const std::size_t depth = stack.size();
    Entry entry{{}, read_operation(name)};
    Expression &expression = entry.expression;
    const std::vector<tree> operands = operands_of(name, entry.operation);
    expression.operations = operands.empty() ? 0 : 1;
    for (tree operand : operands)
      if (tree inner = name_in(operand)) {
        if (const Entry *known = find(inner))
          expression.include(known->expression);
        else
          stack.push_back(inner);
      }
    if (stack.size() > depth)
      continue;
    stack.pop_back();
    if (expression.operations > most_operations || expression.leaves.size() > most_leaves)
      entry = {};
    if (!entry.operation)
      expression.leaves.insert(SSA_NAME_VERSION(name));
    by_version_[SSA_NAME_VERSION(name)] = &entries_.emplace_back(std::move(entry));
  }
}

// VALUE is an SSA name or a computation.
const Names::Entry &Names::entry_of(tree value) {
  if (TREE_CODE(value) == SSA_NAME) {
    if (!find(value))
      analyse(value);
    return *find(value);
  }
  const auto [place, is_new] = of_expressions_.try_emplace(value);
  Entry &entry = place->second;
  if (is_new)
    entry.operation = read_operation(value);
  if (is_new && entry.operation)
    for (tree operand : *entry.operation)
      entry.expression.include(expression_of(operand));
  return entry;
}

Expression Names::expression_of(tree value) {
  tree root = is_computation(value) ? value : name_in(value);
  return root ? entry_of(root).expression : Expression();
}

const Operation *Names::operation_of(tree value) {
  if (TREE_CODE(value) != SSA_NAME && !is_computation(value))
    return nullptr;
  const std::optional<Operation> &operation = entry_of(value).operation;
  return operation ? &*operation : nullptr;
}

} // namespace cleave::facts
