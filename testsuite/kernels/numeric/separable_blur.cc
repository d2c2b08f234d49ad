// A separable filter, across and then down, with its taps in a vector.
#include "../matrix.h"

using Image = Matrix<float>;

KERNEL blur(const Image &in, const std::vector<float> &taps, Image &across, Image &out) {
  for (unsigned y = 0; y < across.rows(); y++)
    for (unsigned x = 0; x < across.cols(); x++) {
      float sum = 0;
      for (unsigned t = 0; t < taps.size(); t++) sum += taps[t] * in(y, x + t);
      across(y, x) = sum;
    }
  for (unsigned y = 0; y < out.rows(); y++)
    for (unsigned x = 0; x < out.cols(); x++) {
      float sum = 0;
      for (unsigned t = 0; t < taps.size(); t++) sum += taps[t] * across(y + t, x);
      out(y, x) = sum;
    }
}
static void run() {
  static const std::vector<float> taps{.03f, .07f, .12f, .18f, .2f, .18f, .12f, .07f, .03f};
  const std::size_t inner = SIDE - taps.size() + 1;
  static Image in(SIDE, SIDE, floats(0)), across(SIDE, inner), out(inner, inner);
  if (fill_now) {
    watch_matrix(across);
    watch_matrix(out);
  }
  blur(in, taps, across, out);
}
