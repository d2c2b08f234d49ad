/* Under LTO the pass runs at link time, and CLEAVE_OFF holds across files. */
/* { dg-do run } */
/* { dg-options "-O3 -flto -ffp-contract=off -Wall -Wextra -fplugin-arg-cleave-force" } */
/* { dg-require-effective-target lto } */
/* { dg-additional-sources "../support/marked-off.c" } */

void marked(int n, int *a, int *b, const int *c);

int a[2][1000], b[2][1000], c[1000];
volatile int count = 1000;

__attribute__((noipa)) void both(int n) {
  marked(n, a[0], b[0], c);
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" } */
    a[1][i] = b[1][i - 1] + c[i];
    b[1][i] = c[i] * 3;
  }
}

int main(void) {
  for (int i = 0; i < 1000; i++)
    c[i] = i;
  both(count);
  return __builtin_memcmp(a[0], a[1], sizeof a[0]) != 0 || a[1][999] != 998 * 3 + 999;
}

/* { dg-bogus "marked-off.c.*optimized: cleave" "" { target *-*-* } 0 } */
