/* The first iteration, which is peeled for `previous`, overwrites the step of j after using it. */
/* { dg-do run } */
/* { dg-options "-O2 -fplugin-arg-cleave-force" } */
__attribute__((noipa)) void walk(int n, long *a, long *step, float *x, float *y, float *z) {
  long j = 0;
  int previous = n - 1;
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: .*peeled 1 iteration" } */
    x[i] = y[previous] + z[j];
    j += *step;
    a[i] = 2;
    previous = i;
  }
}

long a[300] = {1};
float x[300], y[300], z[600];

int main(void) {
  for (int i = 0; i < 600; i++)
    z[i] = i;
  walk(300, a, a, x, y, z);
  for (int i = 1; i < 300; i++)
    if (x[i] != 2 * i - 1)
      __builtin_abort();
}
