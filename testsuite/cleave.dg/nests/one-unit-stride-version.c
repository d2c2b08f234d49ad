/* The rows of a nest that has a version for a stride of 1 get none of their own. */
/* { dg-require-effective-target vect_float } */
/* { dg-options "-O3" } */

void shift(int side, int step, int dy, int dx, float *plane, const float *picture) {
  int made = (side - 1) / step + 1;
  for (int y = 0; y < made; y++)     /* { dg-optimized "cleave: made a version for a stride of 1" } */
    for (int x = 0; x < made; x++) { /* { dg-bogus "stride of 1" } */
      int sy = y * step + dy, sx = x * step + dx;
      plane[y * made + x] =
          sy < 0 || sx < 0 || sy >= side || sx >= side ? 0 : picture[sy * side + sx];
    }
}
