/* The checks of -fsanitize=bounds go where they are dead. Each near miss must still report. */
/* { dg-do run } */
/* { dg-require-effective-target fsanitize_undefined } */
/* { dg-options "-O2 -fsanitize=bounds" } */
#include "../support/rule.h"

void report(void *, void *) __asm__("__ubsan_handle_out_of_bounds");
void report(void *place, void *index) { fired = 1; }

/* A near miss carries on after its report, and reads the margins. */
static volatile struct {
  char before[512], slot[16], after[512];
} table;

RULE(checked_range, u8 start, u8 count, int unused, int unused_too) {
  GIVEN(start <= 16 && count <= 16 + miss - start);
  for (unsigned i = 0; i < count; i++)
    effect = table.slot[start + i]; /* { dg-optimized {removed the check on a subscript: 0 <= .* <=? 1[56], given} } */
}

RULE(negative_index, signed char lo, signed char hi, signed char i, int unused) {
  GIVEN(lo <= i + miss && i <= hi && hi < 16);
  effect = table.slot[i - lo > hi - lo ? 0 : lo < 0 ? 0 : i - lo]; /* { dg-optimized "removed the check on a subscript" } */
}

RULE(write_trails_read, u8 n, u8 keep, int unused, int unused_too) {
  GIVEN(n <= 16 + miss);
  for (int from = 0, to = 0; from < n; from++)
    if (keep != from)
      effect = table.slot[to++]; /* { dg-optimized "removed the check on a subscript" } */
}

/* The first check only reports, so the second can fail too. */
__attribute__((noipa)) int after_a_report(u8 i, u8 j) {
  effect = table.slot[i];
  return j < i ? table.slot[j] : 0; /* { dg-bogus "removed the check" } */
}

/* Only if the sum could not overflow would it be positive. */
__attribute__((noipa)) int overflowing_subscript(int a, int b, int c) {
  return a >= c && b >= -c && a + b < 16 ? table.slot[a + b] : 0; /* { dg-bogus "removed the check" } */
}

/* GCC takes this loop to make 16 trips at most, because of the very subscript that is checked. */
__attribute__((noipa)) void bounded_by_its_array(int n) {
  for (int i = 0; i < n; i++)
    effect = table.slot[i]; /* { dg-bogus "removed the check" } */
}
