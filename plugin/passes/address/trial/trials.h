// Trials: finishing the current function in a copy of the compiler, to learn its size in bytes.
//
// What a change saves depends on the register allocator, tail merging, shrink-wrapping and the
// assembler's choice of encodings, and an estimate of those is wrong for about one function in six.
// GCC cannot undo its passes, so a trial forks. The copy makes the change, runs the remaining
// passes with its output in memory, reports the size and exits. The compiler waits for it.
//
// A copy makes no further change of this pass, so each choice is measured against the function as
// the choices before it left it, and the size can only fall.
//
// On RISC-V the count allows for the linker's relaxation, and a change must not lose whether or not
// `gp` reaches a variable. Under -fipa-ra, a change that overwrites another register is charged for
// each call in the file.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Whether the changes to FN are chosen by trial, rather than by estimate.
bool holds_trials(function *fn);

// Whether this process is a copy.
bool is_trial();

// As claim_transformation and remark_optimized, but a copy is refused nothing and says nothing.
bool claim_change();
void remark_change(const dump_user_location_t &location, const char *id, const std::string &text);

// A choice between leaving a function alone and some changes to it.
//
//   Contest contest(fn);
//   for (const Change &change : changes)
//     if (contest.next_wins())
//       best = change;
//   make(best);
//
// The same lines run in each copy, where the change on trial wins and no later one does.
class Contest {
public:
  explicit Contest(function *fn);

  // Whether the change that the caller has in mind beats all before it, and no change at all.
  bool next_wins();

  // The bytes that the last winner saves.
  int saving() const { return saving_; }

private:
  int saving_ = 0;
};

} // namespace cleave
