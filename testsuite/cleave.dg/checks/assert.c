/* An assert that fails still aborts, with its own message. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -Wall -Wextra" } */
/* { dg-shouldfail "the last call is out of bounds" } */
#include <assert.h>
#include <stdio.h>

__attribute__((noipa)) void scale(int n, int *out, const int *in, int size) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*removed 1 check" } */
    assert(i < size);
    out[i] = in[i] * 3;
  }
}

int in[1000] = {[999] = 5}, out[1000];

int main(void) {
  scale(1000, out, in, 1000);
  fprintf(stderr, "last is %d\n", out[999]);
  scale(1000, out, in, 999);
  return 0;
}

/* { dg-output "last is 15.*i < size" } */
