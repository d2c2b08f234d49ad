/* Three loops that cleave distributes. The test copies this to left/ and to right/. */
#include <cleave.h>

#define LOOP(name)                                                                                 \
  static __attribute__((noipa)) void name(int n, int *restrict out, int *restrict level,           \
                                          const int *restrict in) {                                \
    for (int i = 1; i < n; i++) {                                                                  \
      out[i] = in[i] | level[i - 1];                                                               \
      level[i] = in[i] ^ 5;                                                                        \
    }                                                                                              \
  }

LOOP(first)
LOOP(second)
LOOP(third)

void SIDE(int n, int *out, int *level, const int *in, const int *other) {
  first(n, out, level, in);
  third(n, out, level, in);
  second(n, out, level, other);
}
