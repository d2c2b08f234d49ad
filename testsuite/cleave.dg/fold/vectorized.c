/* The check goes early enough for the loop passes to gain from it. */
/* { dg-require-effective-target vect_int } */
/* { dg-options "-O3 -fopt-info-vec-optimized -fplugin-arg-cleave-disable=distribute" } */
void fail(void) __attribute__((noreturn));

int sum(const int *a, unsigned long cap, unsigned long off, unsigned long len) {
  int total = 0;
  if (off > cap || len > cap - off)
    return 0;
  for (unsigned long i = 0; i < len; i++) { /* { dg-optimized "loop vectorized" } */
    if (off + i >= cap)
      fail();
    total += a[off + i];
  }
  return total;
}
