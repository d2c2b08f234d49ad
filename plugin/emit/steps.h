// Generates the statements of a schedule, one step at a time.
#pragma once

#include "emit/slots.h"
#include "model/schedule/liberties.h"

namespace cleave {

class Steps {
public:
  Steps(const Lifted &lifted, const Storage &storage, const Liberties &liberties, Builder &builder,
        Inputs &inputs, Position &position, Slots &slots);

  // Generates the steps from FIRST on that share its predicate, stopping at END or at any other
  // node. Returns the first node that it did not generate.
  const Node *emit_run(const Node *first, const Node *end);

  // Runs BODY under a test of GATE, if that predicate of steps below NODE is known by now.
  void under_gate(const Node &node, StatementId gate, const std::function<void()> &body);

  // Forgets the loads that could be reused. Due where a generated loop begins or ends.
  void forget_loads();

  // The new value for NAME, which the original nest defines for the code after it.
  tree output(tree name) const { return outputs_.at(name); }

private:
  using Values = std::vector<tree>;
  using LoadKey = std::tuple<unsigned, Polynomial, unsigned>; // Object, offset and type.

  const Statement &statement(const Node &step) const {
    return lifted_.nest.statements[step.statement];
  }
  StatementId predicate_of(const Node &step) const;
  tree input(unsigned leaf, unsigned index);
  void emit_predicated(const Node *first, const Node *end);
  void publish(unsigned leaf, tree value);
  tree emit(const Node &step, const Values &operands, bool may_hoist);
  tree emit_index(const Statement &it);
  tree emit_compute(const Statement &it, Values operands);
  tree emit_load(const Node &step, const Values &operands);
  tree emit_forwarded_load(const Node &step, const Node &store);
  void emit_store(const Node &step, const Values &operands);
  tree reference(const Statement &it, const Polynomial &offset);
  tree copy_of(const Statement &it, Values operands);

  const Lifted &lifted_;
  const Storage &storage_;
  const Liberties &liberties_;
  Builder &builder_;
  Inputs &inputs_;
  Position &position_;
  Slots &slots_;
  std::map<const Node *, unsigned> leaf_of_;
  std::set<StatementId> known_true_;
  std::map<LoadKey, tree> loads_, hoisted_loads_;
  std::map<const Node *, std::vector<tree>> forwards_; // By store: the variables that it also sets.
  std::map<tree, tree> outputs_;
};

} // namespace cleave
