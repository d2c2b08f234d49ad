"""Loops and nests for compiling with fused multiply-add, in which every product is exact.

GCC fuses differently at each level, and in vector and scalar code. With exact products that
changes no bit, while the sums still round and so still show their order.
"""

from collections.abc import Callable
from random import Random

from ..case import Case
from .loops import LoopBuilder
from .nests import NestBuilder, Scope
from .program import Element, Node, Value
from .render import render
from .values import SHORT_REALS, Arithmetic, ExactArithmetic

SIGN = "sign", "float", "one_in(2) ? 1 : -1"


class FusedLoopBuilder(LoopBuilder):
    def __init__(self, name: str, rng: Random) -> None:
        super().__init__(name, rng)
        sign = self.program.parameter(*SIGN)
        self.arithmetic = ExactArithmetic(rng, self.operand, self.factor, sign)

    def choose_elements(self) -> list[Element]:
        return [self.rng.choice(SHORT_REALS)]

    def factor(self) -> Value:
        return self.element_of(self.rng.choice(self.inputs), self.counters.subscript(0.15))

    def makers(self) -> dict[Callable[[], Node], int]:
        inexact = self.call, self.signed_sum
        return {make: share for make, share in super().makers().items() if make not in inexact}


class FusedNestBuilder(NestBuilder):
    def choose_elements(self) -> list[Element]:
        return [self.rng.choice(SHORT_REALS)]

    def arithmetic(self, scope: Scope) -> Arithmetic:
        sign = self.program.parameter(*SIGN)
        return ExactArithmetic(
            self.rng, lambda: self.operand(scope), lambda: self.read_input(scope), sign
        )


def generate_loop(name: str, rng: Random) -> Case:
    return render(FusedLoopBuilder(name, rng).build(), rng)


def generate_nest(name: str, rng: Random) -> Case:
    return render(FusedNestBuilder(name, rng, depth=2).build(), rng)
