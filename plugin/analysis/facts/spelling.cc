#include "gcc/gcc.h"

#include "analysis/facts/spelling.h"

#include "analysis/facts/names.h"
#include "gcc/blocks.h"
#include "gcc/remarks.h"

namespace cleave::facts {
namespace {

using Kind = Operation::Kind;

constexpr unsigned deepest_expression = 7;
constexpr const char *unnamed = "(a temporary)";

// How tightly the outermost operator of a text binds.
enum class Binding : std::uint8_t { Bitwise, Sum, Product, Prefix, Primary };

struct Text {
  std::string words;
  Binding binding = Binding::Primary;

  // For use as an operand that has to bind at least as tightly as NEEDED.
  std::string at(Binding needed) const { return binding < needed ? "(" + words + ")" : words; }
};

Text spell(tree value, unsigned depth);

bool remove_suffix(std::string &text, std::string_view suffix) {
  const bool has =
      text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
  if (has)
    text.resize(text.size() - suffix.size());
  return has;
}

bool is_reserved(const std::string &name) {
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || ISUPPER(name[1]));
}

// The name of VARIABLE, or nothing if GCC made it up.
std::string declared_name(tree variable) {
  if (!variable || !DECL_P(variable) || !DECL_NAME(variable))
    return "";
  const std::string name = IDENTIFIER_POINTER(DECL_NAME(variable));
  return name.find_first_of(".$") == std::string::npos ? name : "";
}

std::string without_reserved_prefix(std::string name) {
  for (const std::string_view prefix : {"_M_", "__"})
    if (name.compare(0, prefix.size(), prefix) == 0)
      name.erase(0, prefix.size());
  return name;
}

// What a user writes to read the member FIELD of a class of libstdc++. Empty for the object itself.
std::string accessor_of(const std::string &field) {
  static const std::map<std::string, const char *> accessors = {{"_M_current", ""},
                                                                {"_M_elems", ""},
                                                                {"_M_extent_value", "size()"},
                                                                {"_M_finish", "end()"},
                                                                {"_M_len", "size()"},
                                                                {"_M_p", "data()"},
                                                                {"_M_ptr", "data()"},
                                                                {"_M_size", "size()"},
                                                                {"_M_start", "data()"},
                                                                {"_M_str", "data()"},
                                                                {"_M_string_length", "size()"}};
  const auto found = accessors.find(field);
  return found == accessors.end() ? without_reserved_prefix(field) : found->second;
}

HOST_WIDE_INT element_size(tree pointer) {
  return std::max(int_size_in_bytes(TREE_TYPE(TREE_TYPE(pointer))), HOST_WIDE_INT_1);
}

// The names of the members that lead to one of the size of WANTED, at OFFSET in a RECORD.
std::optional<std::vector<std::string>> members_at(tree record, HOST_WIDE_INT offset, tree wanted) {
  if (TREE_CODE(record) != RECORD_TYPE) {
    const bool matches = offset == 0 && TREE_CODE(record) != UNION_TYPE &&
                         int_size_in_bytes(record) == int_size_in_bytes(wanted);
    return matches ? std::optional(std::vector<std::string>()) : std::nullopt;
  }
  for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field)) {
    if (TREE_CODE(field) != FIELD_DECL || DECL_BIT_FIELD_TYPE(field) ||
        !tree_fits_shwi_p(DECL_FIELD_OFFSET(field)))
      continue;
    const HOST_WIDE_INT inner = offset - int_byte_position(field);
    if (inner < 0 || inner >= int_size_in_bytes(TREE_TYPE(field)))
      continue;
    if (auto path = members_at(TREE_TYPE(field), inner, wanted)) {
      if (!user_name(field).empty()) // A base class has no name.
        path->insert(path->begin(), user_name(field));
      return path;
    }
  }
  return std::nullopt;
}

// POINTER as a base and an index, if it is a whole number of elements from another pointer.
std::optional<std::pair<Text, Text>> as_element(tree pointer, unsigned depth) {
  const std::optional<Operation> move = read_operation(pointer);
  if (!move || move->kind != Kind::Offset)
    return std::nullopt;
  const Integer size = element_size(pointer);
  tree bytes = move->second();
  std::optional<Operation> scaling = read_operation(bytes);
  while (scaling && scaling->kind == Kind::Convert)
    scaling = read_operation(scaling->first());
  const Text base = spell(move->first(), depth);
  if (TREE_CODE(bytes) == INTEGER_CST && floor_mod(signed_integer_of(bytes), size) == 0)
    return {{base, {floor_div(signed_integer_of(bytes), size).to_string()}}};
  if (size == 1)
    return {{base, spell(bytes, depth)}};
  if (scaling && scaling->kind == Kind::Sum && !scaling->second() && scaling->factors[0] == size)
    return {{base, spell(scaling->first(), depth)}};
  return std::nullopt;
}

Text pointee(tree pointer, unsigned depth) {
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return spell(TREE_OPERAND(pointer, 0), depth);
  if (const auto element =
          is_spelled_out(pointer) && depth > 0 ? as_element(pointer, depth - 1) : std::nullopt) {
    std::string array = element->first.at(Binding::Primary);
    remove_suffix(array, ".data()");
    return {array + "[" + element->second.words + "]"};
  }
  const Text text = spell(pointer, depth);
  if (TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE)
    return text;
  return {"*" + text.at(Binding::Prefix), Binding::Prefix};
}

// The members of a library's class come to one accessor, which the innermost of them gives.
Text with_members(Text object, const std::vector<std::string> &path) {
  for (const std::string &field : path) {
    const std::string member = is_reserved(field) ? accessor_of(path.back()) : field;
    const bool is_indirect =
        object.binding == Binding::Prefix && object.words[0] == '*' && object.words[1] != '*';
    if (!member.empty())
      object = {(is_indirect ? object.words.substr(1) + "->" : object.at(Binding::Primary) + ".") +
                member};
    if (is_reserved(field))
      break;
  }
  return object;
}

// REFERENCE is a COMPONENT_REF or a MEM_REF. GCC often reaches a member by its offset alone.
Text spell_member(tree reference, unsigned depth) {
  std::vector<std::string> path;
  HOST_WIDE_INT offset = 0;
  tree whole = reference;
  for (; TREE_CODE(whole) == COMPONENT_REF; whole = TREE_OPERAND(whole, 0)) {
    tree field = TREE_OPERAND(whole, 1);
    if (!user_name(field).empty())
      path.insert(path.begin(), user_name(field));
    if (tree_fits_shwi_p(DECL_FIELD_OFFSET(field)))
      offset += int_byte_position(field);
  }
  if (TREE_CODE(whole) != MEM_REF || TREE_CODE(TREE_OPERAND(whole, 1)) != INTEGER_CST)
    return with_members(whole == reference ? Text{tree_text(whole)} : spell(whole, depth), path);
  tree pointer = TREE_OPERAND(whole, 0);
  const HOST_WIDE_INT bytes = wi::to_wide(TREE_OPERAND(whole, 1)).to_shwi();
  tree type =
      TREE_TYPE(TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : TREE_TYPE(pointer));
  if (const auto found = members_at(type, offset + bytes, TREE_TYPE(reference)))
    return with_members(pointee(pointer, depth), *found);
  if (bytes == 0)
    return with_members(pointee(pointer, depth), path);
  const std::string base = spell(pointer, depth).at(Binding::Primary);
  if (bytes % element_size(pointer) == 0)
    return with_members({base + "[" + std::to_string(bytes / element_size(pointer)) + "]"}, path);
  return with_members({"*(" + base + " + " + std::to_string(bytes) + " bytes)", Binding::Prefix},
                      path);
}

// In elements.
Text spell_distance(const Operation &distance, unsigned depth) {
  std::string last = spell(distance.first(), depth).at(Binding::Sum);
  const std::string first = spell(distance.second(), depth).at(Binding::Product);
  if (std::string owner = last; remove_suffix(owner, "end()") && owner + "data()" == first)
    return {owner + "size()"};
  return {last + " - " + first, Binding::Sum};
}

Text spell_sum(const Operation &sum, unsigned depth) {
  if (sum.overflow == Operation::Overflow::Impossible)
    return {(is_logic(sum.first()) ? "!" : "~") + spell(sum.first(), depth).at(Binding::Prefix),
            Binding::Prefix};
  const Text first = spell(sum.first(), depth);
  if (sum.second())
    return {first.at(Binding::Sum) + (sum.factors[1] < 0 ? " - " : " + ") +
                spell(sum.second(), depth).at(Binding::Product),
            Binding::Sum};
  if (sum.factors[0] == 1)
    return {first.at(Binding::Sum) + (sum.constant < 0 ? " - " : " + ") +
                abs(sum.constant).to_string(),
            Binding::Sum};
  if (sum.factors[0] != -1)
    return {first.at(Binding::Product) + " * " + sum.factors[0].to_string(), Binding::Product};
  if (sum.constant == 0)
    return {"-" + first.at(Binding::Primary), Binding::Prefix};
  return {sum.constant.to_string() + " - " + first.at(Binding::Product), Binding::Sum};
}

Text spell_operation(const Operation &operation, unsigned depth) {
  const auto operand = [&](unsigned i) { return spell(operation.operands[i], depth); };
  const auto infix = [&](const std::string &symbol, Binding binding) {
    return Text{operand(0).at(std::max(binding, Binding::Product)) + " " + symbol + " " +
                    operand(1).at(Binding::Prefix),
                binding};
  };
  const auto call = [&](const std::string &name) {
    return Text{name + "(" + operand(0).words +
                (operation.second() ? ", " + operand(1).words : "") + ")"};
  };
  switch (operation.kind) {
  case Kind::Copy:
  case Kind::Convert:
    return spell(operation.first(), depth + 1);
  case Kind::Sum:
    return spell_sum(operation, depth);
  case Kind::Offset:
    return {operand(0).at(Binding::Sum) + " + " + operand(1).at(Binding::Product) + " bytes",
            Binding::Bitwise};
  case Kind::Distance:
    if (const HOST_WIDE_INT size = element_size(operation.first()); size > 1)
      return {spell_distance(operation, depth).at(Binding::Product) + " * " + std::to_string(size),
              Binding::Product};
    return spell_distance(operation, depth);
  case Kind::ExactQuotient:
    if (Text bytes = operand(0);
        remove_suffix(bytes.words, " * " + operand(1).words) && bytes.binding == Binding::Product) {
      const std::optional<Operation> distance = read_operation(operation.first());
      return distance && distance->kind == Kind::Distance ? spell_distance(*distance, depth)
                                                          : bytes;
    }
    [[fallthrough]];
  case Kind::Quotient:
    return infix("/", Binding::Product);
  case Kind::Product:
    return infix("*", Binding::Product);
  case Kind::Remainder:
    return infix("%", Binding::Product);
  case Kind::ShiftRight:
    return infix(">>", Binding::Bitwise);
  case Kind::And:
    return infix("&", Binding::Bitwise);
  case Kind::Or:
    return infix("|", Binding::Bitwise);
  case Kind::Xor:
    return infix("^", Binding::Bitwise);
  case Kind::Absolute:
    return call("abs");
  case Kind::Minimum:
    return call("min");
  case Kind::Maximum:
    return call("max");
  case Kind::Compare:
    return infix(op_symbol_code(operation.comparison), Binding::Bitwise);
  case Kind::Select:
    return {infix(op_symbol_code(operation.comparison), Binding::Bitwise).words + " ? " +
                operand(2).words + " : " + operand(3).words,
            Binding::Bitwise};
  case Kind::Overflows:
    return {"overflows(" + spell_operation(read_checked(operation.call).value(), depth).words +
            ")"};
  }
  gcc_unreachable();
}

// NAME by its definition, if that says anything.
std::optional<Text> spell_definition(tree name, unsigned depth) {
  if (const auto element = as_element(name, depth)) {
    const std::string index = element->second.at(Binding::Product);
    return Text{element->first.at(Binding::Sum) +
                    (index[0] == '-' ? " - " + index.substr(1) : " + " + index),
                Binding::Sum};
  }
  if (const std::optional<Operation> operation = read_operation(name))
    return spell_operation(*operation, depth);
  if (const gassign *assign = assignment_of(name)) {
    if (gimple_assign_rhs_class(assign) == GIMPLE_BINARY_RHS)
      return Text{spell(gimple_assign_rhs1(assign), depth).at(Binding::Prefix) + " " +
                      op_symbol_code(gimple_assign_rhs_code(assign)) + " " +
                      spell(gimple_assign_rhs2(assign), depth).at(Binding::Prefix),
                  Binding::Bitwise};
    if (gimple_assign_single_p(assign) || gimple_assign_cast_p(assign))
      return spell(gimple_assign_rhs1(assign), depth);
  }
  // One of GCC's own PHIs stands for one expression, which it has computed on some of the edges.
  if (const gphi *phi = phi_of(name); phi && !SSA_NAME_VAR(name))
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      if (tree argument = gimple_phi_arg_def(phi, i);
          gimple_phi_num_args(phi) == 1 || (is_made_by_pre(name) && assignment_of(argument)))
        return spell(argument, depth);
  return std::nullopt;
}

// A PHI that has no name: the result of a library's function, or of a conditional expression.
std::optional<Text> spell_merge(const gphi *phi, unsigned depth) {
  const gimple *branch = last_statement(get_immediate_dominator(CDI_DOMINATORS, gimple_bb(phi)));
  if (tree function = branch ? library_function(branch) : NULL_TREE;
      function && !VOID_TYPE_P(TREE_TYPE(TREE_TYPE(function))))
    return Text{function_text(function) + "(...)"};
  if (bb_loop_header_p(gimple_bb(phi)))
    return Text{"(the running value)"};
  if (depth < 2 || gimple_phi_num_args(phi) != 2)
    return std::nullopt;
  return Text{"(" + spell(gimple_phi_arg_def(phi, 0), depth / 2).words + " or " +
              spell(gimple_phi_arg_def(phi, 1), depth / 2).words + ")"};
}

Text spell_name(tree name, unsigned depth) {
  if (depth > 0 && is_spelled_out(name))
    if (std::optional<Text> text = spell_definition(name, depth - 1))
      return std::move(*text);
  if (const auto *call = dyn_cast<gcall *>(SSA_NAME_DEF_STMT(name)); call && is_spelled_out(name))
    if (tree callee = gimple_call_fndecl(call))
      return {function_text(callee) + "(...)"};
  tree variable = SSA_NAME_VAR(name);
  // A part of an aggregate that GCC keeps in a register.
  if (variable && VAR_P(variable) && DECL_HAS_DEBUG_EXPR_P(variable) &&
      !declared_name(get_base_address(DECL_DEBUG_EXPR(variable))).empty())
    return spell(DECL_DEBUG_EXPR(variable), depth);
  if (!declared_name(variable).empty())
    return spell(variable, depth);
  if (const gphi *phi = phi_of(name))
    if (std::optional<Text> text = spell_merge(phi, depth))
      return std::move(*text);
  return {unnamed};
}

Text spell(tree value, unsigned depth) {
  switch (TREE_CODE(value)) {
  case INTEGER_CST:
    if (const unsigned bits = TYPE_PRECISION(TREE_TYPE(value));
        TYPE_UNSIGNED(TREE_TYPE(value)) && integer_all_onesp(value) && (bits == 32 || bits == 64))
      return {"UINT" + std::to_string(bits) + "_MAX"};
    return {integer_of(value).to_string()};
  case SSA_NAME:
    return spell_name(value, depth);
  case ADDR_EXPR:
    return {"&" + spell(TREE_OPERAND(value, 0), depth).at(Binding::Prefix), Binding::Prefix};
  case ARRAY_REF:
    return {spell(TREE_OPERAND(value, 0), depth).at(Binding::Primary) + "[" +
            spell(TREE_OPERAND(value, 1), depth).words + "]"};
  case COMPONENT_REF:
  case MEM_REF:
    return spell_member(value, depth);
  case VIEW_CONVERT_EXPR:
    return spell(TREE_OPERAND(value, 0), depth);
  case VAR_DECL:
  case PARM_DECL:
  case RESULT_DECL:
    return {declared_name(value).empty() ? unnamed : without_reserved_prefix(declared_name(value))};
  default:
    return {tree_text(value)};
  }
}

} // namespace

tree library_function(const gimple *statement) {
  tree called = NULL_TREE;
  location_t place = gimple_location(statement);
  for (tree scope = gimple_block(statement);
       scope && TREE_CODE(scope) == BLOCK && in_system_header_at(place);
       scope = BLOCK_SUPERCONTEXT(scope))
    if (inlined_function_outer_scope_p(scope)) {
      called = block_ultimate_origin(scope);
      place = BLOCK_SOURCE_LOCATION(scope);
    }
  return called && TREE_CODE(called) == FUNCTION_DECL ? called : NULL_TREE;
}

std::string function_text(tree function) {
  std::string name = IDENTIFIER_POINTER(DECL_NAME(function));
  if (const std::string_view prefix = "__builtin_"; name.rfind(prefix, 0) == 0)
    name.erase(0, prefix.size());
  // A clone's name has a suffix, as in find.isra.
  return without_reserved_prefix(name.substr(0, name.find('.')));
}

bool is_spelled_out(tree value) {
  if (TREE_CODE(value) != SSA_NAME)
    return false;
  const std::string name = declared_name(SSA_NAME_VAR(value));
  return name.empty() || is_reserved(name);
}

std::string value_text(tree value) { return spell(value, deepest_expression).at(Binding::Sum); }

std::string operation_text(const Operation &operation) {
  return spell_operation(operation, deepest_expression).words;
}

std::string operand_text(tree value) {
  return spell(value, deepest_expression).at(Binding::Prefix);
}

} // namespace cleave::facts
