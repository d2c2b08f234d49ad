/* A test that guards no failure is folded too, as is a comparison used as a value. */
int branch(int i, int j, int n, int m) {
  if (i >= n || j >= m)
    return 0;
  if (i + j >= n + m) /* { dg-optimized "cleave: removed a test" } */
    return 12345;
  return i + j + 1 < n + m; /* { dg-optimized "cleave: removed a test" } */
}

/* { dg-final { scan-assembler-not "12345" } } */
