/* At -Os a second copy of the loop costs more than its check. */
/* { dg-do compile } */
/* { dg-options "-Os -Wall -Wextra" } */

void scale(int n, int *out, const int *in, int size) {
  for (int i = 0; i < n; i++) { /* { dg-bogus "removed" } */
    if (i >= size)
      __builtin_abort();
    out[i] = in[i] * 3;
  }
}

/* { dg-final { scan-assembler "abort" } } */
