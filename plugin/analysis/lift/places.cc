#include "analysis/lift/places.h"

#include "analysis/lift/region.h"
#include "gcc/blocks.h"
#include "gcc/remarks.h"

namespace cleave {
namespace {

// The body of the innermost inlined call that holds the scope BLOCK, or null.
tree inlined_body(tree block) {
  for (; block && TREE_CODE(block) == BLOCK; block = BLOCK_SUPERCONTEXT(block))
    if (inlined_function_outer_scope_p(block))
      return block;
  return NULL_TREE;
}

tree caller_of(tree body) { return inlined_body(BLOCK_SUPERCONTEXT(body)); }

location_t call_of(tree body) {
  return set_block(BLOCK_SOURCE_LOCATION(body), BLOCK_SUPERCONTEXT(body));
}

// Whether LOOP was written in the inlined BODY. Passes move a few statements into any loop, so the
// majority decides.
bool is_written_in(const class loop *loop, const_tree body) {
  int balance = 0;
  const std::unique_ptr<basic_block[], decltype(&free)> blocks(get_loop_body(loop), free);
  for (unsigned i = 0; i < loop->num_nodes; i++)
    for (auto it = gsi_start_nondebug_after_labels_bb(blocks[i]); !gsi_end_p(it);
         gsi_next_nondebug(&it)) {
      if (!gimple_has_location(gsi_stmt(it)))
        continue;
      tree own = inlined_body(gimple_block(gsi_stmt(it)));
      while (own && own != body)
        own = caller_of(own);
      balance += own ? 1 : -1;
    }
  return balance > 0;
}

bool is_in(location_t location, const char *file) {
  const char *own = LOCATION_FILE(location);
  return own && file && strcmp(own, file) == 0;
}

// GCC moves the test at the top of a loop to its end, so a `break` may come first in the code.
location_t first_exit_in_source(class loop *loop, location_t one) {
  for (edge exit : get_loop_exit_edges(loop))
    if (const gcond *test = test_ending(exit->src);
        test && !fails(exit) && gimple_block(test) &&
        is_in(gimple_location(test), LOCATION_FILE(one)) &&
        inlined_body(gimple_block(test)) == inlined_body(LOCATION_BLOCK(one)) &&
        gimple_lineno(test) < LOCATION_LINE(one))
      one = gimple_location(test);
  return one;
}

// Where TEST, which counts LOOP, was written. In a triangle, `k + 1 < n` both enters the inner loop
// and continues the outer one, and GCC keeps only the inner loop's copy. The counter's start then
// stands in.
location_t own_location(const class loop *loop, const gcond *test) {
  const location_t written = gimple_location(test);
  bool is_borrowed = false;
  for (const class loop *inner = loop->inner; inner; inner = inner->next)
    if (const gcond *other = counting_test(inner))
      is_borrowed |= LOCATION_LOCUS(gimple_location(other)) == LOCATION_LOCUS(written);
  if (is_borrowed)
    for (gphi *phi : value_phis(loop->header)) {
      tree next = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
      if (next != gimple_cond_lhs(test) && next != gimple_cond_rhs(test))
        continue;
      for (edge into : loop->header->preds)
        if (into->src != loop->latch && gimple_phi_arg_has_location(phi, into->dest_idx))
          return gimple_phi_arg_location_from_edge(phi, into);
    }
  return written;
}

} // namespace

location_t loop_place(class loop *loop) {
  const gcond *test = counting_test(loop);
  location_t place = test && gimple_has_location(test)
                         ? first_exit_in_source(loop, own_location(loop, test))
                         : find_loop_location(loop).get_location_t();
  for (tree body = inlined_body(LOCATION_BLOCK(place)); body && !is_written_in(loop, body);
       body = caller_of(body))
    place = call_of(body);
  return place;
}

location_t user_location(location_t location, const char *file) {
  location_t outside_system = location;
  for (tree body = inlined_body(LOCATION_BLOCK(location)); body && !is_in(location, file);
       body = caller_of(body)) {
    location = call_of(body);
    if (in_system_header_at(outside_system))
      outside_system = location;
  }
  return is_in(location, file) ? location : outside_system;
}

int line_of(location_t location) { return LOCATION_LINE(user_location(location)); }

std::string at_line(const gimple *stmt) {
  if (!remarks_wanted() || !gimple_has_location(stmt))
    return "";
  class loop *loop = gimple_bb(stmt)->loop_father;
  const char *file = loop_outer(loop) ? LOCATION_FILE(loop_place(loop)) : nullptr;
  const location_t place = user_location(gimple_location(stmt), file);
  const std::string text = " at line " + std::to_string(LOCATION_LINE(place));
  for (; loop_outer(loop) && LOCATION_FILE(place); loop = loop_outer(loop))
    if (!is_in(loop_place(loop), LOCATION_FILE(place)))
      return text + " of " + lbasename(LOCATION_FILE(place));
  return text;
}

} // namespace cleave
