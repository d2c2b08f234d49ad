/* Code that builds only because __builtin_constant_p is false must still build. */
/* { dg-do assemble } */

void too_large(void) __attribute__((error("too large")));
void rather_large(void) __attribute__((warning("rather large")));
void fast(void), slow(void);

#define GAP_OF_TWO (a < b && b < c && c <= a + 2)

void error_call(int a, int b, int c) {
  if (GAP_OF_TWO && __builtin_constant_p(c - a) && c - a > 1) /* { dg-missed "cleave: left __builtin_constant_p to GCC: .* a call .* line 12" } */
    too_large();
}

void warning_call(int a, int b, int c) {
  if (GAP_OF_TWO && __builtin_constant_p(a + 1 < c)) /* { dg-missed "cleave: left __builtin_constant_p" } */
    rather_large();
}

void other_operand(int a, int b, int c, int d) {
  if (GAP_OF_TWO && __builtin_constant_p(c - a)) /* { dg-missed "cleave: left .* an asm" } */
    __asm__ volatile("" : : "i"(d));
}

/* Folding the comparison would leave GCC with a constant to ask about. */
void through_a_fold(int a, int b, int c, float x) {
  float y = x;
  if (!GAP_OF_TWO)
    return;
  if (a + 1 < c) {
    fast();
    y = 1;
  }
  if (__builtin_constant_p(y))
    too_large();
}

/* The near miss: the proved value keeps away from the error call. */
void error_call_dies(int a, int b, int c) {
  if (!GAP_OF_TWO)
    return;
  if (!__builtin_constant_p(c - a)) /* { dg-optimized "cleave: constant query is true" } */
    slow();
  else if (c - a > 5)
    too_large();
}

/* The false answer is not delayed, so the path on which n is 0 is not split off and asked alone. */
int zero_on_one_path(int which, unsigned value) {
  unsigned n = which ? value : 0;
  if (__builtin_constant_p(n) && n == 0)
    too_large();
  return __builtin_clz(n | 1);
}
