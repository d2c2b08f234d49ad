// Cuts a triangle into rectangles, which can run in lanes, and small triangles on its diagonal.
//
//   for (j = 0; j < n; j++) {          for each strip of j, which begins at `first` {
//     s = b[j];                          for (j in strip) {
//     for (k = 0; k < j; k++)     =>       s[j] = b[j];
//       s -= a[k][j] * x[k];               for (k = 0; k < first; k++) s[j] -= a[k][j] * x[k];
//     x[j] = s / a[j][j];                }
//   }                                    for (j in strip) {
//                                          for (k = first; k < j; k++) s[j] -= a[k][j] * x[k];
//                                          x[j] = s[j] / a[j][j];
//                                        }
//                                      }
//
// Each sum keeps its order, and the rectangle reads only what earlier strips have finished. If it
// is the lower bound that moves, the small triangle comes first.
#pragma once

#include "model/schedule/schedule.h"

namespace cleave {

// LOOP in strips of WIDTH. Null unless a loop in its body has one bound that moves with it, so that
// neighbouring iterations share most of that loop's range. Of several, the deepest is cut.
Schedule cut_triangle(const Nest &nest, const Node &loop, unsigned width);

enum class TrianglePart { Neither, Rectangle, Diagonal };

// Which of the two INNER is, and the dimension whose strips have cut it.
std::pair<TrianglePart, DimId> triangle_part(const Nest &nest, const Node &inner);

} // namespace cleave
