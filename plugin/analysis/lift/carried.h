// Lifts the values that a loop hands from one iteration to the next, or to the code after it. Each
// becomes a variable of the model, with statements that start, read and update it.
#pragma once

#include "analysis/lift/conditions.h"
#include "analysis/lift/draft.h"

namespace cleave {

class CarriedVariables {
public:
  struct Variable {
    LoopId loop;
    gphi *phi; // Null if only the last value is used.
    tree next;
    CarriedId number;
    StatementId final = none;
  };

  // VALUE_OF lifts what a variable is set to.
  CarriedVariables(const Region &region, Nest &nest, Symbols &symbols, Forms &forms,
                   Conditions &conditions, Draft &draft, std::function<StatementId(tree)> value_of)
      : region_(region), nest_(nest), symbols_(symbols), forms_(forms), conditions_(conditions),
        draft_(draft), value_of_(std::move(value_of)) {}

  // The value of PHI, which is in a loop's header.
  StatementId read(gphi *phi);
  // What NAME is after the last iteration of LOOP.
  StatementId read_last(tree name, LoopId loop);
  // Starts and updates every variable that was read.
  void finish();

  const Variable &operator[](CarriedId number) const { return variables_[number]; }

private:
  Variable &variable_for(LoopId loop, gphi *phi, tree next);
  StatementId access(Statement::Kind kind, const Variable &variable, const Place &place,
                     std::vector<StatementId> operands);
  StatementId first_value(gphi *phi, StatementId next);
  void finish(const Variable &variable);

  const Region &region_;
  Nest &nest_;
  Symbols &symbols_;
  Forms &forms_;
  Conditions &conditions_;
  Draft &draft_;
  std::function<StatementId(tree)> value_of_;
  std::deque<Variable> variables_; // By number.
};

} // namespace cleave
