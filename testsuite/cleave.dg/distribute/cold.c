/* Code that seldom runs is not worth growing. */
/* { dg-do compile } */
/* { dg-options "-O3 -Wall -Wextra" } */

__attribute__((cold)) void seldom(int n, float *a, float *b, const float *c) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*cold" } */
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] * c[i];
  }
}

__attribute__((optimize("Os"))) void small(int n, float *a, float *b, const float *c) {
  for (int i = 1; i < n; i++) { /* { dg-missed "cleave: .*optimized for size" } */
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] * c[i];
  }
}

void often(int n, float *a, float *b, const float *c) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: .*distributed into 2 loops" "" { target vect_float } } */
    a[i] = b[i - 1] * 3 + c[i];
    b[i] = c[i] * c[i];
  }
}
