// Remarks: what cleave did or did not do, as shown by -fopt-info, in the pass dumps and in the
// records of -fsave-optimization-record.
//
// A remark has ids, which tools read in place of its English. Each id has an entry in
// tools/cleave_tools/report/advice.toml, which a test checks.
#pragma once

#include "gcc/gcc.h"

#include "gcc/json.h"

namespace cleave {

// For a remark at PLACE about code that runs COUNT times.
dump_user_location_t counted_location(location_t place, profile_count count);

// Whether a remark would be read. Text that takes work to compose is composed only then.
bool remarks_wanted();

// Reports the changes IDS. TEXT is printed after "cleave: " and needs no newline.
void remark_optimized(const dump_user_location_t &location, const std::vector<const char *> &ids,
                      const std::string &text);

// Reports why code was left alone, in the same form.
void remark_missed(const dump_user_location_t &location, const char *id, const std::string &text);

// Whether GCC is saving a record.
bool is_recording();

// Adds a note of TYPE to the record, for cleave-report. docs/records.md has the format.
void record_note(const dump_user_location_t &location, const char *type, Json::Members members);

// What the source calls VALUE, an SSA name or a declaration. Empty if it is null or GCC made it up.
std::string user_name(tree value);

// EXPRESSION as GCC's dumps print it.
std::string tree_text(tree expression);

} // namespace cleave
