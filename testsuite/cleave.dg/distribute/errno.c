/* Calls that set errno or only read memory. errno and the invalid flag end as they would have. */
/* { dg-do run } */
/* { dg-options "-O2 -fmath-errno -ffp-contract=off -Wall -Wextra" } */
/* { dg-additional-options "-fplugin-arg-cleave-force" } */
/* { dg-require-effective-target native } */
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "../support/twins.h"

#define KERNEL(name)                                                                               \
  TWINS(void, name, (int n, double *restrict a, const double *restrict b, int *error),             \
        (n, a, b, error))

KERNEL(roots) {
  (void)error;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: " } */
    a[i] = 1 / (2 + sqrt(b[i]));
}

/* The last call that fails decides. */
KERNEL(two_values) {
  (void)error;
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: " } */
    a[i] = log(b[i] * b[i]) / (2 + sqrt(b[i]));
}

KERNEL(reads_errno) {
  for (int i = 0; i < n; i++) {
    a[i] = sqrt(b[i]);
    a[i] += *error;
  }
}

__attribute__((noinline, pure)) static double first_two(const double *p) { return p[0] + p[1]; }

KERNEL(pure_call) {
  (void)error;
  for (int i = 2; i < n; i++) /* { dg-optimized "cleave: " } */
    a[i] = first_two(a + i - 2) / 4 + b[i] / (b[i] + 3);
}

typedef void kernel(int, double *, const double *, int *);

CLEAVE_OFF static int differ(kernel *changed, kernel *stock, int n, const double *b) {
  double a[2][64] = {{0}};
  int error[2], invalid[2];
  for (int twin = 0; twin < 2; twin++) {
    errno = 0;
    feclearexcept(FE_INVALID);
    (twin ? stock : changed)(n, a[twin], b, &errno);
    error[twin] = errno;
    invalid[twin] = fetestexcept(FE_INVALID);
  }
  for (int i = 0; i < n; i++)
    if (!(isnan(a[0][i]) && isnan(a[1][i])) && memcmp(&a[0][i], &a[1][i], sizeof(double)))
      return 1;
  return error[0] != error[1] || invalid[0] != invalid[1];
}

CLEAVE_OFF int main(void) {
  const double odd[] = {4, -1, -0.0, 0.0, NAN, -NAN, INFINITY};
  for (int n = 0; n <= 37; n += n < 3 ? 1 : 17)
    for (int place = 0; place < n; place++)
      for (int kinds = 0; kinds < 49; kinds++) {
        double b[64];
        for (int i = 0; i < 64; i++)
          b[i] = i + 0.5;
        b[place] = odd[kinds % 7];
        b[n / 2] = odd[kinds / 7];
        if (differ(roots, roots_stock, n, b) || differ(two_values, two_values_stock, n, b) ||
            differ(reads_errno, reads_errno_stock, n, b) || differ(pure_call, pure_call_stock, n, b))
          return 1;
      }
}
