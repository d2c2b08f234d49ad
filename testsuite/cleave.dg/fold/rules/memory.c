/* Two loads of one size, with a write between them that GCC cannot tell apart from it. */
/* { dg-do run } */
/* { dg-additional-options "-Wno-stringop-overflow" } */
#include "../support/rule.h"

static struct queue {
  char text[16];
  u8 used, spare[255];
} queue;

__attribute__((noipa)) static struct queue *holding(u8 used) {
  queue.used = used;
  return &queue;
}

RULE(fill_stops_short, u8 used, u8 i, u8 n, int unused) {
  struct queue *q = holding(used);
  GIVEN(i < q->used && n <= 16 + miss);
  __builtin_memset(q, 0, n);
  DEAD(i >= q->used);
}

RULE(store_past_the_length, u8 used, u8 i, u8 at, int unused) {
  u8 *length = &holding(used)->used;
  GIVEN(i < *length && (miss || at > i));
  length[at] = 0;
  DEAD(i >= *length);
}

RULE(stored_length, u8 used, u8 i, u8 at, u8 n) {
  struct queue *q = holding(0);
  GIVEN(i < used && at + n <= 16 + miss);
  q->used = used;
  __builtin_memcpy((char *)q + at, buffer + 100, n);
  DEAD(i >= q->used);
}
