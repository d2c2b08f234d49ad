/* A product of 1,008 x 1,008 doubles, with the loops over OUTER, MIDDLE and INNER in that order.
   Every order adds the same terms in the same order. With -DLIBRARY, OpenBLAS does the work. */
#include "harness.h"

enum { ORDER = 1008 };

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

KERNEL kernel(int n, double *c, const double *a, const double *b) {
#ifdef LIBRARY
  const double one = 1;
  dgemm_("N", "N", &n, &n, &n, &one, b, &n, a, &n, &one, c, &n);
#else
  for (int OUTER = 0; OUTER < n; OUTER++)
    for (int MIDDLE = 0; MIDDLE < n; MIDDLE++)
      for (int INNER = 0; INNER < n; INNER++) c[i * n + j] += a[i * n + k] * b[k * n + j];
#endif
}

volatile int order = ORDER;
static void run(void) {
  N = ORDER * ORDER;
  kernel(order, doubles(0), doubles(1), doubles(2));
}
