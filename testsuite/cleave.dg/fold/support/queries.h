/* What cleave_constant_p must do at every level, with or without the plugin, in C and in C++. */
#include <cleave.h>

#define EXPECT(condition) ((condition) ? (void)0 : __builtin_abort())

typedef int four_ints __attribute__((vector_size(16)));

int unknown = 3;
static volatile int calls;
static int call(void) { calls = 1; return 1; }

enum { of_literal = cleave_constant_p(3 + 4), of_variable = cleave_constant_p(unknown) };
static int initialized[] = {cleave_constant_p(2.5) ? 25 : -1, cleave_constant_p(unknown) ? 1 : -1};

#ifdef __cplusplus
template <int N> struct Number { static const int value = N; };
constexpr int twice_if_constant(int x) { return cleave_constant_p(x) ? 2 * x : -1; }
static_assert(twice_if_constant(4) == 8, "");
static_assert(Number<cleave_constant_p(nullptr)>::value == __builtin_constant_p(nullptr), "");
template <class T> int ask(T value) { return cleave_constant_p(value); }
enum class Colour { red };
#endif

__attribute__((noipa)) static void never_constant(int i, float f, int *p, four_ints v) {
  EXPECT(!cleave_constant_p(i) && !cleave_constant_p(i > 0) && !cleave_constant_p(f));
  EXPECT(!cleave_constant_p(p) && !cleave_constant_p(v) && !cleave_constant_p(v > 0));
  EXPECT(!cleave_constant_p(&unknown));
  /* Zero has two signs. */
  if (f == 0)
    EXPECT(!cleave_constant_p(f));
#ifdef __cplusplus
  EXPECT(!ask(i) && !ask(static_cast<Colour>(i)));
#endif
}

__attribute__((noipa)) static int never_evaluated(int which, int *null, int zero) {
  int i = 0;
  int *maybe = which ? null : 0;
  int divisor = which ? zero : 0;
  int sum = cleave_constant_p(i++) + cleave_constant_p(call()) + cleave_constant_p(calls);
  sum += cleave_constant_p(*null) + cleave_constant_p(*maybe) + cleave_constant_p(which / divisor);
  return sum + i + calls;
}

int main(void) {
  static const int local[] = {cleave_constant_p(7) ? 7 : -1, cleave_constant_p(unknown) ? 1 : -1};
  four_ints v = {1, 2, 3, unknown};
  EXPECT(of_literal && !of_variable && initialized[0] == 25 && initialized[1] == -1);
  EXPECT(local[0] == 7 && local[1] == -1);
  EXPECT(cleave_constant_p(1) && cleave_constant_p(1.5f) && cleave_constant_p((void *)0));
  never_constant(1, 0, &unknown, v);
  EXPECT(never_evaluated(0, 0, 0) == 0 && never_evaluated(1, 0, 0) == 0);
  return 0;
}
