/* An offset that depends on the length of the target's vectors is no constant. */
/* { dg-do link } */
/* { dg-options "-O2 -fno-tree-vectorize -march=armv8.2-a+sve -Wall -Wextra" } */
/* { dg-skip-if "needs SVE" { ! aarch64*-*-* } } */
#include <arm_sve.h>

__attribute__((noipa)) void column(int *restrict u, const int (*restrict w)[128], long n, long cap) {
  for (long i = 0; i < n; i++) { /* { dg-missed "depends on the length of the target's vectors" } */
    if (i >= cap)
      __builtin_abort();
    const int *element = &w[i][svcntw()];
    u[i] = *element;
  }
}

int w[100][128], u[100];

int main(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 128; j++)
      w[i][j] = i * 1000 + j;
  column(u, w, 100, 100);
  return u[50] != 50000 + (int)svcntw();
}
