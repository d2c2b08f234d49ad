/* y = A' (A x), one step of the normal equations, on global arrays of fixed size. */
#include "../harness.h"

#define ROWS 150
#define COLS 130
double A[ROWS][COLS], x[COLS], y[COLS], tmp[ROWS];

KERNEL atax(void) {
  int i, j;
  for (i = 0; i < ROWS; i++) {
    tmp[i] = 0.0;
    for (j = 0; j < COLS; j++) tmp[i] += A[i][j] * x[j];
  }
  for (j = 0; j < COLS; j++) {
    y[j] = 0.0;
    for (i = 0; i < ROWS; i++) y[j] += A[i][j] * tmp[i];
  }
}
static void run(void) {
  if (fill_now) {
    for (int j = 0; j < COLS; j++) {
      x[j] = noise(~j) / 4e9;
      for (int i = 0; i < ROWS; i++) A[i][j] = noise(i * COLS + j) / 4e9;
    }
    WATCH(double, y, COLS);
    WATCH(double, tmp, ROWS);
  }
  atax();
}
