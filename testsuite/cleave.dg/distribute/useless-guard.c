/* The subscript is linear only until it wraps, which leaves a new version next to nothing to do. */
/* { dg-options "-O2 -ffp-contract=off" } */

void alternate(int n, float *a, const float *b) {
  for (int i = 0; i < n; i++) /* { dg-missed "valid only if the loop at line 5 had at most 2" } */
    a[(unsigned char)(i * 128)] = b[i] * 3;
}
