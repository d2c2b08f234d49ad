"""Fortran loops and nests over arrays of assumed shape, given sections with run-time strides."""

from random import Random

from ..case import Case
from .program import chance, plus

# Fortran's type, C's, the `enum contents`, and ways to combine two values that stay in range.
REAL_FORMS = ["({} * 0.625 + {} * 0.375)", "(({} - {}) * 0.46875)", "({} * {} * 0.125 + 0.25)"]
TYPES = [
    ("real(4)", "float", "FLOATS", REAL_FORMS),
    ("real(8)", "double", "DOUBLES", REAL_FORMS),
    ("integer(4)", "int", "BYTES", ["ieor({}, {})", "({} / 2 - {} / 4)", "max({}, ishft({}, -3))"]),
]
ARRAYS = "a, b, c"


class Writer:
    def __init__(self, rng: Random, forms: list[str]) -> None:
        self.rng = rng
        self.forms = forms

    def element(self, array: str, shift_chance: float) -> str:
        shifts = [self.rng.choice([-1, 1]) * chance(self.rng, shift_chance) for _ in "ij"]
        return f"{array}({plus('i', shifts[0])}, {plus('j', shifts[1])})"

    def value(self, first: str) -> str:
        other = self.element(self.rng.choice("abccc"), 0.25)
        return self.rng.choice(self.forms).format(first, other)

    def assignment(self, array: str) -> str:
        first = self.element(self.rng.choice([array, "c"]), 0.4)
        line = f"{array}(i, j) = {self.value(first)}"
        return f"if (c(i, j) > 0) {line}" if chance(self.rng, 0.1) else line

    def header(self, counter: str, other: str | None) -> str:
        extent = f"size(a, {'ij'.index(counter) + 1}) - 1"
        low = other if other and chance(self.rng, 0.15) else "2"
        if chance(self.rng, 0.15):
            return f"do {counter} = {extent}, {low}, -1"
        return f"do {counter} = {low}, {extent}{', 2' * chance(self.rng, 0.08)}"

    def nest(self) -> list[str]:
        rng = self.rng
        outer, inner = rng.sample("ij", 2)
        before, after = [], []
        body = [self.assignment(array) for array in rng.sample("ab", rng.choice([1, 1, 2]))]
        if chance(rng, 0.4):
            edge = "(i, 1)" if outer == "i" else "(1, j)"
            before, after = [f"s = c{edge}"], [f"a{edge} = s"]
            body[0] = f"s = {self.value('s')}"
        loop = [self.header(inner, outer), *body, "end do"]
        return [self.header(outer, None), *before, *loop, *after, "end do"]


def generate(name: str, rng: Random) -> Case:
    kind, c_type, contents, forms = rng.choice(TYPES)
    declaration = f"{kind}{', contiguous' * chance(rng, 0.15)} :: a(:, :), b(:, :), c(:, :)"

    rows = ":" if "contiguous" in declaration else "first:last:step"
    body = "\n".join(Writer(rng, forms).nest())
    kernel = f"""subroutine {name}_inner({ARRAYS})
implicit none
{declaration}
{kind} :: s
integer :: i, j
{body}
end subroutine

subroutine {name}(m, n, first, last, step, {ARRAYS}) bind(c)
implicit none
integer(4), value :: m, n, first, last, step
{kind} :: a(m, n), b(m, n), c(m, n)
interface
subroutine {name}_inner({ARRAYS})
{declaration}
end subroutine
end interface
call {name}_inner(a({rows}, :), b({rows}, :), c({rows}, :))
end subroutine"""
    buffers = ", ".join(f"buffer({slot}, {contents}, sizeof({c_type}), 0)" for slot in (1, 2, 3))
    driver = f"""  int m = traced("m", draw_side()), n = traced("n", draw_side());
  int step = traced("step", one_in(3) ? draw(-2, 3) : 1);
  require(step != 0 && m * n > 0 && m * n < 20000);
  for (int slot = 1; slot <= 3; slot++)
    touch(slot, 0), touch(slot, m * n - 1);
  void *buffers[] = {{{buffers}}};
  {name}(m, n, step > 0 ? 1 : m, step > 0 ? m : 1, step, buffers[0], buffers[1], buffers[2]);
  return 1;"""
    interface = f"void {name}(int, int, int, int, int, void *, void *, void *);"
    return Case(name, interface, kernel, driver, trials=10)
