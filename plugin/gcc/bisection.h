// Which transformations may be made: `limit` counts them in one compilation, and cleave-bisect
// counts them in each function of a whole build.
//
// That tool names a directory in the environment variable CLEAVE_BISECT. Each compiler reads its
// allowance from there and logs what it does. docs/records.md describes the files.
#pragma once

#include "gcc/gcc.h"

namespace cleave {

// Joins a bisection, if there is one. Returns false after reporting an error.
bool start_bisection();

bool is_bisecting();

// Counts one transformation. Call it once, just before each change, and do not make the change if
// it returns false.
bool claim_transformation();

// Tells the bisection of the remark with IDS and TEXT, which is for a change already claimed.
void log_transformation(location_t location, const std::vector<const char *> &ids,
                        const std::string &text);

} // namespace cleave
