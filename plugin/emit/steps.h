// Generates the blocks of a schedule.
//
// A value is computed when it is first needed, so that each copy of a group is finished before the
// next begins and few registers are live. Only what lanes must do together is done in order: a load
// is made for all of them before a store that could change it.
#pragma once

#include "emit/accesses.h"
#include "emit/slots.h"

namespace cleave {

class Steps {
public:
  Steps(Emitter &emitter, Slots &slots)
      : emitter_(emitter), position_(emitter.position), slots_(slots), accesses_(emitter),
        computed_(emitter.builder) {}

  void emit_block(NodeId block);
  // Due where a generated loop begins or ends.
  void change_loop() { accesses_.end_loop(); }

  // Runs BODY under a test of the gate of the source loop behind LOOP, if one test can serve.
  void under_gate(NodeId loop, const Builder::Code &body);

  // The new value for NAME, which the original nest defines for the code after it.
  tree output(tree name) const { return outputs_.at(name); }

private:
  bool is_predicated(StepId step) const;
  Value input(StepId step, std::size_t index);
  Value predicate(StepId step) { return input(step, emitter_.statement(step).operands.size()); }
  tree shared_predicate(StepId step, bool in_all_groups);
  Value demand(StepId step);
  void demand_in_all_copies(StepId step);
  void finish_conflicting_loads(StepId store);
  void publish(StepId step);
  StepId emit_run(StepId first, StepId end, tree condition);
  Value guarded(StepId step);
  Value emit(StepId step, const std::vector<Value> &operands, const Value *mask);
  Value emit_index(StepId step);
  Value emit_call(StepId step, const std::vector<Value> &operands, const Value *mask);
  Value emit_compute(StepId step, const std::vector<Value> &operands, const Value *mask);

  Emitter &emitter_;
  Position &position_;
  Slots &slots_;
  Accesses accesses_;
  std::map<std::pair<StepId, unsigned>, Value> values_; // By step and copy in lanes.
  // By statement, and its operands or its copy.
  Memo<std::tuple<StatementId, std::vector<tree>, std::vector<unsigned>>, Value> computed_;
  unsigned block_count_ = 0;
  std::multiset<StatementId> known_true_;
  std::map<tree, tree> outputs_;
};

} // namespace cleave
