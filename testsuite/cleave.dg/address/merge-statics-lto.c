/* Under -flto, variables that are private to the link are merged too. */
/* { dg-do run { target { lto && section_anchors } } } */
/* { dg-options "-Os -flto -fdata-sections -fplugin-arg-cleave-merge-statics" } */
#include "support/test.h"

uint32_t head, tail, count; /* { dg-optimized "cleave: merged 'head', 'tail', 'count'" } */

__attribute__((noinline)) uint32_t push(uint32_t n) { return (head += n) + tail + ++count; }
__attribute__((noinline)) uint32_t pop(uint32_t n) { return head - (tail += n) + --count; }

/* One of these is all zeros, which shows only once its initializer has been read. */
struct pair { uint32_t x[4]; } zeros = {{0, 0, 0, 0}}, ones = {{1, 1, 1, 1}}; /* { dg-bogus "cleave: merged" } */

__attribute__((noinline)) uint32_t both(unsigned i) { return zeros.x[i]++ + ones.x[i]++; }

int main(void) {
  static volatile unsigned index = 2;
  CHECK(push(5) == 6 && push(2) == 9 && pop(3) == 5 && pop(1) == 3);
  CHECK(both(index) == 1 && both(index) == 3);
}
