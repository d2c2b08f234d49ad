/* Explicit heat equation on a fixed grid: a five-point stencil and a copy back, in a time loop. */
#include "../harness.h"

#define NX 120
#define NY 150
static float grid[NX][NY], next[NX][NY];

KERNEL diffuse(int steps, float k) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < NX - 1; i++)
      for (int j = 1; j < NY - 1; j++)
        next[i][j] = grid[i][j] + k * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] +
                                       grid[i][j + 1] - 4.0f * grid[i][j]);
    for (int i = 1; i < NX - 1; i++)
      for (int j = 1; j < NY - 1; j++) grid[i][j] = next[i][j];
  }
}
volatile int steps = 6;
volatile float conductivity = 0.2f;
static void run(void) {
  if (fill_now) {
    for (int i = 0; i < NX; i++)
      for (int j = 0; j < NY; j++) grid[i][j] = noise(i * NY + j) / 4e9f;
    WATCH(float, grid, NX * NY);
  }
  diffuse(steps, conductivity);
}
