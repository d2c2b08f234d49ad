// The slots of a storage map at run time: SSA names, variables, and buffers.
//
// Within a block an element of a buffer is loaded once and stored once, so an accumulator stays in
// a register across the unrolled copies that add to it.
#pragma once

#include "emit/emitter.h"

namespace cleave {

class Slots {
public:
  explicit Slots(Emitter &emitter)
      : emitter_(emitter), builder_(emitter.builder), buffers_(emitter.storage.slots().size()) {}

  // Runs BODY, which generates SCOPE, with the buffers that are used in it and not under a Choice
  // of its own, and at the root with those for scratch arrays. With ARE_TRANSIENT they take stack
  // only meanwhile. Otherwise they are in the frame, where other nests can share their space.
  void with_buffers(NodeId scope, bool are_transient, const Builder::Code &body);

  // Runs BODY, which generates LOOP. If that is innermost, the elements of buffers that it carries
  // from each iteration to the next are in registers meanwhile.
  void in_registers(NodeId loop, const Builder::Code &body);

  // For the current copy.
  Value read(SlotId slot);
  void write(SlotId slot, const Value &value);
  // Stores what is pending. Due at the end of a block.
  void flush();

  // Move the carried values that are delayed over STRIP into their buffers, and out again.
  void begin_strip(NodeId strip);
  void end_strip(NodeId strip, tree count);

private:
  using Key = std::pair<SlotId, std::vector<unsigned>>; // A slot, and the copy.
  struct Element {
    Value value;
    std::vector<Write> waiting;
  };

  const Slot &slot(SlotId id) const { return emitter_.storage.slots()[id]; }
  tree type_of(SlotId id) const { return emitter_.type_of(slot(id).writer); }
  Key key_of(SlotId id) const { return {id, emitter_.position.copy_key(slot(id).dims)}; }
  bool has_lanes(SlotId id) const;
  const Cell &cell(SlotId id);
  tree allocate(tree element, unsigned long length, bool is_transient);
  tree hidden_from_warnings(tree array);
  tree index_of(SlotId id, long shift);
  tree element(SlotId id, tree index) const;
  std::optional<Contiguous> contiguous(SlotId id, tree index);
  tree lane_index(SlotId id, tree index, unsigned lane);
  Value load(SlotId id, tree index);
  std::vector<Write> store(SlotId id, tree index, Value value);
  Value converted(tree type, const Value &value);
  void append(const std::vector<Write> &writes);

  Emitter &emitter_;
  Builder &builder_;
  std::vector<tree> buffers_;  // By slot: an array, or null.
  std::map<Key, Value> names_; // The latest value of each slot that needs no variable.
  std::map<Key, Cell> cells_;
  std::map<Key, Element> elements_;
  std::set<SlotId> held_;         // Buffers whose current elements are in cells.
  std::map<NodeId, tree> starts_; // By Strip: where its current strip begins.
};

} // namespace cleave
