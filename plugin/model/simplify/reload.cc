#include "model/simplify/reload.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;

StatementId find(const Nest &nest, CarriedId variable, Kind kind) {
  for (const StatementId id : nest.statement_ids())
    if (nest.statements[id].kind == kind && nest.statements[id].variable == variable)
      return id;
  return none;
}

// Whether ACCESS reads or writes the value that ASSIGNMENT, an Init or Update, gives its variable,
// and no store between the two can change that element.
bool still_in_memory(const Nest &nest, StatementId access, StatementId assignment) {
  const Statement &it = nest.statements[access];
  const Statement &later = nest.statements[assignment];
  if (!it.accesses_memory() || !it.access.affine() || it.loop != later.loop ||
      later.operands.empty() || later.operands[0] != (it.writes() ? it.operands[0] : access))
    return false;
  for (const StatementId between : IdRange<StatementId>(access + 1, assignment))
    if (nest.statements[between].writes() && nest.may_conflict(access, between))
      return false;
  return true;
}

// READ as a load of what the iteration before loaded, if the first value is from there too, and
// the number of the access that had that first value.
std::optional<std::pair<Statement, AccessId>> as_load(const Nest &nest, const Statement &read) {
  const Loop &loop = nest.loops[read.loop];
  const StatementId init = find(nest, read.variable, Kind::Init);
  const StatementId update = find(nest, read.variable, Kind::Update);
  const StatementId next = nest.statements[update].operands[0];
  Statement load = nest.statements[next];
  if (load.kind != Kind::Load || !still_in_memory(nest, next, update) || loop.gate != none ||
      !loop.limits.empty() || (load.predicate != none && load.predicate != loop.continues))
    return std::nullopt;
  load.predicate = none;
  load.work.frequency = 1;
  load.access.reads_ahead = false;
  load.access.offset -= load.access.offset.coefficient(loop.counter);
  const Polynomial start = load.access.offset.substituted(loop.counter, nest.expand(loop.lower));
  for (const StatementId id : IdRange<StatementId>(init)) {
    const Statement &first = nest.statements[id];
    if (still_in_memory(nest, id, init) && first.access.object == load.access.object &&
        first.access.offset == start && load.access.claims_no_more_than(first.access) &&
        (first.predicate == none || first.predicate == loop.entered))
      return std::pair(load, first.access.id);
  }
  return std::nullopt;
}

} // namespace

bool reload_carried_elements(Nest &nest) {
  bool any = false;
  for (bool changed = true; changed; any |= changed) {
    changed = false;
    for (Statement &statement : nest.statements)
      if (const auto load =
              statement.kind == Kind::Read ? as_load(nest, statement) : std::nullopt) {
        statement = load->first;
        // The element is one further back, so it may conflict with what the first access did too.
        statement.access.id = nest.combine_conflicts(load->first.access.id, load->second);
        changed = true;
      }
  }
  return any;
}

} // namespace cleave
