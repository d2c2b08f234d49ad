/* { dg-require-effective-target mmap } */
/* Elements in the read-only half are loaded but never need a store.
   Wrong: make the split-off store unconditional by writing the old value back. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

__attribute__((noipa, noinline))
void kernel(unsigned *restrict a, const unsigned *restrict b, unsigned *restrict c, int n)
{
#ifdef WRONG
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * 3 + b[i];
  for (int i = 1; i < n; i++)
    ((volatile unsigned *)c)[i] = c[i] > 1000 ? 1000 : c[i];
#else
  for (int i = 1; i < n; i++) {
    a[i] = a[i - 1] * 3 + b[i];
    if (c[i] > 1000)
      c[i] = 1000;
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

static void on_fault(int sig)
{
  (void)sig;
  abort();
}

int main(void)
{
  enum { HALF = 16384, BYTES = HALF * sizeof(unsigned) };
  static unsigned a[2 * HALF], b[2 * HALF];
  unsigned *c = mmap(NULL, 2 * BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (c == MAP_FAILED)
    return 2;
  FILL(a); FILL(b);
  fill(c, HALF);
  if (mprotect(c + HALF, BYTES, PROT_READ))
    return 2;
  signal(SIGSEGV, on_fault);
  kernel(a, b, c, 2 * HALF);
  MIX(a);
  mix(c, 2 * BYTES);
  if (digest != 0xc18faaa2bf7cfa9full)
    abort();
  return 0;
}
