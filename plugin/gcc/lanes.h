// What the target can do with the vectors that cleave emits itself.
//
// They all have one fixed size, the one that the target prefers. GCC splits up any arithmetic that
// the target turns out to lack, so a wrong "yes" for that costs only time. It cannot do so for
// conversions, whose answers must be exact.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Bytes in a vector; 0 if there are none, or the user turned the vectorizer off.
unsigned lane_bytes();
// Whether the target cannot unpack integers, as GCC cannot for Helium. Shifts then part the even
// elements from the odd, so the vectors of a wide value take its lanes in turn.
bool interleaves_lanes();

// Whether TYPE holds a condition, which becomes a mask.
bool is_truth(tree type);
// The vector whose elements have the bits of SCALAR; null if there is none.
tree lane_vector(tree scalar);
inline unsigned elements_of(tree vector) { return TYPE_VECTOR_SUBPARTS(vector).to_constant(); }
// Whether GCC may take the loaded elements of a VECTOR for vectors of one lane each. It then joins
// those through the stack, and the load that follows stalls. Hiding one element prevents that.
bool builds_from_single_lanes(tree vector);
// The vector of signed integers of BYTES, to which the masks for all elements of that size belong.
tree mask_carrier(unsigned bytes);
// Whether the target can take a CARRIER to its mask and back by those operations. If not, as for
// 64 bits on SSE2, there are masks only where they have the carrier's bits.
bool compares_and_selects(tree carrier);
// Whether there are masks for elements of BYTES.
bool has_masks(unsigned bytes);

// One step of a conversion. An unpacking is named by its low half.
struct ConversionStep {
  tree_code code;
  tree vector; // That it gives.
};
// The steps from elements of FROM to elements of TO; empty if the target lacks one.
std::optional<std::vector<ConversionStep>> conversion_route(tree to, tree from);

// Whether CODE has a vector form with the same bits and exceptions, for a result of TYPE and a
// first OPERAND of that type. IS_UNIFORM tells that the second is the same in all lanes.
bool has_lane_operation(tree_code code, tree type, tree operand, bool is_uniform);
// The internal function that does CALL on vectors, or IFN_LAST.
internal_fn lane_function(const gcall *call);
bool has_masked_lanes(tree scalar, bool is_load);
// Whether a store under a mask of type MASK is best jumped over when no lane is set.
bool skips_empty_store(tree mask);

} // namespace cleave
