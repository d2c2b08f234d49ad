/* Levenshtein distance with the whole table kept, for a later traceback. */
#include "../harness.h"

static int min3(int a, int b, int c) {
  int m = a < b ? a : b;
  return m < c ? m : c;
}

KERNEL edit_table(const char *s, size_t m, const char *t, size_t n, int *d) {
  const size_t w = n + 1;
  for (size_t i = 0; i <= m; i++) d[i * w] = (int)i;
  for (size_t j = 0; j <= n; j++) d[j] = (int)j;
  for (size_t i = 1; i <= m; i++) {
    for (size_t j = 1; j <= n; j++) {
      int cost = s[i - 1] == t[j - 1] ? 0 : 1;
      d[i * w + j] = min3(d[(i - 1) * w + j] + 1, d[i * w + j - 1] + 1, d[(i - 1) * w + j - 1] + cost);
    }
  }
}
static void run(void) {
  char *s = (char *)bytes(0), *t = (char *)bytes(1);
  if (fill_now)
    for (int i = 0; i < SIDE; i++) s[i] = "ACGT"[s[i] & 3], t[i] = "ACGT"[t[i] & 3];
  edit_table(s, SIDE - 1, t, SIDE - 1, ints(2));
}
