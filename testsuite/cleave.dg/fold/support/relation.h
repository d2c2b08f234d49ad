/* Two queries whose answer is 1 only if the prover gives it. */
#include <cleave.h>

__attribute__((noipa)) int late(unsigned i, unsigned used, unsigned cap) {
  return i < used && used < cap ? cleave_constant_p(i + 1 < cap) : -1;
}

__attribute__((noipa)) int builtin(unsigned i, unsigned used, unsigned cap) {
  return i < used && used < cap ? __builtin_constant_p(i + 1 < cap) : -1;
}

/* This one GCC answers itself, once it has inlined. */
static inline int inner(int x) { return cleave_constant_p(x); }

int main(void) { return __builtin_printf("%d %d %d\n", late(1, 2, 3), builtin(1, 2, 3), inner(5)) < 0; }
