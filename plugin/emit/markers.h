// Empty `asm` statements that carry a message from the code generator to a later pass of cleave.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Keeps GCC's own loop distribution, interchange, unroll-and-jam and parallelization out of a loop
// whose order has been planned. They would undo the plan, turn part of it into a call to memset, or
// take `safelen` to mean that threads may share it.
gasm *make_barrier();
bool is_barrier(const gimple *stmt);

// Defines a name that stands for whether version NUMBER may run, until that is settled.
gasm *make_placeholder(unsigned number);
std::optional<unsigned> placeholder_number(const gimple *stmt);
tree placeholder_result(const gimple *stmt);

// Marks LOOP so that it, and each copy that GCC makes of it, can be found by the returned tag.
unsigned tag_loop(class loop *loop);
bool has_tag(const class loop *loop, unsigned tag);

} // namespace cleave
