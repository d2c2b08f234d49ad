/* Arithmetic that cannot overflow, and near misses that do. The includer sets `fired` for those. */
#define VALUES 0, 1, 2, 7, -1, -2, INT32_MAX, INT32_MAX - 1, INT32_MIN, INT32_MIN + 1
#include <stdint.h>
#include "rule.h"

RULE(successor_of_lesser, i32 a, i32 b, int unused, int unused_too) {
  GIVEN(miss ? a <= b : a < b);
  effect = a + 1;
}

RULE(length_of_interval, i32 lo, i32 hi, int unused, int unused_too) {
  GIVEN((miss || lo >= 0) && lo <= hi);
  effect = hi - lo;
}

RULE(sum_with_room, i32 a, i32 b, int unused, int unused_too) {
  GIVEN(a >= 0 && b >= 0 && (u32)b <= (u32)INT32_MAX - (u32)a + miss);
  effect = a + b;
}

RULE(negation, i32 a, i32 b, int unused, int unused_too) {
  GIVEN(miss ? a >= b : a > b);
  effect = -a;
}

RULE(multiple, i32 a, i32 limit, int unused, int unused_too) {
  GIVEN(a >= 0 && (miss || a < limit / 3));
  effect = a * 3;
}

RULE(count_trails_index, i32 from, i32 to, i32 wanted, int unused) {
  GIVEN((u32)to - (u32)from < 9);
  i32 count = from;
  for (i32 i = from; i < to; i = (i32)((u32)i + 1))
    if (i != wanted)
      effect = count += miss ? 2 : 1;
}
