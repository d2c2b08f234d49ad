/* Under safelen GCC would sink the grouped word store below the byte store at the same address. */
/* { dg-do run } */
/* { dg-options "-O2 -Wall -Wextra" } */
#include "../support/kernels.h"

LOOP_RESTRICT(unsigned, byte_in_word) {
  for (int i = 0; i < n; i++) {
    const unsigned t = b[i], v = c[i];
    a[2 * i] = (v * v + t) * (v ^ t) * (v + 77);
    *(unsigned char *)&a[2 * i] = t;
    a[2 * i + 1] = (t + 3) * (v >> 3) * (t >> 2);
    d[i + 1] = d[i] + c[i];
  }
}
