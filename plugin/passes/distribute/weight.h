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
  // busiest. A deep nest is held only against the loops that may run before or after it: it is
  // seldom a special case of those on another branch.
  // It is 1 with a profile, by which GCC has already told what is hot.
  double share(const class loop *loop) const;
  // Of so many calls that run some loop, one runs LOOP. Likewise 1 with a profile.
  double dilution(class loop *loop) const;
  // Whether LOOP runs in most iterations of a loop around it that may be long.
  bool is_repeated(const class loop *loop) const;

private:
  double add(class loop *loop, double entries);

  // By loop number. Of the loops in a nest, `computing_` counts only those that may be hot.
  std::vector<double> busiest_, computing_, entries_;
  double entered_ = 0; // The sum of the outermost loops' chances.
};

} // namespace cleave
