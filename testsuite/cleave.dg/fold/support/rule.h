/* RULE (name, four parameters) { body } tests one rule of the prover three ways.

   The body is compiled twice. With `miss` 0 it must be proved never to reach a DEAD check, or the
   program does not link. With `miss` 1 it is a near miss, whose check must survive and fire. Both
   run on every combination of VALUES. */

#ifndef VALUES
#define VALUES 0, 1, 2, 3, 4, 7, 8, 9, 17, -1, -2, -9
#endif

static const long long values[] = {VALUES};
static volatile int fired, effect;
static char buffer[256] = "a  bc d   ef,g";

#ifdef __cplusplus
extern "C"
#endif
void link_error(void);

#define DEAD(condition)                                                                            \
  do {                                                                                             \
    if (condition) {                                                                               \
      if (!miss)                                                                                   \
        link_error();                                                                              \
      fired = 1;                                                                                   \
    }                                                                                              \
  } while (0)

#define GIVEN(condition)                                                                           \
  if (!(condition))                                                                                \
  return

typedef void rule_function(long long, long long, long long, long long);

static void run_rule(const char *name, rule_function *proved, rule_function *missed) {
  const unsigned n = sizeof values / sizeof values[0];
  fired = 0;
  for (unsigned i = 0; i < n * n * n * n; i++) {
    long long a = values[i % n], b = values[i / n % n];
    long long c = values[i / n / n % n], d = values[i / n / n / n];
    proved(a, b, c, d);
    missed(a, b, c, d);
  }
  if (!fired) {
    __builtin_printf("the near miss of %s never fired\n", name);
    __builtin_exit(1);
  }
}

#define RULE_COPY(copy, name, miss)                                                                \
  __attribute__((noipa)) static void copy(long long a, long long b, long long c, long long d) {    \
    name(miss, a, b, c, d);                                                                        \
  }

#define RULE(name, ...)                                                                            \
  static inline __attribute__((always_inline)) void name(int miss, __VA_ARGS__);                   \
  RULE_COPY(name##_proved, name, 0)                                                                \
  RULE_COPY(name##_missed, name, 1)                                                                \
  __attribute__((constructor)) static void name##_run(void) {                                      \
    run_rule(#name, name##_proved, name##_missed);                                                 \
  }                                                                                                \
  static inline __attribute__((always_inline)) void name(int miss, __VA_ARGS__)

typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
typedef __INT32_TYPE__ i32;
typedef __INT64_TYPE__ i64;
typedef __SIZE_TYPE__ usize;
typedef __PTRDIFF_TYPE__ isize;

/* A pointer that GCC knows nothing about. */
__attribute__((noipa, unused)) static char *somewhere(u8 offset) { return buffer + offset % 32; }

int main(void) { return 0; }
