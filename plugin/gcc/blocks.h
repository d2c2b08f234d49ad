// GIMPLE blocks: their ends, and those of a loop.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Debug statements aside. Null if BLOCK has no other.
inline gimple *last_statement(basic_block block) { return gsi_stmt(gsi_last_nondebug_bb(block)); }

// The two-way branch that ends BLOCK, or null.
inline gcond *test_ending(basic_block block) {
  return safe_dyn_cast<gcond *>(last_statement(block));
}

// The PHIs of BLOCK, but for that of memory.
inline std::vector<gphi *> value_phis(basic_block block) {
  std::vector<gphi *> phis;
  for (gphi_iterator it = gsi_start_phis(block); !gsi_end_p(it); gsi_next(&it))
    if (!virtual_operand_p(gimple_phi_result(it.phi())))
      phis.push_back(it.phi());
  return phis;
}

// Those of its inner loops too.
inline std::vector<basic_block> blocks_of(const class loop *loop) {
  const std::unique_ptr<basic_block[], decltype(&free)> body(get_loop_body(loop), free);
  return {body.get(), body.get() + loop->num_nodes};
}

constexpr unsigned longest_forwarding = 3;

// Where control goes from BLOCK once it has passed through empty blocks.
inline basic_block skip_empty(basic_block block) {
  for (unsigned i = 0; i < longest_forwarding && single_succ_p(block) && empty_block_p(block); ++i)
    block = single_succ(block);
  return block;
}

// Whether BLOCK is just a __builtin_unreachable. A branch to it is no check, but states a fact: the
// program promises never to take it. From GCC 15, std::vector::size has one.
inline bool is_assumption(basic_block block) {
  block = skip_empty(block);
  return EDGE_COUNT(block->succs) == 0 && gimple_seq_unreachable_p(bb_seq(block));
}

} // namespace cleave
