#include "gcc/gcc.h"

#include "analysis/facts/wording.h"
#include "gcc/blocks.h"
#include "gcc/remarks.h"

namespace cleave::facts {
namespace {

constexpr unsigned deepest_expression = 4;

std::string operand_text(tree value, unsigned depth);

// The user's name for NAME, or null if GCC made it up.
const char *source_name(tree name) {
  tree identifier = SSA_NAME_IDENTIFIER(name);
  if (!identifier)
    return nullptr;
  const char *text = IDENTIFIER_POINTER(identifier);
  const bool is_made_up = !SSA_NAME_VAR(name) || std::strchr(text, '.');
  return is_made_up ? nullptr : text;
}

// The definition by which to show VALUE, or null to show VALUE itself.
const gassign *shown_definition(tree value, unsigned depth) {
  const gassign *assign = assignment_of(value);
  return assign && depth > 0 && !source_name(value) ? assign : nullptr;
}

// NAME without its definition. One that GCC made up still has to differ from the others.
std::string name_text(tree name) {
  if (const char *text = source_name(name))
    return text;
  const auto *call = dyn_cast<gcall *>(SSA_NAME_DEF_STMT(name));
  const std::string callee = call ? user_name(gimple_call_fndecl(call)) : "";
  return callee.empty() ? "tmp" + std::to_string(SSA_NAME_VERSION(name)) : callee + "(...)";
}

// The pointer P if OBJECT is *P, or null.
tree pointer_to(tree object) {
  const bool is_plain = TREE_CODE(object) == MEM_REF && integer_zerop(TREE_OPERAND(object, 1));
  return is_plain ? TREE_OPERAND(object, 0) : NULL_TREE;
}

// Something in memory, its address, or a literal.
std::string reference_text(tree object, unsigned depth) {
  const auto operand = [&](int index) { return operand_text(TREE_OPERAND(object, index), depth); };
  switch (TREE_CODE(object)) {
  case ADDR_EXPR:
    return "&" + operand(0);
  case ARRAY_REF:
    return operand(0) + "[" + operand(1) + "]";
  case MEM_REF:
    return pointer_to(object)
               ? "*" + operand(0)
               : "*(" + operand(0) + " + " +
                     signed_integer_of(TREE_OPERAND(object, 1)).to_string() + " bytes)";
  case COMPONENT_REF: {
    // A base class is a field with no name.
    tree whole = TREE_OPERAND(object, 0);
    while (TREE_CODE(whole) == COMPONENT_REF && user_name(TREE_OPERAND(whole, 1)).empty())
      whole = TREE_OPERAND(whole, 0);
    tree pointer = pointer_to(whole);
    return operand_text(pointer ? pointer : whole, depth) + (pointer ? "->" : ".") + operand(1);
  }
  default:
    return tree_text(object);
  }
}

std::string expression_text(tree value, unsigned depth, bool parenthesize) {
  if (TREE_CODE(value) == INTEGER_CST)
    return integer_of(value).to_string();
  const gassign *assign = shown_definition(value, depth);
  if (!assign)
    return TREE_CODE(value) == SSA_NAME ? name_text(value) : reference_text(value, depth);
  const tree_code code = gimple_assign_rhs_code(assign);
  tree first = gimple_assign_rhs1(assign);
  tree second = gimple_assign_rhs2(assign);
  if (gimple_assign_single_p(assign))
    return expression_text(first, depth - 1, parenthesize);
  if (CONVERT_EXPR_CODE_P(code))
    return expression_text(first, depth, parenthesize);
  if (code == NEGATE_EXPR || code == BIT_NOT_EXPR)
    return op_symbol_code(code) + operand_text(first, depth - 1);
  if (gimple_assign_rhs_class(assign) != GIMPLE_BINARY_RHS)
    return name_text(value);
  const std::string left = operand_text(first, depth - 1);
  if (code == MIN_EXPR || code == MAX_EXPR)
    return op_symbol_code(code) + ("(" + left + ", " + operand_text(second, depth - 1) + ")");
  std::string text = left + " " + op_symbol_code(code) + " " + operand_text(second, depth - 1);
  if ((code == PLUS_EXPR || code == POINTER_PLUS_EXPR) && TREE_CODE(second) == INTEGER_CST &&
      signed_integer_of(second) < 0)
    text = left + " - " + abs(signed_integer_of(second)).to_string();
  return parenthesize ? "(" + text + ")" : text;
}

std::string operand_text(tree value, unsigned depth) { return expression_text(value, depth, true); }

// Whether VALUE is a boolean that GCC computed from the user's conditions.
const gassign *logic_of(tree value, unsigned depth) {
  const gassign *assign = shown_definition(value, depth);
  return assign && TREE_CODE(TREE_TYPE(value)) == BOOLEAN_TYPE ? assign : nullptr;
}

std::string condition_text(tree_code code, tree lhs, tree rhs, unsigned depth, bool is_nested);

// The condition that the boolean VALUE equals TRUTH.
std::string truth_text(tree value, bool truth, unsigned depth, bool is_nested) {
  const gassign *assign = logic_of(value, depth);
  const tree_code code = assign ? gimple_assign_rhs_code(assign) : ERROR_MARK;
  if (code == BIT_AND_EXPR || code == BIT_IOR_EXPR) {
    const std::string text = truth_text(gimple_assign_rhs1(assign), truth, depth - 1, true) +
                             ((code == BIT_AND_EXPR) == truth ? " && " : " || ") +
                             truth_text(gimple_assign_rhs2(assign), truth, depth - 1, true);
    return is_nested ? "(" + text + ")" : text;
  }
  if (TREE_CODE_CLASS(code) == tcc_comparison && is_tracked(gimple_assign_rhs1(assign)))
    return condition_text(truth ? code : invert_tree_comparison(code, false),
                          gimple_assign_rhs1(assign), gimple_assign_rhs2(assign), depth - 1, true);
  return (truth ? "" : "!") + operand_text(value, depth);
}

std::string condition_text(tree_code code, tree lhs, tree rhs, unsigned depth, bool is_nested) {
  if ((code == EQ_EXPR || code == NE_EXPR) && integer_zerop(rhs) && logic_of(lhs, depth))
    return truth_text(lhs, code == NE_EXPR, depth, is_nested);
  const auto side = [](tree value) {
    // These bind less tightly than a comparison.
    const gassign *assign = assignment_of(value);
    const tree_code inner = assign ? gimple_assign_rhs_code(assign) : ERROR_MARK;
    return expression_text(value, deepest_expression,
                           inner == BIT_AND_EXPR || inner == BIT_IOR_EXPR || inner == BIT_XOR_EXPR);
  };
  return side(lhs) + " " + op_symbol_code(code) + " " + side(rhs);
}

std::string case_text(gswitch *choice, edge way) {
  const std::string index = value_text(gimple_switch_index(choice));
  if (gimple_switch_default_bb(cfun, choice) == way->dest)
    return index + " takes the default";
  std::string labels;
  for (unsigned i = 1; i < gimple_switch_num_labels(choice); ++i) {
    tree label = gimple_switch_label(choice, i);
    if (label_to_block(cfun, CASE_LABEL(label)) != way->dest)
      continue;
    labels += (labels.empty() ? "" : " or ") + value_text(CASE_LOW(label));
    if (CASE_HIGH(label))
      labels += " to " + value_text(CASE_HIGH(label));
  }
  return index + " is " + labels;
}

} // namespace

std::string value_text(tree value) { return expression_text(value, deepest_expression, false); }

std::string comparison_text(tree_code code, tree lhs, tree rhs) {
  return condition_text(code, lhs, rhs, deepest_expression, false);
}

std::string branch_text(edge way) {
  gimple *last = last_statement(way->src);
  std::string text;
  if (gswitch *choice = dyn_cast<gswitch *>(last)) {
    text = case_text(choice, way);
  } else {
    const tree_code code = gimple_cond_code(last);
    text =
        comparison_text(way->flags & EDGE_TRUE_VALUE ? code : invert_tree_comparison(code, false),
                        gimple_cond_lhs(last), gimple_cond_rhs(last));
  }
  if (const int line = gimple_lineno(last); line > 0)
    text += " (line " + std::to_string(line) + ")";
  return text;
}

std::string invariant_text(const Invariant &invariant) {
  std::string smaller;
  std::string larger;
  const auto add = [&](const Integer &coefficient, const std::string &factors) {
    if (coefficient != 0)
      append_summand(coefficient > 0 ? larger : smaller, abs(coefficient), factors);
  };
  Integer constant = invariant.constant;
  for (std::size_t i = 0; i < invariant.terms.size(); ++i) {
    const auto &[value, coefficient] = invariant.terms[i];
    if (TREE_CODE(value) == INTEGER_CST) {
      constant += coefficient * integer_of(value);
      continue;
    }
    const std::string text = operand_text(value, deepest_expression);
    const bool is_start =
        i > 0 && text == operand_text(invariant.terms[i - 1].first, deepest_expression);
    add(coefficient, is_start ? "the first " + text : text);
  }
  add(invariant.per_trip, invariant.trip_factor
                              ? operand_text(invariant.trip_factor, deepest_expression) + "*trips"
                              : "trips");
  const bool is_strict = constant == -1 && !smaller.empty();
  add(is_strict ? Integer() : constant, "");
  return (smaller.empty() ? "0" : smaller) + (is_strict ? " < " : " <= ") +
         (larger.empty() ? "0" : larger) + " (loop invariant)";
}

} // namespace cleave::facts
