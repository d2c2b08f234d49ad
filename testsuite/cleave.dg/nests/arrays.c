/* One nest over arrays as people write them. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
#include "../support/kernels.h"

NEST(float, fixed_size) {
  float(*x)[20] = (void *)a, (*y)[20] = (void *)b;
  for (int j = 0; j < 20; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (int i = 1; i < 25; i++)
      x[i][j] = x[i - 1][j] * 0.5f + y[i][j];
}

NEST(float, variable_length) {
  if (m < 1)
    return;
  float(*x)[m] = (void *)a, (*y)[m] = (void *)b;
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (int i = 1; i < n; i++)
      x[i][j] = x[i - 1][j] * 0.5f + y[i][j];
}

NEST(float, unsigned_counters) {
  unsigned rows = n, columns = m;
  for (unsigned j = 0; j < columns; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (unsigned i = 1; i < rows; i++)
      a[i * columns + j] = a[(i - 1) * columns + j] * 0.5f + b[i * columns + j];
}

NEST(float, size_t_counters) {
  size_t rows = n, columns = m;
  for (size_t j = 0; j < columns; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (size_t i = 1; i < rows; i++)
      a[i * columns + j] = a[(i - 1) * columns + j] * 0.5f + b[i * columns + j];
}

/* The pitch is sometimes less than the width, and then a row spills into the next. */
NEST(unsigned, run_time_pitch) {
  int pitch = opaque(m + n % 5 - 2);
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (int i = 1; i < n; i++)
      a[i * pitch + j] = a[(i - 1) * pitch + j] * 3 + b[i * pitch + j];
}

NEST(unsigned, padded_rows) {
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*interchanged" "" { target { ! helium } } } */
    for (int i = 1; i < n; i++)
      a[i * (m + 1) + j] = a[(i - 1) * (m + 1) + j] * 3 + b[i * (m + 1) + j];
}

NEST(unsigned, negative_pitch) {
  int pitch = n % 2 ? -m : m;
  a += n % 2 ? n * m : 0;
  for (int j = 0; j < m; j++) /* { dg-optimized "cleave: .*(interchanged|vectorized|jammed)" } */
    for (int i = 1; i < n; i++)
      a[i * pitch + j] = a[(i - 1) * pitch + j] * 3 + b[j];
}

/* The last column reads the start of the next row, which an earlier column wrote. */
NEST_RESTRICT(unsigned, past_the_row) {
  for (int j = 0; j < m; j++) /* { dg-missed "cleave: .*cannot move inside" } */
    for (int i = 0; i < n; i++)
      a[i * m + j] = a[i * m + j + 1] * 3 + b[i * m + j];
}
