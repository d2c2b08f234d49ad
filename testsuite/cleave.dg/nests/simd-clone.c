/* A SIMD clone need not round as its function does, so a loop must not come to use one. */
/* { dg-options "-O3 -Wall -Wextra -fplugin-arg-cleave-force" } */
/* { dg-skip-if "needs SIMD clones" { ! x86_64-*-* } } */
__attribute__((const, nothrow, simd("notinbranch"))) double cloned(double);
__attribute__((const, nothrow)) double plain(double);

void with_clone(int n, const double *restrict a, double *restrict s) {
  for (int j = 0; j < n; j++) { /* { dg-missed "'cloned' at line 11 has a SIMD clone" } */
    double t = 0;
    for (int k = 0; k < n; k++)
      t = t * 0.5 + cloned(a[k * n + j]);
    s[j] = t;
  }
}

void without(int n, const double *restrict a, double *restrict s) {
  for (int j = 0; j < n; j++) { /* { dg-optimized "cleave: " } */
    double t = 0;
    for (int k = 0; k < n; k++)
      t = t * 0.5 + plain(a[k * n + j]);
    s[j] = t;
  }
}

/* { dg-final { scan-assembler-not "_ZGV" } } */
