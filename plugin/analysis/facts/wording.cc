#include "gcc/gcc.h"

#include "analysis/facts/wording.h"
#include "analysis/facts/assumption.h"
#include "analysis/facts/spelling.h"
#include "gcc/blocks.h"
#include "gcc/remarks.h"

namespace cleave::facts {
namespace {

using Kind = Operation::Kind;

constexpr unsigned deepest_logic = 4;

std::string condition_text(const Comparison &comparison, unsigned depth, bool is_nested);

std::string overflow_text(const gcall *call, bool overflows) {
  const internal_fn called = gimple_call_internal_fn(call);
  const char *symbol = called == IFN_ADD_OVERFLOW   ? " + "
                       : called == IFN_SUB_OVERFLOW ? " - "
                                                    : " * ";
  return operand_text(gimple_call_arg(call, 0)) + symbol + operand_text(gimple_call_arg(call, 1)) +
         (overflows ? " overflows" : " does not overflow");
}

// The condition that VALUE is nonzero, or zero unless TRUTH, if GCC computed it from the user's
// conditions.
std::optional<std::string> truth_text(tree value, bool truth, unsigned depth, bool is_nested) {
  const std::optional<Operation> operation =
      depth > 0 && is_spelled_out(value) ? read_operation(value) : std::nullopt;
  if (!operation)
    return std::nullopt;
  const auto part = [&](tree operand, bool nested) {
    return condition_text({truth ? NE_EXPR : EQ_EXPR, operand, integer_zero_node}, depth - 1,
                          nested);
  };
  const tree_code code = operation->comparison;
  switch (operation->kind) {
  case Kind::Overflows:
    return overflow_text(operation->call, truth);
  case Kind::Convert:
    return truth_text(operation->first(), truth, depth - 1, is_nested);
  case Kind::Compare:
    return condition_text({truth ? code : invert_tree_comparison(code, false), operation->first(),
                           operation->second()},
                          depth - 1, is_nested);
  case Kind::And:
  case Kind::Or: {
    if (!is_logic(value))
      return std::nullopt;
    const std::string text = part(operation->first(), true) +
                             ((operation->kind == Kind::And) == truth ? " && " : " || ") +
                             part(operation->second(), true);
    return is_nested ? "(" + text + ")" : text;
  }
  default:
    return std::nullopt;
  }
}

// The lesser side comes first, unless it is a constant, so that one fact always has one text.
std::string condition_text(const Comparison &comparison, unsigned depth, bool is_nested) {
  auto [code, lhs, rhs] = comparison;
  if ((code == EQ_EXPR || code == NE_EXPR) && integer_zerop(rhs)) {
    if (std::optional<std::string> text = truth_text(lhs, code == NE_EXPR, depth, is_nested))
      return std::move(*text);
    if (TREE_CODE(TREE_TYPE(lhs)) == BOOLEAN_TYPE)
      return (code == NE_EXPR ? "" : "!") + operand_text(lhs);
  }
  if ((code == GT_EXPR || code == GE_EXPR) && TREE_CODE(rhs) != INTEGER_CST)
    return value_text(rhs) + " " + op_symbol_code(swap_tree_comparison(code)) + " " +
           value_text(lhs);
  return value_text(lhs) + " " + op_symbol_code(code) + " " + value_text(rhs);
}

std::string line_of(const gimple *statement) {
  const int line = LOCATION_LINE(user_location(statement).get_location_t());
  return line > 0 ? "line " + std::to_string(line) : "";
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

dump_user_location_t user_location(const gimple *statement) {
  location_t place = expansion_point_location_if_in_system_header(gimple_location(statement));
  for (tree scope = gimple_block(statement);
       scope && TREE_CODE(scope) == BLOCK && in_system_header_at(place);
       scope = BLOCK_SUPERCONTEXT(scope))
    if (inlined_function_outer_scope_p(scope))
      place = expansion_point_location_if_in_system_header(BLOCK_SOURCE_LOCATION(scope));
  return counted_location(place, gimple_bb(statement)->count);
}

std::string Wording::text() const {
  const std::string paths = is_on_every_path ? "" : " on one path";
  return fact + paths + (origin.empty() ? "" : " (" + origin + ")");
}

std::string comparison_text(const Comparison &comparison) {
  return condition_text(comparison, deepest_logic, false);
}

std::string check_text(const ImplicitCheck &check) {
  switch (check.kind) {
  case ImplicitCheck::Kind::Subscript:
    return "0 <= " + comparison_text({sanitized_index_order, check.value, check.bound});
  case ImplicitCheck::Kind::Offset:
    return value_text(check.value) + " + " + operand_text(check.bound) + " bytes does not wrap";
  case ImplicitCheck::Kind::Arithmetic:
    return operation_text(read_operation(check.value).value()) + " does not overflow";
  case ImplicitCheck::Kind::Length:
    return comparison_text({LE_EXPR, check.value, check.bound});
  }
  gcc_unreachable();
}

Wording branch_wording(edge way) {
  gimple *last = last_statement(way->src);
  if (gswitch *choice = dyn_cast<gswitch *>(last))
    return {case_text(choice, way), line_of(last)};
  const tree_code code = gimple_cond_code(last);
  return {
      comparison_text({way->flags & EDGE_TRUE_VALUE ? code : invert_tree_comparison(code, false),
                       gimple_cond_lhs(last), gimple_cond_rhs(last)}),
      line_of(last)};
}

std::optional<Wording> library_wording(const gimple *statement) {
  tree function = statement ? library_function(statement) : NULL_TREE;
  if (!function)
    return std::nullopt;
  return Wording{"the code of " + function_text(function), line_of(statement)};
}

Wording passed_wording(gimple *statement) {
  if (is_size_note(statement))
    return {comparison_text(assumption_in(statement).value()[0][0]), line_of(statement)};
  const std::optional<ImplicitCheck> check = implicit_check_in(statement);
  return {check ? check_text(*check) : "the assumption", line_of(statement)};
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
    const std::string text = operand_text(value);
    const bool is_start = i > 0 && text == operand_text(invariant.terms[i - 1].first);
    add(coefficient, is_start ? "the first " + text : text);
  }
  add(invariant.per_trip,
      invariant.trip_factor ? operand_text(invariant.trip_factor) + "*trips" : "trips");
  const bool is_strict = constant == -1 && !smaller.empty();
  add(is_strict ? Integer() : constant, "");
  return (smaller.empty() ? "0" : smaller) + (is_strict ? " < " : " <= ") +
         (larger.empty() ? "0" : larger);
}

} // namespace cleave::facts
