#include "model/schedule/verify.h"

#include <algorithm>

#include "model/describe.h"
#include "model/domain.h"
#include "model/schedule/order.h"

namespace cleave {
namespace {

using Kind = Statement::Kind;

class Verifier {
public:
  Verifier(const Nest &nest, const Storage &storage, SolverLimit &limit)
      : nest_(nest), storage_(storage), leaves_(storage.leaves), limit_(limit) {}

  bool covers_effects(const Node &schedule) const {
    std::vector<StatementId> expected;
    for (StatementId id = 0; id < nest_.statements.size(); id++)
      if (nest_.statements[id].has_effect())
        expected.push_back(id);
    return effects_of(schedule) == expected;
  }

  // The path opens each loop around the statement once, and no other. Whatever bounds an opened
  // counter can be computed by then.
  bool well_nested(const Leaf &leaf) const {
    const LoopSet around = nest_.chain_set(nest_.statements[leaf.statement()].loop);
    LoopSet open = 0;
    LoopSet tiled = 0;
    for (std::size_t i = 0; i < leaf.path.size(); i++) {
      const Node &node = *leaf.path[i];
      if (node.kind == Node::Kind::Split &&
          (open || tiled || nest_.loops_in(node.condition) != only(0) || !(around & only(0))))
        return false;
      if (node.loop == none)
        continue;
      const Node *tile = leaf.tile_of(node.loop, i);
      if ((open & only(node.loop)) || !(around & only(node.loop)) ||
          (nest_.chain_set(nest_.loops[node.loop].parent) & ~(open | tiled)))
        return false;
      if (node.kind == Node::Kind::Tile
              ? tile || node.width == 0 || (node.unrolled && !rectangular(leaf, i))
              : node.unrolled != (tile && tile->unrolled))
        return false;
      (node.kind == Node::Kind::Tile ? tiled : open) |= only(node.loop);
    }
    return open == around;
  }

  bool inputs_arrive(unsigned user) const {
    const Storage::Wiring &wiring = storage_.wiring[user];
    const std::vector<StatementId> inputs = statement(user).inputs();
    for (std::size_t i = 0; i < inputs.size(); i++) {
      const Statement &made = nest_.statements[inputs[i]];
      if (made.kind == Kind::Invariant)
        continue;
      const unsigned producer = wiring.producers[i];
      if (producer >= user || leaves_[producer].statement() != inputs[i] || inputs[i] >= id(user) ||
          (nest_.chain_set(made.loop) & ~nest_.chain_set(statement(user).loop)))
        return false;
      const std::size_t shared = shared_depth(leaves_[producer], leaves_[user]);
      const auto &path = leaves_[producer].path;
      if (std::any_of(path.begin() + static_cast<long>(shared) - 1, path.end(),
                      [](const Node *node) { return node->kind == Node::Kind::Split; }) ||
          sole_writer(wiring.inputs[i]) != producer ||
          !distinguishes(storage_.slots[wiring.inputs[i]], leaves_[user], made.loop, shared))
        return false;
    }
    return true;
  }

  // FIRST and SECOND access one carried variable.
  bool share_variable(unsigned first, unsigned second) const {
    return home_of(first) == home_of(second) &&
           distinguishes(storage_.slots[home_of(first)], leaves_[first],
                         nest_.loops[statement(first).carrier].parent,
                         shared_depth(leaves_[first], leaves_[second]));
  }

  // Every access to the variable below the Tile goes through the buffer, and all reads of a strip
  // follow all of its updates.
  bool delay_holds(unsigned slot) const {
    const Node *tile = storage_.slots[slot].tiles[0];
    unsigned update = none;
    for (unsigned leaf = 0; leaf < leaves_.size(); leaf++) {
      const auto &path = leaves_[leaf].path;
      const auto at = std::find(path.begin(), path.end(), tile);
      const bool uses = storage_.wiring[leaf].variable == slot;
      if (uses != (at != path.end() && statement(leaf).accesses_variable() &&
                   home_of(leaf) == storage_.slots[slot].home))
        return false;
      if (!uses)
        continue;
      const LoopId carrier = statement(leaf).carrier;
      if (tile->loop != carrier || tile->unrolled ||
          leaves_[leaf].open_loops(at - path.begin()) != (nest_.chain_set(carrier) ^ only(carrier)))
        return false;
      if (update == none && statement(leaf).kind == Kind::Update)
        update = leaf;
      else if (update == none || statement(leaf).kind != Kind::Read ||
               (leaves_[leaf].open_loops(shared_depth(leaves_[leaf], leaves_[update])) &
                only(carrier)))
        return false;
    }
    return true;
  }

  // Whether each instance of A that must precede an instance of B does.
  MaybeRefusal ordered(unsigned a, unsigned b) const {
    const Statement &first = statement(a);
    const Statement &second = statement(b);
    if (first.accesses_variable() && first.variable == second.variable) {
      if (!share_variable(a, b))
        return malformed();
      const unsigned slot = storage_.wiring[a].variable;
      if ((!first.writes() && !second.writes()) ||
          (slot == storage_.wiring[b].variable && storage_.slots[slot].delays()))
        return std::nullopt;
    } else if (!nest_.may_conflict(id(a), id(b))) {
      return std::nullopt;
    }
    if (keeps_order(nest_, leaves_[a], leaves_[b], a < b, meetings(nest_, leaves_[a], leaves_[b]),
                    limit_))
      return std::nullopt;
    return Refusal{"the new order could not be shown to keep " + describe(nest_, id(a)) +
                   " ahead of " + describe(nest_, id(b))};
  }

  static Refusal malformed() { return {"the planned schedule failed the legality check"}; }

private:
  StatementId id(unsigned leaf) const { return leaves_[leaf].statement(); }
  const Statement &statement(unsigned leaf) const { return nest_.statements[id(leaf)]; }

  unsigned home_of(unsigned leaf) const {
    const unsigned slot = storage_.wiring[leaf].variable;
    return storage_.slots[slot].delays() ? storage_.slots[slot].home : slot;
  }

  // The effects below NODE, sorted. Holds `none` if the two sides of a Split differ.
  std::vector<StatementId> effects_of(const Node &node) const {
    std::vector<StatementId> found;
    if (node.kind == Node::Kind::Step && nest_.statements[node.statement].has_effect())
      return {node.statement};
    if (node.kind == Node::Kind::Split) {
      found = effects_of(node.children[0]);
      return found == effects_of(node.children[1]) ? found : std::vector<StatementId>{none};
    }
    for (const Node &child : node.children) {
      const std::vector<StatementId> below = effects_of(child);
      found.insert(found.end(), below.begin(), below.end());
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  // The copies of an unrolled strip share the loops around them, so no bound may tie the unrolled
  // counter to one that is still to be opened.
  bool rectangular(const Leaf &leaf, std::size_t tile) const {
    const LoopSet own = only(leaf.path[tile]->loop);
    const std::vector<Affine> rows = bounds_of(nest_, nest_.statements[leaf.statement()].loop);
    return std::none_of(rows.begin(), rows.end(), [&](const Affine &row) {
      const LoopSet tied = nest_.loops_in(row);
      return (tied & own) && (tied & ~own & ~leaf.open_loops(tile));
    });
  }

  unsigned sole_writer(unsigned slot) const {
    unsigned writer = none;
    for (unsigned leaf = 0; leaf < leaves_.size(); leaf++) {
      const Storage::Wiring &wiring = storage_.wiring[leaf];
      const bool writes = std::count(wiring.outputs.begin(), wiring.outputs.end(), slot);
      if (wiring.variable == slot || (writes && writer != none))
        return none;
      writer = writes ? leaf : writer;
    }
    return writer;
  }

  // Whether SLOT has its own element for each iteration of LOOP and the loops around it that one
  // pass through the first DEPTH nodes of LEAF's path can run.
  bool distinguishes(const Slot &slot, const Leaf &leaf, LoopId loop, std::size_t depth) const {
    LoopSet told_apart = leaf.open_loops(depth);
    for (const Node *tile : slot.tiles) {
      if (leaf.tile_of(tile->loop, depth) != tile || !(nest_.chain_set(loop) & only(tile->loop)))
        return false;
      told_apart |= only(tile->loop);
    }
    return !(nest_.chain_set(loop) & ~told_apart);
  }

  const Nest &nest_;
  const Storage &storage_;
  const std::vector<Leaf> &leaves_;
  SolverLimit &limit_;
};

} // namespace

MaybeRefusal verify(const Nest &nest, const Node &schedule, const Storage &storage,
                    SolverLimit &limit) {
  const Verifier verifier(nest, storage, limit);
  if (!verifier.covers_effects(schedule))
    return Verifier::malformed();
  for (unsigned leaf = 0; leaf < storage.leaves.size(); leaf++)
    if (!verifier.well_nested(storage.leaves[leaf]) || !verifier.inputs_arrive(leaf))
      return Verifier::malformed();
  for (unsigned slot = 0; slot < storage.slots.size(); slot++)
    if (storage.slots[slot].delays() && !verifier.delay_holds(slot))
      return Verifier::malformed();
  for (unsigned a = 0; a < storage.leaves.size(); a++)
    for (unsigned b = 0; b < storage.leaves.size(); b++)
      if (MaybeRefusal refusal = verifier.ordered(a, b))
        return refusal;
  return std::nullopt;
}

} // namespace cleave
