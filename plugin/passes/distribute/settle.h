// Settles, once GCC's vectorizer has run, what was left to it.
//
//   if (PLACEHOLDER && guard) new version        if (guard) new version
//   else original                           =>   else original             or just: original
//
// A plan is priced with some loops as vector loops. If one of those is still scalar the plan may be
// slower than the original, so the new version goes, and the remark says why.
#pragma once

#include "passes/distribute/report.h"

namespace cleave {

struct Unsettled {
  Report report;
  // The line of each loop that the new version counts on, and its tag.
  std::vector<std::pair<int, unsigned>> loops = {};
  // Without a new version: the number of the loop that was left for being fit for the vectorizer.
  std::optional<int> original = {};
};

// The number that the next call of `settle_later` gives to its placeholder.
unsigned next_placeholder();
void settle_later(Unsettled unsettled);
// The current function has barriers, which must go before the vectorizer runs.
void note_barriers();

void register_settle_passes(const char *plugin_name);

} // namespace cleave
