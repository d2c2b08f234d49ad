/* From GCC 13, an assumption with && or || is a function of its own. */
/* { dg-do run } */
#include "../support/rule.h"

#if __GNUC__ >= 13
#define ASSUME(condition) __attribute__((assume(condition)))
#else
#define ASSUME(condition) (condition) ? (void)0 : __builtin_unreachable()
#endif

/* Keeps from the compiler why the assumption is true. */
__attribute__((noipa)) static int holds(int condition) { return condition; }

RULE(conjunction, u32 off, u32 len, u32 cap, u32 i) {
  GIVEN(holds(off <= cap && len <= cap - off && i < len + miss));
  ASSUME(off <= cap && len <= cap - off && i < len + miss);
  DEAD(off + i >= cap);
}

RULE(disjunction, u8 i, u8 a, u8 b, u8 n) {
  GIVEN(a + b <= n && holds(i < a || i < b + miss));
  ASSUME(i < a || i < b + miss);
  DEAD(i >= n);
}
