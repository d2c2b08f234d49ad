/* minpack fit|solve UNKNOWNS REPEATS */
#include <minpack.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { POINTS_PER_PEAK = 40 };
static double *observed;

/* A spectrum: peaks of the form height / (1 + (t - centre)^2), each with two unknowns. */
static void spectrum(int *m, int *n, double *x, double *residuals, double *jacobian, int *rows,
                     int *wanted) {
  for (int i = 0; i < *m; i++) {
    double t = 4.0 * i / POINTS_PER_PEAK, sum = 0;
    for (int j = 0; j < *n; j += 2) {
      double distance = t - x[j + 1], shape = 1 / (1 + distance * distance);
      sum += x[j] * shape;
      if (*wanted == 2) {
        jacobian[j * *rows + i] = shape;
        jacobian[(j + 1) * *rows + i] = 2 * x[j] * distance * shape * shape;
      }
    }
    if (*wanted == 1)
      residuals[i] = sum - observed[i];
  }
}

static void fit(int n, double *x, double tolerance) {
  int m = n / 2 * POINTS_PER_PEAK, size = 5 * n + m, values = 1, status;
  double *residuals = malloc(m * sizeof *x), *jacobian = malloc(m * n * sizeof *x);
  double *work = malloc(size * sizeof *x);
  int *pivots = malloc(n * sizeof *pivots);
  for (int j = 0; j < n; j += 2)
    x[j] = 2 + uniform(), x[j + 1] = 2 * j + 2 + uniform() / 2;
  observed = calloc(m, sizeof *x);
  spectrum(&m, &n, x, residuals, jacobian, &m, &values);
  for (int i = 0; i < m; i++)
    observed[i] = residuals[i] + uniform() / 20;
  for (int j = 0; j < n; j += 2)
    x[j] = 2, x[j + 1] = 2 * j + 2;
  lmder1_(spectrum, &m, &n, x, residuals, jacobian, &m, &tolerance, &status, pivots, work, &size);
  require(status >= 1 && status <= 4, "lmder1");
  free(observed), free(residuals), free(jacobian), free(work), free(pivots);
}

/* Diffusion along a rod, with a cubic loss and a source at each point. */
static void diffusion(int *n, double *x, double *residuals, int *flag) {
  for (int i = 0; i < *n; i++) {
    double neighbours = (i ? x[i - 1] : 0) + (i + 1 < *n ? x[i + 1] : 0);
    residuals[i] = 2.5 * x[i] - neighbours + x[i] * x[i] * x[i] - 2 - observed[i];
  }
}

static void solve(int n, double *x, double tolerance) {
  int size = n * (3 * n + 13) / 2, status;
  double *residuals = malloc(n * sizeof *x), *work = malloc(size * sizeof *x);
  observed = random_doubles(n);
  for (int i = 0; i < n; i++)
    x[i] = 1;
  hybrd1_(diffusion, &n, x, residuals, &tolerance, &status, work, &size);
  require(status == 1, "hybrd1");
  free(observed), free(residuals), free(work);
}

int main(int argc, char **argv) {
  require(argc == 4, "arguments");
  int n = atoi(argv[2]);
  double *x = malloc(n * sizeof *x);
  for (int repeats = atoi(argv[3]); repeats--;) {
    (strcmp(argv[1], "fit") ? solve : fit)(n, x, 1e-10);
    digest(x, n * sizeof *x);
  }
}
