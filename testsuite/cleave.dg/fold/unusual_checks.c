/* A check need not end in a call that does not return. Each of these takes an invariant. */
/* { dg-do run } */
__attribute__((noipa)) int returns_code(const int *a, unsigned long n, int key) {
  unsigned long lo = 0, hi = n;
  while (lo < hi) {
    unsigned long mid = lo + (hi - lo) / 2;
    if (mid >= n) /* { dg-optimized "cleave: removed a test" } */
      return -1;
    if (a[mid] < key)
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}

volatile unsigned long bad;

__attribute__((noipa)) int notes_index(const int *a, unsigned long n, int key) {
  unsigned long lo = 0, hi = n;
  while (lo < hi) {
    unsigned long mid = lo + (hi - lo) / 2;
    if (mid >= n) /* { dg-optimized "cleave: removed a test" } */
      bad = mid;
    if (a[mid] < key)
      lo = mid + 1;
    else
      hi = mid;
  }
  return lo;
}

int main(void) {
  static const int a[5] = {2, 3, 5, 7, 11};
  for (int i = 0; i < 5; i++)
    if (returns_code(a, 5, a[i]) != i || notes_index(a, 5, a[i]) != i || bad)
      __builtin_abort();
}
