// What later passes are told of how often each generated loop iterates.
//
// GCC vectorizes only hot loops, and under -fprofile-use a loop is hot by its count in the whole
// program. So the strips and the loops within them must multiply out to what was measured, even for
// a loop that was entered once. A guessed profile says only that a loop is a loop.
#pragma once

#include "gcc/gcc.h"

#include "analysis/lift/region.h"
#include "model/schedule/layout.h"

namespace cleave {

// Whether the counts of the current function come from running it.
bool is_profile_measured();

class Trips {
public:
  // Reads the counts of REGION, which must still be those of the original alone.
  Trips(const Region &region, const Nest &nest);

  // For the profile, of a loop that takes the range of the node LOOP in steps of WIDTH.
  double expected(const Layout &layout, NodeId loop, unsigned width) const;
  // The same for a loop over a few iterations that are left.
  static constexpr double few = 2;

private:
  std::vector<double> trips_; // By loop.
};

// A certain bound on the iterations in the range of the node LOOP; 0 if none is known.
unsigned long most_iterations(const Nest &nest, const Layout &layout, NodeId loop);

} // namespace cleave
