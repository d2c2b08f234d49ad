"""Small loops and nests aimed at lifting, simplifying and emitting, which no legality check covers.

A function is one loop, or one inside another, with a few idioms: values that GCC or cleave carry
between iterations, loads and divisions that trap if they are moved, pointers for counters, early
exits, and values that are used after the loop. Inner loops are often empty. An array that the
function never reaches mostly lies at an unmapped page.
"""

from collections.abc import Callable
from random import Random

from ..case import Case
from .program import (
    REALS,
    Access,
    Array,
    If,
    Layout,
    Loop,
    Node,
    Program,
    Statement,
    Value,
    chance,
    control,
    plus,
    walked_only,
)
from .render import render
from .skeleton import Skeleton
from .values import (
    INDEX,
    NUMBERS,
    OTHER_WIDTHS,
    Arithmetic,
    arithmetic_type,
    constant,
    converted,
    observation,
    place,
    statement,
)

DEVICE_BYTES = 64


class IdiomBuilder:
    def __init__(self, name: str, rng: Random, short: bool = False, small: bool = False) -> None:
        self.rng = rng
        self.program = Program(name)
        self.loops = Skeleton(self.program, rng, short, small)
        self.small = small
        self.element = rng.choice(NUMBERS + OTHER_WIDTHS[:3])
        self.type = self.element.definition
        self.restrict = chance(rng, 0.25)
        self.input = self.new_array()
        self.written: list[Array] = []
        self.arithmetic = Arithmetic(rng, self.operand)
        self.names = 0

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def new_array(self) -> Array:
        array = self.program.add_array(self.element, Layout.FLAT)
        array.restrict = self.restrict
        return array

    def output(self) -> Array:
        if not self.written or chance(self.rng, 0.7):
            self.written.append(self.new_array())
        return self.written[-1]

    def any_array(self) -> Array:
        return self.rng.choice([self.input, *self.written, *self.written])

    def at(self, array: Array, subscript: str) -> Value:
        return place(self.rng, Access(array, (subscript,)))

    def here(self, array: Array, offset: int = 0) -> Value:
        return self.at(array, self.loops.subscript(plus("i", offset)))

    def operand(self) -> Value:
        if chance(self.rng, 0.8):
            return self.here(self.input)
        return self.here(self.any_array(), self.rng.choice([-1, 0, 0, 1]))

    def use(self, value: Value) -> Statement:
        target = self.here(self.output())
        return statement("{} = {};", target, self.arithmetic.mix(value, self.operand(), self.type))

    def scalar(self, initial: Value | None = None, per_row: bool = False) -> Value:
        """A variable declared before the inner loop or before both, and may outlive them."""
        scalar = Value(self.fresh("s"), self.type)
        declaration = statement(f"{self.type} {{}} = {{}};", scalar, initial or self.constant())
        before, after = self.loops.around(per_row)
        before.append(declaration)
        if chance(self.rng, 0.5):
            stored = statement("{} = {};", self.at(self.new_array(), self.loops.row), scalar)
            after.append(stored if per_row else observation(scalar))
        return scalar

    def constant(self) -> Value:
        return constant(self.rng, self.type)

    def sometimes(self, *nodes: Node) -> list[Node]:
        """NODES, often under a condition."""
        if chance(self.rng, 0.5):
            return list(nodes)
        if chance(self.rng, 0.3):
            return [If(self.arithmetic.condition(), list(nodes), [])]
        return [If(Value(self.loops.test(), "int"), list(nodes), [], on_counters=True)]

    def recurrence(self) -> list[Node]:
        array = self.output()
        return [statement("{} = {};", self.here(array), self.mixed(self.here(array, -1)))]

    def mixed(self, value: Value) -> Value:
        return self.arithmetic.mix(value, self.operand(), self.type)

    def carried_element(self) -> list[Node]:
        """An element that is kept for the next iteration. The first may come from the array."""
        rng, array = self.rng, self.any_array()
        first = self.at(array, self.loops.subscript(plus(self.loops.low, rng.choice([-1, -1, 0]))))
        previous = self.scalar(first if chance(rng, 0.8) else None, per_row=True)
        if chance(rng, 0.25):
            target = (
                first if chance(rng, 0.6) else self.at(self.any_array(), self.loops.invariant())
            )
            self.loops.before_row.append(statement("{} = {};", target, previous))
        nodes: list[Node] = [self.use(previous)]
        if chance(rng, 0.3):
            older = self.scalar(per_row=True)
            nodes += [self.use(older), statement("{} = {};", older, previous)]
        nodes.append(statement("{} = {};", previous, self.here(array)))
        if chance(rng, 0.3):
            nodes.append(self.arithmetic.assign(self.here(array, rng.choice([0, 0, 1]))))
        return nodes

    def trailing_counter(self) -> list[Node]:
        """Subscripts that follow the counter after the first iterations, which are peeled."""
        names = [self.fresh("behind") for _ in range(self.rng.choice([1, 1, 2, 3]))]
        before, after = self.loops.around(chance(self.rng, 0.7))
        for name in names:
            before.append(control(f"{self.loops.type} {name} = {self.loops.invariant(False)};"))
        if chance(self.rng, 0.4):
            after.append(observation(Value(names[0], self.loops.type)))
        sources = [*names[1:], "i"]
        self.loops.steps += [control(f"{a} = {b};") for a, b in zip(names, sources, strict=True)]
        return [self.use(self.at(self.any_array(), self.loops.subscript(names[0])))]

    def cell(self) -> list[Node]:
        """An element that every iteration updates or overwrites."""
        array = self.any_array() if chance(self.rng, 0.3) else self.new_array()
        cell = self.at(array, self.loops.invariant())
        change = self.rng.choice([self.arithmetic.accumulate] * 2 + [self.arithmetic.assign])
        nodes = self.sometimes(change(cell)) if chance(self.rng, 0.4) else [change(cell)]
        if chance(self.rng, 0.3):
            nodes.insert(self.rng.randint(0, 1), self.use(cell))
        return nodes

    def invariant_load(self) -> list[Node]:
        array = self.any_array() if chance(self.rng, 0.4) else self.new_array()
        return self.sometimes(self.use(self.at(array, self.loops.invariant())))

    def division(self) -> list[Node]:
        """A divisor that is zero only in trials which never divide."""
        divisor = self.loops.divisor()
        quotient = f"{self.loops.n} / {divisor}"
        value = Value(f"(uint8_t)({quotient})", "uint8_t")
        if chance(self.rng, 0.5):
            value = self.at(self.any_array(), f"i + {quotient}")
        checked = walked_only(f"require({divisor} != 0 && ({self.loops.n} || 1));")
        return self.sometimes(checked, self.use(value))

    def pointer(self) -> list[Node]:
        """A pointer that moves in each iteration, perhaps on from one row to the next."""
        rng, name = self.rng, self.fresh("p")
        stores = chance(rng, 0.5)
        array = self.output() if stores else self.any_array()
        start = self.loops.invariant(False)
        before, after = self.loops.around(chance(rng, 0.5))
        walked = f"long {name} = {start};"
        before.append(Statement(f"{self.type} *{name} = {array.name} + {start};", walked=walked))
        self.loops.steps.append(control(f"{name} += {rng.choice([1, 1, 1, 2, -1])};"))
        if chance(rng, 0.4):
            after.append(Statement(f"observe({name} - {array.name});"))
        element = Value(f"*{name}", self.type, (Access(array, (name,)),))
        behind = Value(f"{name}[-1]", self.type, (Access(array, (f"{name} - 1",)),))
        if stores:
            return [self.arithmetic.assign(element, behind if chance(rng, 0.3) else None)]
        return [self.use(element)]

    def last_value(self) -> list[Node]:
        scalar = self.scalar(per_row=chance(self.rng, 0.5))
        source = scalar if chance(self.rng, 0.4) else None
        nodes = self.sometimes(self.arithmetic.assign(scalar, source))
        nodes.insert(self.rng.randint(0, 1), self.use(scalar))
        return nodes

    def early_exit(self) -> list[Node]:
        test, leave = self.loops.test(rarely=True), "goto out;"
        if chance(self.rng, 0.5):
            return [Statement(f"if ({test}) fail(1, i);", walked=f"if ({test}) {leave}")]
        leave = self.rng.choice([leave, "break;"])
        if chance(self.rng, 0.5):
            return [control(f"if ({test}) {leave}")]
        value = self.operand()
        rare = "{} > 0.97f" if self.type in REALS else "({} & 63) == 0"
        return [statement(f"if ({rare}) goto out;", value)]

    def table(self) -> list[Node]:
        """A subscript of small range, whose table can be tested for overlap."""
        index = Access(self.program.add_array(INDEX, Layout.FLAT), ("i",))
        entry = Access(self.new_array(), (f"{index.text()} & 7",), ("0", "7"))
        value = place(self.rng, entry, index)
        return [self.use(value) if chance(self.rng, 0.6) else self.arithmetic.accumulate(value)]

    def scratch(self) -> list[Node]:
        """An array that lives for one iteration."""
        name, c_type = self.fresh("scratch"), arithmetic_type(self.type)
        fill = statement(
            f"{c_type} {name}[2] = {{{{{{}}, {{}}}}}};", self.operand(), self.operand()
        )
        return [Loop("", [fill, self.use(Value(f"{name}[i & 1]", c_type))])]

    def register(self, index: str) -> Value:
        c_type = self.rng.choice(["uint32_t", "uint32_t", "uint16_t", "uint8_t"])
        return Value(f"((volatile {c_type} *)DEVICE)[{index}]", c_type)

    def volatile(self) -> list[Node]:
        """A device register, in the loop or just outside it, where the loop may still change."""
        rng = self.rng
        if chance(rng, 0.5):
            register = self.register(rng.choice(["1", "2", "i", "i & 3"]))
            stored = converted(self.operand(), "uint32_t")
            store = statement("{} = {};", register, stored)
            return self.sometimes(store if chance(rng, 0.5) else self.use_once(register))
        previous = self.scalar(converted(self.register("0"), self.type), per_row=True)
        if chance(rng, 0.5):
            stored = converted(previous, "uint32_t")
            self.loops.after_row.append(statement("{} = {};", self.register("3"), stored))
        return [self.use(previous), statement("{} = {};", previous, self.here(self.input))]

    def use_once(self, value: Value) -> Statement:
        return statement("{} = {};", self.here(self.output()), converted(value, self.type))

    def build(self, *required: Callable[[], list[Node]]) -> Program:
        idioms: dict[Callable[[], list[Node]], int] = {
            self.carried_element: 5,
            self.trailing_counter: 3,
            self.cell: 5,
            self.invariant_load: 3,
            self.division: 2,
            self.pointer: 4,
            self.last_value: 3,
            self.early_exit: 3,
            self.table: 1,
            self.scratch: 1,
        }
        count = 1 if self.small else self.rng.choice([1, 1, 2, 2, 3]) - len(required)
        chosen = self.rng.choices(list(idioms), list(idioms.values()), k=max(count, 0))
        chosen += [self.recurrence] * chance(self.rng, 0.7 if len(chosen) < 2 else 0.3)
        parts = [make() for make in [*required, *chosen]]
        self.rng.shuffle(parts)
        self.program.body = self.loops.assemble([node for part in parts for node in part])
        return self.program


def generate(name: str, rng: Random) -> Case:
    return render(IdiomBuilder(name, rng).build(), rng)


def generate_small(name: str, rng: Random) -> Case:
    return render(IdiomBuilder(name, rng, small=True).build(), rng)


def generate_volatile(name: str, rng: Random) -> Case:
    builder = IdiomBuilder(name, rng, short=True)
    builder.program.setup += [
        f"MAP_DEVICE({DEVICE_BYTES});",
        f"adopt((void *)DEVICE, {DEVICE_BYTES}, BYTES);",
        f"record_device({DEVICE_BYTES});",
    ]
    return render(builder.build(builder.volatile, builder.volatile), rng)
