#include "analysis/lift/carried.h"

#include "analysis/lift/accesses.h"
#include "gcc/remarks.h"

namespace cleave {

StatementId CarriedVariables::read(gphi *phi) {
  basic_block header = gimple_bb(phi);
  const Variable &variable =
      variable_for(region_.find(header)->loop, phi,
                   PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(header->loop_father)));
  return access(Statement::Kind::Read, variable, draft_.place_in(header, Place::Reads), {});
}

StatementId CarriedVariables::read_last(tree name, LoopId loop) {
  class loop *source = region_.loops[loop].loop;
  gphi *carrier = nullptr;
  for (gphi_iterator it = gsi_start_phis(source->header); !gsi_end_p(it); gsi_next(&it))
    if (PHI_ARG_DEF_FROM_EDGE(it.phi(), loop_latch_edge(source)) == name)
      carrier = it.phi();
  Variable &variable = variable_for(loop, carrier, name);
  if (variable.final == none)
    variable.final = access(Statement::Kind::Final, variable, draft_.place_after(loop), {});
  return variable.final;
}

void CarriedVariables::finish() {
  // Each may bring up more of its kind.
  for (unsigned number = 0; number < nest_.variables; number++)
    finish(variables_[number]);
}

CarriedVariables::Variable &CarriedVariables::variable_for(LoopId loop, gphi *phi, tree next) {
  for (Variable &known : variables_)
    if (known.loop == loop && known.phi == phi && known.next == next)
      return known;
  variables_.push_back({loop, phi, next, CarriedId(nest_.variables++)});
  return variables_.back();
}

StatementId CarriedVariables::access(Statement::Kind kind, const Variable &variable,
                                     const Place &place, std::vector<StatementId> operands) {
  tree name = variable.phi ? gimple_phi_result(variable.phi) : variable.next;
  Source source;
  if (TREE_CODE(variable.next) == SSA_NAME)
    source.location = gimple_location(SSA_NAME_DEF_STMT(variable.next));
  const StatementId id = draft_.add(kind, place, TREE_TYPE(name), std::move(operands), source);
  Statement &made = draft_[id];
  made.variable = variable.number;
  made.carrier = variable.loop;
  made.text = user_name(name);
  made.line = made.line ? made.line : nest_.loops[variable.loop].line;
  return id;
}

// The first value of PHI. If that was loaded or stored just before the nest and the next is loaded
// too, it is loaded again, which shows that the variable only holds an element of an array.
StatementId CarriedVariables::first_value(gphi *phi, StatementId next) {
  using Kind = Statement::Kind;
  tree name = PHI_ARG_DEF_FROM_EDGE(phi, loop_preheader_edge(gimple_bb(phi)->loop_father));
  tree state = region_.memory_at_entry();
  if (gimple_bb(phi) != region_.root->header || !state || TREE_CODE(name) != SSA_NAME ||
      (draft_[next].kind != Kind::Load && draft_[next].kind != Kind::Read))
    return value_of_(name);
  gimple *stmt = SSA_NAME_DEF_STMT(name);
  if (!gimple_assign_load_p(stmt) || gimple_vuse(stmt) != state) {
    stmt = SSA_NAME_DEF_STMT(state);
    if (!gimple_assign_single_p(stmt) || gimple_assign_rhs1(stmt) != name)
      return value_of_(name);
  }
  if (gimple_has_volatile_ops(stmt) || stmt_could_throw_p(cfun, stmt))
    return value_of_(name);
  const Access element = lift_access(stmt, false, region_, symbols_, forms_, conditions_);
  return element.affine() ? draft_.load_ahead(stmt, element) : value_of_(name);
}

void CarriedVariables::finish(const Variable &variable) {
  using Kind = Statement::Kind;
  const LoopId id = variable.loop;
  class loop *loop = region_.loops[id].loop;
  const StatementId next = value_of_(variable.next);
  std::vector<StatementId> initial;
  if (variable.phi && id == first_loop && region_.starts_late()) {
    Source source;
    source.starts = variable.phi;
    initial = {
        draft_.add(Kind::Invariant, {}, TREE_TYPE(gimple_phi_result(variable.phi)), {}, source)};
  } else if (variable.phi) {
    initial = {first_value(variable.phi, next)};
  }
  access(Kind::Init, variable, draft_.place_before(id), initial);
  access(Kind::Update, variable, draft_.place_in(loop->latch, Place::Updates), {next});
}

} // namespace cleave
