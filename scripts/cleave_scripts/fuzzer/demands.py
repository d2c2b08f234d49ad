"""What a compilation asks of a build: that it bear a warning, or supply a symbol.

Either can break a build that works without the plugin, so the plugin may add neither.
"""

import re
from pathlib import Path
from typing import NamedTuple

from cleave_scripts.support.process import run

# The runtime's, and those that GCC may call in any environment, as when a new loop only copies.
ALWAYS_SUPPLIED = {"observe", "observe_real", "fail", "memcpy", "memmove", "memset", "memcmp"}

_WARNING = re.compile(r"^(\S+?):.*\b[Ww]arning: .*\[(-W[^\]]+)\]$", re.MULTILINE)
_UNDEFINED = re.compile(r" UND (\S+)$", re.MULTILINE)
# In a symbol, this may come after a length or a section's prefix.
_CASE = re.compile(r"[a-z][a-z_]*_\d+_\d+")
_MIRRORS = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
_SOFT_COMPARISON = re.compile(r"(__aeabi_[fd]cmp|__)([lg][te])(|[sdt]f2)")


class Demand(NamedTuple):
    case: str  # Its name; empty if that is not known, as for the code of a library's header.
    name: str  # A warning's option, or a symbol.

    @property
    def description(self) -> str:
        kind = "a warning of" if self.name.startswith("-W") else "the symbol"
        return f"the plugin adds {kind} {self.name}"


def _case_in(text: str) -> str:
    match = _CASE.search(text)
    return match[0] if match else ""


def with_mirrors(demands: set[Demand]) -> set[Demand]:
    """Adds libgcc's `b > a` to its `a < b`: GCC picks one by the numbers of the operands."""
    return demands | {
        Demand(it.case, match[1] + _MIRRORS[match[2]] + match[3])
        for it in demands
        if (match := _SOFT_COMPARISON.fullmatch(it.name))
    }


def warnings_in(diagnostics: str) -> set[Demand]:
    return {Demand(_case_in(file), option) for file, option in _WARNING.findall(diagnostics)}


def needed_symbols(directory: Path) -> set[Demand]:
    """The undefined symbols of each function of the kernel, which has a section for each."""
    listing = run(["readelf", "--symbols", "--relocs", "--wide", "kernel.o"], directory).stdout
    relocations, _, symbols = listing.partition("Symbol table ")
    undefined = set(_UNDEFINED.findall(symbols)) - ALWAYS_SUPPLIED
    return {
        Demand(_case_in(section.partition("\n")[0]), symbol)
        for section in relocations.split("Relocation section ")
        for symbol in undefined.intersection(section.split())
    }
