// What a plan does that the source does not, in the words of a remark.
#pragma once

#include "model/plan/search.h"

namespace cleave {

struct Phrase {
  const char *id; // Its entry in the table of remarks.
  std::string text;
};

std::vector<Phrase> describe_changes(const Nest &nest, const Sketch &sketch);

} // namespace cleave
