"""Nests over square matrices: pairs off the diagonal, rows read backwards, and time steps.

The driver walks the same loops, so an element that only the diagonal would read is not there.
"""

from collections.abc import Callable
from random import Random

from ..case import Case
from .borders import Text
from .program import chance

TERMS = ["{} * {}", "({} - {}) * 3", "{} / ({} * 2 + 1)", "({} - 1) * ({} + 1) * 2 - 1"]


def pairs(rng: Random, text: Text) -> None:
    text.loop(rng.choice(["int i = 0; i < n; i++"] * 3 + ["int i = 0; i < m; i++"]))
    text.kernel.append("T sum = 0;")
    text.loop(f"int j = 0; j < {rng.choice(['n', 'n', 'n', 'm', 'i + e'])}; j++")
    test = rng.choice(["j != i", "j != i", "!(i == j)", "j != e", "i + j != n - 1", "j == i"])
    places = ["j", "i", "i * n + j", "j * n + i", "j + 1"]
    text.both(f"if ({test}) {{")
    text.work(f"sum += {rng.choice(TERMS)};", ("in", rng.choice(places)), ("w", rng.choice(places)))
    text.both("}}")
    own = rng.choice(["i * n + i", "i * n + i", "i * n", "0"])
    text.work("{} = sum + {};", ("out", "i"), (rng.choice(["in", "w"]), own))
    text.both("}")


def folded_rows(rng: Random, text: Text) -> None:
    def place() -> str:
        row = rng.choice(["i", "i", "i", "i + 1", "j"])
        column = rng.choice(["j", "j - 1", "n - 1 - j", "n - j", "n - 2 - j", "n - 1", "i", "-j"])
        return f"({row}) * n + {column}"

    text.loop("int i = 0; i < n; i++")
    for _ in range(rng.randint(1, 2)):
        text.loop(f"int j = 1; j < {rng.choice(['n', 'n', 'n - 1', 'm', 'i'])}; j++")
        loads = [(rng.choice(["out", "in"]), place()), ("out", place())]
        text.work("{} = {} - {} * 3;", ("out", place()), *loads)
        text.both("}")
    text.both("}")


def time_steps(rng: Random, text: Text) -> None:
    def near() -> str:
        return f"(i + {rng.choice([-1, -1, 0, 1, 1, 2])}) * n + j + {rng.randint(-1, 1)}"

    text.loop("int t = 0; t < m; t++")
    sweeps = [("out", "in"), ("in", "out"), ("w", "in")][: rng.randint(1, 3)]
    for target, source in sweeps:
        first, end = rng.choice(["1", "1", "0", "2"]), rng.choice(["n - 1", "n - 1", "n"])
        text.loop(f"int i = {first}; i < {end}; i++")
        text.loop("int j = 1; j < n - 1; j++")
        other = target if chance(rng, 0.3) else source
        text.work("{} = {} - {};", (target, "i * n + j"), (source, near()), (other, near()))
        text.both("}}")
    text.both("}")


SHAPES: list[Callable[[Random, Text], None]] = [pairs, folded_rows, time_steps]


def generate(name: str, rng: Random) -> Case:
    element, contents = rng.choice([("float", "FLOATS"), ("double", "DOUBLES")])
    text = Text()
    rng.choice(SHAPES)(rng, text)
    return text.as_case(name, element, contents)
