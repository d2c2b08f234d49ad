"""Measurements as Markdown and as JSON."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from statistics import geometric_mean

from cleave_scripts.support.builds import CLEAVE, Build

from .compilers import version_of
from .timing import Result

# The result of each build that applies to one case.
Row = dict[str, Result]

LEGEND = {
    "=": "`=` the machine code is the stock build's, so it was checked but not timed.",
    "DIFFERS": "`DIFFERS` some bit of the results is not the stock build's.",
    "FAILED": "`FAILED` the build did not compile or run.",
    "n/a": "`n/a` there is no such build of the kernel; the column's summary leaves it out.",
}


@dataclass
class Table:
    suite: str
    flags: Sequence[str]
    rounds: int
    builds: Sequence[str]
    rows: dict[str, Row] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)  # The stock compiler lacks their language.

    def columns(self) -> list[str]:
        return [name for name in self.builds if any(name in row for row in self.rows.values())]

    def speed_ups(self, column: str) -> list[float]:
        results = [row[column] for row in self.rows.values() if column in row]
        return [result.speed_up for result in results if result.speed_up is not None]

    def summary(self) -> dict[str, dict[str, float]]:
        measured = {name: each for name in self.builds if (each := self.speed_ups(name))}
        return {
            "geometric mean": {name: geometric_mean(each) for name, each in measured.items()},
            "lowest": {name: min(each) for name, each in measured.items()},
        }

    def plugin_faults(self) -> list[str]:
        """The cases that the plugin broke or whose results it changed."""
        results = {case: row[CLEAVE] for case, row in self.rows.items() if CLEAVE in row}
        return [case for case, result in results.items() if result.differs or result.error]


def cell_text(result: Result | None) -> str:
    if result is None:
        return "n/a"
    if result.speed_up is None:
        return "FAILED"
    text = f"{'= ' * result.same_code}{result.speed_up:.2f}"
    return f"DIFFERS {text}" if result.differs else text


def escaped(text: str) -> str:
    """TEXT with no meaning left in Markdown.  An underscore within a word has none."""
    return re.sub(r"[\\`*|<>\[\]&~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def grid(lines: Sequence[Sequence[str]]) -> list[str]:
    """A table headed by the first of LINES: names on the left, figures aligned to the right."""
    lines = [[escaped(cell) for cell in line] for line in lines]
    first, *widths = [max(4, *map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[name.ljust(first), *map(str.rjust, cells, widths)] for name, *cells in lines]
    padded.insert(1, ["-" * first, *(":".rjust(width, "-") for width in widths)])
    return [f"| {' | '.join(line)} |" for line in padded]


def markdown(table: Table) -> str:
    columns = table.columns()
    body = [[case, *(cell_text(row.get(c)) for c in columns)] for case, row in table.rows.items()]
    cells = [cell for line in body for cell in line[1:]]
    notes = [note for mark, note in LEGEND.items() if any(mark in cell for cell in cells)]
    if table.skipped:
        names = escaped(", ".join(table.skipped))
        notes.append(f"Skipped, since the compiler lacks their language: {names}.")
    for title, figures in table.summary().items():
        body.append([title, *(f"{figures[c]:.2f}" if c in figures else "" for c in columns)])
    heading = escaped(f"{table.suite}: speed-up over stock at {shlex.join(table.flags)}")
    lines = [f"### {heading}", "", *grid([["kernel", *columns], *body]), ""]
    if notes:
        lines += [*(f"- {note}" for note in notes), ""]
    return "\n".join(lines)


def as_json(builds: Sequence[Build], elements: int, tables: Sequence[Table]) -> dict[str, object]:
    return {
        "builds": {
            build.name: {
                "command": [*build.compiler, *build.options],
                "version": version_of(build.compiler),
            }
            for build in builds
        },
        "elements": elements,
        "tables": [asdict(table) | {"summary": table.summary()} for table in tables],
    }
