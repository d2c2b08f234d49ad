// The cost model: the cycles and the code of a schedule. It changes nothing.
//
// It follows the code generator. Each version of each loop that would be generated (the groups, the
// remainder, the ends of ragged copies) is tallied once, and can then be priced for any sizes.
#pragma once

#include "model/plan/demand.h"
#include "model/plan/recurrence.h"
#include "model/plan/sizes.h"

namespace cleave {

class Estimate {
public:
  // Keeps pointers to CONTEXT and LAYOUT.
  Estimate(const Context &context, const Layout &layout, const Storage &storage);

  double cycles(const Sizes &sizes) const;
  // The share of those that the caches cost.
  double share_of_misses(const Sizes &sizes) const;
  double instructions() const { return instructions_; }
  // The most that the registers of any one loop spill.
  double spilled_bytes() const { return spilled_bytes_; }

private:
  // The children of a node, under one set of groups.
  struct Version {
    enum class Role { Only, Main, Rest };
    NodeId node;
    Role role = Role::Only;
    unsigned width = 1;
    bool is_gated = false;
    Demand demand; // Of its own blocks.
    Recurrence recurrence;
    std::vector<Version> inner;
  };
  class Builder;
  class Pricer;

  const Context *context_;
  const Layout *layout_;
  Version root_;
  double instructions_ = 0, spilled_bytes_ = 0;
};

} // namespace cleave
