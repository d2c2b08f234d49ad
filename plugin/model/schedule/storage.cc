#include "model/schedule/storage.h"

#include <algorithm>

namespace cleave {
namespace {

class Assigner {
public:
  Assigner(const Nest &nest, const Node &schedule)
      : nest_(nest), latest_(nest.statements.size(), none), users_(nest.variables) {
    storage_.leaves = leaves_of(schedule);
    storage_.wiring.resize(storage_.leaves.size());
    storage_.slots.reserve(storage_.leaves.size());
  }

  std::optional<Storage> run() {
    for (unsigned leaf = 0; leaf < storage_.leaves.size(); leaf++) {
      const std::vector<StatementId> inputs = statement(leaf).inputs();
      storage_.wiring[leaf].producers.reserve(inputs.size());
      storage_.wiring[leaf].inputs.reserve(inputs.size());
      for (const StatementId input : inputs)
        if (!connect(input, leaf))
          return std::nullopt;
      latest_[storage_.leaves[leaf].statement()] = leaf;
      if (statement(leaf).accesses_variable())
        users_[statement(leaf).variable].push_back(leaf);
    }
    for (const std::vector<unsigned> &users : users_)
      if (!users.empty() && !place_variable(users))
        return std::nullopt;
    return std::move(storage_);
  }

private:
  const Statement &statement(unsigned leaf) const {
    return nest_.statements[storage_.leaves[leaf].statement()];
  }

  // A slot for LEAF's value with one element for each iteration of LOOP and the loops around it,
  // as far as they vary below the first DEPTH nodes.
  std::optional<Slot> slot_for(unsigned leaf, LoopId loop, std::size_t depth) const {
    const Leaf &place = storage_.leaves[leaf];
    Slot slot;
    slot.type = statement(leaf).type;
    slot.bytes = statement(leaf).work.bytes;
    const LoopSet open = place.open_loops(depth);
    for (; loop != none; loop = nest_.loops[loop].parent) {
      if (open & only(loop))
        continue;
      slot.tiles.push_back(place.tile_of(loop, depth));
      if (!slot.tiles.back())
        return std::nullopt;
    }
    return slot;
  }

  unsigned add(Slot slot) {
    storage_.slots.push_back(std::move(slot));
    return storage_.slots.size() - 1;
  }

  bool connect(StatementId input, unsigned user) {
    Storage::Wiring &wiring = storage_.wiring[user];
    const unsigned producer = latest_[input];
    wiring.producers.push_back(producer);
    if (producer == none) {
      wiring.inputs.push_back(none);
      return nest_.statements[input].kind == Statement::Kind::Invariant;
    }
    std::optional<Slot> slot =
        slot_for(producer, nest_.statements[input].loop,
                 shared_depth(storage_.leaves[producer], storage_.leaves[user]));
    if (!slot)
      return false;
    std::vector<unsigned> &outputs = storage_.wiring[producer].outputs;
    auto same = std::find_if(outputs.begin(), outputs.end(), [&](unsigned known) {
      return storage_.slots[known].tiles == slot->tiles;
    });
    if (same == outputs.end())
      same = outputs.insert(same, add(std::move(*slot)));
    wiring.inputs.push_back(*same);
    return true;
  }

  bool place_variable(const std::vector<unsigned> &users) {
    const std::vector<Leaf> &leaves = storage_.leaves;
    const LoopId carrier = statement(users[0]).carrier;
    std::optional<Slot> slot = slot_for(users[0], nest_.loops[carrier].parent,
                                        shared_depth(leaves[users[0]], leaves[users.back()]));
    if (!slot)
      return false;
    const unsigned home = add(*slot);
    unsigned update = none;
    for (const unsigned user : users) {
      storage_.wiring[user].variable = home;
      if (statement(user).kind == Statement::Kind::Update)
        update = user;
      if (statement(user).kind != Statement::Kind::Read || update == none ||
          leaves[update].range() != leaves[user].range())
        continue;
      if (storage_.wiring[update].variable == home) {
        slot->home = home;
        slot->tiles = {leaves[user].tile_of(carrier, shared_depth(leaves[update], leaves[user]))};
        const LoopSet outer = nest_.chain_set(nest_.loops[carrier].parent);
        if (!slot->tiles[0] ||
            (outer & ~leaves[user].open_loops(shared_depth(leaves[update], leaves[user]))))
          return false;
        storage_.wiring[update].variable = add(*slot);
      }
      storage_.wiring[user].variable = storage_.wiring[update].variable;
    }
    return true;
  }

  const Nest &nest_;
  Storage storage_;
  std::vector<unsigned> latest_;             // By statement: its last leaf so far.
  std::vector<std::vector<unsigned>> users_; // By carried variable: the leaves that access it.
};

} // namespace

bool Slot::in_memory() const {
  return std::any_of(tiles.begin(), tiles.end(), [](const Node *tile) { return !tile->unrolled; });
}

unsigned long Storage::stack_bytes() const {
  unsigned long total = 0;
  for (const Slot &slot : slots) {
    unsigned long bytes = slot.in_memory() ? slot.bytes : 0;
    for (const Node *tile : slot.tiles)
      bytes *= tile->width + slot.delays();
    total += bytes;
  }
  return total;
}

std::optional<Storage> assign_storage(const Nest &nest, const Node &schedule) {
  return Assigner(nest, schedule).run();
}

} // namespace cleave
