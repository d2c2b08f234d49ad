"""Counts the transformations that cleave reports under -fopt-info-optimized, by kind.

The Counters that count_kinds gives for several compilations add up, and describe prints the sum.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple


class Kind(NamedTuple):
    pass_name: str  # The pass whose name in `disable` turns it off.
    phrase: re.Pattern[str]  # What its remark says.


def _clause(pattern: str) -> re.Pattern[str]:
    """A loop's remark is a list of clauses, one for each change."""
    return re.compile(rf"(?:^|, ){pattern}")


KINDS = {
    "distributed": Kind("distribute", _clause("distributed ")),
    "reordered": Kind("distribute", _clause("reordered ")),
    "split": Kind("distribute", _clause("split at ")),
    "peeled": Kind("distribute", _clause("peeled ")),
    "interchanged": Kind("distribute", _clause("interchanged ")),
    "jammed": Kind("distribute", _clause("unrolled and jammed ")),
    "tiled": Kind("distribute", _clause("tiled ")),
    "versioned": Kind("distribute", _clause("versioned ")),
    # A loop without its bounds checks, a test or a case that cannot vary, a true constant query.
    "unchecked": Kind("fold", re.compile(r"^removed \d+ check")),
    "folded": Kind("fold", re.compile(r"^removed (a test|the case)")),
    "answered": Kind("fold", re.compile(r"^constant query is true")),
    "rebased": Kind("address", re.compile(r"^shared base ")),
}
PASSES = tuple(dict.fromkeys(kind.pass_name for kind in KINDS.values()))
# The kind of a remark that has none of the phrases above.
OTHER = "other"

_REMARK = re.compile(r"^(?:(.*?):\d+:\d+: )?.*?optimized: +cleave: (.*?)\r?$", re.MULTILINE)


class Remark(NamedTuple):
    file: str  # Empty if GCC gave no location.
    text: str

    @property
    def kinds(self) -> list[str]:
        return [name for name, kind in KINDS.items() if kind.phrase.search(self.text)] or [OTHER]


def find_remarks(output: str) -> Iterator[Remark]:
    """Cleave's `optimized` remarks in OUTPUT, which may hold any other text too."""
    return (Remark(*match) for match in _REMARK.findall(output))


def count_kinds(output: str) -> Counter[str]:
    return Counter(kind for remark in find_remarks(output) for kind in remark.kinds)


def count_passes(counts: Counter[str]) -> Counter[str]:
    """The sum of COUNTS for each pass."""
    totals = Counter(dict.fromkeys(PASSES, 0))
    for name, kind in KINDS.items():
        totals[kind.pass_name] += counts[name]
    return totals


def describe(counts: Counter[str]) -> str:
    """One line with every kind, so that one which never occurred shows as 0."""
    names = [*KINDS, OTHER] if counts[OTHER] else KINDS
    return ", ".join(f"{counts[name]} {name}" for name in names)
