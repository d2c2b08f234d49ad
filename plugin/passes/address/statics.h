// merge-statics: gives small private variables that are used together one section.
//
//   .section .bss.ticks;  ticks:                 .section .bss.ticks;  .LANCHOR0: ticks:
//   .section .bss.wraps;  wraps:        =>                                        wraps:
//
// -fdata-sections lets the linker place each variable by itself, so a function must load each one's
// address. In one section they are a constant apart, and base_sharing.h can reach them from a
// section anchor where that pays. Nothing else in a function changes, and each variable keeps its
// symbol. A linker script may name a variable's own section, so the user must ask for this.
//
// Variables with the most functions in common are joined first, and the smallest come first in the
// section. Zeroed and initialized variables stay apart.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Decides which variables belong together. It needs the references of all functions, after
// inlining.
void group_statics();

// Merges the groups of which FN is the first user or, without merge-statics, says what that would
// save. FN must not be in RTL yet.
void merge_statics_of(function *fn);

// The anchor of the section that SYMBOL was merged into, or null. SYMBOL lies at its block offset
// from there.
rtx merged_anchor(const_rtx symbol);

} // namespace cleave
