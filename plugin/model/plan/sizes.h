// The numbers on which a plan's profit rests and that are not known when compiling. A plan is
// priced for several sets of them, and must lose in none.
#pragma once

#include "model/plan/context.h"

namespace cleave {

struct Sizes {
  std::vector<double> trips; // By dimension: in one run, on average.
  bool is_rare = false;      // Conditions on data are almost never true.
  // The case that favours the original: exits are predicted, and overlaps repeat all they can.
  bool is_adverse = false;
};

struct Scenario {
  enum class Kind { Usual, Small, Large, Rare };
  Kind kind = Kind::Usual;
  Sizes sizes;
  double weight = 0; // In ranking plans. One of weight 0 only must not be lost.
};

// The usual one comes first. Those that would differ from it in nothing are left out.
std::vector<Scenario> scenarios_for(const Context &context);
// With SIZE for each trip count that nothing tells.
Sizes sizes_with(const Context &context, double size);

// The trip count of LOOP, if it is a constant.
std::optional<double> constant_trips(const Loop &loop);
// Whether it changes with the counter of another loop.
bool is_triangular(const Nest &nest, const Loop &loop);

} // namespace cleave
