#include "model/schedule/loop_facts.h"

#include <algorithm>

#include "model/domain.h"
#include "model/schedule/coverage.h"
#include "model/schedule/order.h"

namespace cleave {
namespace {

// The memory accesses of one innermost loop.
class LoopAccesses {
public:
  LoopAccesses(const Nest &nest, const Layout &layout, NodeId loop, SolverLimit &limit)
      : nest_(nest), layout_(layout), loop_(loop), node_(layout.node(loop)),
        along_(distance_in(nest, node_.dim)), limit_(limit) {
    for (const StepId id : layout.steps(loop))
      if (statement(id).accesses_memory())
        accesses_.push_back(id);
    for (const NodeId id : layout.path(layout.site(loop).parent))
      if (layout.node(id).kind == Node::Kind::For)
        around_.push_back(&layout.node(id));
  }

  void add_facts_to(LoopFacts &facts) const {
    std::vector<StepId> staying;
    for (const StepId id : accesses_)
      if (can_hoist(id))
        facts.hoisted.insert(id);
      else
        staying.push_back(id);
    if (node_.grouping.mode == Grouping::Mode::Delegated && are_independent(staying))
      facts.independent.insert(loop_);
    if (node_.grouping.mode != Grouping::Mode::Serial)
      return;
    for (const StepId id : staying)
      if (const StepId store = writer_one_iteration_back(id); store != none)
        facts.forwarded[id] = store;
    for (const StepId id : staying)
      if (can_sink(id, facts))
        facts.sunk.insert(id);
  }

private:
  StatementId id_of(StepId step) const { return layout_.step(step).statement; }
  const Statement &statement(StepId step) const { return nest_.statements[id_of(step)]; }
  Polynomial offset(StepId step) const {
    return layout_.step(step).bound(statement(step).access.offset);
  }
  Polynomial stride(StepId step) const {
    return offset(step).coefficient(variable_of(nest_, node_.dim));
  }
  bool conflict(StepId a, StepId b) const {
    return nest_.may_conflict(id_of(a), id_of(b)) || nest_.may_conflict(id_of(b), id_of(a));
  }
  // It has a known address, and runs in every iteration.
  bool is_plain(StepId step) const {
    return statement(step).access.affine() && statement(step).predicate == none &&
           layout_.site(layout_.block_of(step)).parent == loop_;
  }

  // The collisions of A and B within one run of the loop, for any copies of the groups around it.
  System collisions_within(StepId a, StepId b) const {
    System system = collisions(nest_, layout_, a, b);
    for (const Node *outer : around_) {
      const Affine distance = distance_in(nest_, outer->dim);
      const Affine most(outer->grouping.width() - 1);
      system.require_nonnegative(most - distance);
      system.require_nonnegative(most + distance);
    }
    return system;
  }
  bool never_collide(StepId a, StepId b) const {
    return !conflict(a, b) || proved_empty(collisions_within(a, b), limit_);
  }
  bool never(System pairs, const Affine &nonnegative) const {
    pairs.require_nonnegative(nonnegative);
    return proved_empty(pairs, limit_);
  }
  // Whether each of PAIRS is within one copy, and one lane, of each group around the loop.
  bool keep_to_their_copy(const System &pairs) const {
    return std::all_of(around_.begin(), around_.end(), [&](const Node *outer) {
      const Affine distance = distance_in(nest_, outer->dim);
      return !outer->is_jammed() ||
             (never(pairs, distance - Affine(1)) && never(pairs, -distance - Affine(1)));
    });
  }

  bool can_hoist(StepId load) const {
    return !statement(load).writes() && is_plain(load) && stride(load) == Polynomial() &&
           std::all_of(accesses_.begin(), accesses_.end(),
                       [&](StepId other) { return never_collide(load, other); });
  }

  // Whether STORE writes the bytes that LOAD, which comes before it, reads in the next iteration.
  bool feeds(StepId store, StepId load) const {
    return statement(store).writes() && store > load && is_plain(store) &&
           statement(store).type == statement(load).type &&
           statement(store).access.object == statement(load).access.object &&
           offset(store) == offset(load) + stride(load);
  }

  // The store that feeds LOAD, if nothing else writes those bytes in between; or none.
  StepId writer_one_iteration_back(StepId load) const {
    if (statement(load).writes() || !is_plain(load))
      return none;
    const auto writer = std::find_if(accesses_.begin(), accesses_.end(),
                                     [&](StepId store) { return feeds(store, load); });
    if (writer == accesses_.end() || !conflict(*writer, load))
      return none;
    for (const StepId store : accesses_) {
      if (!conflict(store, load))
        continue;
      // Only stores of the load's iteration and of the one before can come in between.
      System near = collisions_within(store, load);
      near.require_nonnegative(along_);
      near.require_nonnegative(Affine(1) - along_);
      // A store that comes after the load in its own copy and iteration does no harm.
      const bool is_harmless = store >= *writer ? keep_to_their_copy(near) &&
                                                      (store == *writer || never(near, along_ - 1))
                               : store > load ? keep_to_their_copy(near)
                                              : proved_empty(near, limit_);
      if (!is_harmless)
        return none;
    }
    return *writer;
  }

  bool can_sink(StepId store, const LoopFacts &facts) const {
    if (!statement(store).writes() || !is_plain(store) || stride(store) != Polynomial())
      return false;
    return std::all_of(accesses_.begin(), accesses_.end(), [&](StepId other) {
      if (other == store)
        return keep_to_their_copy(collisions_within(store, store));
      const auto forwarded = facts.forwarded.find(other);
      return (forwarded != facts.forwarded.end() && forwarded->second == store) ||
             never_collide(store, other);
    });
  }

  bool is_contiguous(StepId step) const {
    const Polynomial moved = stride(step);
    return statement(step).access.affine() && moved.is_constant() &&
           abs(moved.constant()) == statement(step).access.size;
  }

  bool are_independent(const std::vector<StepId> &steps) const {
    for (const StepId a : steps)
      for (const StepId b : steps)
        if (conflict(a, b) && !allow_lock_step(a, b))
          return false;
    return true;
  }

  // The vectorizer keeps contiguous accesses in the order of the text, so a dependence from one to
  // a later one survives. It regroups other accesses, and under `safelen` it notices only that two
  // have the same address and the same type. With two types it may swap them within an iteration.
  bool allow_lock_step(StepId a, StepId b) const {
    const bool is_single = !layout_.site(loop_).jammed && statement(a).type == statement(b).type;
    const bool in_order = is_single && is_contiguous(a) && is_contiguous(b);
    if (in_order && a < b)
      return true;
    const Access &first = statement(a).access;
    const bool same_address = first.affine() && first.object == statement(b).access.object &&
                              statement(a).type == statement(b).type && offset(a) == offset(b);
    const System pairs = collisions_within(a, b);
    if (in_order || (same_address && keep_to_their_copy(pairs)))
      return never(pairs, along_ - Affine(1));
    return never(pairs, along_);
  }

  const Nest &nest_;
  const Layout &layout_;
  NodeId loop_;
  const Node &node_;
  Affine along_; // The distance of two instances in the loop's dimension.
  SolverLimit &limit_;
  std::vector<StepId> accesses_;
  std::vector<const Node *> around_; // The Fors.
};

bool fills_a_vector(const Nest &nest, const Layout &layout, NodeId id, SolverLimit &limit) {
  const Node &loop = layout.node(id);
  const NodeId parent = layout.site(id).parent;
  DimSet mentioned = 0;
  for (const Affine &row : loop.rows)
    mentioned |= dims_in(nest, row);
  if (mentioned & ~only(loop.dim) & (layout.site(id).jammed | ~layout.site(id).open))
    return false;
  for (const NodeId above : layout.path(parent))
    if (const Node &strip = layout.node(above); strip.dim == loop.dim)
      if (strip.rows != loop.rows || shortest_strip(layout, above) < loop.grouping.fewest())
        return false;

  // A lower and an upper row add up to the distance between the two ends.
  const Variable variable = variable_of(nest, loop.dim);
  std::vector<Affine> spans;
  for (const Affine &lower : loop.rows)
    for (const Affine &upper : loop.rows) {
      if (abs(lower.coefficient(variable)) != 1)
        return false;
      if (lower.coefficient(variable) == 1 && upper.coefficient(variable) == -1)
        spans.push_back(lower + upper - Affine(loop.grouping.fewest() - 1));
    }
  return Coverage(nest, layout, limit).hold_in(id, spans);
}

} // namespace

unsigned shortest_strip(const Layout &layout, NodeId strip) {
  unsigned shortest = 1;
  for (const NodeId id : layout.subtree(strip))
    if (const Node &node = layout.node(id); node.dim == layout.node(strip).dim &&
                                            node.grouping.remainder != Grouping::Remainder::Scalar)
      shortest = std::max(shortest, node.grouping.fewest());
  // The last strip is filled up from the one before, which must keep as many.
  return 2 * shortest <= layout.node(strip).width ? shortest : 1;
}

LoopFacts find_loop_facts(const Nest &nest, const Layout &layout, SolverLimit &limit) {
  LoopFacts facts;
  for (const NodeId id : layout.nodes()) {
    if (layout.is_innermost(id))
      LoopAccesses(nest, layout, id, limit).add_facts_to(facts);
    if (const Grouping &grouping = layout.node(id).grouping;
        grouping.remainder != Grouping::Remainder::Scalar &&
        (grouping.fewest() == 1 || fills_a_vector(nest, layout, id, limit)))
      facts.fill_a_vector.insert(id);
  }
  return facts;
}

} // namespace cleave
