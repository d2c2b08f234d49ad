// Statements that fail the build unless they are optimized away or given a literal.
//
// Code relies on __builtin_constant_p being false to get rid of these:
//
//   if (__builtin_constant_p(n) && n > size) overflow_error();    /* attribute error */
//   if (__builtin_constant_p(n) && n == 0) bad_size();            /* defined nowhere */
//
// It builds without the plugin, so it must build with it, whatever the prover knows about n.
#pragma once

#include "gcc/gcc.h"

#include "passes/fold/constants.h"
#include "passes/fold/queries.h"

namespace cleave::fold_pass {

// Whether STATEMENT is an asm or a target's builtin that may need a literal and has none.
bool lacks_literal(const gimple *statement);

class Hazards {
public:
  explicit Hazards(function *fn);

  // Whether any path leads from BLOCK to a hazard.
  bool can_follow(basic_block block) const { return precedes_hazard_[block->index]; }

  // A hazard that might stay alive if QUERY were answered with VALUE, or null. DECIDED holds the
  // outcomes of comparisons, and TAKEN the edges of blocks, that are about to be folded as well.
  const gimple *survivor(const Query &query, tree value, const std::map<unsigned, tree> &decided,
                         const std::map<int, edge> &taken) const;

private:
  void find_live_code(function *fn);
  bool is_new_to_build(gimple *statement) const;
  const gimple *hazard_in(basic_block block, const KnownConstants &known) const;

  // What the build has if every builtin is false. The symbols are only searched.
  std::vector<bool> is_live_; // By block.
  std::set<tree> live_symbols_;
  std::vector<bool> precedes_hazard_; // By block.
};

} // namespace cleave::fold_pass
