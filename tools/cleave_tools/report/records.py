"""Reads one file of -fsave-optimization-record. docs/records.md says what cleave adds to it."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..text import decode
from .advice import released_ids

SUFFIX = ".opt-record.json.gz"
NOTE_VERSION = 1

_REMARK = "cleave: "
_NOTE = "cleave-data: "
_IDS = re.compile(r"^cleave-ids: (.*)", re.MULTILINE)
# What GCC says of a loop that it has made fast by itself.
_HANDLED = re.compile(r"loop vectorized|completely unrolled|and [1-9]\d* library calls")
_FROM_PROFILE = ("precise", "adjusted", "afdo", "guessed")

Json = dict[str, Any]
T = TypeVar("T")


class Unreadable(Exception):
    """The message says what is wrong with a record, and follows its name."""


class Place(NamedTuple):
    file: str
    line: int
    column: int


@dataclass
class Entry:
    """One remark, as one compilation made it."""

    pass_name: str
    changed: bool
    ids: tuple[str, ...]
    text: str
    place: Place
    symbol: str  # Of the function that was being compiled.
    calls: tuple[Place, ...]  # Through which the code was inlined there, innermost first.
    count: int  # How often it ran; 0 without a profile.
    handled: bool = False
    model: Json | None = None


@dataclass
class Record:
    path: Path
    modified: float
    has_plugin: bool = False
    directory: str | None = None  # Where the compiler ran.
    has_newer_notes: bool = False
    entries: list[Entry] = field(default_factory=list)


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _flatten(nodes: list[Json]) -> Iterator[Json]:
    for node in nodes:
        yield node
        if "children" in node:
            yield from _flatten(node["children"])


def _place(location: Json | None) -> Place:
    if location is None:
        return Place("", 0, 0)
    line, column = (_typed(location[key], int) for key in ("line", "column"))
    return Place(_typed(location["file"], str), line, column)


def _measured_count(count: Json | None) -> int:
    """Without a profile GCC still guesses counts, which compare only within a function."""
    if count is None or count["quality"] not in _FROM_PROFILE:
        return 0
    return max(int(count["value"]), 0)


def _entry(item: Json, gcc_pass_name: str) -> Entry:
    pass_name = re.split("[-_]", gcc_pass_name)[1]
    changed = item["kind"] == "success"
    text = _text(item).removeprefix(_REMARK)
    ids = _IDS.search(_message(item))
    return Entry(
        pass_name=pass_name,
        changed=changed,
        ids=tuple(ids[1].split()) if ids else released_ids(pass_name, changed, text),
        text=text,
        place=_place(item.get("location")),
        symbol=_typed(item.get("function", ""), str),
        calls=tuple(_place(it["site"]) for it in item.get("inlining_chain", ()) if "site" in it),
        count=_measured_count(item.get("count")),
    )


def _add_note(record: Record, note: Json) -> None:
    if note["version"] > NOTE_VERSION:
        record.has_newer_notes = True
    elif note["type"] == "compilation":
        record.directory = _typed(note["directory"], str) if "directory" in note else None
    elif note["type"] == "loop":
        record.entries[-1].model = note


def _message(item: Json) -> str:
    return "".join(part for part in item["message"] if isinstance(part, str))


def _text(item: Json) -> str:
    """GCC adds to an item whatever is dumped after it without a location."""
    return _message(item).partition("\n")[0]


def _add_items(record: Record, passes: list[Json], items: list[Json]) -> None:
    ours = {it["id"]: it["name"] for it in _flatten(passes) if it["name"].startswith("cleave-")}
    record.has_plugin = bool(ours)
    handled: set[tuple[str, str, int]] = set()
    for item in _flatten(items):
        if item.get("pass") in ours:
            text = _text(item)
            if text.startswith(_REMARK):
                record.entries.append(_entry(item, ours[item["pass"]]))
            elif text.startswith(_NOTE):
                _add_note(record, json.loads(text.removeprefix(_NOTE)))
        elif item["kind"] == "success" and _HANDLED.search(_text(item)):
            handled.add((item.get("function", ""), *_place(item.get("location"))[:2]))
    for entry in record.entries:
        entry.handled = (entry.symbol, *entry.place[:2]) in handled


def _load(path: Path) -> Any:
    if not path.is_file():
        raise Unreadable("is not a regular file" if path.exists() else "is missing")
    if not path.stat().st_size:
        raise Unreadable("is empty: compile its source again")
    try:
        # GCC does not escape every control character.
        return json.loads(decode(gzip.decompress(path.read_bytes())), strict=False)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise Unreadable("is damaged (not a whole gzip file): compile its source again") from None
    except (ValueError, RecursionError):
        raise Unreadable("is damaged (not JSON): compile its source again") from None


def read_record(path: Path) -> Record:
    try:
        metadata, passes, items, *_ = _load(path)
        if metadata["format"] != "1":
            raise Unreadable(f"has format {metadata['format']}, and only GCC's format 1 is known")
        record = Record(path, path.stat().st_mtime)
        _add_items(record, passes, items)
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise Unreadable("is damaged (not GCC's layout): compile its source again") from None
    return record
