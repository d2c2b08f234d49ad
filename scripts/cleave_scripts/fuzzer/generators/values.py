"""Random element types and arithmetic, free of undefined behaviour for any operands.

Integers are computed unsigned. Reals are never converted to integers, and are combined so that a
recurrence seldom reaches infinity, where every wrong order would give the right answer.
"""

from collections.abc import Callable
from random import Random

from .program import REALS, Access, Element, Statement, Value, chance


def number(c_type: str) -> Element:
    contents = {"float": "FLOATS", "double": "DOUBLES"}.get(c_type, "BYTES")
    # Bytes may overlap anything, and a signed type its unsigned one.
    family = "int32_t" if c_type == "uint8_t" else c_type.removeprefix("u")
    return Element(c_type, (("", c_type),), contents, family)


NUMBERS = [number(t) for t in ("float", "float", "float", "double", "uint32_t", "int32_t")]
OTHER_WIDTHS = [number(t) for t in ("uint8_t", "int8_t", "int16_t", "uint16_t", "uint64_t")]
RECORDS = [
    Element(
        "struct { float x, y, z; }",
        ((".x", "float"), (".y", "float"), (".z", "float")),
        "FLOATS",
        "point",
    ),
    Element("struct { double re, im; }", ((".re", "double"), (".im", "double")), "DOUBLES", "pair"),
    Element(
        "struct { uint32_t word; int16_t half; uint8_t low : 3, high : 5, byte; }",
        tuple((f".{name}", "uint16_t") for name in ("word", "half", "low", "high", "byte")),
        family="packet",
    ),
    Element(
        "union { uint32_t word; uint16_t half[2]; uint8_t byte[4]; }",
        ((".word", "uint32_t"), (".half[1]", "uint16_t"), (".byte[2]", "uint8_t")),
        family="pun",
    ),
]
# These overlap nothing, so an array that is only read keeps its short values.
SHORT_REALS = [Element(t, (("", t),), f"SHORT_{t.upper()}S") for t in ("float", "float", "double")]
INDEX = Element("int", (("", "int"),), "INDICES")


def choose_elements(rng: Random) -> list[Element]:
    """The element types of one function; the first is the most common."""
    main = rng.choice(NUMBERS if chance(rng, 0.85) else OTHER_WIDTHS + RECORDS)
    others = rng.sample(NUMBERS + OTHER_WIDTHS + RECORDS, rng.choice([0, 0, 1, 2]))
    return [main, main, main, *others]


def place(rng: Random, access: Access, *needed: Access) -> Value:
    """A number in the element that ACCESS names. NEEDED are the accesses in its subscripts."""
    suffix, c_type = rng.choice(access.array.element.fields)
    return Value(access.text() + suffix, c_type, (*needed, access))


def arithmetic_type(c_type: str) -> str:
    return c_type if c_type in (*REALS, "uint64_t") else "uint32_t"


def combine(template: str, c_type: str, *operands: Value) -> Value:
    accesses = tuple(access for operand in operands for access in operand.accesses)
    return Value(template.format(*(operand.text for operand in operands)), c_type, accesses)


def converted(value: Value, c_type: str) -> Value:
    if value.type == c_type:
        return value
    if (value.type in REALS) == (c_type in REALS):
        return combine(f"({c_type}){{}}", c_type, value)
    if c_type in REALS:
        return combine(f"(({c_type})(int8_t){{}} / 128)", c_type, value)
    return combine(f"({c_type})({{}} > 0)", c_type, value)


def constant(rng: Random, c_type: str) -> Value:
    if c_type in REALS:
        return Value(f"0.{rng.randint(11, 99)}{'f' if c_type == 'float' else ''}", c_type)
    return Value(f"{rng.randint(1, 99)}u", "uint32_t")


REAL_TEMPLATES = [
    "({0} * 0.625f + {1} * 0.375f)",
    "({0} * 0.5f - {1} * 0.4375f)",
    "(({0} + {1}) * 0.5f)",
    "(({0} - {1}) * 0.46875f)",
    "({0} * {1} * 0.125f + 0.25f)",
    "({0} / (1.5f + {1} * {1}))",
]
INTEGER_TEMPLATES = [
    "({0} + {1})",
    "({0} - {1})",
    "({0} ^ {1})",
    "({0} * 3 + {1})",
    "({0} * ({1} | 1))",
    "(({0} >> 3) + {1})",
]
RARE_TEMPLATES = ["({0} < {1} ? {0} : {1})", "({0} > {1} ? {0} : -{1})"]
# The division traps if it is ever moved out from under its test.
RARE_INTEGER_TEMPLATES = ["(({1} & 3) ? {0} / ({1} & 3) : {0})", "({0} + {1} % 7)"]


class Arithmetic:
    """Builds expressions and statements over the operands that a callback supplies."""

    def __init__(self, rng: Random, operand: Callable[[], Value]) -> None:
        self.rng = rng
        self.operand = operand

    def mix(self, left: Value, right: Value, c_type: str) -> Value:
        c_type = arithmetic_type(c_type)
        templates = REAL_TEMPLATES if c_type in REALS else INTEGER_TEMPLATES
        if chance(self.rng, 0.08):
            templates = RARE_TEMPLATES + ([] if c_type in REALS else RARE_INTEGER_TEMPLATES)
        operands = converted(left, c_type), converted(right, c_type)
        return combine(self.rng.choice(templates), c_type, *operands)

    def expression(self, c_type: str) -> Value:
        value = converted(self.operand(), arithmetic_type(c_type))
        for _ in range(self.rng.choice([0, 1, 1, 1, 2])):
            other = constant(self.rng, c_type) if chance(self.rng, 0.15) else self.operand()
            value = self.mix(value, other, c_type)
        return value

    def condition(self) -> Value:
        value = self.operand()
        tests = ["{} > 0", "{} < 0.5f"] if value.type in REALS else ["{} & 4", "({} & 7) != 0"]
        test = combine(self.rng.choice(tests), "int", value)
        if chance(self.rng, 0.15):
            template = self.rng.choice(["({}) && ({})", "({}) || ({})"])
            return combine(template, "int", test, self.condition())
        return test

    def assign(self, target: Value, source: Value | None = None) -> Statement:
        """Sets TARGET to a new expression, which involves SOURCE if that is given."""
        value = self.expression(target.type)
        if source:
            value = self.mix(source, value, target.type)
        return statement("{} = {};", target, value)

    def accumulate(self, target: Value) -> Statement:
        if chance(self.rng, 0.2):
            return self.assign(target, target)
        value = self.expression(target.type)
        if chance(self.rng, 0.1):
            return statement("{0} = {0} < {1} ? {1} : {0};", target, value)
        operators = ["+=", "+=", "-="] + ([] if target.type in REALS else ["^="])
        return statement(f"{{}} {self.rng.choice(operators)} {{}};", target, value)


class ExactArithmetic(Arithmetic):
    """Arithmetic whose every product is exact, so that fusing it with a sum changes no bit.

    A product is of two FACTORs, which are short reals, or has SIGN, which is 1 or -1.
    """

    def __init__(
        self, rng: Random, operand: Callable[[], Value], factor: Callable[[], Value], sign: str
    ) -> None:
        super().__init__(rng, operand)
        self.factor = factor
        self.sign = sign

    def mix(self, left: Value, right: Value, c_type: str) -> Value:
        operands = converted(left, c_type), converted(right, c_type)
        template = self.rng.choice(["({0} + {1})", "({0} * SIGN + {1})", "({1} - {0} * SIGN)"])
        return combine(template.replace("SIGN", self.sign), c_type, *operands)

    def expression(self, c_type: str) -> Value:
        factors = [converted(self.factor(), c_type) for _ in range(2)]
        product = combine("({} * {})", c_type, *factors)
        return self.mix(self.operand(), product, c_type) if chance(self.rng, 0.5) else product


def statement(template: str, *operands: Value) -> Statement:
    whole = combine(template, "void", *operands)
    return Statement(whole.text, whole.accesses)


def observation(value: Value) -> Statement:
    return statement("observe_real({});" if value.type in REALS else "observe({});", value)
