/* Counters that are checked with __builtin_add_overflow and its kin. */
/* { dg-do run } */
#include "../support/rule.h"

RULE(counters_trade_places, u8 n, int unused, int unused_too, int unused_also) {
  u8 left = n, done = miss;
  while (left != 0) {
    DEAD(__builtin_sub_overflow(left, 1, &left));
    effect = done;
    DEAD(__builtin_add_overflow(done, 1, &done));
  }
}

RULE(bytes_of_elements, u32 count, u32 room, int unused, int unused_too) {
  u32 bytes;
  GIVEN(count <= room / 12 + miss);
  DEAD(__builtin_mul_overflow(count + (miss ? room / 12 : 0), 12, &bytes));
  effect = bytes;
}
