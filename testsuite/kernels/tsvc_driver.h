/* Goes between TSVC's header and its loops.  Each loop calls initialise_arrays before its
   work and calc_checksum after it, so those two calls start and stop the clock.  */
#include <time.h>

static struct timespec began, ended;
static unsigned long long hash;

#define initialise_arrays(name) (initialise_arrays(name), clock_gettime(CLOCK_MONOTONIC, &began))
#define calc_checksum(name) (clock_gettime(CLOCK_MONOTONIC, &ended), 0)

static void mix(const void *data, size_t bytes) {
  for (size_t i = 0; i < bytes; i += 4) {
    unsigned word;
    memcpy(&word, (const char *)data + i, 4);
    hash = (hash ^ word) * 0x100000001b3u;
  }
}
#define MIX(array) mix(array, sizeof array)

/* Prints a hash of all that LOOP may have written, then its time in microseconds. */
__attribute__((noinline)) static void timed(test_function_t loop, void *info) {
  struct args_t args = {.arg_info = info};
  real_t result = loop(&args);
  if (!ended.tv_sec) clock_gettime(CLOCK_MONOTONIC, &ended);
  mix(&result, sizeof result);
  MIX(a), MIX(b), MIX(c), MIX(d), MIX(e), MIX(x), MIX(aa), MIX(bb), MIX(cc), MIX(flat_2d_array);
  printf("%llx %f\n", hash,
         1 + (ended.tv_sec - began.tv_sec) * 1e6 + (ended.tv_nsec - began.tv_nsec) / 1e3);
}
