/* cleave_constant_p is true for each kind of value that the prover fixes, and false for its near
   miss. */
/* { dg-do run } */
#include <cleave.h>

void link_error(void);
#define IS_TRUE(x) (cleave_constant_p(x) ? (void)0 : link_error())
#define IS_FALSE(x) (cleave_constant_p(x) ? link_error() : (void)0)

typedef int four_ints __attribute__((vector_size(16)));

__attribute__((noipa)) int gap_of_two(int a, int b, int c) {
  if (a >= b || b >= c)
    return -1;
  IS_FALSE(c - a);
  if (c > a + 2)
    return -1;
  int gap = c - a;
  four_ints spread = {gap, b - a, 7, c - b};
  IS_TRUE(gap); /* { dg-optimized "cleave: constant query is true: .* is always 2, given" } */
  IS_TRUE((_Bool)(a + 1 == b));
  IS_TRUE((char)gap);
  IS_TRUE(gap * 0.25f);
  IS_TRUE(spread);
  IS_TRUE(spread > 1);
  IS_FALSE(b); /* { dg-missed "cleave: constant query on b is false: it is not proved" } */
  return gap;
}

__attribute__((noipa)) int null_pointer(char *p, __UINTPTR_TYPE__ a, __UINTPTR_TYPE__ b) {
  IS_FALSE(p);
  if ((__UINTPTR_TYPE__)p >= a || a >= b || b > 2)
    return -1;
  IS_TRUE(p);
  return p == 0;
}

static inline void is_null(const int *p) { IS_TRUE(p); }

/* Each answer is exposed only by the one before, and the first only by unrolling. */
__attribute__((noipa)) void chained(volatile float *out, float unknown) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    float first = cleave_constant_p(i) ? 1.5f : unknown;
    float second = cleave_constant_p(first) ? 2.5f : unknown;
    IS_TRUE(second);
    *out = second;
  }
}

int main(void) {
  float out;
  is_null(0);
  chained(&out, 0);
  return gap_of_two(4, 5, 6) != 2 || gap_of_two(4, 5, 7) != -1 || null_pointer(0, 1, 2) != 1 ||
         out != 2.5f;
}
