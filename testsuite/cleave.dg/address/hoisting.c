/* At -Os, constants stay in a loop with calls if the function is then smaller. */
/* { dg-do run } */
/* { dg-options "-Os" } */
#include "support/test.h"

static const int *levels;
static int sum;
const int low = 100, high = 1000;

KERNEL int next(void) { return *levels++; }
KERNEL void report(int code, const int *weight) { sum += code * *weight; }

KERNEL void watch(void) {
  for (int level; (level = next()) != 0;)
    if (level == 3)
      report(level, &low);
    else if (level == 7)
      report(2, &high);
    else if (level > 20)
      next();
}
/* { dg-optimized "cleave: kept the function's invariants in their loops" "" { target riscv*-*-* } 0 } */

/* Near miss: a loop without calls keeps its speed. */
KERNEL uint32_t mix(const uint32_t *words, int count) {
  uint32_t hash = 0;
  while (count--)
    hash = hash * 0x9e3779b1 + *words++; /* { dg-bogus "kept the function's invariants" } */
  return hash;
}

int main(void) {
  static const int script[] = {3, 21, 3, 7, 5, 0};
  static const uint32_t words[] = {1, 2};
  levels = script;
  watch();
  CHECK(sum == 2300 && mix(words, 2) == 0x9e3779b3);
}
