#include "gcc/gcc.h"

#include "passes/address/address_tree.h"

#include "analysis/facts/prover.h"
#include "gcc/integers.h"
#include "gcc/remarks.h"
#include "gcc/text.h"

namespace cleave {
namespace {

// How many definitions are looked through, one behind the other.
constexpr unsigned max_depth = 6;
// What each block adds to the steps that may be lost on indices that can wrap.
constexpr unsigned long steps_per_block = 8;

// Whether arithmetic in TYPE is right modulo the width of a pointer even if it wraps.
bool is_wide(const_tree type) { return TYPE_PRECISION(type) >= TYPE_PRECISION(sizetype); }

// The operation that defines VALUE, if its operands may be used in its place.
std::optional<Operation> transparent_operation(tree value) {
  std::optional<Operation> operation = read_operation(value);
  return operation && operation->overflow != Operation::Overflow::Checked ? operation
                                                                          : std::nullopt;
}

Integer reduced(const Integer &value) {
  const Integer half = Integer::power_of_two(TYPE_PRECISION(sizetype) - 1);
  return value >= -half && value < half ? value : floor_mod(value + half, half * 2) - half;
}

// FORM with each number in the signed range of a pointer, so that equal offsets compare equal.
Affine reduced(const Affine &form) {
  Affine result = reduced(form.constant());
  for (const auto &term : form.terms())
    result += Affine::variable(term.variable, reduced(term.coefficient));
  return result;
}

bool adds_variable(const gassign *assign) {
  if (gimple_assign_rhs_code(assign) == POINTER_PLUS_EXPR)
    return TREE_CODE(gimple_assign_rhs2(assign)) == SSA_NAME;
  for (tree part : {gimple_assign_lhs(assign), gimple_assign_rhs1(assign)})
    for (; handled_component_p(part) || TREE_CODE(part) == ADDR_EXPR; part = TREE_OPERAND(part, 0))
      if (TREE_CODE(part) == ARRAY_REF && TREE_CODE(TREE_OPERAND(part, 1)) == SSA_NAME)
        return true;
  return false;
}

// The memory operands of STATEMENT.
std::vector<tree *> references_in(gimple *statement) {
  std::vector<tree *> references;
  if (!gimple_vuse(statement))
    return references;
  for (unsigned i = 0; i < gimple_num_ops(statement); i++) {
    tree *operand = gimple_op_ptr(statement, i);
    if (*operand && TREE_CODE(*operand) == TREE_LIST)
      operand = &TREE_VALUE(*operand);
    if (*operand && (REFERENCE_CLASS_P(*operand) || VAR_P(*operand)))
      references.push_back(operand);
  }
  return references;
}

} // namespace

bool has_variable_addresses(function *fn) {
  unsigned count = 0;
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      if (const gassign *assign = dyn_cast<gassign *>(gsi_stmt(at))) {
        count += adds_variable(assign);
        if (count == 2)
          return true;
      }
  return false;
}

AddressTree::AddressTree(function *fn, unsigned statement_limit)
    : prover_(std::make_unique<Prover>(fn)) {
  prover_->budget_failures(limit_of(Limit::BranchSteps) / 4 +
                               steps_per_block * n_basic_blocks_for_fn(fn),
                           Limit::BranchSteps);
  std::vector<int> order(n_basic_blocks_for_fn(fn));
  order.resize(pre_and_rev_post_order_compute_fn(fn, nullptr, order.data(), false));
  AddressAccess next = {nullptr, nullptr, 0, 0, 0};
  for (const int index : order) {
    basic_block block = BASIC_BLOCK_FOR_FN(fn, index);
    for (gphi_iterator phi = gsi_start_phis(block); !gsi_end_p(phi); gsi_next(&phi))
      positions_[phi.phi()] = ++next.position;
    for (gimple_stmt_iterator at = gsi_start_nondebug_bb(block); !gsi_end_p(at);
         gsi_next_nondebug(&at)) {
      is_complete_ = next.position < statement_limit;
      if (!is_complete_)
        break;
      next.statement = gsi_stmt(at);
      positions_[next.statement] = ++next.position;
      if (gimple_clobber_p(next.statement))
        next.clobbers_before++;
      else
        add_statement(next);
      next.calls_before +=
          is_gimple_call(next.statement) && !gimple_call_internal_p(next.statement);
    }
  }
  // What it has cached would be stale once the caller changes the function.
  prover_.reset();
}

AddressTree::~AddressTree() = default;

void AddressTree::add_statement(AddressAccess access) {
  current_ = access.statement;
  for (tree *reference : references_in(current_)) {
    access.reference = reference;
    if (AddressNode *node = node_of_reference(*reference, max_depth))
      node->accesses.push_back(access);
  }
}

AddressNode *AddressTree::node_at(tree root, const Affine &offset) {
  AddressNode *&node = node_index_[{root, offset}];
  if (node)
    return node;
  node = &nodes_.emplace_back();
  node->root = root;
  node->offset = offset;

  // Every definition dominates the access, so the last in reverse postorder follows all the rest.
  const auto needs = [&](tree name) {
    if (!name || TREE_CODE(name) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(name))
      return;
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (!node->available_after || positions_[definition] > positions_[node->available_after])
      node->available_after = definition;
  };
  needs(root);
  for (const auto &term : offset.terms())
    needs(name_of(term.variable));

  const auto [group, is_new] =
      group_index_.try_emplace({root, offset - offset.constant()}, groups_.size());
  if (is_new)
    groups_.emplace_back();
  node->group = group->second;
  groups_[node->group].push_back(node);
  return node;
}

AddressNode *AddressTree::child_of(AddressNode *parent, tree step, const Affine &distance) {
  if (!parent)
    return nullptr;
  const size_t known = nodes_.size();
  AddressNode *child = node_at(parent->root, reduced(parent->offset + distance));
  if (nodes_.size() > known) {
    child->parent = parent;
    child->step = step;
    parent->children.push_back(child);
  }
  return child;
}

// Null for what has no byte address of its own, or belongs to induction-variable optimization.
AddressNode *AddressTree::node_of_reference(tree reference, unsigned depth) {
  switch (TREE_CODE(reference)) {
  case VAR_DECL:
  case PARM_DECL:
  case RESULT_DECL:
    return node_at(reference, 0);
  case MEM_REF: {
    const tree addend = TREE_OPERAND(reference, 1);
    if (TREE_CODE(addend) != INTEGER_CST ||
        !ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(TREE_TYPE(TREE_OPERAND(reference, 0))))))
      return nullptr;
    return child_of(node_of_pointer(TREE_OPERAND(reference, 0), depth), addend,
                    signed_integer_of(addend));
  }
  case COMPONENT_REF: {
    const tree field = TREE_OPERAND(reference, 1);
    if (DECL_BIT_FIELD_TYPE(field) || TREE_OPERAND(reference, 2) ||
        !tree_fits_shwi_p(DECL_FIELD_OFFSET(field)) ||
        tree_to_uhwi(DECL_FIELD_BIT_OFFSET(field)) % BITS_PER_UNIT != 0)
      return nullptr;
    return child_of(node_of_reference(TREE_OPERAND(reference, 0), depth), field,
                    int_byte_position(field));
  }
  case ARRAY_REF: {
    if (TREE_OPERAND(reference, 2) || TREE_OPERAND(reference, 3))
      return nullptr;
    const tree index = TREE_OPERAND(reference, 1);
    const tree low = array_ref_low_bound(reference);
    const tree size = array_ref_element_size(reference);
    if (TREE_CODE(low) != INTEGER_CST || !size || TREE_CODE(size) != INTEGER_CST)
      return nullptr;
    AddressNode *array = node_of_reference(TREE_OPERAND(reference, 0), depth);
    return child_of(array, index,
                    (form_of(index, depth) - form_of(low, 0)) * signed_integer_of(size));
  }
  default:
    return nullptr;
  }
}

AddressNode *AddressTree::node_of_pointer(tree pointer, unsigned depth) {
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return node_of_reference(TREE_OPERAND(pointer, 0), depth);
  if (TREE_CODE(pointer) == INTEGER_CST)
    return child_of(node_at(nullptr, 0), pointer, form_of(pointer, 0));
  if (TREE_CODE(pointer) != SSA_NAME)
    return nullptr;

  AddressNode *node = nullptr;
  if (const auto operation = depth > 0 ? transparent_operation(pointer) : std::nullopt) {
    const tree first = operation->first();
    if (operation->kind == Operation::Kind::Copy && TREE_CODE(first) != INTEGER_CST) {
      node = node_of_pointer(first, depth - 1);
    } else if (operation->kind == Operation::Kind::Offset) {
      AddressNode *parent = node_of_pointer(first, depth - 1);
      node = child_of(parent, operation->second(), form_of(operation->second(), max_depth));
    } else if (operation->kind == Operation::Kind::Convert && INTEGRAL_TYPE_P(TREE_TYPE(first)) &&
               is_wide(TREE_TYPE(first))) {
      AddressNode *zero = node_at(nullptr, 0);
      node = child_of(zero, first, form_of(first, max_depth));
    }
  }
  return node ? node : node_at(pointer, 0);
}

Affine AddressTree::variable_for(tree name) {
  const auto [entry, is_new] = variable_index_.try_emplace(name, variables_.size());
  if (is_new)
    variables_.push_back(name);
  return Affine::variable(entry->second);
}

// VALUE, read in its own type, modulo the width of a pointer.
Affine AddressTree::form_of(tree value, unsigned depth) {
  if (TREE_CODE(value) == INTEGER_CST)
    return reduced(integer_of(value));
  if (const auto operation = depth > 0 ? transparent_operation(value) : std::nullopt) {
    const std::optional<Affine> form = form_of_operation(*operation, depth - 1);
    const bool may_wrap =
        operation->overflow == Operation::Overflow::Wraps && !is_wide(operation->type);
    // A proof is worth seeking only if it would bring out a constant.
    if (form &&
        (!may_wrap || (form->constant() != 0 && prover_->cannot_wrap(*operation, current_))))
      return reduced(*form);
  }
  return variable_for(value);
}

// The result of OPERATION if it did not wrap.
std::optional<Affine> AddressTree::form_of_operation(const Operation &operation, unsigned depth) {
  if (!INTEGRAL_TYPE_P(TREE_TYPE(operation.first())))
    return std::nullopt;
  if (operation.kind == Operation::Kind::Copy || operation.kind == Operation::Kind::Convert)
    return form_of(operation.first(), depth);
  if (operation.kind != Operation::Kind::Sum)
    return std::nullopt;
  Affine sum = form_of(operation.first(), depth) * operation.factors[0] + operation.constant;
  if (operation.second())
    sum += form_of(operation.second(), depth) * operation.factors[1];
  return sum;
}

std::string AddressTree::text(const AddressNode &node) const {
  if (!node.root && node.has_constant_path())
    return hexadecimal(zext_hwi(node.offset.constant().to_long(), TYPE_PRECISION(sizetype)));
  std::string offset =
      node.offset.to_string([&](Variable variable) { return tree_text(name_of(variable)); });
  if (!node.root)
    return offset;
  const std::string root = (DECL_P(node.root) ? "&" : "") + tree_text(node.root);
  if (node.offset == 0)
    return root;
  return offset[0] == '-' ? root + " - " + offset.substr(1) : root + " + " + offset;
}

void AddressTree::dump(FILE *file, const AddressNode &node, int depth) const {
  std::string line = text(node) + ":";
  if (node.step)
    line +=
        (TREE_CODE(node.step) == FIELD_DECL ? " field " : " step ") + tree_text(node.step) + ",";
  line += node.has_constant_path() ? " constant path" : " variable path";
  line += ", group " + std::to_string(node.group);
  line += ", accesses " + std::to_string(node.accesses.size());
  line += node.available_after
              ? ", available after " + tree_text(gimple_get_lhs(node.available_after)) + " in bb " +
                    std::to_string(gimple_bb(node.available_after)->index)
              : ", available on entry";
  fprintf(file, "%*s%s\n", 2 * depth, "", line.c_str());
  for (const AddressNode *child : node.children)
    dump(file, *child, depth + 1);
}

void AddressTree::dump(FILE *file) const {
  fprintf(file, "address tree\n");
  for (const AddressNode &node : nodes_)
    if (!node.parent)
      dump(file, node, 1);
}

} // namespace cleave
