/* A store that is kept in a register across an inner loop must not happen when that loop is empty.
   Nothing else here needs the loop's entry test. */
/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-force -fopt-info-loop-optimized" } */
enum { SIDE = 40 };

__attribute__((noipa)) void last_in_row(int n, int *last, const int (*a)[SIDE]) {
  for (int i = 0; i < n; i++) /* { dg-optimized "cleave: .*(interchanged|cut the triangle)" } */
    for (int k = 0; k < i; k++)
      last[i] = a[k][i] + 1;
}

int main(void) {
  static int a[SIDE][SIDE];
  for (int i = 0; i < SIDE * SIDE; i++)
    a[i / SIDE][i % SIDE] = i;
  for (int n = 0; n <= SIDE; n++) {
    int last[SIDE];
    for (int i = 0; i < SIDE; i++)
      last[i] = -7;
    last_in_row(n, last, a);
    for (int i = 0; i < SIDE; i++)
      if (last[i] != (i == 0 || i >= n ? -7 : (i - 1) * SIDE + i + 1))
        __builtin_abort();
  }
}
