"""Expressions of the operations that vectors have, each computed in the width of its own type."""

from random import Random

from .program import REALS, Value, chance
from .values import combine

BITS = {f"{sign}int{bits}_t": bits for bits in (8, 16, 32, 64) for sign in ("", "u")}

# In these, T is the type and U an unsigned one at least as wide as int. F is the suffix of T's
# built-in functions, and S a count that T can be shifted by.
SELECTS = [
    "({0} < {1} ? {0} : {1})",
    "({0} > {1} ? {0} : {1})",
    "({0} >= {1} ? {0} : (T)3)",
    "({0} != {1} && {0} > 0 ? {1} : (T)1)",
    "(T)({0} <= {1})",
]
INTEGER_OPERATIONS = [
    "(T)((U){0} + (U){1})",
    "(T)((U){0} - (U){1})",
    "(T)((U){0} * (U){1})",
    "(T)({0} ^ {1})",
    "(T)(({0} & {1}) | 5)",
    "(T)(~{0} ^ -(U){1})",
    "(T)(({0} >> S) ^ {1})",
    "(T)(((U){0} << S) + (U){1})",
    "(T)({0} >> ({1} & 7))",
    "(T)({0} / 7 ^ {1})",
    "(T)({0} > {1} ? (U){0} - (U){1} : (U){1} - (U){0})",
]
REAL_OPERATIONS = [
    "({0} + {1})",
    "({0} - {1})",
    "({0} * {1})",
    "(-{0} * {1})",
    "({0} / (__builtin_fabsF({1}) + 1))",
    "(__builtin_sqrtF(__builtin_fabsF({0})) - {1})",
    "(__builtin_sqrtF(__builtin_fabsF({0})) * {1})",
]


class Elementwise:
    def __init__(self, rng: Random, types: list[str]) -> None:
        self.rng = rng
        self.types = types
        self.select_chance = rng.choice([0, 0.3, 0.5])
        # Reals known to lie between -1 and 1. No other can be converted to an integer safely.
        self.fractions: set[Value] = set()

    def converted(self, value: Value, c_type: str) -> Value:
        template = f"({c_type}){{}}"
        if value.type == c_type:
            return value
        if value.type in BITS and c_type in REALS:
            template = f"({template} * 0x1p-{BITS[value.type] - 1}f)"
        elif value in self.fractions and c_type in BITS:
            through = "" if c_type.startswith("int") else "(int32_t)"
            template = f"({c_type}){through}({{}} * 100)"
        elif value.type in REALS and c_type in BITS:
            template = f"({c_type})({{}} > 0)"
        return combine(template, c_type, value)

    def apply(self, left: Value, right: Value, c_type: str) -> Value:
        templates = REAL_OPERATIONS if c_type in REALS else INTEGER_OPERATIONS
        template = self.rng.choice(SELECTS if chance(self.rng, self.select_chance) else templates)
        for letter, text in {
            "T": c_type,
            "U": "uint64_t" if BITS.get(c_type) == 64 else "uint32_t",
            "F": "f" if c_type == "float" else "",
            "S": str(self.rng.randrange(1, BITS.get(c_type, 2))),
        }.items():
            template = template.replace(letter, text)
        return combine(
            template, c_type, self.converted(left, c_type), self.converted(right, c_type)
        )

    def of(self, operands: list[Value], c_type: str) -> Value:
        """An expression of C_TYPE that uses each of OPERANDS."""
        value, *others = self.rng.sample(operands, len(operands))
        for other in others:
            inner_type = self.rng.choice([c_type, c_type, *self.types])
            if c_type in BITS and inner_type in REALS:
                inner_type = c_type
            value = self.apply(value, other, inner_type)
        value = self.converted(value, c_type)
        if c_type in BITS and chance(self.rng, 0.5):
            value = combine(f"({c_type})({{}} >> {self.rng.randint(1, 3)})", c_type, value)
        elif c_type in REALS and chance(self.rng, 0.25):
            value = combine(f"__builtin_fabs{'f' * (c_type == 'float')}({{}})", c_type, value)
        return value

    def summed(self, total: Value, term: Value) -> Value:
        """TOTAL after TERM, which has its type, has been added in one way or another."""
        if chance(self.rng, 0.15):
            template = self.rng.choice(SELECTS[:2])
        elif total.type in REALS:
            template = self.rng.choice(["{0} + {1}", "{0} + {1}", "{0} * 0.5f - {1}"])
        else:
            wide = "uint64_t" if BITS[total.type] == 64 else "uint32_t"
            template = f"({wide}){{0}} {self.rng.choice(['+', '+', '* 3 -'])} ({wide}){{1}}"
        return combine(template, total.type, total, term)
