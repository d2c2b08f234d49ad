/* The array's size bounds the trips of the original loop, and must bound the new one's. The new
   loops' own arithmetic must draw no warning either. */
/* { dg-do compile } */
/* { dg-options "-O3 -Wall -Wextra -Wstrict-overflow=3" } */
/* { dg-additional-options "-mavx2" { target x86_64-*-* } } */
unsigned char out[10];

void copy(int n, int room, unsigned char *in) {
  for (int i = 0; i < n; i++) { /* { dg-optimized "cleave: removed 1 check" } */
    if (i >= room)
      __builtin_abort();
    out[i] = in[i] + 1;
  }
}

void flows_back(int n, int *u, int *v, int *w) {
  for (int i = 1; i < n; i++) { /* { dg-optimized "cleave: distributed" "" { target vect_int } } */
    u[i] = v[i - 1] + w[i];
    v[i] = w[i] * 3;
  }
}
