#include "passes/distribute/stack.h"

#include <cfgexpand.h>

#include "gcc/blocks.h"
#include "gcc/options.h"
#include "gcc/target.h"

namespace cleave {
namespace {

// Under -fconserve-stack, which gives no number.
constexpr HOST_WIDE_INT conserved_bytes = 256;
// A frame without an operating system may grow by 128 bytes. The rest of those are left for the
// registers that it must save, and for what the guard and the outer loops spill.
constexpr HOST_WIDE_INT freestanding_bytes = 32;
// For spills, beyond `max-stack-bytes`, which speaks of buffers.
constexpr unsigned long spill_bytes = 1024;

// An option that is left out, or turned off, stands at one of the two ends.
bool is_stated(HOST_WIDE_INT limit) { return limit >= 0 && limit != HOST_WIDE_INT_MAX; }

// Saved registers are not known yet, so half of the free space is left for them.
HOST_WIDE_INT room_in_frame(function *fn, HOST_WIDE_INT limit) {
  return (limit - estimated_stack_frame_size(cgraph_node::get(fn->decl))) / 2;
}

bool may_call_back(const gcall *call) {
  return !gimple_call_internal_p(call) && !(gimple_call_flags(call) & (ECF_LEAF | ECF_NORETURN));
}

// A chain of jumps that a program relies on goes through pointers, or through one file's functions.
bool may_be_in_a_cycle(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return !callee || !DECL_EXTERNAL(callee) || in_lto_p;
}

// Whether nothing but the return follows the statement at IT.
bool is_last_work(gimple_stmt_iterator it) {
  constexpr unsigned most_blocks = 8;
  basic_block block = gsi_bb(it);
  gsi_next_nondebug(&it);
  for (unsigned count = 0; count < most_blocks; count++) {
    for (; !gsi_end_p(it); gsi_next_nondebug(&it)) {
      const gimple *stmt = gsi_stmt(it);
      if (gimple_code(stmt) == GIMPLE_RETURN)
        return true;
      if (!gimple_clobber_p(stmt) && !gimple_assign_cast_p(stmt) &&
          gimple_code(stmt) != GIMPLE_PREDICT)
        return false;
    }
    if (!single_succ_p(block))
      return false;
    block = single_succ(block);
    it = gsi_start_nondebug_after_labels_bb(block);
  }
  return false;
}

struct Calls {
  bool may_recurse = false;
  bool may_jump =
      false; // GCC may make one of those a jump, which takes no stack however deep it goes.
};

Calls calls_of(function *fn) {
  Calls calls;
  basic_block block = nullptr;
  FOR_EACH_BB_FN (block, fn)
    for (auto it = gsi_start_nondebug_bb(block); !gsi_end_p(it); gsi_next_nondebug(&it))
      if (const auto *call = dyn_cast<gcall *>(gsi_stmt(it)); call && may_call_back(call)) {
        calls.may_recurse = true;
        calls.may_jump |=
            gimple_call_must_tail_p(call) ||
            (flag_optimize_sibling_calls && may_be_in_a_cycle(call) && is_last_work(it));
      }
  return calls;
}

} // namespace

StackRoom stack_room(function *fn) {
  const unsigned long most = limit_of(Limit::StackBytes);
  StackRoom room{most, most + spill_bytes, limit_name(Limit::StackBytes)};
  const auto tighten_buffers = [&](HOST_WIDE_INT limit, const char *option) {
    if (const unsigned long bytes = std::max<HOST_WIDE_INT>(limit, 0); bytes < room.buffer_bytes) {
      room.buffer_bytes = bytes;
      room.limit = option;
    }
  };
  const auto tighten = [&](HOST_WIDE_INT limit, const char *option) {
    tighten_buffers(limit, option);
    room.frame_bytes = std::min<unsigned long>(room.frame_bytes, std::max<HOST_WIDE_INT>(limit, 0));
  };
  if (is_freestanding() && !is_given(Limit::StackBytes))
    tighten(freestanding_bytes, limit_name(Limit::StackBytes));
  if (flag_conserve_stack)
    tighten(conserved_bytes, "-fconserve-stack");
  if (is_stated(warn_larger_than_size))
    tighten_buffers(warn_larger_than_size, "-Wlarger-than");
  if (is_stated(warn_frame_larger_than_size))
    tighten(room_in_frame(fn, warn_frame_larger_than_size), "-Wframe-larger-than");
  if (is_stated(warn_stack_usage))
    tighten(room_in_frame(fn, warn_stack_usage), "-Wstack-usage");

  // Buffers must not stay in the frame during a call that may lead back here. But a frame of
  // varying size draws warnings of its own, and rules jumps to other functions out.
  const Calls calls = calls_of(fn);
  const char *fixed_by = calls.may_jump                ? "set by a tail call"
                         : is_stated(warn_stack_usage) ? "-Wstack-usage"
                         : warn_stack_protect          ? "-Wstack-protector"
                                                       : nullptr;
  room.frame = fixed_by ? Frame::Fixed : calls.may_recurse ? Frame::Lean : Frame::Usual;
  if (fixed_by && calls.may_recurse)
    tighten_buffers(0, fixed_by);
  return room;
}

} // namespace cleave
