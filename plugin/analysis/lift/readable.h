// Which part of an array the guard may read ahead of the nest: what lies between two elements that
// the original certainly reads.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

// The range of NEED, a scan, if it is readable. With ASSUME, it may be so only behind new terms.
std::optional<ScannedRange> readable_range(const Need &need, bool assume, const Region &region,
                                           Forms &forms, Conditions &conditions, const Nest &nest,
                                           Assumptions &assumptions);

} // namespace cleave
