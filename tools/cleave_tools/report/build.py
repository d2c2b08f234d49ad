"""The remarks of a whole build, each once.

A header's loop is compiled in every file that uses it, and an inline function's in every caller.
Copies that have the same place and the same words are one remark.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..text import counted, function_names
from .advice import Reason, classify
from .model import Json, is_tied_by_scratch
from .records import SUFFIX, Entry, Record, Unreadable, read_record
from .sources import Source, Sources

# A function's symbol, and the lines of the calls through which some code was inlined into it.
Copy = tuple[str, tuple[tuple[Source, int], ...]]


@dataclass(eq=False)
class Remark:
    source: Source
    line: int
    column: int
    text: str
    reasons: tuple[Reason, ...]
    model: Json | None
    function: str  # In which it was written, if some copy was inlined.
    why_scalar: str
    samples: int = 0
    # How often each copy ran. Those of one function in several files are one: the linker keeps one.
    copies: dict[Copy, int] = field(default_factory=dict)

    @property
    def pass_name(self) -> str:
        return self.reasons[0].pass_name

    @property
    def changed(self) -> bool:
        return self.reasons[0].changed

    @property
    def is_loop(self) -> bool:
        return self.pass_name == "distribute"

    @property
    def count(self) -> int:
        return sum(self.copies.values())

    def hottest_copies(self) -> list[Copy]:
        return sorted(self.copies, key=lambda copy: -self.copies[copy])


def count_places(remarks: Iterable[Remark]) -> int:
    """The copies of one loop have several remarks if they were decided differently."""
    return len({(it.source, it.line, it.column) for it in remarks})


@dataclass
class Build:
    remarks: list[Remark] = field(default_factory=list)  # The hottest first, then by place.
    sources: list[Source] = field(default_factory=list)  # Those with remarks.
    names: dict[str, str] = field(default_factory=dict)  # Of functions, by symbol.
    records: int = 0  # That could be read.
    records_with_plugin: int = 0
    samples: int = 0  # All those of --perf.
    # Those that are in no loop with a remark, by function.
    other_samples: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def has_profile(self) -> bool:
        """Whether remarks have counts, from -fprofile-use."""
        return any(it.count for it in self.remarks)

    def loops_changed(self) -> str:
        loops = [it for it in self.remarks if it.is_loop]
        changed = count_places(it for it in loops if it.changed)
        return f"{changed:,} of {counted(count_places(loops), 'loop')} changed"

    def ranking(self, changed: bool) -> list[tuple[Reason, list[Remark]]]:
        """The changes or the refusals by reason: the hottest first, then the most frequent."""
        groups: dict[Reason, list[Remark]] = defaultdict(list)
        for remark in self.remarks:
            for reason in remark.reasons if remark.changed == changed else ():
                groups[reason].append(remark)

        def rank(group: tuple[Reason, list[Remark]]) -> tuple[int, ...]:
            reason, remarks = group
            heat = sum(it.samples for it in remarks), sum(it.count for it in remarks)
            return reason.minor, -heat[0], -heat[1], -count_places(remarks)

        return sorted(groups.items(), key=rank)


def _some(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3:,} more" if len(paths) > 3 else "")


def _search(top: Path, build: Build) -> list[Path]:
    """The records below TOP. GCC calls that of x.o something like x.c.opt-record.json.gz."""

    def fail(error: OSError) -> None:
        build.errors.append(f"{error.filename} cannot be read: {error.strerror}")

    records: list[Path] = []
    bare: list[str] = []
    for directory, _, names in os.walk(top, onerror=fail):
        here = [name for name in names if name.endswith(SUFFIX)]
        stems = {name.removesuffix(SUFFIX).rpartition(".")[0] + ".o" for name in here}
        records += (Path(directory, name) for name in here)
        bare += (str(Path(directory, it)) for it in names if it.endswith(".o") and it not in stems)
    if records and bare:
        build.warnings.append(f"the record is missing for {_some(sorted(bare))}")
    return sorted(records)


class _Merger:
    def __init__(self, roots: list[Path]) -> None:
        self.sources = Sources(roots)
        self.remarks: dict[tuple[object, ...], Remark] = {}

    def add(self, entry: Entry, record: Record) -> None:
        source = self.sources.named(entry.place.file, record)
        facts = {"gcc-optimized"} if entry.handled else set()
        if entry.model and not entry.changed and is_tied_by_scratch(entry.model):
            facts.add("scratch-array")
        reasons = classify(entry.pass_name, entry.changed, entry.ids, entry.text, facts)
        key = (source, entry.place.line, entry.place.column, entry.text, reasons)
        remark = self.remarks.setdefault(key, Remark(*key, entry.model, "", entry.why_scalar))
        remark.function = remark.function or entry.function
        calls = tuple((self.sources.named(it.file, record), it.line) for it in entry.calls)
        copy = (entry.symbol, calls)
        remark.copies[copy] = max(entry.count, remark.copies.get(copy, 0))


def _warn_of_sources(build: Build) -> None:
    if lost := [source.path for source in build.sources if not source.found]:
        build.warnings.append(f"cannot find {_some(lost)}; name the source tree with --source")
    if changed := [source.path for source in build.sources if source.is_changed]:
        build.warnings.append(f"changed since the build, so lines may have moved: {_some(changed)}")


def read_build(paths: list[Path], roots: list[Path]) -> Build:
    """PATHS are records, or directories to search. ROOTS are other places to look for sources."""
    build = Build()
    merger = _Merger(roots)
    found = [it for path in paths for it in (_search(path, build) if path.is_dir() else [path])]
    newer: list[str] = []
    for path in {os.path.realpath(path): path for path in found}.values():
        try:
            record = read_record(path)
        except Unreadable as problem:
            build.errors.append(f"{path} {problem}")
            continue
        build.records += 1
        build.records_with_plugin += record.has_plugin
        newer += [str(path)] * record.has_newer_notes
        build.errors += (f"{path} is damaged (the loop at line {n})" for n in record.damaged_loops)
        for entry in record.entries:
            merger.add(entry, record)
    if newer:
        build.warnings.append(f"a later cleave wrote {_some(newer)}; its loops have no pictures")
    build.remarks = sorted(
        merger.remarks.values(), key=lambda it: (-it.count, it.source.path, it.line, it.column)
    )
    build.sources = sorted({it.source for it in build.remarks}, key=lambda it: it.path)
    build.names = function_names({symbol for it in build.remarks for symbol, _ in it.copies})
    _warn_of_sources(build)
    return build
