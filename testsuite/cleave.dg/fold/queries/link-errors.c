/* A true answer must not bring in a symbol that the program leaves undefined on purpose. */
/* { dg-do run } */
extern int bad_size(void), bad_table[];

#define LOG2(n, rejection) \
  (__builtin_constant_p(n) ? ((n) < 1 ? rejection : 31 - __builtin_clz(n)) : (n) ? 31 - __builtin_clz(n) : -1)

__attribute__((noipa)) int function(unsigned lo, unsigned mid, unsigned hi) {
  return lo <= mid && mid <= hi && hi <= lo ? LOG2(hi - mid, bad_size()) : 3; /* { dg-missed "left __builtin_constant_p to GCC: .* a call" } */
}

__attribute__((noipa)) int variable(unsigned lo, unsigned mid, unsigned hi) {
  return lo <= mid && mid <= hi && hi <= lo ? LOG2(hi - mid, bad_table[0]) : 3; /* { dg-missed "left __builtin_constant_p to GCC: .* a symbol" } */
}

__attribute__((noipa)) void directive(unsigned lo, unsigned mid, unsigned hi) {
  if (lo <= mid && mid <= hi && hi <= lo && __builtin_constant_p(hi - mid)) /* { dg-missed "left __builtin_constant_p to GCC: .* an asm" } */
    __asm__ volatile(".error \"a constant\"");
}

/* The near miss: the proved value keeps away from the symbol. */
__attribute__((noipa)) int avoided(unsigned lo, unsigned mid, unsigned hi) {
  return lo < mid && mid < hi && hi - lo <= 2 ? LOG2(hi - mid, bad_size()) : 3; /* { dg-optimized "constant query is true" } */
}

int main(void) {
  directive(1, 1, 1);
  return function(1, 1, 1) != -1 || variable(1, 1, 1) != -1 || avoided(1, 2, 3) != 0;
}
