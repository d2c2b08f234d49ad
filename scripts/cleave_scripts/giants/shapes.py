"""The functions: each shape grows in one respect, and works one part of the plugin."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

PRELUDE = "#include <cleave.h>\nvoid fail(void) __attribute__((noreturn));\nvoid use(int);\n"
ARRAYS = "float *restrict a, float *restrict b, const float *restrict c, int n"


@dataclass(frozen=True)
class Shape:
    text: Callable[[int], str]
    usual: int  # Ten times this is still within every limit.
    copies: int  # Of the function of ten times that size: enough to hide the start of the compiler.
    giant: int
    # The limit that a remark must name for the giant, which must then compile as stock.
    limit: str | None = None


def function(parameters: str, lines: Iterable[str]) -> str:
    return PRELUDE + f"void giant({parameters}) {{\n" + "\n".join(lines) + "\n}\n"


def statements(count: int) -> str:
    """One loop with a long calculation beside a recurrence."""
    steps = [f"t = t {'*+'[k % 2]} {k + 2}.5f;" for k in range(count)]
    head = ["for (int i = 1; i < n; i++) {", "float t = c[i];", "a[i] = b[i - 1] + t;"]
    return function(ARRAYS, [*head, *steps, "b[i] = t;", "}"])


def accesses(count: int) -> str:
    """One loop in which each row of a table is read an iteration after it is written."""
    rows = [f"t[{k}][i] = t[{k + 1}][i - 1] * 3;" for k in range(count // 2)]
    return function("float t[][1000]", ["for (int i = 1; i < 1000; i++) {", *rows, "}"])


def loops(count: int) -> str:
    """Loops one after another, each worth distributing."""
    loop = "for (int i = 1; i < n; i++) {{ a[i] = b[i - 1] + c[i]; b[i] = c[i] * {}; }}"
    return function(ARRAYS, (loop.format(k + 2) for k in range(count)))


def depth(count: int) -> str:
    """One nest, whose innermost loop walks down a column."""
    heads = [f"for (int i{k} = 0; i{k} < n; i{k}++)" for k in range(count)]
    index = " + ".join(f"i{k}" for k in range(count))
    return function(ARRAYS, [*heads, f"a[i0] += c[{index} + i{count - 1} * 999];"])


def conditions(count: int) -> str:
    """Conditions one inside another, each of which compares its value with the last one."""
    opening = [f"int x{k + 1} = p[{k + 1}]; if (x{k} + 2 < x{k + 1}) {{" for k in range(count)]
    check = f"if (x0 + {count} >= x{count}) fail();"
    return function("const int *p", ["int x0 = p[0];", *opening, check, "}" * count])


def checks(count: int) -> str:
    """Checks one after another, each dead because of the condition around it."""
    line = "{{ int i = p[{}], j = p[{}]; if (i < n && j < m && i + j >= n + m) fail(); }}"
    return function("const int *p, int n, int m", (line.format(k, k + 1) for k in range(count)))


def queries(count: int) -> str:
    """Constant queries, none of which is true."""
    return function("const int *p", (f"use(cleave_constant_p(p[{k}]));" for k in range(count)))


def addresses(count: int) -> str:
    """Writes to device registers that lie close together, far from address zero."""
    line = "*(volatile unsigned *)({:#x}ul) = x;"
    return function("unsigned x", (line.format(0xC0000000 + 4 * k) for k in range(count)))


SHAPES = {
    "statements": Shape(statements, 35, 3, 5000, "max-statements"),
    "accesses": Shape(accesses, 10, 2, 5000, "max-accesses"),
    "loops": Shape(loops, 5, 1, 5000, "max-loops"),
    "depth": Shape(depth, 0, 0, 30, "max-depth"),
    "conditions": Shape(conditions, 4, 30, 5000, "max-facts"),
    "checks": Shape(checks, 10, 8, 5000),
    "queries": Shape(queries, 20, 10, 5000),
    "addresses": Shape(addresses, 20, 10, 5000),
}
