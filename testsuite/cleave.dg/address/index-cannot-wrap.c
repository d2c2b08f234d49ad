/* Under the test, the unsigned indices cannot wrap, so they are neighbours. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

KERNEL int around(const int (*rows)[3], unsigned u, unsigned n) {
  if (u == 0 || u >= n)
    return -1;
  return rows[u - 1][0] + 2 * rows[u][1] + 4 * rows[u + 1][2]; /* { dg-optimized "cleave: shared base rows.* among 3 uses" "" { target lp64 } } */
}

int main(void) {
  static const int rows[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
  CHECK(around(rows, 0, 3) == -1 && around(rows, 3, 3) == -1);
  CHECK(around(rows, 1, 3) == 47 && around(rows, 2, 3) == 68);
}
