// The model of a loop, saved beside its remark so that cleave-report can draw it.
#pragma once

#include "passes/distribute/decide.h"

namespace cleave {

// Adds DECISION's statements and dependences to the record, and its schedule if IS_CHANGED. Does
// nothing unless a record is being saved and the decision got as far as the dependences.
void record_model(const dump_user_location_t &location, const Decision &decision, bool is_changed);

} // namespace cleave
