"""Which loops each source line is in, from GCC's -fdump-tree-cfg-lineno.

That dump comes before any optimization, so its loops are the programmer's, in any language.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

LOOP = re.compile(r"^;; Loop [1-9]\d*\n;;  header (\d+).*\n.*\n;;  nodes: (.*)", re.MULTILINE)
BLOCK = re.compile(r"^ *<bb (\d+)>.*:$", re.MULTILINE)
# The place of a statement, and not those of its operands.
STATEMENT = re.compile(r"^ *\[([^\]\n]+?):(\d+):\d+(?: discrim \d+)?\]", re.MULTILINE)


class Line(NamedTuple):
    file: str
    number: int


@cache
def line_at(directory: str, file: str, number: str) -> Line:
    return Line(os.path.realpath(os.path.join(directory, file)), int(number))


@dataclass(frozen=True)
class Loop:
    """Copies of one loop, as in the instances of a template, are equal."""

    first: Line
    last: Line


def nests_in_function(dump: str, directory: str) -> Iterator[tuple[Line, tuple[Loop, ...]]]:
    header, *rest = BLOCK.split(dump)
    found = LOOP.findall(header)
    if not found:
        return
    lines_of = {
        block: {line_at(directory, *place) for place in STATEMENT.findall(text)}
        for block, text in zip(rest[::2], rest[1::2], strict=True)
    }
    around: dict[Line, list[Loop]] = {}
    # A loop has fewer blocks than any loop around it.
    for blocks in sorted((nodes.split() for _, nodes in found), key=len):
        lines = {line for block in blocks for line in lines_of.get(block, ())}
        for line in lines:
            around.setdefault(line, []).append(Loop(min(lines), max(lines)))
    yield from ((line, tuple(loops)) for line, loops in around.items())


def read_nests(dump: str, directory: str) -> dict[Line, tuple[Loop, ...]]:
    """The loops around each line that is in one, innermost first. GCC ran in DIRECTORY."""
    functions = dump.split("\n;; Function ")
    return dict(pair for each in functions for pair in nests_in_function(each, directory))
