// Where a loop and its statements stand in the source, as its author would say.
//
// After inlining, most statements of a C++ loop have the line of some accessor in a header, and so
// may its exit test. A remark should stand at the loop itself.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// The place of LOOP's counting test, or of the call that the test was inlined from.
location_t loop_place(class loop *loop);

// LOCATION, or that of the call in FILE from which it was inlined. If there is no such call, it at
// least leaves the system's headers.
location_t user_location(location_t location, const char *file = nullptr);
// The line of that, for no file.
int line_of(location_t location);

// " at line 7", or nothing if STMT has no line. Adds " of vector.h" if a loop around STMT, which
// the remark may be about, is in another file.
std::string at_line(const gimple *stmt);

} // namespace cleave
