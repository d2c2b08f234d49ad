#include "model/describe.h"

#include <array>
#include <cmath>

namespace cleave {
namespace {

std::string at_line(int line) { return line ? " at line " + std::to_string(line) : ""; }

} // namespace

std::string describe(const Nest &nest, StatementId statement) {
  const Statement &it = nest.statements[statement];
  const std::string name = it.text.empty() ? "" : " '" + it.text + "'";
  if (it.kind == Statement::Kind::Load)
    return (name.empty() ? "the load" : "the load of") + name + at_line(it.line);
  if (it.kind == Statement::Kind::Store)
    return (name.empty() ? "the store" : "the store to") + name + at_line(it.line);
  if (it.kind == Statement::Kind::Call)
    return (name.empty() ? "the call" : "the call to") + name + at_line(it.line);
  if (it.accesses_variable())
    return "the value" + (name.empty() ? "" : " of" + name) + (it.writes() ? " set" : " read") +
           at_line(it.line);
  return "the operation" + at_line(it.line);
}

bool is_certain(const Nest &nest, const Dependence &dependence) {
  const Statement &source = nest.statements[dependence.source];
  return !source.accesses_memory() ||
         (!source.access.subscripts.empty() &&
          source.access.object == nest.statements[dependence.sink].access.object);
}

std::string describe(const Nest &nest, const Dependence &dependence) {
  const bool certain = is_certain(nest, dependence);
  // One name then stands for several pointers, as with rows, or for any of its elements.
  const bool is_alike =
      nest.statements[dependence.sink].text == nest.statements[dependence.source].text;
  return describe(nest, dependence.sink) + (certain ? " depends on " : " may depend on ") +
         describe(nest, dependence.source) +
         (dependence.carried() ? " in an earlier iteration" : "") +
         (!certain && is_alike ? ", since their addresses cannot be compared" : "");
}

const char *name_of(Statement::Kind kind) {
  static constexpr std::array names{"invariant", "index",  "compute", "load",   "store", "init",
                                    "read",      "update", "final",   "output", "call"};
  return names.at(static_cast<unsigned>(kind));
}

const char *name_of(Dependence::Kind kind) {
  static constexpr std::array names{"scalar", "control", "flow", "anti", "output"};
  return names.at(static_cast<unsigned>(kind));
}

std::string decimal(double number) {
  const long tenths = std::lround(number * 10);
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

} // namespace cleave
