"""Loops under the undefined-behaviour sanitizer, whose checks fail in some trials."""

from random import Random

from ..case import Case
from .program import chance

FLAGS = ("-fsanitize=bounds,signed-integer-overflow,shift", "-fno-sanitize-recover=all")
# In the place of the sanitizer's library, which would end the program.
PRELUDE = """#define HANDLER(name, number, shown, ...) \\
  __attribute__((used, noipa)) \\
  void __ubsan_handle_##name##_abort(void *data, void *value, ##__VA_ARGS__) { \\
    (void)data, fail(number, (int)(shown)); \\
  }
#define BOTH (uintptr_t)value ^ (uintptr_t)second, void *second /* They may come in either order. */
#define BINARY(name, number, ...) HANDLER(name, number, __VA_ARGS__)
HANDLER(out_of_bounds, 1, (uintptr_t)value)
BINARY(add_overflow, 2, BOTH)
BINARY(sub_overflow, 3, BOTH)
BINARY(mul_overflow, 4, BOTH)
HANDLER(negate_overflow, 5, (uintptr_t)value)
BINARY(shift_out_of_bounds, 6, BOTH)
"""
LENGTH = 200
SIDE = 20


def generate(name: str, rng: Random) -> Case:
    def index(counter: str) -> str:
        return counter + rng.choice(["", "", " + 1", " - 1", " + k", " - k", " * 2"])

    if chance(rng, 0.4):
        body = f"s->grid[{index('j')}][{index('i')}] += s->b[{index('j')}];"
        body = f"for (int j = 0; j < {rng.choice(['m', 's->count', 'i'])}; j++) {body}"
        largest = SIDE
    else:
        body = f"s->a[{index('i')}] = s->b[{index('i')}] * 3 + s->a[{index('i')}];"
        largest = LENGTH
    body += rng.choice(
        [
            "",
            "",
            " s->words[i] = i + big;",
            " s->words[i] = i * (big / 50);",
            " s->words[i] = 1u << (i / 4 + k);",
            " if (i > k) s->b[i - k] = 1;",
            " s->b[i] += *scale;",
        ]
    )
    block = f"struct {name}_block"
    signature = f"void {name}({block} *s, int n, int m, int k, int big, const int *scale)"
    interface = f"""{block} {{
  float a[{LENGTH}], b[{LENGTH}], grid[{SIDE}][{SIDE}];
  unsigned words[{LENGTH}];
  int count, spare;
}};
{signature};"""
    kernel = f"""{signature} {{
  (void)m, (void)k, (void)big, (void)scale;
  for (int i = {rng.choice("011")}; i < n; i++) {{ {body} }}
}}"""
    driver = f"""  static {block} s;
  static const int scale = 3;
  adopt(&s, offsetof({block}, words), FLOATS);
  adopt(s.words, sizeof s.words, BYTES);
  long n = traced("n", one_in(2) ? draw(0, {largest} / 2) : {largest} + draw(-3, 1));
  long m = s.count = traced("m", one_in(2) ? draw(0, {SIDE} / 2) : {SIDE} + draw(-3, 1));
  long big = traced("big", one_in(2) ? draw(0, 99) : INT32_MAX - draw(0, 2 * n));
  {name}(&s, n, m, traced("k", draw(0, 2)), big, &scale);
  return 1;"""
    return Case(name, interface, kernel, driver)
