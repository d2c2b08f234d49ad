"""Turns a Program into the C of its kernel and of its driver."""

import math
import re
from collections.abc import Iterable, Iterator
from random import Random

from ..case import Case
from .program import REALS, Access, Array, If, Layout, Loop, Node, Program, Statement, chance

# Each leaves the function unless 0 <= index < length.
CHECKS = [
    "if ((size_t)({index}) >= (size_t){length}) {leave}",
    "if ((size_t)({index}) >= (size_t){length}) {leave}",
    "if (__builtin_expect(!((size_t)({index}) < (size_t){length}), 0)) {leave}",
    "if ((long)({index}) < 0 || (long)({index}) >= (long){length}) {leave}",
]
LARGEST_ELEMENT = 16  # In bytes.
EXITS = ["fail({number}, 0);", "fail({number}, (long)({index}));", "return;"]


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def block(head: str, lines: Iterable[str], footer: str = "") -> list[str]:
    return [f"{head} {{".lstrip(), *indented(lines), f"}} {footer}".rstrip()]


def renamed(lines: Iterable[str], replacements: dict[str, str]) -> list[str]:
    def replace(word: re.Match[str]) -> str:
        return replacements.get(word[0], word[0])

    return [re.sub(r"\w+", replace, line) for line in lines]


class Renderer:
    def __init__(self, program: Program, rng: Random) -> None:
        self.program = program
        self.check = rng.choice(CHECKS)
        self.exit = rng.choices(EXITS, [5, 3, 1])[0]
        self.check_count = 0
        self.length_type = rng.choice(["size_t", "size_t", "int", "unsigned"])
        elements = list(dict.fromkeys(array.element for array in program.arrays))
        self.records = {
            element: f"{program.name}_t{number}"
            for number, element in enumerate(elements)
            if "{" in element.definition
        }
        # The parameters that the kernel loads through a pointer, null if it never gets to use them.
        self.indirect: list[str] = []
        # The arguments that it loads from a struct, as a C++ member function would.
        self.members = self.possible_members() if chance(rng, 0.2) else []
        if not self.members and chance(rng, 0.2):
            sizes = [p.name for p in program.parameters if p.type not in REALS]
            self.indirect = [n for n in self.possible_members() if n in sizes and chance(rng, 0.6)]

    def type_of(self, array: Array) -> str:
        return self.records.get(array.element, array.element.definition)

    def arguments(self) -> dict[str, str]:
        """The declaration of each argument, by name."""
        found = {
            p.name: f"{p.type} {'*' * (p.name in self.indirect)}{p.name}"
            for p in self.program.parameters
        }
        for array in self.program.arrays:
            pointer = f"*{'restrict ' if array.restrict else ''}{array.name}"
            if array.layout is Layout.ROWS:
                pointer = f"({pointer})" + "".join(f"[{pitch}]" for pitch in array.pitches)
            if array.layout is not Layout.GLOBAL:
                found[array.name] = f"{self.type_of(array)} {pointer}"
            if array.checked:
                found[f"{array.name}_length"] = f"{self.length_type} {array.name}_length"
        return found

    def possible_members(self) -> list[str]:
        """All but arrays of rows, and the sizes in their types."""
        rows = [array for array in self.program.arrays if array.layout is Layout.ROWS]
        in_types = re.findall(r"\w+", " ".join(t for a in rows for t in (a.name, *a.pitches)))
        return [name for name in self.arguments() if name not in in_types]

    def signature(self) -> str:
        listed = [text for name, text in self.arguments().items() if name not in self.members]
        if self.members:
            listed.append(f"struct {self.program.name}_self *self")
        return f"void {self.program.name}({', '.join(listed) or 'void'})"

    def globals(self) -> list[str]:
        return [
            f"{self.type_of(array)} {array.name}"
            + "".join(f"[{extent}]" for extent in (array.rows, *array.pitches))
            for array in self.program.arrays
            if array.layout is Layout.GLOBAL
        ]

    def interface(self) -> Iterator[str]:
        for element, name in self.records.items():
            yield f"typedef {element.definition} {name};"
        if self.members:
            fields = " ".join(f"{self.arguments()[name]};" for name in self.members)
            yield f"struct {self.program.name}_self {{ {fields} }};"
        yield from (f"extern {declaration};" for declaration in self.globals())
        yield f"{self.signature()};"

    def checks(self, accesses: Iterable[Access]) -> Iterator[str]:
        for access in dict.fromkeys(accesses):
            if access.array.checked and not access.array.vector:
                self.check_count += 1
                index, length = access.flat_index(), f"{access.array.name}_length"
                leave = self.exit.format(number=self.check_count, index=index)
                yield self.check.format(index=index, length=length, leave=leave)

    def code(self, nodes: list[Node]) -> Iterator[str]:
        for node in nodes:
            match node:
                case Statement():
                    yield from self.checks(node.accesses)
                    yield from node.text.splitlines()
                case Loop():
                    yield from block(node.header, self.code(node.body), node.footer)
                case If():
                    yield from self.checks(node.condition.accesses)
                    yield from block(f"if ({node.condition.text})", self.code(node.then))
                    if node.otherwise:
                        yield from block("else", self.code(node.otherwise))

    def kernel(self) -> Iterator[str]:
        yield from (f"{declaration};" for declaration in self.globals())
        yield from self.program.helpers
        yield from block(self.signature(), self.body())

    def body(self) -> list[str]:
        loads = {name: f"self->{name}" for name in self.members}
        loads |= {name: f"(*{name})" for name in self.indirect}
        return renamed(self.code(self.program.body), loads)

    def touch(self, access: Access) -> Iterator[str]:
        array = access.array
        extremes: list[tuple[str, ...]] = [(end,) for end in access.extremes]
        for subscripts in extremes or [access.subscripts]:
            if array.layout is not Layout.FLAT:
                for subscript, extent in zip(subscripts, (array.rows, *array.pitches), strict=True):
                    if extent:
                        yield f"require((size_t)({subscript}) < (size_t){extent});"
            index = Access(array, subscripts).flat_index()
            if array.layout is Layout.ROWS:  # Allocate whole rows.
                row = " * ".join([f"(double)({subscripts[0]})", *array.pitches])
                yield f"touch({self.slot(array)}, {row});"
                index = f"{row} + {' * '.join(array.pitches)} - 1"
            if array.checked:
                yield f"touch_checked({self.slot(array)}, {index});"
            elif array.layout is not Layout.GLOBAL:
                yield f"touch({self.slot(array)}, {index});"

    def touches(self, accesses: Iterable[Access]) -> Iterable[str]:
        return dict.fromkeys(line for access in accesses for line in self.touch(access))

    def walk(self, nodes: list[Node]) -> Iterator[str]:
        for node in nodes:
            match node:
                case Statement():
                    yield from self.touches(node.accesses)
                    yield from node.walked.splitlines()
                case Loop():
                    body = ["iterate();", *self.walk(node.body)]
                    yield from block(node.walked_header or node.header, body, node.footer)
                case If(on_counters=True):
                    yield from block(f"if ({node.condition.text})", self.walk(node.then))
                    yield from block("else", self.walk(node.otherwise))
                case If():
                    yield from self.touches(node.condition.accesses)
                    yield from block("", self.walk(node.then))
                    yield from block("", self.walk(node.otherwise))

    def slot(self, array: Array) -> int:
        return self.program.arrays.index(array) + 1

    def family(self, array: Array) -> int:
        """The slot of the first array that may overlap this one, or 0."""
        if array.restrict or array.element.family is None:
            return 0
        kin = (a for a in self.program.arrays if a.element.family == array.element.family)
        return self.slot(next(kin))

    def allocation(self, array: Array) -> Iterator[str]:
        name, slot, contents = array.name, self.slot(array), array.element.contents
        if array.checked:
            yield f'long {name}_length = traced("{name}_length", draw_length({slot}));'
        if array.layout is Layout.GLOBAL:
            yield f"adopt({name}, sizeof {name}, {contents});"
        else:
            size = f"sizeof({self.type_of(array)})"
            yield f"void *{name} = buffer({slot}, {contents}, {size}, {self.family(array)});"

    def driver(self) -> Iterator[str]:
        for p in self.program.parameters:
            yield f'{p.type} {p.name} = traced("{p.name}", {p.draw});'
        for array in self.program.arrays:
            if array.layout is Layout.ROWS:
                yield from (f"require({pitch} > 0);" for pitch in array.pitches)
        slots = {name: len(self.program.arrays) + 1 + n for n, name in enumerate(self.indirect)}
        uses = {name: f"(touch({slot}, 0), {name})" for name, slot in slots.items()}
        yield from block("", renamed(self.walk(self.program.body), uses))
        for array in self.program.arrays:
            yield from self.allocation(array)
        passed = [name for name in self.arguments() if name not in self.members]
        passed = renamed(passed, {name: f"if_touched({n}, &{name})" for name, n in slots.items()})
        if self.members:
            passed.append(f"&(struct {self.program.name}_self){{{', '.join(self.members)}}}")
        yield from self.program.setup
        yield f"{self.program.name}({', '.join(passed)});"
        yield "return 1;"

    def case(self) -> Case:
        arrays = [array for array in self.program.arrays if array.layout is Layout.GLOBAL]
        elements = sum(array.rows * math.prod(map(int, array.pitches)) for array in arrays)
        return Case(
            self.program.name,
            interface="\n".join(self.interface()),
            kernel="\n".join(self.kernel()),
            driver="\n".join(indented(self.driver())),
            static_bytes=elements * LARGEST_ELEMENT,
        )


def render(program: Program, rng: Random) -> Case:
    return Renderer(program, rng).case()
