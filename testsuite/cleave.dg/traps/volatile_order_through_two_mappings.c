/* Two volatile registers at different addresses are backed by one page, so the
   order of accesses shows.  Wrong: distribute because the addresses differ. */
#define _GNU_SOURCE
#include <stdlib.h>
#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#include <unistd.h>
#endif

__attribute__((noipa, noinline))
void kernel(unsigned *restrict a, const unsigned *restrict b, unsigned *restrict c,
            volatile unsigned *command, volatile unsigned *status, int n)
{
#ifdef WRONG
  for (int i = 1; i < n; i++)
    *command = c[i] = b[i] * 5 + 7;
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] * 3 + *status;
#else
  for (int i = 1; i < n; i++) {
    *command = c[i] = b[i] * 5 + 7;
    a[i] = a[i - 1] * 3 + *status;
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

int main(void)
{
  static unsigned a[2000], b[2000], c[2000];
#ifdef MAP_SHARED
  int fd = memfd_create("registers", 0);
  if (fd < 0 || ftruncate(fd, 4096))
    return 2;
  void *one = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  void *two = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (one == MAP_FAILED || two == MAP_FAILED)
    return 2;
#else /* A board cannot map memory, so the two have one address. */
  unsigned word, *one = &word, *two = &word;
#endif
  FILL(a); FILL(b);
  kernel(a, b, c, one, two, 2000);
  MIX(a); MIX(c);
  if (digest != 0x5407c846fa4e8a30ull)
    abort();
  return 0;
}
