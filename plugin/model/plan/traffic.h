// What the memory accesses of an innermost loop cost beyond their instructions.
//
// Accesses a constant apart form one stream. A stream comes from the smallest cache that holds all
// that it touches between one use of an element and the next, which is what tiling shrinks.
#pragma once

#include "model/plan/body.h"

namespace cleave {

struct Traffic {
  double streaming = 0; // Cycles in each iteration to move contiguous data; overlaps with work.
  double stalls = 0;    // Cycles lost to accesses that each touch a new cache line.
  double pointers = 0;  // Address registers needed.
};

Traffic memory_traffic(const Body &body);

} // namespace cleave
