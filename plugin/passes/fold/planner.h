// Decides which tests, checks and queries of a function to settle, and changes nothing.
#pragma once

#include "gcc/gcc.h"

#include "analysis/facts/prover.h"
#include "passes/fold/hazards.h"
#include "passes/fold/plan.h"
#include "passes/fold/sites.h"

namespace cleave::fold_pass {

// The literal that QUERY's argument is proved to be, or null.
tree prove_constant(const Query &query, Prover &prover);

class Planner {
public:
  explicit Planner(function *fn) : function_(fn) {}

  void consider_query(const Query &query, Prover &prover);
  // If IS_LAST, a check that stays in a loop is noted for a remark.
  void consider_check(const Test &check, Prover &prover, bool is_last);
  void consider_check(const ImplicitCheck &check, Prover &prover);
  // Returns false if a limit stopped it.
  bool consider_branches(const std::vector<Test> &branches, Prover &prover, Effort effort);

  // The plan, less whatever could break the build or lose a report.
  Plan finish();

private:
  bool consider_test(const Test &test, Prover &prover, Prospect needed, Effort effort);
  void consider_switch(gswitch *choice, Prover &prover, Prospect needed, Effort effort);
  bool is_settled(tree value) const;
  void note_kept(const KeptCheck &check, bool is_reported);
  void protect_diagnostics();
  void protect_reports();
  void protect_builtins();
  bool drop_hazardous_answers(const Hazards &hazards);
  void drop_tests();

  function *function_;
  Plan plan_;
  std::vector<Query> open_builtins_;
  // The results of the comparisons in the plan, by SSA version.
  std::map<unsigned, tree> decided_;
};

} // namespace cleave::fold_pass
