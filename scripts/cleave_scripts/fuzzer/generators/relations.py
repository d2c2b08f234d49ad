"""Branches and loops on small integers, run on every input: brute force against the prover.

A kernel compares a few related values with each other, again and again, so that many of its tests
are decided by earlier ones and many just fail to be. It returns a hash of the path it took.
"""

from dataclasses import dataclass
from random import Random

from ..case import Case
from .program import chance

NARROW = {"uint8_t": 2**8, "int8_t": 2**7, "uint16_t": 2**16, "int16_t": 2**15}
WRAPPING = ["uint32_t", "uint64_t"]
# Bounds the iterations of all of a kernel's loops together.
FUEL = 20
# No int in a kernel is larger than this, so a sum of a few cannot overflow.
LARGEST_INT = 2**26
ORDERS = ["<", "<=", ">", ">="]


@dataclass(frozen=True)
class Value:
    text: str
    # A bound on its magnitude if it is promoted to a signed type; None if it is unsigned and wide.
    size: int | None


class Writer:
    def __init__(self, rng: Random, types: list[str], parameters: list[Value]) -> None:
        self.rng = rng
        self.types = types
        self.values = parameters
        self.pointers: list[str] = []
        self.names = 0
        self.lines: list[str] = []

    def fresh(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def variable(self) -> Value:
        return self.rng.choice(self.values + self.values[-2:])

    def constant(self) -> Value:
        number = self.rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 7, 8, 127, 128, 255, -1, -2])
        return Value(f"({number})", abs(number))

    def operand(self) -> Value:
        return self.variable() if chance(self.rng, 0.6) else self.constant()

    def converted(self, value: Value, to: str) -> Value:
        """A signed type wider than 16 bits is given only values that are small already."""
        if to in NARROW or to in WRAPPING:
            return Value(f"({to}){value.text}", NARROW.get(to))
        if value.size is None:
            value = self.converted(value, "int16_t")
        return Value(f"({to}){value.text}", value.size)

    def arithmetic(self, a: Value, operator: str, b: Value) -> Value:
        size = None
        if a.size is not None and b.size is not None:
            size = a.size * b.size if operator == "*" else 2 * (a.size + b.size) + 1
        if size is None or size > LARGEST_INT:
            # A wider signed operand would make the operation signed again.
            wide = self.rng.choice(WRAPPING)
            return Value(f"(({wide}){a.text} {operator} ({wide}){b.text})", None)
        return Value(f"({a.text} {operator} {b.text})", size)

    def narrow(self) -> Value:
        value = self.operand()
        if value.size is None or value.size > 2**16:
            return self.converted(value, self.rng.choice(list(NARROW)))
        return value

    def expression(self) -> Value:
        rng = self.rng
        a = self.variable() if chance(rng, 0.75) else self.expression()
        b = self.narrow()
        kind = rng.randrange(17)
        if kind < 6:
            return self.arithmetic(a, rng.choice("++--*"), self.operand())
        if kind == 6:
            return self.arithmetic(a, rng.choice("&&|^"), self.operand())
        if kind == 7:
            mask = rng.choice([1, 3, 7, 12, 0x55, 128, -2, -4, -8, -13])
            return self.arithmetic(a, rng.choice("&&|^"), Value(f"({mask})", abs(mask)))
        if kind == 8:
            return Value(f"({a.text} {rng.choice('/%')} {rng.choice([2, 3, 4, 10, -3])})", a.size)
        if kind == 9:
            return Value(f"({b.text} ? {a.text} {rng.choice('/%')} {b.text} : 0)", a.size)
        if kind == 10:
            count = rng.choice(["1", "2", "7", f"({b.text} & 3)"])
            return Value(f"({a.text} >> {count})", a.size)
        if kind == 11:
            size = None if a.size is None else max(a.size, 2**16)
            return Value(f"({a.text} {rng.choice('<>')} {b.text} ? {a.text} : {b.text})", size)
        if kind == 12:
            return Value(rng.choice(["(-{})", "(~{})", "__builtin_abs({})"]).format(b.text), 2**17)
        if kind == 13:
            return Value(
                f"(({rng.choice(WRAPPING)}){a.text} << {rng.choice([1, 3, 24, 31])})", None
            )
        if kind == 14:
            return Value(f"({self.comparison()})", 1)
        return self.converted(a, rng.choice(self.types))

    def side(self) -> str:
        roll = self.rng.random()
        if roll < 0.6:
            return self.variable().text
        if roll < 0.8:
            step = Value(str(self.rng.randint(1, 3)), 3)
            return self.arithmetic(self.variable(), self.rng.choice("+-"), step).text
        return self.expression().text

    def comparison(self) -> str:
        rng = self.rng
        operator = rng.choice([*ORDERS, *ORDERS, "==", "!=", "!="])
        if self.pointers and chance(rng, 0.3):
            p, q = rng.choice(self.pointers), rng.choice(self.pointers)
            forms = [f"{p} + {self.narrow().text} {operator} {q}"]
            forms.append(f"{p} - {q} {operator} {self.side()}")
            return rng.choice(forms)
        if chance(rng, 0.04):
            operands = f"{self.side()}, {self.side()}, ({rng.choice(self.types)})0"
            return f"__builtin_{rng.choice(['add', 'sub', 'mul'])}_overflow_p({operands})"
        return (
            f"{self.side()} {operator} {self.constant().text if chance(rng, 0.15) else self.side()}"
        )

    def condition(self) -> str:
        if chance(self.rng, 0.7):
            return self.comparison()
        joint = self.rng.choice(["&", "|", "&&", "||", "^", "& !"])
        return f"({self.condition()}) {joint} ({self.comparison()})"

    def note(self) -> str:
        return f"path = path * 33 + {self.rng.randint(1, 999)};"

    def declare(self, value: Value, kind: str | None = None) -> Value:
        kind = kind or self.rng.choice(self.types)
        value = self.converted(value, kind)
        name = Value(self.fresh(), value.size)
        self.lines.append(f"{kind} {name.text} = {value.text};")
        return name

    def block(self, opening: str, depth: int, ending: str = "") -> None:
        saved = self.values, self.pointers
        self.lines.append(f"{opening} {{")
        self.statements(self.rng.randint(2, 4), depth - 1)
        self.lines.append(f"{ending} }}")
        self.values, self.pointers = saved

    def merge(self, depth: int) -> None:
        """A value, often a flag, that differs between two arms."""
        kind = self.rng.choice([*NARROW, *WRAPPING])
        name = self.declare(self.operand(), kind)
        for opening in [f"if ({self.condition()})", "else"][: self.rng.randint(1, 2)]:
            leave = f"if ({self.comparison()}) return path;" if chance(self.rng, 0.4) else ""
            self.block(opening, depth, f"{leave} {name.text} = {self.side()};")
        self.values = [*self.values, name]

    def switch(self, depth: int) -> None:
        self.lines.append(f"switch ((int8_t){self.side()}) {{")
        labels = [
            "case -1:",
            "case 0:",
            "case 1:",
            "case 2 ... 4:",
            "case 7: case 127:",
            "default:",
        ]
        for label in self.rng.sample(labels, self.rng.randint(3, 5)):
            self.block(label, min(depth, 1), "break;" if chance(self.rng, 0.8) else "")
        self.lines.append("}")

    def step(self, cursor: Value) -> str:
        rng = self.rng
        roll = rng.random()
        if roll < 0.65:
            change = f"{cursor.text} {rng.choice('++-')}= {rng.choice([1, 1, 1, 2, 4])};"
        elif roll < 0.85:
            change = f"{cursor.text} {rng.choice('+-')}= {self.narrow().text};"
        else:
            change = f"{cursor.text} = {rng.choice([self.narrow().text, f'{cursor.text} / 2'])};"
        return f"if ({self.comparison()}) {change}" if chance(rng, 0.25) else change

    def loop(self, depth: int) -> None:
        rng = self.rng
        bound = self.variable()
        cursors = []
        for _ in range(rng.randint(1, 3)):
            kind = rng.choice(self.types)
            name = self.declare(self.narrow(), kind)
            grown = 2**16 * (FUEL + 2)
            cursors.append(Value(name.text, NARROW.get(kind, None if kind in WRAPPING else grown)))
        self.values = [*self.values, *cursors]
        other = cursors[-1] if len(cursors) > 1 and chance(rng, 0.3) else bound
        test = f"{cursors[0].text} {rng.choice(['<', '<', '<=', '!=', '>', '>='])} {other.text}"
        steps = [self.step(cursor) for cursor in cursors]
        if self.pointers and chance(rng, 0.5):
            pointer = self.fresh()
            self.lines.append(f"char *{pointer} = {rng.choice(self.pointers)};")
            test = rng.choice([test, f"{pointer} < {rng.choice(self.pointers)}"])
            self.pointers = [*self.pointers, pointer]
            steps.append(f"{pointer} += {rng.choice([1, 2, -1])};")
        ending = " ".join(["if (--fuel == 0) return path;", *steps])
        if chance(rng, 0.8):
            self.block(f"while ({test})", depth, ending)
        else:
            self.block("do", depth, ending)
            self.lines.append(f"while ({test});")

    def statement(self, depth: int) -> None:
        rng = self.rng
        kind = rng.randrange(20 if depth > 0 else 14)
        if kind < 6:
            self.lines.append(f"if ({self.condition()}) {self.note()}")
        elif kind < 9:
            self.lines.append(f"if ({self.condition()}) return path + {rng.randint(1, 999)};")
        elif kind < 12:
            self.values = [*self.values, self.declare(self.expression())]
        elif kind == 12:
            # A true answer substitutes the value that was proved.
            value = self.declare(self.expression()).text
            self.lines.append(f"if (__builtin_constant_p({value})) path += {value};")
            self.lines.append(f"else path += *(volatile uint64_t[]){{{value}}};")
        elif kind == 13:
            pointer = self.fresh()
            self.lines.append(f"char *{pointer} = pool + {self.narrow().text};")
            self.pointers = [*self.pointers, pointer]
        elif kind == 14:
            self.block(f"if ({self.condition()})", depth)
        elif kind == 15:
            self.merge(depth)
        elif kind == 16:
            self.switch(depth)
        else:
            self.loop(depth)

    def statements(self, count: int, depth: int) -> None:
        for _ in range(count):
            self.statement(depth)


def inputs(rng: Random) -> list[tuple[str, str]]:
    """The type of each parameter, and its value for each of the 65,536 values of `input`."""
    bytes_, halves = ["uint8_t", "int8_t"], ["uint16_t", "int16_t"]
    roll = rng.random()
    if roll < 0.45:
        return [(rng.choice(bytes_), f"input >> {shift}") for shift in (0, 8)]
    if roll < 0.55:
        return [(rng.choice(halves), "input"), (rng.choice(bytes_), "input >> 5")]
    # More values, or wider ones, take only those near zero and near the point where the sign turns.
    count = rng.choice([3, 4])
    bits = 16 // count
    kinds = rng.sample([*bytes_, *halves, *WRAPPING], rng.randint(1, 2))
    result = []
    for position in range(count):
        kind = rng.choice(kinds)
        field = f"(input >> {position * bits})"
        near_zero = f"({field} >> 1 & {2 ** (bits - 1) - 1}) - {2 ** (bits - 2) - 1}"
        result.append(
            (kind, f"{near_zero} + ((uint64_t)({field} & 1) << (8 * sizeof({kind}) - 1))")
        )
    return result


def function_of(name: str, parameters: list[tuple[str, str]], lines: list[str]) -> tuple[str, str]:
    """The signature and the definition of a kernel."""
    declared = ", ".join(f"{kind} p{i}" for i, (kind, _) in enumerate(parameters))
    signature = f"uint64_t {name}(char *pool, {declared})"
    opening = ["uint64_t path = 0;", f"int fuel = {FUEL};"]
    body = "".join(f"  {line}\n" for line in [*opening, *lines, "return path;"])
    return signature, f"{signature} {{\n{body}}}"


def generate(name: str, rng: Random, small: bool = False) -> Case:
    parameters = inputs(rng)
    types = [kind for kind, _ in parameters] * 2
    types += rng.sample([*NARROW, *WRAPPING, "int", "int", "int64_t"], 2)
    values = [Value(f"p{i}", NARROW.get(kind)) for i, (kind, _) in enumerate(parameters)]
    writer = Writer(rng, types, values)
    if small:
        writer.statements(rng.randint(3, 6), 0)
    else:
        writer.statements(rng.randint(3, 7), rng.choice([1, 1, 2]))
    signature, kernel = function_of(name, parameters, writer.lines)
    arguments = ", ".join(value for _, value in parameters)
    driver = f"""  uint64_t all = 0;
  for (int input = 0; input < 65536; input++)
    all = all * 1000003 + {name}(pointer_pool + sizeof pointer_pool / 2, {arguments});
  observe(all);
  return 1;"""
    return Case(name, f"{signature};", kernel, driver, trials=1)


def generate_small(name: str, rng: Random) -> Case:
    return generate(name, rng, small=True)
