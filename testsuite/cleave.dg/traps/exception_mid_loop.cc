// { dg-require-effective-target exceptions }
// A checked access throws part of the way through, and the handler sees both
// arrays.  Wrong: run the statement that cannot throw to the end first.
#include <stdexcept>
#include <stdlib.h>
#include <vector>

__attribute__((noipa, noinline))
void kernel(unsigned *__restrict a, const std::vector<unsigned> &table,
            const unsigned *__restrict b, unsigned *__restrict c, int n)
{
#ifdef WRONG
  for (int i = 1; i < n; i++)
    c[i] = b[i] * 5 + 7;
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * 3 + table.at(i);
#else
  for (int i = 1; i < n; i++) {
    c[i] = b[i] * 5 + 7;
    a[i] = a[i - 1] * 3 + table.at(i);
  }
#endif
}

static void fill(unsigned *p, size_t n)
{
  static unsigned state = 12345;
  for (size_t i = 0; i < n; i++) {
    state = state * 1664525u + 1013904223u;
    p[i] = state ^ state >> 15;
  }
}
#define FILL(x) fill(x, sizeof(x) / sizeof(unsigned))

/* Every output byte goes into one digest, compared with that of in-order execution. */
static unsigned long long digest;
static void mix(const void *p, size_t n)
{
  for (size_t i = 0; i < n; i++)
    digest = (digest ^ digest >> 29 ^ ((const unsigned char *)p)[i]) * 0x100000001b3ull + 1;
}
#define MIX(x) mix(x, sizeof(x))

int main()
{
  static unsigned a[2000], b[2000], c[2000];
  for (int size : {2000, 1999, 1300, 1}) {
    std::vector<unsigned> table(size, 9);
    FILL(a); FILL(b); FILL(c);
    bool thrown = false;
    try {
      kernel(a, table, b, c, 2000);
    } catch (const std::out_of_range &) {
      thrown = true;
    }
    if (thrown != (size < 2000))
      abort();
    MIX(a); MIX(c);
  }
  if (digest != 0xb60b1103ee3e5355ull)
    abort();
  return 0;
}
