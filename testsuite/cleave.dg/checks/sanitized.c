/* A sanitizer's checks go where the guard shows that they pass, and otherwise report as they did. */
/* { dg-do run } */
/* { dg-options "-O2 -ffp-contract=off -fsanitize=bounds,signed-integer-overflow,pointer-overflow,null,alignment,shift -Wall -Wextra" } */
/* { dg-require-effective-target fsanitize_undefined } */
/* { dg-additional-options "-Wl,--allow-multiple-definition" { target { ! native } } } */
#include <limits.h>
#include <string.h>

#include "../support/twins.h"

/* These take the place of the library's handlers. */
static unsigned long reports;
#define HANDLER(name, sum, ...)                                                                       \
  __attribute__((used, noipa, no_sanitize_undefined)) void __ubsan_handle_##name(                  \
      void *data, void *value, ##__VA_ARGS__) {                                                    \
    (void)data;                                                                                    \
    reports = reports * 31 + (unsigned)(unsigned long)(sum) + 1;                                   \
  }
HANDLER(out_of_bounds, value)
/* GCC may give the operands of a sum in either order. */
HANDLER(add_overflow, (char *)value + (long)other, void *other)
HANDLER(shift_out_of_bounds, (char *)value + (long)other, void *other)

struct block {
  float level[100], gain[100], spare[8];
  int words[100], last;
};

#define KERNEL(name) TWINS(void, name, (struct block * s, int n, int k), (s, n, k))

KERNEL(bounds) {
  for (int i = 0; i < n; i++) /* { dg-optimized "removed \[0-9\]+ checks" } */
    s->level[i] = s->level[i] * 0.5f + s->gain[i + k];
}

KERNEL(overflow) {
  const int big = INT_MAX - 98 - k;
  for (int i = 0; i < n; i++) /* { dg-optimized "removed \[0-9\]+ checks" } */
    s->words[i] = i + big;
}

KERNEL(shift) {
  for (int i = 0; i < n - 68 + k; i++) /* { dg-optimized "removed \[0-9\]+ checks" } */
    s->words[i] = (0u << i) + 1u;
}

KERNEL(on_data) {
  int sum = k;
  for (int i = 0; i < n; i++) /* { dg-optimized "removed \[0-9\]+ checks.*kept 1 check on data" } */
    sum += s->words[i];
  s->last = sum;
}

typedef void kernel(struct block *, int, int);

CLEAVE_OFF static int differ(kernel *changed, kernel *stock, int n, int k, int *has_reported) {
  static struct block blocks[2];
  unsigned long seen[2];
  for (int twin = 0; twin < 2; twin++) {
    for (int i = 0; i < 100; i++)
      blocks[twin].level[i] = blocks[twin].gain[i] = blocks[twin].words[i] = i * 500000;
    reports = 0;
    (twin ? stock : changed)(&blocks[twin], n, k);
    seen[twin] = reports;
  }
  *has_reported |= seen[1] != 0;
  return seen[0] != seen[1] || memcmp(blocks, blocks + 1, sizeof *blocks);
}

CLEAVE_OFF int main(void) {
  int has_reported[4] = {0};
  for (int n = 0; n <= 100; n += n < 96 ? 32 : 1)
    for (int k = 0; k < 3; k++)
      if (differ(bounds, bounds_stock, n, k, has_reported) ||
          differ(overflow, overflow_stock, n, k, has_reported + 1) ||
          differ(shift, shift_stock, n, k, has_reported + 2) ||
          differ(on_data, on_data_stock, n, k, has_reported + 3))
        return 1;
  return !(has_reported[0] && has_reported[1] && has_reported[2] && has_reported[3]);
}
