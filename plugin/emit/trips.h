// How often the profile is to show each generated loop iterating.
//
// GCC vectorizes only hot loops, and under -fprofile-use a loop is hot by its count in the whole
// program. So the strips and the loops within them must multiply out to what was measured, even for
// a loop that was entered once. A guessed profile says only that a loop is a loop.
#pragma once

#include "gcc/gcc.h"

#include "analysis/lift/region.h"

namespace cleave {

// Whether the counts of the current function come from running it.
bool is_profile_measured();

class Trips {
public:
  // Reads the counts of REGION, which must still be those of the original alone.
  explicit Trips(const Region &region);

  // Of a loop over what is left of LOOP's range in the current strip.
  double of_loop(LoopId loop) const { return trips_[loop]; }

  // Calls EMIT with the trips of a loop over LOOP's strips of WIDTH, for which a guessed profile is
  // to show GUESS. Meanwhile LOOP's range is one strip.
  void in_strips(LoopId loop, unsigned width, double guess,
                 const std::function<void(double)> &emit);

private:
  std::vector<double> trips_; // By loop.
};

} // namespace cleave
