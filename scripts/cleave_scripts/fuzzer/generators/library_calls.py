"""Calls that set errno or only read memory. The result holds errno and the exception flags."""

from random import Random

from ..case import Case
from .program import chance

HEADERS = "#include <errno.h>\n#include <fenv.h>\n#include <math.h>"
CALLS = [
    *["sqrt{f}({x})"] * 4,
    "exp{f}({x} * 900)",
    "log{f}({x})",
    "pow{f}({x}, {y} * 400)",
    "acos{f}({x} * 2)",
    "{name}_pure(c, i)",
]


def generate(name: str, rng: Random) -> Case:
    real, suffix, contents = rng.choice([("float", "f", "FLOATS"), ("double", "", "DOUBLES")])

    def call(x: str, y: str) -> str:
        return rng.choice(CALLS).format(f=suffix, x=x, y=y, name=name)

    if chance(rng, 0.3):
        lines = [
            f"{real} sum = 0;",
            "for (int k = 0; k < 5; k++) sum += b[k * n + i];",
            f"a[i] = {call('sum', 'c[i]')};",
        ]
    else:
        condition = rng.choice(["", "", "if (c[i] > 0) ", "if (i > 2) "])
        lines = [f"{condition}a[i] = c[i] / (3 + {call('b[i]', 'c[i]')});"]
    if chance(rng, 0.4):
        lines.append(f"c[i + 1] = b[i] * {call('b[i + 1]', 'b[i]')};")
    if chance(rng, 0.2):
        lines.insert(rng.choice([0, len(lines)]), rng.choice(["seen[i] = *error;", "*error = 0;"]))
    signature = f"void {name}(int n, {real} *a, {real} *b, {real} *c, int *seen, int *error)"
    kernel = f"""__attribute__((noinline, pure, unused))
static {real} {name}_pure(const {real} *p, int i) {{
  return p[i / 2] + p[i];
}}
{signature} {{
  (void)c, (void)seen, (void)error;
  for (int i = 0; i < n; i++) {{ {" ".join(lines)} }}
}}"""
    driver = f"""  long n = traced("n", one_in(2) ? draw_lanes() : draw_trips());
  for (int slot = 1; slot <= 4; slot++)
    touch(slot, 0), touch(slot, slot == 2 ? 5 * n + 1 : n);
  {real} *a = buffer(1, {contents}, sizeof *a, 1), *b = buffer(2, {contents}, sizeof *b, 1);
  {real} *c = buffer(3, {contents}, sizeof *c, 1);
  static const {real} odd[] = {{-0.0, 0.0, -0.5, NAN, -NAN}};
  for (long i = 0; i <= 5 * n + 1; i++)
    b[i] = one_in(4 * n + 1) ? odd[draw(0, 4)] : b[i] * b[i] / 4;
  int *seen = buffer(4, BYTES, sizeof *seen, 0);
  errno = 0;
  feclearexcept(FE_ALL_EXCEPT);
  {name}(n, a, b, c, seen, &errno);
  int error = errno, flags = fetestexcept(FE_INVALID | FE_DIVBYZERO);
  observe(traced("errno", error)), observe(traced("flags", flags));
  return 1;"""
    return Case(name, f"{HEADERS}\n{signature};", kernel, driver)
