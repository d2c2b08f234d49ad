/* Memory between two fences. Any access to a fence faults where there is mmap. A board has none, so
   there a fence holds a pattern, and check_fences finds a store to it. */
#include <stdlib.h>
#include <string.h>

enum { FENCE = 65536, FENCE_PATTERN = 0xa5 };

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>

/* BYTES is a whole number of pages. */
static void *fenced(size_t bytes) {
  char *all = mmap(NULL, bytes + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED || mprotect(all + FENCE, bytes, PROT_READ | PROT_WRITE))
    abort();
  return all + FENCE;
}

#define check_fences(memory, bytes) ((void)0)
#else
static void *fenced(size_t bytes) {
  char *all = malloc(bytes + 2 * FENCE);
  if (!all)
    abort();
  memset(all, FENCE_PATTERN, bytes + 2 * FENCE);
  return memset(all + FENCE, 0, bytes);
}

__attribute__((noipa)) static void check_fences(const void *memory, size_t bytes) {
  const unsigned char *begin = memory, *end = begin + bytes;
  for (int i = 0; i < FENCE; i++)
    if (begin[-1 - i] != FENCE_PATTERN || end[i] != FENCE_PATTERN)
      abort();
}
#endif
