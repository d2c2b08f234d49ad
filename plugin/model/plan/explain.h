// Says in the user's terms why no plan was good enough.
#pragma once

#include "model/plan/stock.h"
#include "model/result.h"

namespace cleave {

struct Outcome {
  Setbacks setbacks;   // Of the candidates that changed the outermost loop.
  double speed_up = 0; // Of the best of those that were possible; 0 if none was.
  unsigned long stack_bytes = 0;
  const char *stack_limit = "";
};

Refusal explain(const Context &context, const Stock &stock, const Outcome &outcome);

// Whether REFUSAL says that the loop is left to GCC's vectorizer, which is then still to be seen.
bool counts_on_vectorizer(const Refusal &refusal);

} // namespace cleave
