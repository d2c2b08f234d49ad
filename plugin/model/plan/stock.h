// What GCC makes of a nest by itself. A plan has to beat that, not the loops as they are written.
#pragma once

#include "model/plan/context.h"

namespace cleave {

// The cycles of ORIGINAL, the nest's own schedule, whose slots are STORAGE. With VECTORIZE, GCC is
// taken to vectorize what it can, after any interchange of its own that helps.
double estimate_stock_cycles(const Context &context, Node &original, const Storage &storage,
                             bool vectorize);

// Whether GCC's options let it vectorize the nest, whose arrays take OVERLAP_CHECKS to tell apart.
bool stock_vectorizes(const Context &context, unsigned overlap_checks);

// Whether most of some innermost loop runs in all iterations but the last. The model takes that for
// a condition, which holds back vector code. GCC would rotate the loop and have no condition.
bool works_after_its_test(const Nest &nest);

} // namespace cleave
