// Copies an inner loop that the model holds as one statement (analysis/lift/opaque.h).
#pragma once

#include "analysis/lift/opaque.h"
#include "emit/builder.h"

namespace cleave {

class OpaqueCopies {
public:
  explicit OpaqueCopies(Builder &builder) : builder_(builder) {}

  // Appends a copy of LOOP that reads VALUES in place of NAMES.
  void append(const OpaqueLoop &loop, std::vector<tree> names, std::vector<tree> values);
  // What the latest copy has left for PHI, which is in the block where its exits join.
  tree result(const gphi *phi);

private:
  tree variable_for(const gphi *phi);

  Builder &builder_;
  std::map<const gphi *, tree> variables_;
};

} // namespace cleave
