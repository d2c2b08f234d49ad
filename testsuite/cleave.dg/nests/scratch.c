/* A scratch array gets a copy for each of a few iterations, if none sees what another has left. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force -fplugin-arg-cleave-max-stack-bytes=16384" } */
#include "../support/kernels.h"

#define AT(array, row) array[(row) * n + x]

/* The caller sees what the last column leaves in `c`. */
NEST(unsigned, line_solver) {
  for (int x = 0; x < n; x++) { /* { dg-optimized "cleave: expanded 1 scratch array" } */
    c[0] = 1;
    for (int y = 1; y < m; y++)
      c[y] = AT(b, y) - 3 * c[y - 1];
    for (int y = m - 2; y >= 0; y--)
      AT(a, y) += c[y] * AT(a, y + 1);
  }
}

NEST(unsigned, two_arrays) {
  for (int x = 0; x < n; x++) { /* { dg-optimized "cleave: expanded 2 scratch arrays" } */
    for (int y = 0; y < m; y++)
      c[y] = AT(a, y) * 3, d[m - 1 - y] = AT(b, y) + 1;
    for (int y = 1; y < m; y++)
      AT(a, y) = AT(a, y - 1) * c[y] + d[y];
  }
}

/* Each of these lets one column see another's values, or leaves the caller those of an early one. */
NEST(unsigned, first_element_is_kept) {
  for (int x = 0; x < n; x++) { /* { dg-bogus "expanded" } */
    for (int y = 1; y < m; y++)
      c[y] = AT(b, y) - 3 * c[y - 1];
    for (int y = m - 2; y >= 0; y--)
      AT(a, y) += c[y] * AT(a, y + 1);
  }
}

NEST(unsigned, read_before_it_is_filled) {
  for (int x = 0; x < n; x++) /* { dg-bogus "expanded" } */
    for (int y = 0; y < m; y++) {
      AT(a, y) += c[y];
      c[y] = AT(b, y);
    }
}

NEST(unsigned, filled_less_and_less) {
  for (int x = 0; x < n; x++) { /* { dg-bogus "expanded" } */
    for (int y = 0; y < n - x; y++)
      c[y] = AT(b, y);
    for (int y = 1; y < n - x; y++)
      AT(a, y) += c[y] * AT(a, y - 1);
  }
}

NEST(unsigned, filled_under_a_condition) {
  for (int x = 0; x < n; x++) { /* { dg-bogus "expanded" } */
    for (int y = 0; y < m; y++)
      if (AT(b, y) & 1)
        c[y] = AT(b, y);
    for (int y = 1; y < m; y++)
      AT(a, y) += c[y] * AT(a, y - 1);
  }
}
