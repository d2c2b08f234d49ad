#include "analysis/lift/walk.h"

#include "analysis/lift/effects.h"
#include "analysis/lift/invariants.h"
#include "gcc/blocks.h"

namespace cleave {
namespace {

Refusal irregular() { return Refusal{"irregular-control-flow", "its control flow is irregular"}; }

edge other_edge(edge one) { return EDGE_SUCC(one->src, EDGE_SUCC(one->src, 0) == one); }

bool leads_to_inner_loop(edge taken) {
  if (!single_pred_p(taken->dest))
    return false;
  for (class loop *inner = taken->src->loop_father->inner; inner; inner = inner->next)
    if (dominated_by_p(CDI_DOMINATORS, inner->header, taken->dest))
      return true;
  return false;
}

// Whether EXIT's test is the first thing in an iteration of LOOP, and more follows.
bool tests_first(const class loop *loop, edge exit) {
  const gimple *first = gsi_stmt(gsi_start_nondebug_after_labels_bb(loop->header));
  return first == test_ending(exit->src) &&
         !(other_edge(exit)->dest == loop->latch && empty_block_p(loop->latch));
}

class Walker {
public:
  Walker(Region &region, bool remove_checks)
      : region_(region), invariants_(region), remove_checks_(remove_checks) {
    region.paths.emplace_back();
  }

  MaybeRefusal walk_loop(class loop *loop, LoopId parent, PathId outside) {
    Result<edge> exit = regular_exit(loop);
    if (!exit) {
      region_.uncounted = loop;
      return exit.refusal();
    }
    const LoopId id(region_.loops.size());
    const PathId entry = add({Path::Kind::Entry, outside, id, nullptr, {}, nullptr});
    region_.loops.push_back({loop, parent, *exit, entry});
    region_.events.push_back({Event::Kind::Enter, id, nullptr});
    if (loop == region_.root && !loop->inner && region_.sequels.empty() && !region_.is_prefix)
      region_.rotated = tests_first(loop, *exit) && can_replay(test_ending(loop->header));
    const unsigned checks_before = region_.checks;
    const std::size_t first_event = region_.events.size();

    std::vector<basic_block> ready;
    visit(loop->header, id, entry, ready);
    while (!ready.empty()) {
      basic_block block = ready.back();
      ready.pop_back();
      const PathId path = merge(block);
      if (block->loop_father == loop)
        visit(block, id, path, ready);
      else if (MaybeRefusal refusal = pass_inner_loop(block->loop_father, id, path, ready))
        return refusal;
    }
    if (!region_.find(loop->latch))
      return irregular();
    // What follows is reached only if the checks pass in all iterations, not just the first.
    if (region_.checks != checks_before) {
      certain_ &=
          std::all_of(region_.events.begin() + static_cast<long>(first_event), region_.events.end(),
                      [&](const Event &event) { return is_foreseeable(event); });
      if (certain_ && parent != none)
        region_.events.push_back({Event::Kind::Milestone, parent, nullptr, false, nullptr, id});
    }
    return std::nullopt;
  }

  // The guard repeats the tests on the way.
  MaybeRefusal walk_sequel(const Sequel &sequel) {
    region_.edge_paths[sequel.way[0]] = 0;
    for (auto taken = sequel.way.begin() + 1; taken != sequel.way.end(); ++taken) {
      basic_block block = (*taken)->src;
      enter(block, none, 0);
      region_.edge_paths[*taken] = 0;
      const gcond *test = test_ending(block);
      if (!test)
        continue;
      if (!is_invariant(test))
        return irregular();
      certain_ &= !may_be_stale(test);
      region_.events.push_back({Event::Kind::Branch, none, *taken, true});
    }
    return walk_loop(sequel.loop, none, 0);
  }

private:
  bool is_invariant(const gcond *test) {
    return invariants_.holds(gimple_cond_lhs(test)) && invariants_.holds(gimple_cond_rhs(test)) &&
           !FLOAT_TYPE_P(TREE_TYPE(gimple_cond_lhs(test)));
  }

  bool may_be_stale(const gcond *test) const {
    return invariants_.may_be_stale(gimple_cond_lhs(test)) ||
           invariants_.may_be_stale(gimple_cond_rhs(test));
  }

  void enter(basic_block block, LoopId loop, PathId path) {
    region_.info[block->index] = {static_cast<unsigned>(region_.blocks.size()), loop, path,
                                  certain_ && always(path)};
    region_.blocks.push_back(block);
  }

  // Whether the outcome of EVENT in each iteration follows from what the guard can load, whatever
  // the nest stores.
  bool is_foreseeable(const Event &event) {
    if (!event.taken && !event.call)
      return true;
    for (tree name : names_used_by(event.statement()))
      for (gimple *load : invariants_.loads_under(name, true))
        if (!is_access(load) || !invariants_.holds(gimple_assign_lhs(load)) ||
            invariants_.exposed(load))
          return false;
    return true;
  }

  // What follows a sanitizer's check is reached only if it passes in the first iteration.
  void add_sanitizer_checks(basic_block block, LoopId loop) {
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it)) {
      if (!is_sanitizer_check(gsi_stmt(it)))
        continue;
      for (tree name : names_used_by(gsi_stmt(it)))
        certain_ = certain_ && is_known_at_first(name);
      region_.checks++;
      region_.events.push_back(
          {Event::Kind::Check, loop, nullptr, false, as_a<gcall *>(gsi_stmt(it)), none, true});
      if (certain_)
        region_.events.push_back({Event::Kind::Milestone, loop, nullptr});
      else
        region_.info[block->index].reached = false;
    }
  }

  // Whether NAME comes only from counters, and from invariant loads that no earlier store changes.
  bool is_known_at_first(tree name) {
    const std::vector<gimple *> loads = invariants_.loads_under(name);
    return std::all_of(loads.begin(), loads.end(),
                       [&](gimple *load) {
                         return is_access(load) && invariants_.holds(gimple_assign_lhs(load));
                       }) &&
           !invariants_.may_be_stale(name);
  }

  // Whether the guard can tell that EXIT is never taken. GCC makes such an exit of the way round an
  // inner loop, where that shows the outer loop to be in its last iteration.
  bool is_decided_ahead(edge exit) const {
    const gcond *test = test_ending(exit->src);
    const auto is_given = [&](tree value) {
      return !region_.defines(value) && !FLOAT_TYPE_P(TREE_TYPE(value)) &&
             Invariants(region_).holds(value);
    };
    return region_.sequels.empty() && (!region_.is_prefix || region_.group) && !fails(exit) &&
           !region_.contains(exit->dest) && is_given(gimple_cond_lhs(test)) &&
           is_given(gimple_cond_rhs(test));
  }

  Result<edge> regular_exit(class loop *loop) const {
    const gcond *counting = counting_test(loop);
    edge regular = nullptr;
    for (edge exit : get_loop_exit_edges(loop)) {
      const gcond *test = test_ending(exit->src);
      if (!test)
        return irregular();
      if (test != counting && is_decided_ahead(exit))
        continue;
      if (region_.is_prefix && loop == region_.root && !fails(exit)) {
        regular = exit;
      } else if (test != counting && fails(exit) && !region_.contains(exit->dest)) {
        if (!remove_checks_ && !is_assumption(exit->dest))
          return Refusal{"checks-kept", "the check" + at_line(test) + " can end it early"};
      } else if (regular || exit->src->loop_father != loop ||
                 !dominated_by_p(CDI_DOMINATORS, loop->latch, exit->src) ||
                 (loop != region_.root && exit->dest->loop_father != loop_outer(loop))) {
        return Refusal{"several-exits", "it has more than one exit, one of them" + at_line(test)};
      } else {
        regular = exit;
      }
    }
    if (!regular)
      return Refusal{"not-countable", "it is not known to end"};
    return regular;
  }

  // Whether the guard can make TEST, which uses only the header's PHIs and values from outside.
  bool can_replay(const gcond *test) {
    const auto known = [&](tree value) {
      if (region_.defines(value))
        value = PHI_ARG_DEF_FROM_EDGE(as_a<gphi *>(SSA_NAME_DEF_STMT(value)),
                                      loop_preheader_edge(region_.root));
      return invariants_.holds(value);
    };
    return known(gimple_cond_lhs(test)) && known(gimple_cond_rhs(test));
  }

  PathId add(Path path) {
    region_.paths.push_back(std::move(path));
    return region_.paths.size() - 1;
  }

  MaybeRefusal pass_inner_loop(class loop *inner, LoopId parent, PathId path,
                               std::vector<basic_block> &ready) {
    if (path == none)
      return irregular();
    if (const OpaqueLoop *opaque = region_.opaque_at(inner->header)) {
      for (edge exit : opaque->join->preds)
        if (opaque->contains(exit->src))
          follow(exit, path, ready);
      return std::nullopt;
    }
    const LoopId id(region_.loops.size());
    if (MaybeRefusal refusal = walk_loop(inner, parent, path))
      return refusal;
    follow(region_.loops[id].exit, path, ready);
    return std::nullopt;
  }

  // Records that TAKEN is taken on PATH, or never if that is none.
  void follow(edge taken, PathId path, std::vector<basic_block> &ready) {
    if (path != none)
      region_.edge_paths[taken] = path;
    basic_block next = taken->dest;
    const bool header = next == next->loop_father->header;
    if (header ? taken->src != next->loop_father->latch
               : ++arrived_[next->index] == EDGE_COUNT(next->preds))
      ready.push_back(next);
  }

  // Puts the parent in place of two paths that are the sides of one branch, if there are such.
  bool join_sides(std::vector<PathId> &members) const {
    for (auto a = members.begin(); a != members.end(); ++a)
      for (auto b = std::next(a); b != members.end(); ++b) {
        const Path &first = region_.paths[*a];
        const Path &second = region_.paths[*b];
        if (!first.taken || !second.taken || first.taken->src != second.taken->src)
          continue;
        const PathId parent = first.parent;
        members.erase(b);
        members.erase(a);
        add_member(members, parent);
        return true;
      }
    return false;
  }

  void add_member(std::vector<PathId> &members, PathId path) const {
    const std::vector<PathId> &inner = region_.paths[path].members;
    if (inner.empty())
      members.push_back(path);
    members.insert(members.end(), inner.begin(), inner.end());
  }

  // The path on which BLOCK runs; none if it never does.
  PathId merge(basic_block block) {
    std::vector<PathId> members;
    std::vector<PathId> arriving;
    for (edge incoming : region_.edges_into(block))
      arriving.push_back(region_.edge_paths.at(incoming));
    if (arriving.size() <= 1)
      return arriving.empty() ? none : arriving[0];
    for (const PathId path : arriving)
      add_member(members, path);
    while (join_sides(members)) {
    }
    return members.size() == 1 ? members[0]
                               : add({Path::Kind::Merge, none, none, nullptr, members, block});
  }

  bool always(PathId path) const {
    while (region_.paths[path].kind == Path::Kind::Entry)
      path = region_.paths[path].parent;
    return region_.paths[path].kind == Path::Kind::Always;
  }

  void visit(basic_block block, LoopId loop, PathId path, std::vector<basic_block> &ready) {
    if (path != none) {
      enter(block, loop, path);
      add_sanitizer_checks(block, loop);
    }
    edge assumed = path == none || single_succ_p(block) ? nullptr : assume(block, loop);
    for (edge out : block->succs) {
      if (loop_exit_edge_p(block->loop_father, out))
        continue;
      if (path == none || single_succ_p(block) || assumed) {
        follow(out, !assumed || out == assumed ? path : none, ready);
        continue;
      }
      const bool stays = other_edge(out) == region_.loops[loop].exit;
      if (stays)
        region_.events.push_back({Event::Kind::Leave, loop, out, region_.rotated});
      if (stays && region_.rotated)
        follow(out, path, ready);
      else
        follow(out, add({Path::Kind::Branch, path, stays ? loop : none, out, {}, nullptr}), ready);
    }
  }

  // Whether the other way out of TAKEN's block ends a prefix.
  bool passes_stop(edge taken) const {
    edge other = other_edge(taken);
    return region_.is_prefix && taken->src->loop_father == region_.root &&
           (loop_exit_edge_p(region_.root, other)
                ? !is_assumption(other->dest)
                : std::any_of(region_.rings.begin(), region_.rings.end(),
                              [&](const Ring &it) { return it.kept == taken; }));
  }

  // The edge out of BLOCK that is promised, or that the guard will show, to be always taken, if
  // any.
  edge assume(basic_block block, LoopId loop) {
    const gcond *test = test_ending(block);
    tree left = gimple_cond_lhs(test);
    tree right = gimple_cond_rhs(test);
    for (edge taken : block->succs)
      if (edge other = other_edge(taken); other != region_.loops[loop].exit &&
                                          loop_exit_edge_p(block->loop_father, other) &&
                                          is_decided_ahead(other)) {
        region_.events.push_back({Event::Kind::Branch, loop, taken, true});
        return taken;
      }
    for (edge taken : block->succs)
      if (passes_stop(taken)) {
        certain_ = false;
        return region_.stops.emplace_back(taken);
      }
    for (edge taken : block->succs) {
      edge other = other_edge(taken);
      const bool check = loop_exit_edge_p(block->loop_father, other)
                             ? other != region_.loops[loop].exit
                             : remove_checks_ && is_report(other->dest) &&
                                   !loop_exit_edge_p(block->loop_father, taken);
      if (check && is_assumption(other->dest))
        return taken;
      if (!check && (loop_exit_edge_p(block->loop_father, other) || !leads_to_inner_loop(taken) ||
                     leads_to_inner_loop(other)))
        continue;
      const bool invariant = is_invariant(test);
      if (!invariant && !check)
        continue;
      const bool replayed =
          invariant || (region_.find(block)->reached && invariants_.known_at_first(left) &&
                        invariants_.known_at_first(right));
      certain_ &= replayed && !may_be_stale(test);
      region_.checks += check;
      // A rehearsal may come before the guard's own test.
      if (region_.is_prefix && !region_.group && loop == first_loop)
        region_.stops.push_back(taken);
      region_.events.push_back({invariant ? Event::Kind::Branch : Event::Kind::Check, loop, taken,
                                replayed, nullptr, none, check});
      return taken;
    }
    return nullptr;
  }

  Region &region_;
  Invariants invariants_;
  bool remove_checks_;
  bool certain_ = true;             // The guard can still tell that the walk gets this far.
  std::map<int, unsigned> arrived_; // By block index: its edges that have been followed.
};

} // namespace

MaybeRefusal walk_region(Region &region, bool remove_checks) {
  Walker walker(region, remove_checks);
  if (MaybeRefusal refusal = walker.walk_loop(region.root, none, 0))
    return refusal;
  for (const Sequel &sequel : region.sequels)
    if (MaybeRefusal refusal = walker.walk_sequel(sequel))
      return refusal;
  // The screen has not looked into these.
  for (basic_block block : region.blocks)
    if (remove_checks && is_report(block))
      return irregular();
  return std::nullopt;
}

} // namespace cleave
