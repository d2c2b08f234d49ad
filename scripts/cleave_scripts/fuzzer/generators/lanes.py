"""Small nests with a loop, that of j, whose iterations can often be the lanes of a vector.

They compile quickly, and most have several legal edits, so that a short campaign can exercise
each edit and each vector operation many times.
"""

from dataclasses import replace
from random import Random

from ..case import Case
from .elementwise import BITS, Elementwise
from .program import REALS, Access, Array, If, Layout, Loop, Node, Program, Value, chance, plus
from .render import render
from .values import combine, number, statement

TYPES = [*BITS, "int32_t", "int16_t", *["float"] * 6, *["double"] * 3]
# Subscripts that move with the lanes, and their weights.
ACROSS = {"j": 14, "n - 1 - j": 7, "j + 1": 1, "2 * j": 1}


class LanesBuilder:
    def __init__(self, name: str, rng: Random) -> None:
        self.rng = rng
        self.program = Program(name)
        self.types = rng.choices(TYPES, k=rng.choice([1, 1, 2]))
        self.elementwise = Elementwise(rng, self.types)
        self.counter_type = rng.choice(["int", "int", "int", "long", "size_t"])
        self.restrict = chance(rng, 0.5)
        self.temporaries = 0
        self.program.parameter("n", self.counter_type, "draw_lanes()")

    def size(self, name: str) -> str:
        return self.program.parameter(name, self.counter_type, "draw(0, one_in(6) ? 40 : 9)")

    def loop(self, counter: str, end: str, body: list[Node], start: str = "0") -> Loop:
        head = f"for ({self.counter_type} {counter} = {start}; {counter} < {end}; {counter}++)"
        return Loop(head, body)

    def across(self) -> str:
        return self.rng.choices(list(ACROSS), list(ACROSS.values()))[0]

    def array(self, rank: int, is_input: bool = False) -> Array:
        element = number(self.rng.choice(self.types))
        if is_input and element.definition in REALS and len(self.types) > 1:
            element = replace(element, family=None)  # Nothing overwrites it.
        array = self.program.add_array(element, Layout.FLAT)
        array.restrict = self.restrict
        if rank == 2:
            draw = "one_in(10) ? draw(0, n) : (one_in(2) ? n : 2 * n) + draw(2, 4)"
            array.pitches = (self.program.parameter("pitch", self.counter_type, draw),)
        return array

    def element(self, array: Array, *subscripts: str) -> Value:
        access = Access(array, subscripts)
        return Value(access.text(), array.element.definition, (access,))

    def input(self, *subscripts: str) -> Value:
        return self.element(self.array(len(subscripts), is_input=True), *subscripts)

    def output(self, *subscripts: str) -> Value:
        return self.element(self.array(len(subscripts)), *subscripts)

    def held(self, value: Value, body: list[Node]) -> Value:
        """A variable that BODY now sets to VALUE, so that no select makes a load conditional."""
        self.temporaries += 1
        variable = Value(f"t{self.temporaries}", value.type)
        body.append(statement(f"{value.type} {{}} = {{}};", variable, value))
        if value.accesses and value.accesses[0].array.element.family is None:
            self.elementwise.fractions.add(variable)
        return variable

    def computed(self, operands: list[Value], c_type: str, body: list[Node]) -> Value:
        values = [self.held(it, body) for it in operands]
        values += [Value("(int32_t)j", "int32_t")] * chance(self.rng, 0.2)
        return self.held(self.elementwise.of(values, c_type), body)

    def store(self, target: Value, *operands: Value, carried: Value | None = None) -> list[Node]:
        """Sets TARGET, perhaps under a condition, to a function of OPERANDS added to CARRIED."""
        body: list[Node] = []
        term = self.computed(list(operands), target.type, body)
        value = self.elementwise.summed(self.held(carried, body), term) if carried else term
        if not target.accesses or not chance(self.rng, 0.55):
            return [*body, statement("{} = {};", target, value)]
        if chance(self.rng, 0.8):  # Arithmetic under the condition needs a mask, if it can trap.
            value = self.elementwise.summed(value, term)
        store = statement("{} = {};", target, value)
        test = combine("{} > 0.25f" if term.type in REALS else "{} & 2", "int", term)
        return [*body, If(test, [store], [])]

    def inner_loop(self, body: list[Node], rows: list[str], start: str = "0") -> Loop:
        """The loop of k, which may be triangular."""
        if chance(self.rng, 0.85):
            return self.loop("k", self.size("m"), body, start)
        outer = self.rng.choice([*rows, *rows, "j"])
        if chance(self.rng, 0.6):
            return self.loop("k", f"{outer} + 1", body, start)
        return self.loop("k", self.size("m"), body, f"{outer} + 1")

    def in_rows(self, body: list[Node], rows: list[str]) -> list[Node]:
        return [self.loop("i", self.size("p"), body)] if rows else body

    def sums(self) -> list[Node]:
        """A sum for each lane, as in a matrix product or a filter."""
        rows = ["i"] * chance(self.rng, 0.4)
        moving = self.rng.choice([("k", self.across())] * 4 + [("j + k",), ("j", "k")])
        operands = [self.input(*moving), self.input(*rows, "k")]
        if chance(self.rng, 0.2):
            operands.append(self.input(self.across()))
        result = self.output(*rows, self.across())
        body: list[Node] = []
        if chance(self.rng, 0.3):
            body.append(self.inner_loop(self.store(result, *operands, carried=result), rows))
        else:
            zero = Value("0", self.rng.choice(self.types))
            total = self.held(zero if chance(self.rng, 0.7) else result, body)
            body.append(self.inner_loop(self.store(total, *operands, carried=total), rows))
            body += self.store(
                result, total, *[self.input("j") for _ in range(self.rng.randrange(2))]
            )
        start = "i" if rows and chance(self.rng, 0.15) else "0"
        return self.in_rows([self.loop("j", "n", body, start)], rows)

    def row_sums(self) -> list[Node]:
        """A sum along each row, so that lanes across the rows must turn blocks in registers."""
        self.types[:] = [self.rng.choice(["float", "float", "double"])]
        body: list[Node] = []
        total = self.held(Value("0", self.types[0]), body)
        step = self.store(total, self.input("j", "k"), self.input("k"), carried=total)
        length = self.program.parameter("m", self.counter_type, "draw_lanes()")
        body += [self.loop("k", length, step), *self.store(self.output("j"), total)]
        return [self.loop("j", "n", body)]

    def triangle(self) -> list[Node]:
        """Each row's sum is longer or shorter than the last, and may need the earlier results."""
        results = self.array(1)
        matrix = self.input(*self.rng.choice([("j", "k"), ("k", "j")]))
        earlier = self.element(results, "k") if chance(self.rng, 0.6) else self.input("k")
        body: list[Node] = []
        result = self.element(results, "j")
        total = result if chance(self.rng, 0.3) else self.held(self.input("j"), body)
        step = self.store(total, matrix, earlier, carried=total)
        start, end = self.rng.choice(
            [("0", "j")] * 3 + [("0", "j + 1"), ("j + 1", "n"), ("j", "n")]
        )
        body += [self.loop("k", end, step, start), *self.store(result, total)]
        return [self.loop("j", "n", body)]

    def neighbours(self) -> list[Node]:
        """Outermost loops over one range, with sums and other statements between them."""
        last = self.input(self.across())
        body: list[Node] = []
        totals = []
        for _ in range(self.rng.choice([2, 2, 3])):
            if chance(self.rng, 0.4):
                total = self.held(Value("0", self.rng.choice(self.types)), body)
                body.append(self.loop("j", "n", self.store(total, last, carried=total)))
                totals.append(total)
            else:
                made = self.array(1)
                step = self.store(self.element(made, "j"), last, self.input("j"))
                body.append(self.loop("j", "n", step))
                last = self.element(made, plus("j", self.rng.choice([0, 0, 0, 0, -1, 1])))
            if totals and chance(self.rng, 0.3):
                body.append(self.kept(totals[-1]))
        return [*body, *map(self.kept, totals)]

    def kept(self, value: Value, subscript: str = "0") -> Node:
        array = self.program.add_array(number(value.type), Layout.FLAT)
        return statement("{} = {};", self.element(array, subscript), value)

    def product(self) -> list[Node]:
        """Rows that gather scaled rows, with the factor read outside the innermost loop."""
        result = self.output("i", self.across())
        body: list[Node] = []
        factor = self.held(self.input("i", "k"), body)
        step = self.store(result, factor, self.input("k", self.across()), carried=result)
        body.append(self.loop("j", "n", step))
        return self.in_rows([self.loop("k", self.size("m"), body)], ["i"])

    def columns(self) -> list[Node]:
        """A walk down each column, in which an element may need the one above."""
        table, column = self.array(2), self.across()
        above = self.element(table, "k - 1", column) if chance(self.rng, 0.6) else None
        operands = self.input("k", self.across()), self.input(self.rng.choice(["k", self.across()]))
        body = self.store(self.element(table, "k", column), *operands, carried=above)
        return [self.loop("j", "n", [self.inner_loop(body, [], start="1")])]

    def siblings(self) -> list[Node]:
        """Two loops, of which the second reads what the first wrote, perhaps too late to fuse."""
        rows = ["i"] * chance(self.rng, 0.6)
        kept = rows * chance(self.rng, 0.5)
        between = self.array(len(kept) + 1)
        source = self.input(*rows, self.across())
        first = self.store(self.element(between, *kept, "j"), source, self.input("j"))
        read = self.element(between, *kept, plus("j", self.rng.choice([0, 0, 0, 1])))
        second = self.store(self.output(*rows, self.across()), read, source)
        start = self.rng.choice("0001")
        return self.in_rows([self.loop("j", "n", first), self.loop("j", "n", second, start)], rows)

    def stencil(self) -> list[Node]:
        """Each element needs its neighbours in both loops, so that only a skew frees either."""
        if chance(self.rng, 0.4):
            line = self.array(1)
            left, here, right = (self.element(line, plus("j", offset)) for offset in (-1, 0, 1))
            body = self.store(here, here, right, carried=left)
        else:
            table = self.array(2)
            above = self.element(table, "k - 1", plus("j", self.rng.randint(-1, 1)))
            last = self.element(table, "k", "j - 1") if chance(self.rng, 0.7) else None
            body = self.store(self.element(table, "k", "j"), above, self.input("j"), carried=last)
        return [self.loop("k", self.size("m"), [self.loop("j", "n", body, "1")], "1")]

    def single(self) -> list[Node]:
        """One loop, with work for vectors beside a recurrence."""
        chain, source = self.array(1), self.input(self.across())
        before = self.element(chain, "j")
        parts = [
            self.store(self.element(chain, "j + 1"), source, carried=before),
            self.store(self.output(self.across()), source, self.input(self.across())),
        ]
        self.rng.shuffle(parts)
        return [self.loop("j", "n", parts[0] + parts[1])]

    def rewrites(self) -> list[Node]:
        """Several stores to one element, in a row and in the arms of conditions."""
        results = self.array(1)
        target = self.element(results, "j")
        body: list[Node] = []
        term = self.computed([self.input("j"), self.input(self.across())], target.type, body)

        def part(depth: int) -> list[Node]:
            near = self.element(results, plus("j", self.rng.choice([0, 0, 0, 0, -1, 1])))
            if depth and chance(self.rng, 0.6):
                tested = self.rng.choice([term, self.input("j"), target])
                test = combine("{} > 0.25f" if tested.type in REALS else "{} & 2", "int", tested)
                return [If(test, part(depth - 1), part(depth - 1) * chance(self.rng, 0.6))]
            carried = near if chance(self.rng, 0.5) else None
            stores = self.store(near if chance(self.rng, 0.2) else target, term, carried=carried)
            return stores + [self.kept(term, "j")] * chance(self.rng, 0.3)

        for _ in range(self.rng.randint(2, 4)):
            body += part(2)
        return [self.loop("j", "n", body, "1")]

    def build(self) -> Program:
        shapes = {self.sums: 6, self.columns: 4, self.siblings: 3, self.stencil: 3, self.single: 2}
        shapes |= {self.row_sums: 9, self.triangle: 7, self.neighbours: 4, self.product: 2}
        shapes |= {self.rewrites: 3}
        self.program.body = self.rng.choices(list(shapes), list(shapes.values()))[0]()
        return self.program


def generate(name: str, rng: Random) -> Case:
    return render(LanesBuilder(name, rng).build(), rng)
