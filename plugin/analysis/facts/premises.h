// What a proof may take for granted about the program.
#pragma once

namespace cleave {

struct Premises {
  // Signed and pointer arithmetic does not overflow, and the program's assumptions and GCC's value
  // ranges hold. Without this, arithmetic is as the machine does it.
  bool is_defined = true;
  // No subscript is out of range. GCC bounds a loop's trips by the arrays that it indexes, and
  // derives ranges from that bound, so without this those ranges are not used.
  bool subscripts_fit = true;
  // A branch tests only values that the program evaluates there. GCC computes whatever cannot trap
  // ahead of time, but does not branch on it until it unswitches loops.
  bool tests_are_evaluated = false;
};

} // namespace cleave
