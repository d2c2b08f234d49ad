#include "analysis/lift/predicates.h"

#include "gcc/blocks.h"

namespace cleave {

Predicates::Predicates(Lifted &lifted, Conditions &conditions, Draft &draft,
                       std::function<StatementId(tree)> value_of)
    : lifted_(lifted), conditions_(conditions), draft_(draft), value_of_(std::move(value_of)) {
  for (LoopId loop = 0; loop < lifted.region.loops.size(); loop++)
    approaches_.push_back(find_approach(loop));
}

PathId Predicates::find_approach(LoopId loop) {
  const std::vector<Path> &paths = lifted_.region.paths;
  PathId path = paths[lifted_.region.loops[loop].entry].parent;
  for (; paths[path].kind == Path::Kind::Branch && paths[path].loop == none;
       path = paths[path].parent) {
    const std::optional<std::vector<Affine>> rows = conditions_.rows(paths[path].taken);
    const Where inside = conditions_.where(paths[path].parent, loop);
    if (!rows || !std::all_of(rows->begin(), rows->end(), [&](const Affine &row) {
          return lifted_.assumptions.proves(lifted_.nest.expand(row), inside);
        }))
      break;
  }
  return path;
}

StatementId Predicates::of(PathId path) {
  const Path &it = lifted_.region.paths[path];
  if (it.kind == Path::Kind::Always)
    return none;
  if (it.kind == Path::Kind::Entry)
    return of(approaches_[it.loop]);
  if (const auto found = known_.find(path); found != known_.end())
    return found->second;
  if (it.kind == Path::Kind::Branch)
    return known_[path] = of_branch(it);
  StatementId any = of(it.members[0]);
  for (std::size_t i = 1; i < it.members.size(); i++)
    any = draft_.compute(BIT_IOR_EXPR, draft_.place_in(it.block, Place::Joins), boolean_type_node,
                         {any, of(it.members[i])}, UNKNOWN_LOCATION);
  return known_[path] = any;
}

StatementId Predicates::of_branch(const Path &path) {
  const Place place = draft_.place_in(path.taken->src, Place::Test);
  StatementId taken = of_test(path.taken->src);
  if (path.taken->flags & EDGE_FALSE_VALUE)
    taken = draft_.compute(BIT_NOT_EXPR, place, boolean_type_node, {taken}, UNKNOWN_LOCATION);
  const StatementId before = of(path.parent);
  if (before == none && path.loop != none)
    lifted_.nest.loops[path.loop].continues = taken;
  if (before == none)
    return taken;
  return draft_.compute(BIT_AND_EXPR, place, boolean_type_node, {before, taken}, UNKNOWN_LOCATION);
}

StatementId Predicates::of_test(basic_block block) {
  if (const auto found = tests_.find(block->index); found != tests_.end())
    return found->second;
  const gcond *test = test_ending(block);
  // A comparison that can raise an exception runs only where the original's does.
  const StatementId predicate =
      gimple_could_trap_p(test) ? of(lifted_.region.find(block)->path) : none;
  const StatementId id = draft_.compute(
      gimple_cond_code(test), draft_.place_in(block, Place::Test), boolean_type_node,
      {value_of_(gimple_cond_lhs(test)), value_of_(gimple_cond_rhs(test))}, gimple_location(test));
  draft_[id].predicate = predicate;
  Work &work = draft_[id].work;
  work.may_trap = work.was_branch = predicate != none;
  work.maskable = !work.may_trap;
  return tests_[block->index] = id;
}

} // namespace cleave
