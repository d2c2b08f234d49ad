// Constant queries in the IR: how they are found, kept waiting and answered.
//
// cleave.h writes a late query as __builtin_constant_p(__cleave_query(0, x)). To GCC alone that is
// a question about a call, which it answers with 0, so nothing special has to survive LTO. Once
// inlining is over, the query becomes
//
//   asm ("<marker>" : "=r" (answer) : "r" (x));
//
// No pass answers, merges or hoists an asm, a dead one is removed, and unlike a call it does not
// discourage unrolling.
#pragma once

#include "gcc/gcc.h"

namespace cleave::fold_pass {

struct Query {
  gimple *statement;
  tree argument;
  tree result;
  bool is_late; // Otherwise it is a __builtin_constant_p, which GCC answers if cleave does not.
};

// [NAME] "CONSTRAINT" (VALUE), for a marker.
tree asm_operand(const char *constraint, tree value, const char *name = nullptr);

// The query that STATEMENT is, if any.
std::optional<Query> as_query(gimple *statement);

// The queries that are waiting in FN.
std::vector<Query> late_queries(function *fn);

// Registers the attribute by which cleave.h declares its marker, and detects the plugin.
void register_query_attribute(const char *plugin_name);

// Numbers the marker calls of FN. GCC would otherwise merge two queries about one value, and the
// second would lose the facts that hold only there.
void number_queries(function *fn);

// Turns the late queries of FN into their waiting form if WAIT, or else answers them with 0.
void hide_queries(function *fn, bool wait);

// Whether QUERY alone keeps a load or a division alive that could trap. The program does not
// evaluate it, but later passes would take it for real, so such a query cannot wait.
bool holds_trap(const Query &query);

// ARGUMENT, and the narrower values that it was merely promoted from.
std::vector<tree> unpromoted(tree argument);

// Answers 1, and puts VALUE in place of the argument wherever the query's facts hold. Needs
// dominators.
void answer_true(const Query &query, tree value);
void answer_false(const Query &query);

} // namespace cleave::fold_pass
