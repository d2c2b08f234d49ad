"""The loops around the statements of idioms.py, in the many ways that C can spell them.

The inner counter is `i`. If there is an outer loop, its counter is `r`, for row.
"""

from random import Random

from .program import If, Loop, Node, Program, Value, chance, control, walked_only
from .values import observation


class Skeleton:
    def __init__(self, program: Program, rng: Random, short: bool, small: bool) -> None:
        """If SHORT, `i` stays below 16. If SMALL, there is seldom an outer loop."""
        self.program = program
        self.rng = rng
        self.nested = chance(rng, 0.15 if small else 0.4)
        self.type = rng.choice(["int", "int", "int", "long", "unsigned", "size_t"])
        self.low = rng.choice(["1", "1", "2"])
        self.row = "r" if self.nested else "0"
        trips = "draw(3, 9)" if short else "draw_side()" if self.nested else "draw_trips()"
        self.n = program.parameter("n", self.type, f"one_in(4) ? draw(0, 3) : {trips}")
        self.short = short
        self.layout = rng.choice(["{}", "r * n + {}", "r * n + {}", "({}) * rows + r"])
        # What goes before and after the whole nest, and the inner loop.
        self.before: list[Node] = []
        self.after: list[Node] = []
        self.before_row: list[Node] = []
        self.after_row: list[Node] = []
        self.steps: list[Node] = []  # The last statements of an iteration.

    def around(self, per_row: bool) -> tuple[list[Node], list[Node]]:
        return (self.before_row, self.after_row) if per_row else (self.before, self.after)

    def subscript(self, column: str) -> str:
        return self.layout.format(column) if self.nested else column

    def k(self) -> str:
        return self.program.parameter("k", self.type, "one_in(2) ? draw(0, 4) : draw(0, n + 9L)")

    def divisor(self) -> str:
        return self.program.parameter("divisor", self.type, "draw(0, 3)")

    def invariant(self, by_row: bool = True) -> str:
        """A subscript that the inner loop does not change."""
        choice = self.rng.choice(["0", self.low, "k", "n", *[self.row] * 3 * by_row])
        return self.k() if choice == "k" else choice

    def test(self, rarely: bool = False) -> str:
        """A condition for the inner loop. In some trials it never holds."""
        tests = ["i == {k}", "i > {k} + 5", "i + {k} > n + 3", "{k} == 1"]
        tests += [] if rarely else ["i < {k}", "{k} & 1", f"i != {self.row}", "i + 1 < n"]
        return self.rng.choice(tests).format(k=self.k())

    def bound(self) -> str:
        bounds = ["n"] * 8 + ["n / divisor"] + ["r", "(r < n ? r : n)", "n - (r < n)"] * self.nested
        bound = self.rng.choice(bounds)
        if bound == "n / divisor":
            self.before_row.append(walked_only(f"require({self.divisor()} != 0);"))
        return bound

    def inner_loop(self, body: list[Node]) -> list[Node]:
        rng, bound = self.rng, self.bound()
        form = rng.choices(["for", "do", "countdown", "middle"], [6, 1, 2, 2])[0]
        start, step = control(f"i = {self.low};"), control("i++;")
        if form == "for":
            return [Loop(f"for (i = {self.low}; i < {bound}; i++)", body + self.steps)]
        if form == "do":
            return [start, Loop("do", body + self.steps, footer=f"while (++i < {bound});")]
        if form == "countdown":
            header = f"for ({self.type} left = {bound}; left--;)"
            return [start, Loop(header, [*body, *self.steps, step])]
        body.insert(rng.randint(1, len(body)), control(f"if (i >= {bound}) break;"))
        return [start, Loop("for (;;)", [*body, *self.steps, step])]

    def assemble(self, body: list[Node]) -> list[Node]:
        rng = self.rng
        if self.nested and chance(rng, 0.1):
            idle = rng.choice(["{k} & 2", f"{self.row} < {{k}}", f"{self.row} & 1 || {{k}} == 1"])
            body = [If(Value(idle.format(k=self.k()), "int"), body, [], on_counters=True)]
        nest = self.inner_loop(body)
        nest = [*self.before_row, *nest, *self.after_row]
        if chance(rng, 0.3 if self.nested else 0.05):
            gate = rng.choice(["{k} & 2", f"{self.row} < {{k}}", f"{self.row} & 1"])
            nest = [If(Value(gate.format(k=self.k()), "int"), nest, [], on_counters=True)]
        header = ""
        if self.nested:
            draw = "draw(0, 3)" if self.short else "one_in(2) ? draw(0, 5) : draw_side()"
            rows = self.program.parameter("rows", self.type, draw)
            header = f"for ({self.type} r = 0; r < {rows}; r++)"
        if chance(rng, 0.25):
            self.after.append(observation(Value("i", self.type)))
        first = control(f"{self.type} i = 77;")
        return [first, *self.before, Loop(header, nest), control("out:;"), *self.after]
