#include "gcc/gcc.h"

#include "analysis/facts/assumption.h"

#include "gcc/blocks.h"

namespace cleave::facts {
namespace {

// For one assumption: the blocks on all paths, and the definitions that are read.
constexpr unsigned most_visits = 256;
constexpr std::size_t most_alternatives = 8;

// Follows each path through the function that may return true.
class BodyReader {
public:
  BodyReader(const gimple *call, function *body) : call_(call), body_(body) {}

  std::optional<Alternatives> run() {
    if (!follow(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(body_)), {}) || alternatives_.empty())
      return std::nullopt;
    return std::move(alternatives_);
  }

private:
  using Comparisons = std::vector<Comparison>;

  // Returns false if the function is more than branches without loops, or too large.
  bool follow(edge way, Comparisons holding) {
    const auto enters_same_block = [&](edge earlier) { return earlier->dest == way->dest; };
    if (++visits_ > most_visits || std::any_of(path_.begin(), path_.end(), enters_same_block))
      return false;
    path_.push_back(way);
    const bool is_read = leave(way->dest, std::move(holding));
    path_.pop_back();
    return is_read;
  }

  bool leave(basic_block block, Comparisons holding) {
    if (const greturn *end = safe_dyn_cast<greturn *>(last_statement(block))) {
      tree result = gimple_return_retval(end);
      if (result && add(holding, NE_EXPR, result, build_zero_cst(TREE_TYPE(result))))
        alternatives_.push_back(std::move(holding));
      return result && alternatives_.size() <= most_alternatives;
    }
    const gcond *test = test_ending(block);
    for (edge way : block->succs) {
      Comparisons further = holding;
      if (test) {
        const tree_code code = gimple_cond_code(test);
        if (!add(further, way->flags & EDGE_TRUE_VALUE ? code : invert_tree_comparison(code, false),
                 gimple_cond_lhs(test), gimple_cond_rhs(test)))
          continue;
      }
      if (!follow(way, std::move(further)))
        return false;
    }
    return block != EXIT_BLOCK_PTR_FOR_FN(body_);
  }

  // Adds LHS CODE RHS if it can be read. Returns false if it is plainly false on this path.
  bool add(Comparisons &holding, tree_code code, tree lhs, tree rhs) {
    lhs = translate(lhs);
    rhs = translate(rhs);
    if (!lhs || !rhs)
      return true;
    if (TREE_CODE(lhs) == INTEGER_CST && TREE_CODE(rhs) == INTEGER_CST)
      return !integer_zerop(fold_build2(code, boolean_type_node, lhs, rhs));
    holding.push_back({code, lhs, rhs});
    return true;
  }

  // VALUE, on the current path, as an expression over the call's arguments. Null if it is none.
  tree translate(tree value) {
    if (!is_readable(value) || ++visits_ > most_visits)
      return NULL_TREE;
    if (TREE_CODE(value) != SSA_NAME)
      return TREE_CODE(value) == INTEGER_CST ? value : NULL_TREE;
    if (SSA_NAME_IS_DEFAULT_DEF(value))
      return argument_for(SSA_NAME_VAR(value));
    if (const gphi *phi = phi_of(value)) {
      for (edge way : path_)
        if (way->dest == gimple_bb(phi))
          return translate(gimple_phi_arg_def(phi, way->dest_idx));
      return NULL_TREE;
    }
    const gassign *assign = assignment_of(value);
    return assign && read_operation(value) ? translate(assign) : NULL_TREE;
  }

  tree translate(const gassign *assign) {
    const tree_code code = gimple_assign_rhs_code(assign);
    tree type = TREE_TYPE(gimple_assign_lhs(assign));
    tree first = translate(gimple_assign_rhs1(assign));
    if (!first || gimple_assign_single_p(assign))
      return first;
    if (gimple_assign_rhs_class(assign) == GIMPLE_UNARY_RHS)
      return build1(code, type, first);
    tree second = gimple_assign_rhs_class(assign) == GIMPLE_BINARY_RHS
                      ? translate(gimple_assign_rhs2(assign))
                      : NULL_TREE;
    return second ? build2(code, type, first, second) : NULL_TREE;
  }

  tree argument_for(tree variable) const {
    unsigned index = 1;
    for (tree parameter = DECL_ARGUMENTS(body_->decl);
         parameter && index < gimple_call_num_args(call_);
         parameter = DECL_CHAIN(parameter), ++index) {
      tree argument = gimple_call_arg(call_, index);
      if (parameter == variable && is_tracked(argument) &&
          useless_type_conversion_p(TREE_TYPE(parameter), TREE_TYPE(argument)))
        return argument;
    }
    return NULL_TREE;
  }

  const gimple *call_;
  function *body_;
  std::vector<edge> path_;
  Alternatives alternatives_;
  unsigned visits_ = 0;
};

} // namespace

bool is_size_note(const gimple *statement) {
  const gasm *note = dyn_cast<const gasm *>(statement);
  if (!note || gimple_asm_ninputs(note) != 2)
    return false;
  const_tree name = TREE_PURPOSE(TREE_PURPOSE(gimple_asm_input_op(note, 0)));
  return name && TREE_CODE(name) == STRING_CST &&
         std::strcmp(TREE_STRING_POINTER(name), size_note_name) == 0;
}

std::optional<Alternatives> assumption_in(const gimple *statement) {
  if (is_size_note(statement)) {
    const auto input = [&](unsigned i) {
      return TREE_VALUE(gimple_asm_input_op(as_a<const gasm *>(statement), i));
    };
    if (is_tracked(input(0)) && is_tracked(input(1)))
      return Alternatives{{{EQ_EXPR, input(0), input(1)}}};
  }
  if (!is_outlined_assumption(statement) || TREE_CODE(gimple_call_arg(statement, 0)) != ADDR_EXPR)
    return std::nullopt;
  tree callee = TREE_OPERAND(gimple_call_arg(statement, 0), 0);
  function *body = DECL_STRUCT_FUNCTION(callee);
  // The body's arithmetic is read under this function's options.
  if (!body || !body->cfg || !gimple_in_ssa_p(body) ||
      opt_for_fn(callee, flag_wrapv) != flag_wrapv ||
      opt_for_fn(callee, flag_wrapv_pointer) != flag_wrapv_pointer)
    return std::nullopt;
  return BodyReader(statement, body).run();
}

} // namespace cleave::facts
