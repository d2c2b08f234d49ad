"""Lone loops whose statements depend on each other through arrays and scalars.

Each statement mostly writes an array or scalar of its own and reads inputs, so that the dependence
graph usually has several components.
"""

from collections.abc import Callable
from random import Random

from ..case import Case
from .counters import Counters
from .program import (
    Access,
    Array,
    Element,
    If,
    Layout,
    Loop,
    Node,
    Program,
    Statement,
    Value,
    chance,
    plus,
)
from .render import render
from .values import (
    INDEX,
    Arithmetic,
    arithmetic_type,
    choose_elements,
    combine,
    constant,
    observation,
    place,
    statement,
)

GLOBAL_ELEMENTS = 3000


class LoopBuilder:
    def __init__(self, name: str, rng: Random, checked: bool = False) -> None:
        self.rng = rng
        self.program = Program(name)
        self.arithmetic = Arithmetic(rng, self.operand)
        self.elements = self.choose_elements()
        self.checked_share = rng.choice([0.4, 1.0]) if checked else 0.0
        self.global_share = 0.0 if checked else rng.choice([0, 0, 0, 0, 0.3, 1])
        self.counters = Counters(self.program, rng, negative_subscripts=not self.global_share)
        self.restrict_share = rng.choice([0, 0, 0.5, 1])
        self.coupling = rng.choice([0.15, 0.3, 0.5])  # How often an operand is also written.

        self.inputs = [self.new_array() for _ in range(rng.randint(1, 3))]
        self.outputs = [self.new_array() for _ in range(rng.randint(2, 4))]
        self.stores = 0
        self.before: list[Node] = []
        self.after: list[Node] = []
        # Scalars that statements may read. Those also in `pending` are set later in the body.
        self.scalars = [self.new_scalar() for _ in range(rng.choice([0, 0, 0, 1, 2]))]
        self.pending = list(self.scalars)

    def choose_elements(self) -> list[Element]:
        return choose_elements(self.rng)

    def new_array(self) -> Array:
        layout = Layout.GLOBAL if chance(self.rng, self.global_share) else Layout.FLAT
        array = self.program.add_array(self.rng.choice(self.elements), layout)
        array.rows = GLOBAL_ELEMENTS if layout is Layout.GLOBAL else 0
        array.restrict = chance(self.rng, self.restrict_share)
        array.checked = chance(self.rng, self.checked_share)
        return array

    def new_scalar(self, live_out_chance: float = 0.4) -> Value:
        c_type = arithmetic_type(self.rng.choice(self.elements).fields[0][1])
        scalar = Value(f"s{len(self.before)}", c_type)
        initial = constant(self.rng, c_type)
        self.before.append(statement(f"{c_type} {{}} = {{}};", scalar, initial))
        if chance(self.rng, live_out_chance):
            self.after.append(observation(scalar))
        return scalar

    def element_of(self, array: Array, subscript: str) -> Value:
        return place(self.rng, Access(array, (subscript,)))

    def indirect(self, array: Array) -> Value:
        indices = next((a for a in self.program.arrays if a.element is INDEX), None)
        index = Access(indices or self.program.add_array(INDEX, Layout.FLAT), ("i",))
        return place(self.rng, Access(array, (index.text(),), ("0", "INDEX_RANGE - 1")), index)

    def operand(self) -> Value:
        rng = self.rng
        if self.scalars and chance(rng, 0.3):
            return rng.choice(self.scalars)
        if chance(rng, 0.04):
            return Value("i", self.counters.type)
        if chance(rng, 0.03):
            return self.indirect(rng.choice(self.inputs + self.outputs[:1]))
        if chance(rng, self.coupling):
            return self.element_of(rng.choice(self.outputs), self.counters.subscript(0.4))
        return self.element_of(rng.choice(self.inputs), self.counters.subscript(0.15))

    def next_output(self) -> Array:
        self.stores += 1
        return self.outputs[self.stores % len(self.outputs)]

    def store(self) -> Node:
        target = self.element_of(self.next_output(), self.counters.subscript(0.15))
        if chance(self.rng, 0.2):
            return self.arithmetic.accumulate(target)
        return self.arithmetic.assign(target)

    def array_recurrence(self) -> Node:
        array = self.next_output()
        if self.counters.unusual and chance(self.rng, 0.6):
            subscript = self.counters.subscript(1)
        else:
            subscript = plus("i", self.rng.choice([-1, -1, -1, 1, -self.counters.reach]))
        source = self.element_of(array, subscript)
        return self.arithmetic.assign(self.element_of(array, "i"), source)

    def set_scalar(self) -> Node:
        """A temporary, a value carried to the next iteration, or a recurrence."""
        scalar = self.pending.pop() if self.pending else self.new_scalar()
        node = self.arithmetic.assign(scalar, scalar if chance(self.rng, 0.5) else None)
        self.scalars.append(scalar)
        return node

    def reduction(self) -> Node:
        return self.arithmetic.accumulate(self.new_scalar(live_out_chance=1))

    def signed_sum(self) -> Node:
        total = Value(f"s{len(self.before)}", "int")
        self.before.append(statement("int {} = 0;", total))
        self.after.append(observation(total))
        return statement("{} += (int16_t){};", total, self.arithmetic.expression("uint32_t"))

    def scatter(self) -> Node:
        return self.arithmetic.accumulate(self.indirect(self.next_output()))

    def compress(self) -> Node:
        """A store through a counter that advances only when the condition holds."""
        count = f"s{len(self.before)}"
        self.before.append(Statement(f"int {count} = 0;", walked=f"int {count} = 0;"))
        self.after.append(observation(Value(count, "int")))
        store = self.arithmetic.assign(self.element_of(self.next_output(), count))
        step = Statement(f"{count}++;", walked=f"{count}++;")
        return If(self.arithmetic.condition(), [store, step], [])

    def copy(self) -> Node:
        """Assigns a whole element, which may be a struct."""
        array = self.next_output()
        source = self.rng.choice(
            [a for a in self.inputs + self.outputs if a.element == array.element]
        )
        to, origin = Access(array, ("i",)), Access(source, (self.counters.near(),))
        return Statement(f"{to.text()} = {origin.text()};", (to, origin))

    def call(self) -> Node:
        """Hides a read of an earlier store in a call, or behind `restrict` that holds per call."""
        array = self.next_output()
        if array.element.fields[0][0]:
            return self.copy()
        c_type = array.element.definition
        target = self.element_of(array, "i")
        source = self.element_of(array, self.rng.choice(["i - 1", "i + 1"]))
        if chance(self.rng, 0.3):
            peek = self.program.helper(
                f"__attribute__((pure, noinline)) {c_type} NAME({c_type} *p) {{ return *p; }}"
            )
            return self.arithmetic.assign(target, combine(f"{peek}(&{{}})", c_type, source))
        step = self.program.helper(
            f"static inline void NAME({c_type} *restrict to, {c_type} *restrict from)"
            " { *to = *to / 4 + *from / 2; }"
        )
        return statement(f"{step}(&{{}}, &{{}});", target, source)

    def jump(self) -> Node:
        """Skips the rest of the body, or of the loop."""
        jump = self.counters.skip() if chance(self.rng, 0.7) else "if ((i & 63) == 50) break;"
        return If(self.arithmetic.condition(), [Statement(jump)], [])

    def branch(self) -> Node:
        on_counters = chance(self.rng, 0.3)
        if on_counters:
            tests = ["i > {k}", "i < {n} / 2", "i & 1", "i != {k}", "i > {low}", "i + 1 < {n}"]
            condition = Value(self.rng.choice(tests).format_map(self.counters), "int")
        else:
            condition = self.arithmetic.condition()
        then = self.statements(self.rng.choice([1, 1, 2]))
        return If(condition, then, self.statements(self.rng.choice([0, 0, 1])), on_counters)

    def makers(self) -> dict[Callable[[], Node], int]:
        """The kinds of statement, and how often each is made."""
        return {
            self.store: 36,
            self.array_recurrence: 18,
            self.set_scalar: 18,
            self.reduction: 7,
            self.signed_sum: 2,
            self.scatter: 4,
            self.compress: 1,
            self.copy: 2,
            self.call: 2,
            self.jump: 2,
            self.branch: 10,
        }

    def statements(self, count: int) -> list[Node]:
        makers = self.makers()
        return [make() for make in self.rng.choices(list(makers), list(makers.values()), k=count)]

    def loop(self) -> list[Node]:
        body = self.statements(self.rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3, 5]))
        body.append(self.store() if chance(self.rng, 0.6) else self.array_recurrence())
        while self.pending:
            body.append(self.set_scalar())
        pointer = None
        walked = self.inputs[0]
        if walked.layout is Layout.FLAT and not walked.checked and chance(self.rng, 0.1):
            pointer = walked.name
            suffix, c_type = walked.element.fields[0]
            cursor = Value(f"(*cursor){suffix}", c_type, (Access(walked, ("cursor",)),))
            body.append(self.arithmetic.assign(self.element_of(self.next_output(), "i"), cursor))
        loop = self.counters.loop(body, pointer)
        if pointer and chance(self.rng, 0.5):
            loop.append(observation(Value("i", self.counters.type)))
        return loop

    def build(self) -> Program:
        """Mostly one loop. A second shares its arrays and scalars, and both may be repeated."""
        loops = self.loop()
        if chance(self.rng, 0.08):
            loops = [Loop("", loops), Loop("", self.loop())]
        if chance(self.rng, 0.1):
            call = [Statement("observe(round);")] if chance(self.rng, 0.5) else []
            rounds = self.program.parameter("rounds", "int", "draw(0, 3)")
            loops = [Loop(f"for (int round = 0; round < {rounds}; round++)", [*loops, *call])]
        self.program.body = [*self.before, *loops, *self.after]
        return self.program


def generate(name: str, rng: Random) -> Case:
    return render(LoopBuilder(name, rng).build(), rng)


def generate_checked(name: str, rng: Random) -> Case:
    return render(LoopBuilder(name, rng, checked=True).build(), rng)
