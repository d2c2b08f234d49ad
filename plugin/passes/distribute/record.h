// The note that follows a loop's remark in an optimization record, from which cleave-report draws
// it.
#pragma once

#include "gcc/json.h"
#include "passes/distribute/decide.h"

namespace cleave {

// The members that describe the nest, which is in LOOP_FILE. None if it is to have no note.
Json::Members model_note(const Decision &decision, const char *loop_file);
// Those that a changed nest has besides.
Json::Members plan_note(const Decision &decision);

} // namespace cleave
