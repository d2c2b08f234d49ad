/* Private variables that are used together share a section and a base, and keep their symbols. */
/* { dg-do run } */
/* { dg-require-effective-target section_anchors } */
/* { dg-options "-Os -g -fno-pic -fdata-sections -fplugin-arg-cleave-merge-statics -save-temps" } */
#include "support/test.h"

static uint8_t paused; /* { dg-optimized "cleave: merged 'paused', 'ticks', 'wraps', 'due' and 1 more into the section .s?bss.paused" } */
static uint32_t ticks, wraps, due, last[2];
static uint32_t step = 3, limit = 7; /* { dg-optimized "cleave: merged 'step', 'limit' into the section .s?data.step" } */

KERNEL uint32_t tick(unsigned slot) {
  if (paused)
    return 0;
  ticks += step;
  if (ticks > limit)
    wraps++, limit += ticks;
  due = wraps + ticks;
  /* This store names its variable, and the loads after it may use the base. */
  last[slot] = due;
  return last[0] + 100 * last[1];
}

KERNEL void set(uint32_t new_step, uint8_t pause) { step = new_step, paused = pause; }
KERNEL uint32_t *address_of_due(void) { return &due; }

int main(void) {
  CHECK(tick(0) == 3 && tick(1) == 603 && tick(0) == 610);
  CHECK(*address_of_due() == 10 && limit == 16);
  set(10, 1);
  CHECK(tick(0) == 0);
  set(10, 0);
  CHECK(tick(1) == 2110 && wraps == 2);
}
/* { dg-optimized "cleave: shared base the section anchor" "" { target *-*-* } 0 } */
/* { dg-final { scan-assembler {\nwraps:} } } */
/* { dg-final { scan-assembler-not {bss\.wraps} } } */
