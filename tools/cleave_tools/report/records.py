"""Reads one file of -fsave-optimization-record. docs/records.md says what cleave adds to it."""

import gzip
import json
import re
import zlib
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ..text import declared_name, decode, short_pass_name, typed
from .advice import released_ids
from .model import Json, is_sound
from .vectorizer import first_line, flatten, is_handled, why_scalar

SUFFIX = ".opt-record.json.gz"
NOTE_VERSION = 1
# Of one record, unpacked. Reading it takes about ten times as much memory.
MOST_BYTES = 1 << 30

_REMARK = "cleave: "
_NOTE = "cleave-data: "
_IDS = re.compile(r"^cleave-ids: (.*)", re.MULTILINE)
_FROM_PROFILE = ("precise", "adjusted", "afdo", "guessed")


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
    function: str = ""  # In which the code was written, if it was inlined.
    handled: bool = False  # Whether GCC's own passes went on to optimize the loop.
    why_scalar: str = ""  # The reason that GCC's vectorizer gave, if it left the loop too.
    model: Json | None = None


@dataclass
class Record:
    path: Path
    modified: float
    has_plugin: bool = False
    directory: str | None = None  # Where the compiler ran.
    has_newer_notes: bool = False
    damaged_loops: list[int] = field(default_factory=list)  # The lines of those with a bad note.
    entries: list[Entry] = field(default_factory=list)


def _place(location: Json | None) -> Place:
    if location is None:
        return Place("", 0, 0)
    line, column = (typed(location[key], int) for key in ("line", "column"))
    return Place(typed(location["file"], str), line, column)


def _calls(item: Json) -> tuple[Place, ...]:
    return tuple(_place(it["site"]) for it in item.get("inlining_chain", ()) if "site" in it)


def _measured_count(count: Json | None) -> int:
    """Without a profile GCC still guesses counts, which compare only within a function."""
    if count is None or count["quality"] not in _FROM_PROFILE:
        return 0
    return max(int(count["value"]), 0)


def _entry(item: Json, gcc_pass_name: str) -> Entry:
    pass_name = short_pass_name(gcc_pass_name)
    changed = item["kind"] == "success"
    text = first_line(item).removeprefix(_REMARK)
    ids = _IDS.search(_message(item))
    chain = item.get("inlining_chain", ())
    return Entry(
        pass_name=pass_name,
        changed=changed,
        ids=tuple(ids[1].split()) if ids else released_ids(pass_name, changed, text),
        text=text,
        place=_place(item.get("location")),
        symbol=typed(item.get("function", ""), str),
        calls=_calls(item),
        count=_measured_count(item.get("count")),
        function=declared_name(typed(chain[0]["fndecl"], str)) if len(chain) > 1 else "",
    )


def _add_note(record: Record, note: Json) -> None:
    if note["version"] > NOTE_VERSION:
        record.has_newer_notes = True
    elif note["type"] == "compilation":
        record.directory = typed(note["directory"], str) if "directory" in note else None
    elif note["type"] == "loop":
        entry = record.entries[-1]
        entry.model = note if is_sound(note) else None
        record.damaged_loops += [] if entry.model else [entry.place.line]


def _message(item: Json) -> str:
    return "".join(part for part in item["message"] if isinstance(part, str))


def _loop_keys(item: Json) -> list[tuple[object, ...]]:
    """GCC puts a loop at its test. If that is in an accessor, cleave puts it at the call."""
    symbol = item.get("function", "")
    keys: list[tuple[object, ...]] = [(symbol, *_place(item.get("location"))[:2])]
    return keys + [(symbol, *call) for call in _calls(item)]


def _add_items(record: Record, passes: list[Json], items: list[Json]) -> None:
    names = {it["id"]: it["name"] for it in flatten(passes)}
    ours = {id_: name for id_, name in names.items() if name.startswith("cleave-")}
    record.has_plugin = bool(ours)
    handled: set[tuple[object, ...]] = set()
    for item in flatten(items):
        if item.get("pass") in ours:
            text = first_line(item)
            if text.startswith(_REMARK):
                record.entries.append(_entry(item, ours[item["pass"]]))
            elif text.startswith(_NOTE):
                _add_note(record, json.loads(text.removeprefix(_NOTE)))
        elif is_handled(item):
            handled.update(_loop_keys(item))
    verdicts = {
        key: (analysis, verdict)
        for analysis, verdict in pairwise(items)
        if names.get(analysis.get("pass")) == "vect"
        and (analysis["kind"], verdict["kind"]) == ("scope", "failure")
        for key in _loop_keys(analysis)
    }
    for entry in record.entries:
        if entry.pass_name == "distribute" and not entry.changed:
            keys = [(entry.symbol, *entry.place[:2]), (entry.symbol, *entry.place)]
            entry.handled = not handled.isdisjoint(keys)
            verdict = next((verdicts[key] for key in keys if key in verdicts), None)
            is_nest = bool(entry.model and len(entry.model["loops"]) > 1)
            if verdict and not entry.handled and not is_nest:
                entry.why_scalar = why_scalar(*verdict)


def _unpacked(path: Path) -> bytes:
    with gzip.open(path) as file:
        # Seeking unpacks and keeps nothing, so a huge record costs no memory.
        if file.seek(MOST_BYTES + 1) > MOST_BYTES:
            raise Unreadable(
                f"unpacks to more than the limit of {MOST_BYTES >> 30} GiB: divide its source, or "
                "with -flto use more partitions"
            )
        file.seek(0)
        return file.read()


def _load(path: Path) -> Any:
    if not path.is_file():
        raise Unreadable("is not a regular file" if path.exists() else "is missing")
    if not path.stat().st_size:
        raise Unreadable("is empty: compile its source again")
    try:
        # GCC does not escape every control character.
        return json.loads(decode(_unpacked(path)), strict=False)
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
    except MemoryError:
        raise Unreadable("is too large for the memory of this machine") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise Unreadable("is damaged (not GCC's layout): compile its source again") from None
    return record
