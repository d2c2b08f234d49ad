// Generates the loads and stores of a block.
//
// What a copy has loaded or stored is not loaded again by the next, and a store that the next copy
// will overwrite waits, so that an element that they all add to stays in a register. GCC could do
// neither, as it does not know what the guard has ruled out.
#pragma once

#include "emit/emitter.h"

namespace cleave {

class Accesses {
public:
  explicit Accesses(Emitter &emitter) : emitter_(emitter), position_(emitter.position) {}

  // For the current copy, in the lanes where MASK is true if that is not null.
  Value load(StepId step, const std::vector<Value> &operands, const Value *mask);
  void store(StepId step, const std::vector<Value> &operands, const Value *mask);

  // Appends the stores that wait. Due before each branch.
  void flush();
  // Forgets what has been loaded. Due at the end of a block, and of a loop.
  void end_block();
  void end_loop() { cells_.clear(); }

private:
  // An access by all copies of the groups in lanes, which take their turns with nothing in between.
  struct Turn {
    StatementId statement;
    Polynomial offset;
    std::vector<Polynomial> subscripts;
  };
  // One copy's part in it.
  struct Entry {
    Turn turn;
    std::tuple<Polynomial, std::vector<unsigned>, std::vector<tree>> place;
    unsigned scope;
    Value value = {};
    std::vector<Write> waiting = {};
  };

  Entry entry_for(StepId step, const std::vector<Value> &address) const;
  bool is_same_array(const Turn &a, const Turn &b) const;
  bool interfere(const Turn &a, const Turn &b) const;
  void flush(Entry &entry);

  Polynomial offset_of(StepId step) const;
  tree reference(StepId step, tree type, const Polynomial &offset);
  tree scalar_reference(StepId step, unsigned lane);
  std::optional<Contiguous> contiguous(StepId step);
  Value read(StepId step, const std::vector<Value> &address, const Value *mask);
  bool turn_block(StepId step, const Entry &first);
  std::vector<Write> writes_for(StepId step, const Value &value);
  void write_now(StepId step, const std::vector<Value> &operands, const Value *mask);
  std::pair<const Cell &, bool> cell_of(StepId store);
  void sink(StepId step, const Cell &cell);
  bool will_be_overwritten(StepId step) const;

  Emitter &emitter_;
  Position &position_;
  std::vector<Entry> entries_;
  // By store and copy: its last value, if that is forwarded or sunk.
  std::map<std::pair<StepId, std::vector<unsigned>>, Cell> cells_;
};

} // namespace cleave
