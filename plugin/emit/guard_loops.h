// The loops and detours of a guard, and the variables that they carry.
#pragma once

#include "emit/builder.h"

namespace cleave {

// A variable of which SSA form is made afterwards.
class Register {
public:
  Register(Builder &builder, tree first)
      : builder_(builder), variable_(create_tmp_reg(TREE_TYPE(first), "cleave")) {
    set(first);
  }

  tree get() const { return builder_.copy(TREE_TYPE(variable_), variable_); }
  void set(tree value) const { builder_.append(gimple_build_assign(variable_, value)); }
  // Makes it itself CODE VALUE.
  void combine(tree_code code, tree value) const {
    set(builder_.build(code, TREE_TYPE(variable_), get(), value));
  }

private:
  Builder &builder_;
  tree variable_;
};

// Runs BODY for each unsigned byte offset from FIRST to LAST, which are a multiple of STEP apart.
// It also gets the block that follows the loop, to leave by. Returns the loop, which stays small
// unless its caller says otherwise.
class loop *for_each_offset(Builder &builder, tree first, tree last, tree step,
                            const std::function<void(tree, basic_block)> &body);

// Runs DETOUR if LEFT CODE RIGHT is false, which it seldom is. What DETOUR computes is not there
// afterwards, so it must not be the first to ask for an input.
void unless(Builder &builder, tree_code code, tree left, tree right, const Builder::Code &detour);

} // namespace cleave
