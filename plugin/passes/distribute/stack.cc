#include "passes/distribute/stack.h"

#include <cfgexpand.h>

#include "gcc/options.h"

namespace cleave {
namespace {

// For buffers under -fconserve-stack, which gives no number.
constexpr HOST_WIDE_INT conserved_bytes = 256;

// An option that is left out, or turned off, stands at one of the two ends.
bool is_stated(HOST_WIDE_INT limit) { return limit >= 0 && limit != HOST_WIDE_INT_MAX; }

// Spills and saved registers are not known yet, so half of the free space is left for them.
HOST_WIDE_INT room_in_frame(function *fn, HOST_WIDE_INT limit) {
  return (limit - estimated_stack_frame_size(cgraph_node::get(fn->decl))) / 2;
}

} // namespace

StackRoom stack_room(function *fn) {
  StackRoom room{limit_of(Limit::StackBytes), limit_name(Limit::StackBytes)};
  const auto tighten = [&](HOST_WIDE_INT most, const char *option) {
    if (const unsigned long bytes = std::max<HOST_WIDE_INT>(most, 0); bytes < room.bytes)
      room = {bytes, option};
  };
  if (flag_conserve_stack)
    tighten(conserved_bytes, "-fconserve-stack");
  if (is_stated(warn_larger_than_size))
    tighten(warn_larger_than_size, "-Wlarger-than");
  if (is_stated(warn_frame_larger_than_size))
    tighten(room_in_frame(fn, warn_frame_larger_than_size), "-Wframe-larger-than");
  if (is_stated(warn_stack_usage))
    tighten(room_in_frame(fn, warn_stack_usage), "-Wstack-usage");
  return room;
}

} // namespace cleave
