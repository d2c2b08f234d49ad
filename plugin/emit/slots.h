// The slots of a storage map at run time: SSA names, variables for carried values, and buffers.
//
// Within straight-line code an element of a buffer is loaded once and stored once, so an
// accumulator stays in a register across the unrolled copies that add to it.
#pragma once

#include "emit/position.h"
#include "model/schedule/storage.h"

namespace cleave {

class Slots {
public:
  Slots(const Lifted &lifted, const Storage &storage, Builder &builder, Position &position);

  tree read(unsigned slot);
  void write(unsigned slot, tree value);
  // Stores what is pending. Due wherever control flow, or a counter, is about to change.
  void flush();

  // Move the carried values that are delayed over TILE into their buffers, and out again.
  void begin_strip(const Node &tile);
  void end_strip(const Node &tile);
  // Ends the life of the buffers, so that other nests can share their stack space.
  void release();

private:
  using Key = std::pair<unsigned, std::vector<unsigned>>; // A slot, and the unrolled copy.
  struct Pending {
    tree value = NULL_TREE;
    bool dirty = false;
  };

  Key key_of(unsigned slot);
  tree type_of(unsigned slot) const { return lifted_.types[storage_.slots[slot].type]; }
  tree variable(const Key &key);
  tree index_of(unsigned slot, long shift);
  tree load(const Key &key, tree index);
  void store(const Key &key, tree index, tree value);

  const Lifted &lifted_;
  const Storage &storage_;
  Builder &builder_;
  Position &position_;
  std::vector<bool> carried_;     // By slot: whether it holds a carried variable.
  std::map<Key, tree> names_;     // The latest value of each slot that is a plain SSA name.
  std::map<Key, tree> variables_; // The declaration of each other slot.
  std::map<Key, Pending> pending_;
};

} // namespace cleave
