#include "gcc/gcc.h"

#include "passes/fold/constants.h"

#include "gcc/blocks.h"

namespace cleave::fold_pass {
namespace {

constexpr unsigned most_definitions = 128;

class Evaluator {
public:
  explicit Evaluator(const KnownConstants &known) : known_(known) {}

  // The literal that VALUE folds to, or else VALUE.
  tree simplify(tree value, basic_block user) {
    tree result = NULL_TREE;
    if (TREE_CODE(value) == SSA_NAME)
      result = simplify_name(value, user);
    else if (COMPARISON_CLASS_P(value))
      result =
          fold_binary(TREE_CODE(value), TREE_TYPE(value), simplify(TREE_OPERAND(value, 0), user),
                      simplify(TREE_OPERAND(value, 1), user));
    return result && CONSTANT_CLASS_P(result) ? result : value;
  }

private:
  tree simplify_name(tree name, basic_block user) {
    if (definitions_left_ == 0)
      return NULL_TREE;
    --definitions_left_;
    if (tree constant = known_(name, user))
      return constant;
    gimple *definition = SSA_NAME_DEF_STMT(name);
    if (gphi *phi = dyn_cast<gphi *>(definition); phi && gimple_phi_num_args(phi) == 1)
      return simplify(gimple_phi_arg_def(phi, 0), gimple_bb(phi));
    const gassign *assign = dyn_cast<gassign *>(definition);
    return assign && !gimple_vuse(assign) ? fold_assignment(assign) : NULL_TREE;
  }

  tree fold_assignment(const gassign *assign) {
    const tree_code code = gimple_assign_rhs_code(assign);
    tree type = TREE_TYPE(gimple_assign_lhs(assign));
    tree first = gimple_assign_rhs1(assign);
    const auto operand = [&](unsigned i) {
      return simplify(gimple_op(assign, i), gimple_bb(assign));
    };
    if (code == CONSTRUCTOR)
      return fold_vector(first, gimple_bb(assign));
    if (code == VIEW_CONVERT_EXPR)
      return fold_unary(code, type, simplify(TREE_OPERAND(first, 0), gimple_bb(assign)));
    std::array<tree, 4> operands{};
    for (unsigned i = 1; i < gimple_num_ops(assign); ++i)
      operands[i] = operand(i);
    switch (gimple_assign_rhs_class(assign)) {
    case GIMPLE_UNARY_RHS:
      return fold_unary(code, type, operands[1]);
    case GIMPLE_BINARY_RHS:
      return fold_binary(code, type, operands[1], operands[2]);
    case GIMPLE_TERNARY_RHS:
      return fold_ternary(code, type, operands[1], operands[2], operands[3]);
    default:
      return operands[1];
    }
  }

  tree fold_vector(tree constructor, basic_block user) {
    vec<constructor_elt, va_gc> *elements = nullptr;
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(constructor); ++i) {
      tree element = simplify(CONSTRUCTOR_ELT(constructor, i)->value, user);
      if (!CONSTANT_CLASS_P(element))
        return NULL_TREE;
      CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, element);
    }
    tree type = TREE_TYPE(constructor);
    return VECTOR_TYPE_P(type) && TYPE_VECTOR_SUBPARTS(type).is_constant()
               ? build_vector_from_ctor(type, elements)
               : NULL_TREE;
  }

  const KnownConstants &known_;
  unsigned definitions_left_ = most_definitions;
};

} // namespace

tree literal_of(tree value, basic_block block, const KnownConstants &known) {
  tree result = Evaluator(known).simplify(value, block);
  return CONSTANT_CLASS_P(result) ? result : NULL_TREE;
}

edge edge_taken(basic_block block, const KnownConstants &known) {
  gimple *last = last_statement(block);
  tree value = NULL_TREE;
  if (const gcond *branch = safe_dyn_cast<gcond *>(last))
    value = literal_of(build2(gimple_cond_code(branch), boolean_type_node, gimple_cond_lhs(branch),
                              gimple_cond_rhs(branch)),
                       block, known);
  else if (const gswitch *choice = safe_dyn_cast<gswitch *>(last))
    value = literal_of(gimple_switch_index(choice), block, known);
  return value && TREE_CODE(value) == INTEGER_CST ? find_taken_edge(block, value) : nullptr;
}

} // namespace cleave::fold_pass
