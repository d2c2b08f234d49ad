/* Calls each kernel once at each of SIZES, and prints its name, the size, a hash of all that it may
   write, and the instructions of the call. A kernel that was not linked is left out. */
#include "counter.h"
#include "dsp.h"

#include <stdio.h>
#include <string.h>

#define MOST 256
#define STAGES 4

/* Room for the operands of any kernel, in any type. */
#define ELEMENTS (MOST * 65)
static union {
  int8_t int8[ELEMENTS];
  int16_t q15[ELEMENTS];
  int32_t q31[ELEMENTS];
  float f32[ELEMENTS];
} a, b, c;
static int32_t bias[MOST];

/* Filters have N outputs and N taps. Matrices are square up to 32, and then are cut down so that no
   call has more than 65,536 products. */
static int n, rows, columns;

static uint32_t seed;
static int32_t noise(int bits) { return (int32_t)(seed = seed * 1664525 + 1013904223) >> (32 - bits); }

/* Small enough that no sum overflows, and that the biquads are stable. */
#define FILL(type, value)                                                                          \
  static void fill_##type(void) {                                                                  \
    for (int i = 0; i < n * (columns + 1); i++)                                                    \
      a.type[i] = value, b.type[i] = value;                                                        \
  }
FILL(int8, noise(8))
FILL(q15, noise(12))
FILL(q31, noise(27))
FILL(f32, noise(12) * 0x1p-13f)

#define FILTER(type) a.type, b.type, c.type, n, n
#define BIQUAD(type) a.type, b.type, c.type, n, STAGES
#define PRODUCT(type) a.type, b.type, c.type, rows, n, columns
#define LAYER(type) a.type, b.type, bias, c.type, columns, n
#define KERNELS(X)                                                                                 \
  X(fir, q15, FILTER) X(fir, q31, FILTER) X(fir, f32, FILTER)                                      \
  X(conv, q15, FILTER) X(conv, q31, FILTER) X(conv, f32, FILTER)                                   \
  X(biquad, q15, BIQUAD) X(biquad, q31, BIQUAD) X(biquad, f32, BIQUAD)                             \
  X(product, q15, PRODUCT) X(product, q31, PRODUCT) X(product, f32, PRODUCT)                       \
  X(layer, int8, LAYER)

#define CALLER(kind, type, arguments)                                                              \
  extern __typeof__(kind##_##type) kind##_##type __attribute__((weak));                            \
  static void call_##kind##_##type(void) { kind##_##type(arguments(type)); }
KERNELS(CALLER)

static const struct kernel {
  const char *name;
  void (*code)(void), (*fill)(void), (*call)(void);
} kernels[] = {
#define ROW(kind, type, arguments)                                                                 \
  {#kind "_" #type, (void (*)(void))kind##_##type, fill_##type, call_##kind##_##type},
    KERNELS(ROW)};

__attribute__((noipa)) static uint64_t ticks_of(void (*call)(void)) {
  start_counter();
  call();
  return read_counter();
}

static void spin(void) { run_two_instructions(n); }
static void nothing(void) {}

/* Every board's rate is a whole number of ticks for a thousand instructions. */
static uint32_t ticks_per_thousand(void) {
  n = 1;
  const uint64_t shorter = ticks_of(spin);
  n += 50000;
  return (ticks_of(spin) - shorter + 50) / 100;
}

/* A biquad writes its samples, and a wrong kernel might write a little too far. */
static uint32_t hash_of_results(void) {
  uint32_t hash = 0;
  for (int i = 0; i < n + rows * columns + 16; i++)
    hash = ((hash ^ hash >> 15) + a.q31[i] + 3u * c.q31[i]) * 0x9e3779b1;
  return hash;
}

int main(void) {
  static const int sizes[] = {SIZES};
  const uint32_t rate = ticks_per_thousand();
  const uint64_t overhead = ticks_of(nothing);
  for (int i = 0; i < MOST; i++)
    bias[i] = noise(14);
  for (const struct kernel *it = kernels; it < kernels + sizeof kernels / sizeof *it; it++)
    for (size_t s = 0; it->code && s < sizeof sizes / sizeof *sizes; s++) {
      seed = n = sizes[s];
      rows = n <= 32 ? n : 1024 / n;
      columns = n < 64 ? n : 64;
      memset(&c, 0, (n + rows * columns + 16) * sizeof *c.q31);
      it->fill();
      const unsigned long count = ((ticks_of(it->call) - overhead) * 1000 + rate / 2) / rate;
      printf("%s %d %08lx %lu\n", it->name, n, (unsigned long)hash_of_results(), count);
    }
  return 0;
}
