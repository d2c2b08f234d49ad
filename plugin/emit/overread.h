// Keeps new loops away from two faults of GCC's vectorizer; see vectorizer_overreads_backwards.
//
// The original loop may have been safe only because it could not be vectorized. The new loops are
// examined as GIMPLE, since GCC may know the stride of an access that the model takes as opaque.
#pragma once

namespace cleave {

// Forbids vectorizing each loop, numbered FIRST_NEW_LOOP or higher, that could be overread. SSA
// form must be up to date.
void prevent_overreads(unsigned first_new_loop);

} // namespace cleave
