/* Runs each kernel of a C test beside its CLEAVE_OFF twin and compares all memory. Supplies main.

     LOOP(float, name) { ... }     as in: void name(int n, int m, float *a, *b, *c, *d)

   LOOP  n is a trip count from -1 to past 2048, and m a small number of either sign. Subscripts
         may range from -2 * n - 300 to 7 * n + 300.
   NEST  n and m are the sides of a matrix. Each array holds a square of the larger side plus 4.

   The arrays are first apart and then overlap, each pair at many distances. LOOP_RESTRICT and
   NEST_RESTRICT have restrict pointers, which never overlap. A kernel may call check_failed.

   A simulator gets a sample of these trials, in which every n and every distance still occurs. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "twins.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define DRIVER CLEAVE_OFF __attribute__((cold)) static
#define UNUSED __attribute__((unused))

/* SAMPLED holds for one in seven values of COUNTER on a simulator, and for all of them elsewhere. */
#ifdef SIMULATED
#define SAMPLED(counter) ((counter) % 7 == 0)
enum { MIDDLE_SIDE = 37, SHORT_SIDE = 5 };
#else
#define SAMPLED(counter) 1
enum { MIDDLE_SIDE = 67, SHORT_SIDE = 19 };
#endif

struct kernel {
  const char *name;
  void (*call)(int stock, int n, int m, void **arrays);
  size_t width;
  int is_floating, is_nest, may_overlap;
};

static struct kernel kernels[64];
static int kernel_count;

#define KERNEL(T, name, qualifier, is_nest, may_overlap)                                           \
  void name(int, int, T *, T *, T *, T *), name##_stock(int, int, T *, T *, T *, T *);             \
  static void name##_call(int stock, int n, int m, void **p) {                                     \
    (stock ? name##_stock : name)(n, m, p[0], p[1], p[2], p[3]);                                   \
  }                                                                                                \
  __attribute__((constructor)) static void name##_register(void) {                                 \
    kernels[kernel_count++] =                                                                      \
        (struct kernel){#name, name##_call, sizeof(T), (T)0.5 != 0, is_nest, may_overlap};         \
  }                                                                                                \
  TWINS_AS(void, name,                                                                             \
           (int n, int m, T *qualifier a, T *qualifier b, T *qualifier c, T *qualifier d),         \
           (int n UNUSED, int m UNUSED, T *a UNUSED, T *b UNUSED, T *c UNUSED, T *d UNUSED),       \
           (n, m, a, b, c, d))

#define LOOP(T, name) KERNEL(T, name, , 0, 1)
#define LOOP_RESTRICT(T, name) KERNEL(T, name, restrict, 0, 0)
#define NEST(T, name) KERNEL(T, name, , 1, 1)
#define NEST_RESTRICT(T, name) KERNEL(T, name, restrict, 1, 0)

/* Keeps GCC and cleave from knowing anything of VALUE. */
UNUSED __attribute__((noipa)) static int opaque(int value) { return value; }

static jmp_buf after_kernel;
static int failed_check;

/* Leaves the kernel as a failed assertion would. Both twins must stop at the same WHICH. */
UNUSED __attribute__((noipa, noreturn, cold)) static void check_failed(int which) {
  failed_check = which;
  longjmp(after_kernel, 1);
}

DRIVER int call_kernel(const struct kernel *k, int stock, int n, int m, void **arrays) {
  failed_check = 0;
  if (!setjmp(after_kernel))
    k->call(stock, n, m, arrays);
  return failed_check;
}

/* All the memory of a kernel: as at the start, and as each twin left it. It fits a board. */
enum { MOST_BYTES = 3 << 20 };
static char pristine[MOST_BYTES] __attribute__((aligned(16)));
static char outcomes[2][MOST_BYTES] __attribute__((aligned(16)));
static size_t filled; /* Elements of `pristine` that hold data of the current kernel's type. */

/* Floating-point values lie between 0.25 and 0.75, with every bit of a float in use. */
DRIVER void fill(const struct kernel *k, size_t elements) {
  static unsigned state = 1;
  if (elements * k->width > MOST_BYTES) {
    printf("%s needs more than MOST_BYTES\n", k->name);
    exit(1);
  }
  for (; filled < elements; filled++) {
    state = state * 1664525u + 1013904223u;
    union {
      unsigned long long bits[2];
      float single;
      double twice;
      long double extended;
    } value = {{(state ^ state >> 15) * 0x100000001ull, 0}};
    if (k->is_floating) {
      double real = 0.25 + state / 8589934592.0;
      if (k->width == sizeof(float))
        value.single = real;
      else if (k->width == sizeof(double))
        value.twice = real;
      else
        value.extended = real;
    }
    memcpy(pristine + filled * k->width, &value, k->width);
  }
}

/* The part of that memory for one size: four spans, each with an array at element `start`. */
struct arena {
  size_t span, start, bytes;
};

/* Under a simulator, memcmp would take most of the time. */
DRIVER int outcomes_differ(size_t bytes) {
  typedef unsigned __attribute__((may_alias)) word;
  const word *ours = (const word *)outcomes[0], *theirs = (const word *)outcomes[1];
  word differences = 0;
  for (size_t i = 0; i < bytes / sizeof(word); i++)
    differences |= ours[i] ^ theirs[i];
  return differences != 0;
}

/* Compares the twins with array MOVED put DISTANCE elements after array FIXED. */
DRIVER void compare(const struct kernel *k, struct arena *arena, int n, int m, int fixed, int moved,
                    long distance) {
  int stopped[2];
  for (int stock = 0; stock < 2; stock++) {
    void *arrays[4];
    memcpy(outcomes[stock], pristine, arena->bytes);
    for (int i = 0; i < 4; i++)
      arrays[i] = outcomes[stock] + (i * arena->span + arena->start) * k->width;
    arrays[moved] = (char *)arrays[fixed] + distance * (long)k->width;
    stopped[stock] = call_kernel(k, stock, n, m, arrays);
  }
  if (stopped[0] != stopped[1] || outcomes_differ(arena->bytes)) {
    printf("%s differs: n = %d, m = %d, %c = %c + %ld\n", k->name, n, m, 'a' + moved, 'a' + fixed,
           distance);
    exit(1);
  }
}

DRIVER void compare_size(const struct kernel *k, int n, int m, int with_overlap) {
  long side = (n > m ? n : m) + 4, extent = k->is_nest ? (long)n * m : n;
  long distances[] = {0, 1, 2, 3, 8, m, 255, 256, extent - 2, extent - 1, extent};
  struct arena arena;
  arena.start = 600 + (!k->is_nest ? 3 * side : with_overlap ? side * side : side);
  arena.span = 2 * arena.start + (k->is_nest ? side * side : 5 * side);
  arena.bytes = 4 * arena.span * k->width;
  fill(k, 4 * arena.span);

  compare(k, &arena, n, m, 0, 0, 0);
  for (int fixed = 0; with_overlap && k->may_overlap && fixed < 4; fixed++)
    for (int moved = 0; moved < 4; moved++)
      for (int i = 0; moved != fixed && i < COUNT(distances); i++)
        if (SAMPLED(4 * fixed + moved + i))
          compare(k, &arena, n, m, fixed, moved, distances[i]);
}

DRIVER void compare_loop(const struct kernel *k) {
  static const int sizes[] = {63, 64, 65, 255, 256, 257, 258, 511, 513, 2047, 2048, 2049, 2600};
  static const int parameters[] = {-2, -1, 0, 1, 2, 3, 7};
  for (int i = 0; i < COUNT(parameters); i++) {
    int m = parameters[i];
    for (int n = -1; n <= 35; n++)
      if (n <= 2 || n == 35 || SAMPLED(n + i))
        compare_size(k, n, m, n == 35 && m == 3);
    for (int j = 0; j < COUNT(sizes); j++)
      if (SAMPLED(i + j + 3)) /* Includes n = 513 with m = 1. */
        compare_size(k, sizes[j], m, sizes[j] == 513 && (m == 1 || m == -1));
  }
}

DRIVER void compare_nest(const struct kernel *k) {
  static const int sides[] = {0, 1, 2, 3, 4, 5, 8, 17, 34};
  for (int i = 0; i < COUNT(sides); i++)
    for (int j = 0; j < COUNT(sides); j++)
      compare_size(k, sides[i], sides[j], sides[i] == 17 && sides[j] == 34);
  compare_size(k, MIDDLE_SIDE, MIDDLE_SIDE + 3, 0);
  compare_size(k, 261, SHORT_SIDE, 0);
  compare_size(k, SHORT_SIDE, 261, 0);
}

CLEAVE_OFF int main(void) {
  for (int i = 0; i < kernel_count; i++) {
    filled = 0;
    (kernels[i].is_nest ? compare_nest : compare_loop)(&kernels[i]);
  }
  return kernel_count == 0;
}
