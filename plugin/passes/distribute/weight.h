// How much of a function's time a loop is likely to take, which decides how much code it is worth.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

class Weights {
public:
  explicit Weights(function *fn);

  // How often LOOP is entered: in the whole program if that was measured, and otherwise in one
  // call.
  static double runs(class loop *loop);
  // The iterations of the busiest loop in the nest of LOOP, against those of the function's
  // busiest. It is 1 with a profile, by which GCC has already told what is hot.
  double share(const class loop *loop) const;
  // Of so many calls that run some loop, one runs LOOP. Likewise 1 with a profile.
  double dilution(class loop *loop) const;
  // Whether LOOP runs in most iterations of a loop around it that may be long.
  bool is_repeated(const class loop *loop) const;

private:
  double add(class loop *loop, double entries);

  std::vector<double> busiest_, entries_; // By loop number.
  double most_ = 0, entered_ = 0;         // The last is the sum of the outermost loops' chances.
};

} // namespace cleave
