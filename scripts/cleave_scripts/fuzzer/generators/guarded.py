"""Values that are valid only under a condition, and that a pass must not use without it."""

from random import Random
from typing import NamedTuple

from ..case import Case
from .program import chance


class Invariant(NamedTuple):
    """An operation that is undefined for some operands, and that GCC may hoist all the same."""

    value: str
    defined: str  # When it is, in C.
    consequence: str  # Is false whenever it is defined.
    x: str  # Draws the operands, on both sides of that.
    y: str = "draw(0, 9)"


def _difference(rng: Random) -> Invariant:
    c_type, size = rng.choice([("int32_t", 4), ("int32_t", 4), ("int16_t", 2), ("int64_t", 8)])
    offset = rng.choice([f"(d + {size} * i)", f"(d + {size} * i)", f"(d - {size} * i)", "d"])
    remainder = rng.choice([f"{offset} % {size} != 0", f"({offset} & {size - 1}) != 0"])
    value = f"({c_type} *)p - ({c_type} *)base"
    return Invariant(value, f"x % {size} == 0", remainder, "draw(200, 900)")


NEAR_LARGEST = "INT32_MAX - draw(0, 9)"
ARITHMETIC = [
    Invariant("x + y", "x <= INT32_MAX - y", "x > INT32_MAX - y", NEAR_LARGEST),
    Invariant("x * 4", "x <= INT32_MAX / 4", "x > INT32_MAX / 4", "INT32_MAX / 4 + draw(-3, 3)"),
    Invariant("-x", "x != INT32_MIN", "x < -INT32_MAX", "INT32_MIN + draw(0, 1)"),
    Invariant("__builtin_abs(x)", "x != INT32_MIN", "x < -INT32_MAX", "INT32_MIN + draw(0, 1)"),
    Invariant("(int32_t)((uint32_t)y << x)", "x < 32", "x + i > 31 + i", "draw(28, 35)"),
    Invariant("y / x", "x != 0", "x + i == i", "draw(0, 1)"),
]


def generate_invariant(name: str, rng: Random) -> Case:
    """The loop evaluates the operation only where its data says that it may."""
    is_difference = chance(rng, 0.6)
    it = _difference(rng) if is_difference else rng.choice(ARITHMETIC)
    lines = [
        f"if (valid[i] && {it.value} {rng.choice(['==', '>'])} i + 7) hits++;",
        f"if ({rng.choice(['i > 1 && ', 'i > 1 && ', ''])}{it.consequence}) {name}_note(i);",
    ]
    if chance(rng, 0.2):
        lines.reverse()
    entry = rng.choice(["n < 2 || d < 4 * n", "n < 2 || d < 4 * n", "d < 0", "n < 1"])
    signature = f"void {name}(char *base, char *p, const char *valid, long n, int32_t x, int32_t y)"
    body = "".join(f"    {line}\n" for line in lines)
    kernel = f"""__attribute__((noipa, cold)) static void {name}_note(long i) {{ observe(i); }}
{signature} {{
  long d = p - base;
  int hits = 0;
  if ({entry}) return;
  for (long i = 0; i < n; i++) {{
{body}  }}
  observe(hits);
}}"""
    driver = f"""  long n = traced("n", draw(0, 20));
  int32_t x = traced("x", {it.x}), y = traced("y", {it.y});
  char valid[20], *base = pointer_pool + -(uintptr_t)pointer_pool % 8;
  for (int i = 0; i < n; i++)
    valid[i] = {it.defined} && one_in(2);
  {name}(base, base + {"x" if is_difference else "400"}, valid, n, x, y);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver)


# A declaration, what sets it, and a use of it in iteration j, whose result is s.
VARIABLES = [
    ("float *p;", "p = d + 1;", "p[j] = s;"),
    ("float *p;", "p = d + 1;", "c[j] += p[j];"),
    ("int stride;", "stride = m & 1;", "d[j * stride] = s;"),
    ("int offset;", "offset = m & 1;", "d[j + offset] = s;"),
    ("int last;", "last = n - m;", "if (j < last) d[j] = s;"),
    ("int length;", "length = n - (m == 3);", "{ if (j >= length) fail(1, j); d[j] = s; }"),
    ("float scale;", "scale = a[0];", "d[j] = s * scale;"),
]
PRODUCERS = [
    "float s = 0; for (int k = 0; k < m; k++) s += a[k] * b[k * n + j]; c[j] = s;",
    "float s = b[j] * 3; c[j + 1] = c[j] * 0.5f + s;",
    "float s = c[j] + b[j]; c[j + 1] = b[j] * b[j];",
]


def _set_before_loop(rng: Random) -> str:
    declaration, setting, use = rng.choice(VARIABLES)
    return f"""  {declaration}
  if (wanted) {setting}
  for (int j = 0; j < n; j++) {{
    {rng.choice(PRODUCERS)}
    if (wanted) {use}
  }}"""


def _set_in_loop(rng: Random) -> str:
    setting, was_set = rng.choice([("", "n > 0"), ("if (wanted) ", "wanted && n > 0")])
    return f"""  float last;
  for (int j = 0; j < n; j++) {{
    {rng.choice(PRODUCERS)}
    {setting}last = s;
  }}
  if ({was_set}) observe_real(last);"""


def _tested_twice(rng: Random) -> str:
    """The second test always holds, but it is what matches the use to the setting."""
    # Enough calls keep GCC from threading the first test into the second.
    calls = " ".join(f"observe({number});" for number in range(rng.choice([2, 20])))
    return f"""  unsigned offset = wanted, length = m, room = n;
  float first;
  if (length <= room) first = a[0];
  {calls}
  if (offset > room || length > room - offset) return;
  observe(offset);
  if (length <= room) observe_real(first);"""


def generate_variable(name: str, rng: Random) -> Case:
    """A variable is set under a condition, and used only under the same one."""
    body = rng.choices([_set_before_loop, _set_in_loop, _tested_twice], [6, 2, 1])[0](rng)
    pointer = "float *restrict " if chance(rng, 0.25) else "float *"
    signature = f"void {name}(int n, int m, int wanted, {', '.join(pointer + it for it in 'abcd')})"
    driver = f"""  int n = traced("n", draw_side()), m = traced("m", draw(0, 12));
  touch(1, 0), touch(1, m), touch(2, 0), touch(2, n * (m + 1));
  touch(3, 0), touch(3, n), touch(4, 0), touch(4, n);
  float *arrays[4];
  for (int slot = 1; slot <= 4; slot++)
    arrays[slot - 1] = buffer(slot, FLOATS, sizeof(float), {int("restrict" not in pointer)});
  {name}(n, m, traced("wanted", draw(0, 1)), arrays[0], arrays[1], arrays[2], arrays[3]);
  return 1;"""
    return Case(name, f"{signature};", f"{signature} {{\n{body}\n}}", driver)
