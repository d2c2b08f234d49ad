"""The table of remarks in advice.toml, and the entries that a remark falls under."""

import re
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

PASSES = ("distribute", "fold", "address")
NOTHING_TO_GAIN = "Nothing to gain."


@dataclass(frozen=True, eq=False)
class Reason:
    pass_name: str
    changed: bool
    id: str
    title: str
    meaning: str
    advice: str = ""  # Empty for a change, and where there is nothing to gain.
    says: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()
    when: str = ""
    names: tuple[str, ...] = ()
    aside: bool = False
    minor: bool = False
    disabled_by: str = ""
    retired: bool = False


def pieces(wording: str) -> list[str]:
    return [piece.strip() for piece in wording.split("…") if piece.strip()]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _outcome(changed: bool) -> str:
    return "changed" if changed else "refused"


@cache
def table() -> list[Reason]:
    rows = _read("advice.toml")
    return [
        Reason(pass_name, changed, **row)
        for changed in (True, False)
        for pass_name in PASSES
        for row in rows[_outcome(changed)][pass_name]
    ]


@cache
def unknown(pass_name: str, changed: bool) -> Reason:
    meaning = "This release of cleave-report does not know the remark."
    advice = "" if changed else "Use the cleave-report that came with the plugin."
    return Reason(pass_name, changed, "other", "Other", meaning, advice)


@cache
def by_id() -> dict[str, Reason]:
    return {reason.id: reason for reason in table()}


@cache
def _released_patterns(changed: bool) -> dict[str, dict[str, re.Pattern[str]]]:
    return {
        pass_name: {
            id_: re.compile("|".join(".*".join(map(re.escape, pieces(it))) for it in wordings))
            for id_, wordings in rows.items()
        }
        for pass_name, rows in _read("wordings-0.1.toml")[_outcome(changed)].items()
    }


@cache
def released_ids(pass_name: str, changed: bool, text: str) -> tuple[str, ...]:
    """The ids for a remark of release 0.1, which gave none."""
    patterns = _released_patterns(changed).get(pass_name, {})
    found = tuple(id_ for id_, pattern in patterns.items() if pattern.search(text))
    return found if changed else found[:1]


def _stands_in(reason: Reason, text: str, facts: set[str]) -> bool:
    quoted = re.findall(r"'([^']*)'", text)
    return reason.when in facts or any(fnmatchcase(it, n) for it in quoted for n in reason.names)


def classify(
    pass_name: str, changed: bool, ids: tuple[str, ...], text: str, facts: set[str]
) -> tuple[Reason, ...]:
    """The entries for a remark. FACTS are those values of `when` that hold of its loop."""
    for reason in table():
        if reason.handles and set(ids) & set(reason.handles) and _stands_in(reason, text, facts):
            return (reason,)
    other = unknown(pass_name, changed)
    known = (by_id().get(id_, other) for id_ in ids)
    found = dict.fromkeys(it if it.changed == changed else other for it in known)
    return tuple(sorted(found, key=lambda it: it.aside)) or (other,)
