"""A function made of loops over arrays, as data. render.py turns it into a Case.

A generator need not work out which elements its loops touch. The driver walks the same loops
first, evaluating only counters and subscripts, and allocates exactly what they reach. It draws new
sizes if a loop does not end or a subscript leaves a declared dimension.
"""

from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random

REALS = ("float", "double")


@dataclass(frozen=True)
class Element:
    """The type of an array's elements."""

    # A C type, or the body of a struct or union.
    definition: str
    # Each way to reach a number in it, such as "" or ".x", with the number's type.
    fields: tuple[tuple[str, str], ...]
    # The `enum contents` to fill it with.
    contents: str = "BYTES"
    # Elements with the same family may be made to overlap; None for never.
    family: str | None = None


class Layout(Enum):
    FLAT = auto()  # T *a, indexed as a[i * pitch + j]; a subscript may spill into the next row.
    ROWS = auto()  # T (*a)[pitch], with a constant or variable pitch.
    GLOBAL = auto()  # T a[rows][pitch]


@dataclass(eq=False)
class Array:
    name: str
    element: Element
    layout: Layout = Layout.FLAT
    # The extent of each dimension but the first, in C.
    pitches: tuple[str, ...] = ()
    # The extent of the first dimension of a global.
    rows: int = 0
    restrict: bool = False
    # Whether every access is checked against the parameter NAME_length. Flat arrays only.
    checked: bool = False
    # Whether the checks are those of std::vector::at. C++ only.
    vector: bool = False


@dataclass(frozen=True)
class Access:
    array: Array
    subscripts: tuple[str, ...]
    # If a subscript is loaded from an index array, the two that stand for it in the driver's walk.
    extremes: tuple[str, ...] = ()

    def flat_index(self) -> str:
        index = self.subscripts[0]
        for pitch, subscript in zip(self.array.pitches, self.subscripts[1:], strict=True):
            index = f"{grouped(index)} * {pitch} + {grouped(subscript)}"
        return index

    def text(self) -> str:
        if self.array.vector:
            return f"{self.array.name}.at({self.flat_index()})"
        indices = [self.flat_index()] if self.array.layout is Layout.FLAT else self.subscripts
        return self.array.name + "".join(f"[{index}]" for index in indices)


@dataclass(frozen=True)
class Value:
    """A C expression, and the accesses that evaluating it may make."""

    text: str
    type: str
    accesses: tuple[Access, ...] = ()


@dataclass
class Statement:
    text: str
    accesses: tuple[Access, ...] = ()
    # What the driver's walk does after the accesses: the statement's effect on subscripts.
    walked: str = ""


@dataclass
class If:
    condition: Value
    then: list["Node"]
    otherwise: list["Node"]
    # Whether the condition reads only counters and sizes. If not, the walk takes both arms.
    on_counters: bool = False


@dataclass
class Loop:
    header: str  # Empty for a block that runs once.
    body: list["Node"]
    # The header for the driver's walk, if the real one needs the arrays.
    walked_header: str = ""
    footer: str = ""  # The end of a `do` loop.


Node = Statement | If | Loop


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    # C that draws its value. It may use earlier parameters.
    draw: str


@dataclass
class Program:
    name: str
    parameters: list[Parameter] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    body: list[Node] = field(default_factory=list)
    # The definitions of functions that the kernel calls.
    helpers: list[str] = field(default_factory=list)
    # What the driver does just before it calls the kernel.
    setup: list[str] = field(default_factory=list)

    def parameter(self, name: str, c_type: str, draw: str) -> str:
        """Declares NAME on its first use, and returns it."""
        if all(parameter.name != name for parameter in self.parameters):
            self.parameters.append(Parameter(name, c_type, draw))
        return name

    def helper(self, definition: str) -> str:
        """Adds a function whose name is NAME in DEFINITION, and returns its real name."""
        name = f"{self.name}_helper{len(self.helpers)}"
        self.helpers.append(definition.replace("NAME", name))
        return name

    def add_array(self, element: Element, layout: Layout) -> Array:
        prefix = f"{self.name}_" if layout is Layout.GLOBAL else ""
        self.arrays.append(Array(f"{prefix}a{len(self.arrays)}", element, layout))
        return self.arrays[-1]


def control(text: str) -> Statement:
    """A statement on counters, which the kernel and the driver's walk both run."""
    return Statement(text, walked=text)


def walked_only(text: str) -> Statement:
    return Statement("", walked=text)


def grouped(text: str) -> str:
    return f"({text})" if " " in text else text


def plus(text: str, offset: int) -> str:
    return f"{text} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else text


def chance(rng: Random, probability: float) -> bool:
    return rng.random() < probability
