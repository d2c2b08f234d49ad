// The -fplugin-arg-cleave-* arguments, and the questions that passes ask of them.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

enum class Pass { Distribute, Address, Fold };

// Bounds on the work done for one piece of code. Past one, the code is left alone with a remark.
enum class Limit {
  LoopStatements,
  LoopAccesses,
  NestDepth,
  Loops,
  GuardTerms,
  SolverSteps,
  NestSteps,
  StackBytes,
  ProverSteps,
  BranchSteps,
  Facts,
  AddressSteps,
  AddressTrials,
};

// Reads the plugin's arguments. Returns false after reporting the first bad one as an error.
bool parse_arguments(const plugin_name_args &plugin);

// What `gcc -v --help` prints about the arguments.
std::string help_text();

// Turns on the dumps named by the `dump` argument. The passes must be registered by now.
void enable_requested_dumps();

// Whether PASS may change FN: it is not named by `disable`, and FN is not marked CLEAVE_OFF.
bool pass_enabled(Pass pass, function *fn);

// Whether to make every legal transformation, profitable or not.
bool forced();
// If there is one, `force` edits loops at random.
std::optional<unsigned> force_seed();

// Whether __builtin_constant_p waits for its answer as long as cleave_constant_p does.
bool late_builtin();

// Whether small private variables may share a section, for the sake of one base.
bool merges_statics();

// How many transformations this compilation may make; absent if there is no `limit`.
std::optional<unsigned> transformation_limit();

unsigned limit_of(Limit limit);

// Whether LIMIT was set by an argument.
bool is_given(Limit limit);

// The argument that sets LIMIT, such as "max-depth".
const char *limit_name(Limit limit);

} // namespace cleave
