// The pass dump's view of the model. Declared in describe.h.
#include <array>

#include "model/describe.h"

namespace cleave {
namespace {

template <typename Form> std::string text(const Nest &nest, const Form &form) {
  return form.to_string([&](Variable variable) { return nest.symbols[variable].name; });
}

std::string statement_name(StatementId id) { return "S" + std::to_string(id); }
std::string loop_name(LoopId id) { return "L" + std::to_string(id); }

std::string dump_access(const Nest &nest, const Access &access) {
  if (!access.affine())
    return " (opaque)";
  std::string line = " object " + std::to_string(access.object) + " + " + text(nest, access.offset);
  line += access.subscripts.empty() ? "" : " = ";
  for (const Affine &subscript : access.subscripts)
    line += "[" + text(nest, subscript) + "]";
  return line;
}

std::string dump_statement(const Nest &nest, const Statement &statement) {
  std::string line = name_of(statement.kind);
  if (!statement.text.empty())
    line += " '" + statement.text + "'";
  if (statement.kind == Statement::Kind::Index)
    line += " " + text(nest, statement.index);
  if (statement.accesses_variable())
    line += " V" + std::to_string(statement.variable);
  if (statement.accesses_memory())
    line += dump_access(nest, statement.access);
  for (const StatementId operand : statement.operands)
    line += " " + statement_name(operand);
  if (statement.predicate != none)
    line += " if " + statement_name(statement.predicate);
  return line + (statement.work.vectorizable ? "" : " (scalar)");
}

std::string dump_extent(const Nest &nest, const Extent &extent) {
  std::string line = "object " + std::to_string(extent.object);
  for (const Polynomial &start : extent.starts)
    line += " from " + text(nest, start);
  for (const Polynomial &end : extent.ends)
    line += " to " + text(nest, end);
  return line;
}

} // namespace

std::string dump(const Nest &nest) {
  std::string out = "Model:\n";
  for (const LoopId id : nest.loop_ids()) {
    const Loop &loop = nest.loops[id];
    out += "  " + loop_name(id) + (loop.parent != none ? " in " + loop_name(loop.parent) : "") +
           ": " + text(nest, loop.lower) + " <= " + nest.symbols[loop.counter].name +
           " <= " + text(nest, loop.upper);
    for (const Affine &limit : loop.limits)
      out += ", " + text(nest, limit) + " >= 0";
    out += (loop.gate == none ? "" : ", idle unless " + statement_name(loop.gate)) + "\n";
  }
  for (const StatementId id : nest.statement_ids()) {
    const Statement &statement = nest.statements[id];
    out += "  " + statement_name(id) +
           (statement.loop == none ? "" : " in " + loop_name(statement.loop)) + ": " +
           dump_statement(nest, statement) + "\n";
  }
  return out;
}

std::string dump(const Nest &nest, const Dependences &dependences) {
  std::string out = "Dependences:\n";
  for (const Dependence &it : dependences) {
    if (nest.statements[it.source].kind == Statement::Kind::Invariant)
      continue;
    std::string directions;
    std::string distances;
    for (const LoopId loop : nest.common_loops(it.source, it.sink)) {
      const unsigned depth = nest.loops[loop].depth;
      const std::string gap = depth ? ", " : "";
      directions += gap + "=<>*"[!!(it.less & only(loop)) + 2 * !!(it.greater & only(loop))];
      const bool fixed = depth < it.distances.size() && it.distances[depth];
      distances += gap + (fixed ? text(nest, *it.distances[depth]) : "?");
    }
    out += std::string("  ") + name_of(it.kind) + " " + statement_name(it.source) + " -> " +
           statement_name(it.sink) + " (" + directions + ")";
    out += it.distances.empty() ? "" : " distance (" + distances + ")";
    if (it.split)
      out += (it.split->kind == SplitPoint::Kind::Peel ? " peel at " : " crossing at ") +
             text(nest, it.split->at);
    out += it.test ? std::string(" by ") + it.test + "\n" : "\n";
  }
  return out;
}

std::string dump(const Nest &nest, const std::vector<GuardTerm> &guard) {
  std::string out = "Guard:\n";
  for (const GuardTerm &term : guard) {
    if (term.kind == GuardTerm::Kind::Branch)
      out += "  branch " + std::to_string(term.subject);
    else if (term.kind == GuardTerm::Kind::Bounded)
      out += "  " + term.least.to_string() + " <= " + nest.symbols[term.subject].name +
             " <= " + term.most.to_string();
    else if (term.kind == GuardTerm::Kind::Nonnegative)
      out += "  " + text(nest, term.value) + " >= 0";
    else if (term.kind == GuardTerm::Kind::Points)
      out += "  row " + text(nest, term.value) + " of object " + std::to_string(term.first.object) +
             " is object " + std::to_string(term.second.object);
    else if (term.kind == GuardTerm::Kind::Distinct)
      out += "  distinct rows of " + dump_extent(nest, term.first);
    else
      out += "  " + dump_extent(nest, term.first) + " apart from " +
             dump_extent(nest, term.second) + (term.first.lefts.empty() ? "" : ", or beside it");
    out += "\n";
  }
  return out;
}

} // namespace cleave
