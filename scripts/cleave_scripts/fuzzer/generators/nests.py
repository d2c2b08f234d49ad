"""Loop nests up to four deep: imperfect, triangular, with sibling loops and accumulators.

Each written array has home subscripts, which most accesses to it use or stay close to. That keeps
its dependences short, and leaves most nests with some legal change of order.
"""

from dataclasses import dataclass, replace
from random import Random

from ..case import Case
from .program import (
    Access,
    Array,
    Element,
    If,
    Layout,
    Loop,
    Node,
    Program,
    Value,
    chance,
    control,
    plus,
)
from .render import render
from .values import (
    Arithmetic,
    arithmetic_type,
    choose_elements,
    constant,
    observation,
    place,
    statement,
)

COUNTERS = "ijkl"
OTHER_TYPES = ["int", "long", "unsigned", "size_t", "short", "uint8_t"]
MOST_ARRAYS = 9
# By depth: sides that leave the nest within the driver's limit on iterations.
CONSTANT_SIDES = {2: [7, 19, 32, 67, 130, 260], 3: [6, 13, 19, 32, 36], 4: [5, 9, 12]}


@dataclass(frozen=True)
class Scope:
    """What the statements at one place in the nest can use."""

    # The counters that may be subscripts, outermost first. A time loop's is not among them.
    counters: tuple[str, ...] = ()
    scalars: tuple[Value, ...] = ()
    # What the innermost loops below have to add to.
    accumulators: tuple[Value, ...] = ()


class NestBuilder:
    def __init__(self, name: str, rng: Random, checked: bool = False, depth: int = 0) -> None:
        self.rng = rng
        self.checked = checked
        self.program = Program(name)
        self.elements = self.choose_elements()
        self.type = rng.choice(["int", "int", "int", "long", "unsigned", "size_t"])
        self.depth = depth or rng.choices([2, 3, 4], [14, 5, 1])[0]
        self.margin = rng.choice([0, 0, 1, 1, 2])  # Loops keep this far from the arrays' edges.
        self.wildness = rng.choice([0, 0.05, 0.25])  # How often an access strays from home.
        self.restrict = chance(rng, 0.3)
        self.layout = Layout.FLAT if checked else rng.choice([*Layout, Layout.FLAT])
        # The largest side of any loop, if the arrays have constant dimensions.
        self.side = 0
        if self.layout is Layout.GLOBAL or chance(rng, 0.25):
            self.side = rng.choice(CONSTANT_SIDES[self.depth])
        self.sizes = self.choose_sizes()
        self.padded = rng.choices(["{}", "({} + 1)", "({} + 2)", "(2 * {})"], [6, 2, 1, 1])[0]
        self.inputs: list[Array] = []
        self.homes: dict[Array, tuple[str, ...]] = {}
        self.scalar_count = 0
        self.has_conditional_loops = chance(rng, 0.6)
        self.counters_outlive = chance(rng, 0.08)
        # Declarations ahead of the whole nest, and the uses of their last values.
        self.before: list[Node] = []
        self.after: list[Node] = []

    def choose_elements(self) -> list[Element]:
        return choose_elements(self.rng)

    def choose_sizes(self) -> dict[str, str]:
        """The size that bounds each counter."""
        if self.side and chance(self.rng, 0.5):
            return dict.fromkeys(COUNTERS, str(self.side))
        draw = f"draw(0, {self.side})" if self.side else "draw_side()"
        names = "nnnn" if chance(self.rng, 0.35) else self.rng.choice(["nmpq", "nmnm", "nmmp"])
        used = zip(COUNTERS[: self.depth], names, strict=False)
        return {counter: self.program.parameter(name, self.type, draw) for counter, name in used}

    def pitch(self, counter: str) -> str:
        """An extent for a dimension that COUNTER is the first to subscript."""
        if self.side:
            return str(self.side)
        sizes = sorted(set(self.sizes.values()))
        if chance(self.rng, 0.7 if len(sizes) == 1 else 0.3 * (self.layout is Layout.FLAT)):
            return self.padded.format(self.sizes[counter])
        widest = sizes[0]
        for size in sizes[1:]:
            widest = f"({size} > {widest} ? {size} : {widest})"
        spilling = f"one_in(2) ? (long){self.sizes[counter]} - 1 : draw(-2, {widest})"
        draw = f"one_in(8) ? ({spilling}) : (long){widest} + draw(0, 2)"
        return self.program.parameter(self.rng.choice(["pitch", "lead"]), self.type, draw)

    def new_array(self, counters: tuple[str, ...]) -> Array:
        layout = Layout.FLAT if self.layout is Layout.ROWS and len(counters) < 2 else self.layout
        array = self.program.add_array(self.rng.choice(self.elements), layout)
        array.pitches = tuple(self.pitch(counter) for counter in counters[1:])
        if layout is Layout.GLOBAL:
            array.rows = self.side * (1 if array.pitches else 2)
        array.restrict = self.restrict
        array.checked = self.checked and chance(self.rng, 0.7)
        return array

    def some_counters(self, scope: Scope) -> tuple[str, ...]:
        """Subscripts for an array, as often against the order of the loops as with it."""
        rank = min(self.rng.choices([1, 2, 3], [5, 14, 1])[0], len(scope.counters))
        chosen = self.rng.sample(scope.counters, rank)
        if scope.counters[-1] not in chosen and chance(self.rng, 0.5):
            chosen[0] = scope.counters[-1]
        return tuple(chosen)

    def shifted(self, counters: tuple[str, ...], probability: float) -> tuple[str, ...]:
        def shift() -> int:
            return self.rng.randint(-self.margin, self.margin) * chance(self.rng, probability)

        return tuple(plus(counter, shift()) for counter in counters)

    def stray(self, array: Array, scope: Scope) -> Value:
        def subscript() -> str:
            counter = self.rng.choice(scope.counters)
            mirrored = f"{self.sizes[counter]} - 1 - {counter}"
            choices = [counter] * 8 + [mirrored, str(self.margin)]
            if self.layout is Layout.FLAT:  # These leave their row.
                choices += [f"2 * {counter}", f"{counter} + {self.rng.choice(scope.counters)}"]
                choices += [f"{counter} + {self.sizes[counter]}", f"{counter} + 1"]
            return self.rng.choice(choices)

        rank = len(array.pitches) + 1
        return place(self.rng, Access(array, tuple(subscript() for _ in range(rank))))

    def at_home(self, scope: Scope) -> list[Array]:
        return [array for array, home in self.homes.items() if set(home) <= set(scope.counters)]

    def read_input(self, scope: Scope) -> Value:
        counters = self.some_counters(scope)
        fitting = [array for array in self.inputs if len(array.pitches) + 1 == len(counters)]
        if not fitting or (len(self.program.arrays) < MOST_ARRAYS and chance(self.rng, 0.4)):
            fitting = [self.new_array(counters)]
            self.inputs += fitting
        subscripts = self.shifted(counters, 0.3)
        if len(counters) == 1 and chance(self.rng, 0.3):
            subscripts = (f"{counters[0]} + {self.rng.choice(scope.counters)}",)
        return place(self.rng, Access(self.rng.choice(fitting), subscripts))

    def operand(self, scope: Scope) -> Value:
        rng = self.rng
        if scope.scalars and chance(rng, 0.25):
            return rng.choice(scope.scalars)
        if self.homes and chance(rng, self.wildness):
            return self.stray(rng.choice(list(self.homes)), scope)
        if self.at_home(scope) and chance(rng, 0.25):
            array = rng.choice(self.at_home(scope))
            return place(rng, Access(array, self.shifted(self.homes[array], 0.6)))
        if chance(rng, 0.03):
            return Value(rng.choice(scope.counters), self.type)
        return self.read_input(scope)

    def target(self, scope: Scope) -> Value:
        known = self.at_home(scope)
        if known and (len(self.program.arrays) >= MOST_ARRAYS or chance(self.rng, 0.35)):
            array = self.rng.choice(known)
        else:
            home = self.some_counters(scope)
            array = self.new_array(home)
            self.homes[array] = home
        if chance(self.rng, self.wildness / 2):
            return self.stray(array, scope)
        return place(self.rng, Access(array, self.shifted(self.homes[array], 0.1)))

    def arithmetic(self, scope: Scope) -> Arithmetic:
        return Arithmetic(self.rng, lambda: self.operand(scope))

    def store(self, scope: Scope) -> Node:
        target = self.target(scope)
        access = target.accesses[0]
        home = self.homes[access.array]
        if chance(self.rng, 0.25 if len(home) == len(scope.counters) else 0.7):
            return self.arithmetic(scope).accumulate(target)
        neighbour = place(self.rng, Access(access.array, self.shifted(home, 0.7)))
        return self.arithmetic(scope).assign(target, neighbour if chance(self.rng, 0.4) else None)

    def perhaps_conditional(self, node: Node, scope: Scope) -> Node:
        if not scope.counters or not chance(self.rng, 0.1):
            return node
        if len(scope.counters) > 1 and chance(self.rng, 0.4):
            test = self.rng.choice([" != ", " < ", " >= "]).join(self.rng.sample(scope.counters, 2))
            return If(Value(test, "int"), [node], [], on_counters=True)
        otherwise = [self.store(scope)] if chance(self.rng, 0.3) else []
        return If(self.arithmetic(scope).condition(), [node], otherwise)

    def stores(self, scope: Scope, counts: list[int]) -> list[Node]:
        count = self.rng.choice(counts) if scope.counters else 0
        return [self.perhaps_conditional(self.store(scope), scope) for _ in range(count)]

    def declare(self, scope: Scope, constant_chance: float) -> tuple[Value, Node]:
        self.scalar_count += 1
        c_type = arithmetic_type(self.rng.choice(self.elements).fields[0][1])
        scalar = Value(f"s{self.scalar_count}", c_type)
        if not scope.counters or chance(self.rng, constant_chance):
            initial = self.rng.choice([Value("0", c_type), constant(self.rng, c_type)])
        else:
            initial = self.arithmetic(scope).expression(c_type)
        return scalar, statement(f"{c_type} {{}} = {{}};", scalar, initial)

    def bounds(self, counter: str, scope: Scope) -> tuple[str, str]:
        """The least value of COUNTER, and one past the greatest."""
        rng = self.rng
        low, high = str(self.margin), plus(self.sizes[counter], -self.margin)
        if not scope.counters or not chance(rng, 0.3):
            return low, high
        outer = rng.choice(scope.counters)
        near = plus(outer, rng.choice([0, 1]))
        shapes = [(near, high), (low, near)]
        if chance(rng, 0.3):
            shapes = [(low, f"({outer} + 3 < {high} ? {outer} + 3 : {high})")]
            shapes += [(low, f"{high} - {outer}"), (f"{high} - {outer} + {low}", high)]
            shapes += [(low, f"{high} / 2"), (low, f"{outer} / 2"), (f"2 * {outer}", high)]
            shapes += [(near, rng.choice(scope.counters))]
            if self.layout is Layout.FLAT:
                shapes += [(outer, f"{outer} + 3"), (low, f"2 * {outer}")]
        return rng.choice(shapes)

    def header(self, counter: str, scope: Scope) -> str:
        low, high = self.bounds(counter, scope)
        c_type = self.rng.choice(OTHER_TYPES) if chance(self.rng, 0.05) else self.type
        start = f"for ({'' if self.counters_outlive else c_type + ' '}{counter} ="
        if not chance(self.rng, 0.12):
            step = self.rng.choices(["++", " += 2", " += 3"], [30, 1, 1])[0]
            rectangular = low.isdigit() and not any(outer in high for outer in scope.counters)
            test = "!=" if step == "++" and rectangular and chance(self.rng, 0.1) else "<"
            return f"{start} {low}; {counter} {test} {high}; {counter}{step})"
        if {c_type, self.type} <= {"int", "long"}:
            return f"{start} {high} - 1; {counter} >= {low}; {counter}--)"
        return f"{start} {high}; {counter}-- > {low};)"

    def carry(self, scope: Scope) -> tuple[Scope, list[Node]]:
        """A scalar that the body reads, and then sets for the next iteration of any loop."""
        scalar, declaration = self.declare(Scope(), constant_chance=1)
        self.before.append(declaration)
        update = self.perhaps_conditional(self.arithmetic(scope).assign(scalar), scope)
        return replace(scope, scalars=(*scope.scalars, scalar)), [update]

    def running_store(self, scope: Scope) -> list[Node]:
        """A store through an index that counts on from one row to the next."""
        index = f"at{len(self.before)}"
        self.before.append(control(f"{self.type} {index} = 1;"))
        array = self.program.add_array(self.rng.choice(self.elements), Layout.FLAT)
        previous = place(self.rng, Access(array, (f"{index} - 1",)))
        target = place(self.rng, Access(array, (index,)))
        store = self.arithmetic(scope).assign(target, previous if chance(self.rng, 0.3) else None)
        return [store, control(f"{index}++;")]

    def last_value(self, scope: Scope) -> Node:
        """Sets a scalar that is read after the nest."""
        scalar, declaration = self.declare(Scope(), constant_chance=1)
        self.before.append(declaration)
        self.after.append(observation(scalar))
        return self.perhaps_conditional(self.arithmetic(scope).assign(scalar), scope)

    def innermost_body(self, scope: Scope) -> list[Node]:
        updates = [self.arithmetic(scope).accumulate(total) for total in scope.accumulators]
        body = [self.perhaps_conditional(update, scope) for update in updates]
        if chance(self.rng, 0.3):  # The running values are read as well, as in a scan.
            scope = replace(scope, scalars=scope.scalars + scope.accumulators)
        scope, carried = self.carry(scope) if chance(self.rng, 0.06) else (scope, [])
        body += self.stores(scope, [0, 0, 0, 1] if body else [1, 1, 2, 3]) + carried
        if chance(self.rng, 0.05):
            body.append(self.last_value(scope))
        # Under a condition on data, the driver could not follow the index.
        if not self.has_conditional_loops and chance(self.rng, 0.06):
            body += self.running_store(scope)
        return body

    def body(self, scope: Scope, level: int, depth: int) -> list[Node]:
        """What the loop at LEVEL holds, in a nest that is DEPTH deep here."""
        if level + 1 == depth:
            return self.innermost_body(scope)
        nodes = self.stores(scope, [0, 0, 0, 1])
        if scope.counters and chance(self.rng, 0.15):
            scalar, declaration = self.declare(scope, constant_chance=0)
            nodes.append(declaration)
            scope = replace(scope, scalars=(*scope.scalars, scalar))
        nodes += self.loop(scope, level + 1, depth)
        if chance(self.rng, 0.22):
            nodes += self.loop(scope, level + 1, self.rng.randint(level + 2, depth))
        return nodes + self.stores(scope, [0, 0, 0, 0, 1])

    def loop(self, scope: Scope, level: int, depth: int) -> list[Node]:
        """A loop, between the declarations of its accumulators and the uses of their results."""
        rng, counter = self.rng, COUNTERS[level]
        wanted = 0.55 if scope.counters and level + 1 == depth else 0.12
        declared = [self.declare(scope, 0.7) for p in (wanted, wanted / 5) if chance(rng, p)]
        totals = tuple(total for total, _ in declared)
        inner = Scope((*scope.counters, counter), scope.scalars, scope.accumulators + totals)
        header = self.header(counter, scope)
        if level == 0 and depth > 2 and chance(rng, 0.2):
            steps = self.program.parameter("steps", "int", "draw(0, 3)")
            header, inner = f"for (int t = 0; t < {steps}; t++)", replace(inner, counters=())
        nodes = [declaration for _, declaration in declared]
        loop = Loop(header, self.body(inner, level, depth))
        nodes.append(self.perhaps_conditional(loop, scope) if self.has_conditional_loops else loop)
        for total in totals:
            if scope.counters:
                nodes.append(self.arithmetic(scope).assign(self.target(scope), total))
            else:
                nodes.append(observation(total))
        return nodes

    def build(self) -> Program:
        if self.counters_outlive:
            for counter in COUNTERS[: self.depth]:
                self.before.append(control(f"{self.type} {counter} = 77;"))
                self.after.append(observation(Value(counter, self.type)))
        nest = self.loop(Scope(), 0, self.depth)
        self.program.body = [*self.before, *nest, *self.after]
        return self.program


class PerfectNestBuilder(NestBuilder):
    """Three loops with statements in the innermost alone, which is what `force` tiles."""

    def __init__(self, name: str, rng: Random) -> None:
        super().__init__(name, rng, depth=3)
        self.has_conditional_loops = False

    def loop(self, scope: Scope, level: int, depth: int) -> list[Node]:
        inner = Scope((*scope.counters, COUNTERS[level]))
        header = self.header(COUNTERS[level], scope)
        if level + 1 == depth:
            return [Loop(header, self.stores(inner, [1, 1, 1, 2]))]
        return [Loop(header, self.loop(inner, level + 1, depth))]


def generate(name: str, rng: Random) -> Case:
    return render(NestBuilder(name, rng).build(), rng)


def generate_perfect(name: str, rng: Random) -> Case:
    return render(PerfectNestBuilder(name, rng).build(), rng)


def generate_checked(name: str, rng: Random) -> Case:
    return render(NestBuilder(name, rng, checked=True).build(), rng)
