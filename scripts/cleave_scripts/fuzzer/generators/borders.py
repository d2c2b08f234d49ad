"""Tests and clamps on counters, bands, run-time steps and strides that are usually 1.

Borders may be wider than the image. The driver walks the same loops, so a buffer has only the
elements that the tests let through.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from ..case import Case
from .program import chance

MACROS = """#ifndef LESSER
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#endif"""
SLOTS = {"out": 1, "in": 2, "w": 3}


@dataclass
class Text:
    """The body of a kernel, and that of a driver which touches what the kernel would."""

    kernel: list[str] = field(default_factory=list)
    walk: list[str] = field(default_factory=list)

    def both(self, line: str) -> None:
        self.kernel.append(line)
        self.walk.append(line)

    def loop(self, header: str) -> None:
        self.both(f"for ({header}) {{")
        self.walk.append("iterate();")

    def work(self, pattern: str, *accesses: tuple[str, str]) -> None:
        """PATTERN has a {} for each access, which is an array and an index."""
        self.kernel.append(pattern.format(*(f"{array}[{index}]" for array, index in accesses)))
        self.walk.append(" ".join(f"touch({SLOTS[it]}, {index});" for it, index in accesses))

    def as_case(self, name: str, element: str, contents: str) -> Case:
        signature = f"void {name}(int n, int m, int e, int step, T *out, T *in, T *w)"
        signature = signature.replace("T ", f"{element} ")
        body = "\n  ".join(self.kernel).replace("T ", f"{element} ")
        kernel = f"{signature} {{\n  (void)m, (void)e, (void)step, (void)w;\n  {body}\n}}"
        walk = "\n  ".join(self.walk)
        driver = f"""  int n = traced("n", draw_side());
  int m = traced("m", one_in(2) ? draw(0, 7) : draw_side());
  int e = traced("e", one_in(4) ? draw(-n - 2, n + 2) : draw(0, 3));
  int step = traced("step", one_in(3) ? draw(-1, 5) : 1);
  {{ {walk} }}
  {element} *out = buffer(1, {contents}, sizeof *out, 1);
  {element} *in = buffer(2, {contents}, sizeof *in, 1);
  {name}(n, m, e, step, out, in, buffer(3, {contents}, sizeof *in, 1));
  return 1;"""
        return Case(name, f"{MACROS}\n{signature};", kernel, driver)


def inside(rng: Random, value: str, limit: str) -> str:
    return rng.choice(
        [
            f"{value} >= 0 && {value} < {limit}",
            f"!({value} < 0 || {value} >= {limit})",
            f"(unsigned)({value}) < (unsigned){limit}",
            f"({value} > -1) & ({value} <= {limit} - 1)",
            f"{value} >= {rng.randint(0, 2)}",
            f"{value} < {limit}",
            f"{value} != 0",
            f"!({value} < 0 || e - 1 < 0 || {value} >= {limit})",
            f"(({value}) | (x - 1)) >= 0",
            f"GREATER({value}, x + e) < {limit}",
            f"1 <= LESSER({value}, e)",
        ]
    )


def clamped(rng: Random, value: str, limit: str) -> str:
    return rng.choice(
        [
            f"GREATER({value}, 0)",
            f"LESSER({value}, {limit} - 1)",
            f"LESSER(GREATER({value}, 0), {limit} - 1)",
            f"({value} < 0 ? 0 : {value} >= {limit} ? {limit} - 1 : {value})",
            f"({value} >= {limit} ? {value} - {limit} : {value})",
            f"({value} == {limit} ? 0 : {value})",
            f"({value} == -1 ? {limit} - 1 : {value})",
            f"__builtin_abs({value})",
            f"({value} < 0 ? -({value}) : {value} >= {limit} ? 2 * {limit} - ({value}) : {value})",
        ]
    )


def offset(rng: Random) -> str:
    return rng.choice(["- 1", "+ 1", "- 2", "+ 3", "+ e", "- e"])


def tested_stencil(rng: Random, text: Text) -> None:
    text.kernel.append("T carried = 1;")
    text.loop(rng.choice(["int x = 0; x < n; x++", "int x = n - 1; x >= 0; x--"]))
    # The driver ignores a condition on data, and so touches more than the kernel.
    is_under_condition = chance(rng, 0.3)
    if is_under_condition:
        text.work("if ({} < {}) {{ {} += 1;", ("w", "x"), ("out", "x"), ("out", "x"))
    for _ in range(rng.randint(1, 2)):
        at = f"x{rng.choice(['', '', ' * step'])} {offset(rng)}"
        text.both(f"if ({inside(rng, at, rng.choice('nnm'))}) {{")
        pattern = rng.choice(["{} += {};", "{} = {} * 3;", "{} = carried = carried * 3 + {};"])
        if chance(rng, 0.2):
            text.work("carried += {};", ("in", at))
        else:
            text.work(pattern, ("out", "x"), (rng.choice(["in", "in", "out"]), at))
        if chance(rng, 0.5):
            text.both("} else {")
            text.work("{} = 7;", ("out", "x"))
        text.both("}")
    if is_under_condition:
        text.kernel.append("}")
    if chance(rng, 0.4):
        text.work("{} = {} + 1;", ("w", "x + 1"), (rng.choice(["w", "out"]), "x"))
    text.both("}")
    text.kernel.append("observe_real(carried);")


def clamped_stencil(rng: Random, text: Text) -> None:
    rows = chance(rng, 0.4)
    if rows:
        text.loop("int y = 0; y < m; y++")
    start = "y * n + " if rows else ""
    text.loop("int x = 0; x < n; x++")
    loads = [
        (rng.choice(["in", "in", "in", "out"]), start + clamped(rng, f"x {offset(rng)}", "n"))
        for _ in range(2)
    ]
    at = clamped(rng, "x + 1", "n") if chance(rng, 0.15) else "x"
    text.work("{} = {} - {} * 3;", ("out", start + at), *loads)
    text.both("}" * (1 + rows))


def filter_(rng: Random, text: Text) -> None:
    in_memory = chance(rng, 0.3)
    text.loop("int x = 0; x < n; x++")
    text.kernel.append("T sum = 0;")
    text.loop(rng.choice(["int k = 0; k < m; k++"] * 3 + ["int k = 0; k <= x; k++"]))
    at = rng.choice(["x + k - e", "x - k", "x * step + k - e", "x + k - m / 2"])
    is_tested = chance(rng, 0.7)
    if is_tested:
        text.both(f"if ({inside(rng, at, 'n')})")
    text.both("{")
    terms = [("in", at if is_tested else clamped(rng, at, "n")), ("w", "k")]
    if in_memory:
        text.work("{} += {} * {};", ("out", "x"), *terms)
    else:
        text.work("sum += {} * {};", *terms)
    text.both("}")
    if chance(rng, 0.15):
        text.kernel.append("sum += 1;")
    text.both("}")
    if not in_memory:
        text.work("{} = sum;", ("out", "x"))
    text.kernel.append("(void)sum;")
    text.both("}")


def band(rng: Random, text: Text) -> None:
    first = rng.choice(["0", "GREATER(0, x - e)", "GREATER(x - m, e)", "x", "LESSER(x, e)"])
    end = rng.choice(["m", "LESSER(m, x + e)", "LESSER(x + 4, n)", "GREATER(x, e)"])
    text.loop("int x = 0; x < n; x++")
    text.both(f"int k = {first};")
    text.loop(f"; k < {end}; k++")
    target = rng.choice(["x", "k", "x * m + k"])
    text.work("{} += {} * {};", ("out", target), ("in", "k * n + x"), ("w", "k"))
    text.both("}")
    if chance(rng, 0.3):
        text.work("{} += k;", ("out", "x"))
    text.both("}")


def stepping(rng: Random, text: Text) -> None:
    text.both("int x = e;")
    if chance(rng, 0.5):
        text.loop(rng.choice(["; x < n; x += step", "x = n; x > e; x -= step"]))
        at = "x"
    else:
        text.loop("x = 0; x < n; x++")
        at = "x * step"
    text.work("{} = {} + {};", ("out", at), ("in", rng.choice([at, f"{at} - 1"])), ("w", "x"))
    text.work("{} = {} * 3;", (rng.choice(["in", "out"]), at), ("w", "x"))
    text.both("}")
    text.kernel.append("observe((uint64_t)x);")


def copies(rng: Random, text: Text) -> None:
    text.loop("int x = 0; x < n; x++")
    text.loop("int r = 0; r < step; r++")
    text.kernel.append("T sum = 0;")
    text.loop("int k = 0; k < e; k++")
    text.work("sum += {} * {};", ("in", "k * n + x"), ("w", "(k * n + x) * step + r"))
    text.both("}")
    text.work(rng.choice(["{} = sum;", "{} += sum;"]), ("out", "x * step + r"))
    text.both("}}")


SHAPES: dict[Callable[[Random, Text], None], int] = {
    tested_stencil: 4,
    clamped_stencil: 3,
    filter_: 4,
    band: 2,
    stepping: 2,
    copies: 1,
}


def generate(name: str, rng: Random) -> Case:
    element, contents = rng.choice([("float", "FLOATS"), ("unsigned", "BYTES")])
    text = Text()
    shape = rng.choices(list(SHAPES), list(SHAPES.values()))[0]
    shape(rng, text)
    return text.as_case(name, element, contents)
