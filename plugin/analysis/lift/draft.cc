#include "analysis/lift/draft.h"

#include "analysis/lift/accesses.h"
#include "gcc/work.h"

namespace cleave {

Statement::Logic logic_of(tree_code code, tree type) {
  using Logic = Statement::Logic;
  if (code == COND_EXPR)
    return Logic::Select;
  if (TREE_CODE(type) != BOOLEAN_TYPE || TYPE_PRECISION(type) != 1)
    return Logic::Unknown;
  if (code == BIT_NOT_EXPR)
    return Logic::Not;
  return code == BIT_AND_EXPR ? Logic::And : code == BIT_IOR_EXPR ? Logic::Or : Logic::Unknown;
}

StatementId Draft::add(Statement::Kind kind, const Place &place, tree type,
                       std::vector<StatementId> operands, Source source) {
  std::vector<tree> &types = origins_.types;
  type = TYPE_MAIN_VARIANT(type);
  Statement statement;
  statement.kind = kind;
  statement.loop = place.loop;
  statement.operands = std::move(operands);
  statement.type =
      TypeId(std::find_if(types.begin(), types.end(),
                          [&](tree known) { return types_compatible_p(known, type); }) -
             types.begin());
  if (statement.type == types.size())
    types.push_back(type);
  statement.source = SourceId(origins_.sources.size());
  statement.work = idle_work(type);
  statement.line = line_of(source.location);
  origins_.sources.push_back(std::move(source));
  nest_.statements.push_back(std::move(statement));
  places_.push_back(place);
  return StatementId(places_.size() - 1);
}

StatementId Draft::compute(tree_code code, const Place &place, tree type,
                           std::vector<StatementId> operands, location_t location) {
  Source source;
  source.code = code;
  source.location = location;
  const Work work = work_of(code, type, type_of(operands.back()));
  const StatementId id = add(Statement::Kind::Compute, place, type, std::move(operands), source);
  (*this)[id].work = work;
  (*this)[id].logic = logic_of(code, type);
  return id;
}

StatementId Draft::invariant(tree value) {
  for (const StatementId known : invariants_) {
    tree other = origins_.sources[(*this)[known].source].value;
    if (types_compatible_p(TREE_TYPE(other), TREE_TYPE(value)) &&
        operand_equal_p(other, value, 0) &&
        (TREE_CODE(value) != REAL_CST ||
         real_identical(TREE_REAL_CST_PTR(other), TREE_REAL_CST_PTR(value))))
      return known;
  }
  Source source;
  source.value = value;
  invariants_.push_back(add(Statement::Kind::Invariant, {}, TREE_TYPE(value), {}, source));
  return invariants_.back();
}

StatementId Draft::load_ahead(gimple *stmt, const Access &access) {
  Source source;
  source.stmt = stmt;
  source.location = gimple_location(stmt);
  const StatementId id =
      add(Statement::Kind::Load, {}, TREE_TYPE(gimple_assign_lhs(stmt)), {}, source);
  (*this)[id].access = access;
  (*this)[id].text = accessed_name(stmt);
  return id;
}

Place Draft::place_in(basic_block block, long index) const {
  const BlockInfo *info = region_.find(block);
  return {info->loop, info->position, index};
}

Place Draft::place_before(LoopId loop) const {
  Place place = place_in(region_.loops[loop].loop->header, Place::Inits);
  place.loop = region_.loops[loop].parent;
  return place;
}

Place Draft::place_after(LoopId loop) const {
  Place place = place_in(region_.loops[loop].loop->latch, Place::Finals);
  place.loop = region_.loops[loop].parent;
  return place;
}

Origins Draft::finish() {
  std::vector<StatementId> order(places_.size());
  std::iota(order.begin(), order.end(), StatementId(0));
  std::stable_sort(order.begin(), order.end(), [&](StatementId a, StatementId b) {
    return std::tie(places_[a].block, places_[a].index) <
           std::tie(places_[b].block, places_[b].index);
  });
  nest_.rearrange(order);
  AccessId next(0);
  for (Statement &statement : nest_.statements)
    if (statement.accesses_memory())
      statement.access.id = next++;
  return std::move(origins_);
}

} // namespace cleave
