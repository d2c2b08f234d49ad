/* The program never subtracts the misaligned pointer, but GCC computes the quotient ahead of the
   loop. That it has been computed does not show that it is exact. */
static int pool[256], misaligned;

__attribute__((noipa, cold)) static void note_misaligned(void) { misaligned++; }

__attribute__((noipa)) static int count(int *base, char *p, const char *is_int, long n) {
  long bytes = p - (char *)base;
  int hits = 0;
  if (n < 2 || bytes < 4 * n)
    return 0;
#ifdef WRONG
  bytes -= bytes % 4;
#endif
  for (long i = 0; i < n; i++) {
    if (is_int[i] && (int *)p - base == i + 7)
      hits++;
    if (i > 1 && (bytes + 4 * i) % 4 != 0)
      note_misaligned();
  }
  return hits;
}

/* GCC makes one unsigned comparison of the two, and so branches on the quotient even if k < 0. */
__attribute__((noipa)) static int merged(int *base, char *p, long k, long other) {
  long bytes = p - (char *)base;
  if (bytes < 0 || bytes > 1000 || (k >= 0 && k < (int *)p - base))
    return 1;
  if (other == bytes && other % 4 != 0)
    note_misaligned();
  return 0;
}

int main(void) {
  static const char none[4];
  char *odd = (char *)pool + 101;
  return count(pool, odd, none, 4) || merged(pool, odd, -1, 101) || misaligned != 3;
}
