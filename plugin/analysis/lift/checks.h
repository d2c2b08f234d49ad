// What a check asks of the counters and inputs, whether it is a branch or a sanitizer's call.
#pragma once

#include "analysis/lift/conditions.h"

namespace cleave {

// Comparisons under which CHECK passes, once their needs are met; empty if there are no such.
std::optional<std::vector<SignTest>> demands_of(const Event &check, Forms &forms,
                                                Conditions &conditions);

// Whether the guard has to loop over an array to decide DEMANDS.
bool needs_scan(const std::vector<SignTest> &demands, const Forms &forms);

} // namespace cleave
