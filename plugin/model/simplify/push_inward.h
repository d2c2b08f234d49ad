// Puts a factor that was taken out of the innermost loop of a product back into it.
//
//   for (k = 0; k < p; k++) {                  for (k = 0; k < p; k++)
//     t = alpha * a[i][k];              =>       for (j = 0; j < n; j++)
//     for (j = 0; j < n; j++)                      c[i][j] += alpha * a[i][k] * b[k][j];
//       c[i][j] += t * b[k][j];
//   }
//
// The loop over k can then go innermost with no buffer for t. If the order stays, the code
// generator takes the factor out again.
#pragma once

#include "model/nest.h"

namespace cleave {

void push_factors_inward(Nest &nest);

} // namespace cleave
