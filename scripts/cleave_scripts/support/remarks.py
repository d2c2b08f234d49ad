"""Reads the remarks that cleave prints under -fopt-info, and counts its transformations by id.

The Counters that count_kinds gives for several compilations add up, and describe prints the sum.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from cleave_tools.report import advice

# With -internals, a line of ids follows each remark.
SHOW_CHANGES = "-fopt-info-optimized-internals"
SHOW_ALL = "-fopt-info-optimized-missed-internals"


class Kind(NamedTuple):
    pass_name: str  # The pass whose name in `disable` turns it off.


_CHANGES = [reason for reason in advice.table() if reason.changed and not reason.retired]
KINDS = {it.id: Kind(it.disabled_by or it.pass_name) for it in _CHANGES if not it.aside}
# The ids that say more of a change, such as which vector operations it has.
DETAILS = tuple(reason.id for reason in _CHANGES if reason.aside)
PASSES = advice.PASSES
# Stands for an id that the table of advice lacks.
OTHER = "other"

_REMARK = re.compile(
    r"^(?:(.*?):\d+:\d+: )?.*?(optimized|missed): +cleave: (.*?)\r?$(?:\ncleave-ids: (.*))?",
    re.MULTILINE,
)


class Remark(NamedTuple):
    file: str  # Empty if GCC gave no location.
    text: str
    ids: tuple[str, ...]

    @property
    def kinds(self) -> list[str]:
        return [it if it in KINDS else OTHER for it in self.ids if it not in DETAILS]

    @property
    def details(self) -> list[str]:
        return [it for it in self.ids if it in DETAILS]


def _released_ids(changed: bool, text: str) -> tuple[str, ...]:
    """Release 0.1 prints no ids, and no remark names its pass."""
    # Loops come last, since a user's name in another remark may look like one of their clauses.
    found = (advice.released_ids(name, changed, text) for name in reversed(PASSES))
    return next(filter(None, found), (OTHER,))


def find_remarks(output: str, changed: bool = True) -> Iterator[Remark]:
    """Cleave's changes, or else its refusals, in OUTPUT, which may hold any other text too."""
    for file, label, text, ids in _REMARK.findall(output):
        if (label == "optimized") == changed:
            yield Remark(file, text, tuple(ids.split()) or _released_ids(changed, text))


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
