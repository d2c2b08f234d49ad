"""The table of remarks in advice.toml, and the entries that a remark falls under."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

PASSES = ("distribute", "fold", "address")
NOTHING_TO_GAIN = "Nothing to gain."


@dataclass(frozen=True, eq=False)
class Reason:
    pass_name: str
    changed: bool
    title: str
    meaning: str
    advice: str = ""  # Empty for a change, and where there is nothing to gain.
    says: tuple[str, ...] = ()
    said: tuple[str, ...] = ()
    handled: bool = False
    aside: bool = False


def pieces(wording: str) -> list[str]:
    return [piece.strip() for piece in wording.split("…") if piece.strip()]


@cache
def table() -> list[Reason]:
    rows = tomllib.loads(Path(__file__).with_name("advice.toml").read_text("utf-8"))
    return [
        Reason(pass_name, outcome == "changed", **row)
        for outcome in ("changed", "refused")
        for pass_name in PASSES
        for row in rows[outcome][pass_name]
    ]


@cache
def unknown(pass_name: str, changed: bool) -> Reason:
    meaning = "This release of cleave-report does not know the remark."
    advice = "" if changed else "Use the cleave-report that came with the plugin."
    return Reason(pass_name, changed, "Other", meaning, advice)


@cache
def _pattern(reason: Reason) -> re.Pattern[str]:
    wordings = (*reason.says, *reason.said)
    return re.compile("|".join(".*".join(map(re.escape, pieces(it))) for it in wordings))


@cache
def classify(pass_name: str, changed: bool, text: str, handled: bool) -> tuple[Reason, ...]:
    """One entry for a refusal, and one for each change in the list that TEXT may be."""
    found = tuple(
        reason
        for reason in table()
        if (reason.pass_name, reason.changed) == (pass_name, changed)
        and (handled or not reason.handled)
        and _pattern(reason).search(text)
    )
    return (found if changed else found[:1]) or (unknown(pass_name, changed),)
