/* Driver shared by every kernel.  A kernel file defines run(), which calls the
   kernel once on buffers from this header, or on storage of its own that it has
   passed to WATCH.  fill_now is set during the first call, which is not timed.
   The program prints a hash of all that memory after the first call, then the
   best time of one call in nanoseconds.  It fails if the repeated calls leave an
   infinity or a NaN, since the time would then be that of different work.

   usage: PROGRAM ELEMENTS [MILLISECONDS]

   With -DCOUNTED nothing is timed, so that the program runs on a board and its
   instructions can be counted.  Another file then defines counted_elements.  */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __NEWLIB__ /* Its aligned_alloc calls a function that it lacks. */
#include <malloc.h>
#define aligned_alloc memalign
#endif

#define KERNEL __attribute__((noinline)) void
#define STRIP 256 /* iterations per strip in the rewritten versions */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CUBIC_SIDE MIN(SIDE, 600) /* keeps a call of cubic cost under a second */

enum { BUFFERS = 12, PAD = 256, REGIONS = 2 * BUFFERS };
static void *buffer[BUFFERS];
static int fill_now;
int N;    /* elements in a buffer */
int SIDE; /* side of the largest square that fits in one */

/* Some kernels that are only timed have fixed sizes. */
#ifdef COUNTED
#define ROOM (N + PAD)
#else
#define ROOM (MAX(N, 20000) + PAD)
#endif

static uint32_t noise(uint32_t x) {
  x = (x ^ (x >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

/* Memory that holds results.  Buffer k has slot k, since compilers evaluate a call's
   arguments in different orders; watched arrays follow. */
static struct region {
  const char *data;
  size_t bytes;
  size_t real_bytes; /* of a floating-point element; 0 for integers */
} region[REGIONS];
static int regions = BUFFERS;

static void watch(int slot, const void *data, size_t bytes, size_t real_bytes) {
  if (slot >= REGIONS) {
    fprintf(stderr, "a kernel can watch at most %d arrays\n", REGIONS - BUFFERS);
    exit(1);
  }
  struct region added = {(const char *)data, bytes, real_bytes};
  region[slot] = added;
}
#define REAL_BYTES(type) ((type)0.5 != 0 ? sizeof(type) : 0)
#define WATCH(type, data, count) watch(regions++, data, (count) * sizeof(type), REAL_BYTES(type))

#define ACCESSOR(name, type, value)                                            \
  __attribute__((noinline, unused)) static type *name(int k) {                 \
    if (!buffer[k]) {                                                          \
      size_t size = (size_t)ROOM * sizeof(type);                               \
      /* Staggered, so that the buffers do not share cache sets. */            \
      buffer[k] = (char *)aligned_alloc(4096, (size | 4095) + 8193) + 320 * k; \
      watch(k, buffer[k], size, REAL_BYTES(type));                             \
    }                                                                          \
    type *p = (type *)buffer[k];                                               \
    for (int i = 0; fill_now && i < ROOM; i++) {                               \
      uint32_t r = noise(i * BUFFERS + k);                                     \
      p[i] = value;                                                            \
    }                                                                          \
    return p;                                                                  \
  }
ACCESSOR(floats, float, 0.25f + (r >> 8) / 33554432.f) /* 0.25 to 0.75 */
ACCESSOR(doubles, double, 0.25 + r / 8589934592.)      /* likewise */
ACCESSOR(ints, int, (int)(r % 2001) - 1000)
ACCESSOR(bytes, uint8_t, (uint8_t)r)

static void run(void);

static uint64_t hash_results(void) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (const struct region *r = region; r < region + regions; r++) {
    size_t i = 0;
    for (uint32_t word; i + 4 <= r->bytes; i += 4) {
      memcpy(&word, r->data + i, 4);
      hash = (hash ^ word) * 0x100000001b3u;
    }
    for (; i < r->bytes; i++) hash = (hash ^ (uint8_t)r->data[i]) * 0x100000001b3u;
  }
  return hash;
}

#ifdef COUNTED
extern int counted_elements;

/* Shows in a trace of the program where the second call begins and ends. */
__attribute__((noipa)) static void count_mark(void) {}

int main(void) {
  N = counted_elements;
  SIDE = (int)sqrt(N);
  fill_now = 1;
  run();
  fill_now = 0;
  count_mark();
  run();
  count_mark();
  printf("%08lx\n", (unsigned long)(hash_results() >> 32));
  return 0;
}
#else
static double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static int results_are_finite(void) {
  for (const struct region *r = region; r < region + regions; r++)
    for (size_t i = 0; r->real_bytes && i < r->bytes; i += r->real_bytes)
      if (r->real_bytes == sizeof(float) ? !isfinite(*(const float *)(r->data + i))
                                         : !isfinite(*(const double *)(r->data + i)))
        return 0;
  return 1;
}

int main(int argc, char **argv) {
  N = argc > 1 ? atoi(argv[1]) : 4000;
  SIDE = (int)sqrt(N);
  double budget = (argc > 2 ? atof(argv[2]) : 20) * 1e6;

  fill_now = 1;
  run();
  fill_now = 0;
  uint64_t hash = hash_results();

#ifdef __SSE__
  /* Repeated calls drive some buffers to denormals, which would be timed instead. */
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
  int batch = 1 + 40000 / N;
  double best = 1e30, stop = now_ns() + budget;
  do {
    double start = now_ns();
    for (int i = 0; i < batch; i++) {
      run();
      __asm__ volatile("" ::: "memory");
    }
    best = fmin(best, (now_ns() - start) / batch);
  } while (now_ns() < stop);
  if (!results_are_finite()) {
    fputs("the kernel's values did not stay finite\n", stderr);
    return 1;
  }
  printf("%016llx %.1f\n", (unsigned long long)hash, best);
  return 0;
}
#endif
