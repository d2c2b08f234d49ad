"""Finds and reads the source files that records name."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .outline import Outline
from .records import Record


@dataclass(eq=False)
class Source:
    path: str  # Where it is; if it was not found, where it was.
    found: bool
    is_changed: bool = False  # Whether it is newer than a record that names it.

    def lines(self) -> list[str] | None:
        """Divided as GCC divides them, or None if the file cannot be read."""
        try:
            data = Path(self.path).read_bytes() if self.found else None
        except OSError:
            return None
        if data is None:
            return None
        return re.split(r"\r\n|\r|\n", data.decode("utf-8-sig", "replace").rstrip("\r\n"))

    @cached_property
    def outline(self) -> Outline | None:
        """None unless the file has the lines that were compiled."""
        lines = None if self.is_changed else self.lines()
        return Outline(self.path, lines) if lines else None


class Sources:
    def __init__(self, roots: list[Path]) -> None:
        self.roots = roots
        self.by_path: dict[str, Source] = {}
        self._by_name: dict[tuple[str, Path], Source] = {}

    def named(self, name: str, record: Record) -> Source:
        """The file that RECORD calls NAME. All names for one file give the same object."""
        key = (name, record.path)
        if key not in self._by_name:
            self._by_name[key] = self._locate(name, record)
        return self._by_name[key]

    def _candidates(self, name: str, record: Record) -> list[Path]:
        """Where it was; under a root, by ever less of its path; or where a moved tree has it."""
        compiled = Path(record.directory or record.path.parent, name)
        parts = Path(os.path.abspath(compiled)).parts
        rooted = [root.joinpath(*parts[n:]) for n in range(1, len(parts)) for root in self.roots]
        # A compiler that ran in a directory which is still there did not mean another's file.
        is_moved = not record.directory or not os.path.isdir(record.directory)
        above = record.path.absolute().parents if is_moved else ()
        return [compiled, *rooted, *(directory / name for directory in above)]

    def _locate(self, name: str, record: Record) -> Source:
        candidates = self._candidates(name, record)
        found = next(filter(os.path.isfile, candidates), None)
        if found:
            path = os.path.realpath(found)
        else:
            path = os.path.abspath(candidates[0]) if name else "(unknown file)"
        source = self.by_path.setdefault(path, Source(path, found is not None))
        source.is_changed |= source.found and os.path.getmtime(path) > record.modified
        return source
