"""What GCC's own passes say of a loop in a record. They have no ids, so this reads their words."""

import re
from collections.abc import Iterator
from itertools import takewhile

from .model import Json

# What GCC says of a loop that it has made fast by itself.
_HANDLED = re.compile(r"loop vectorized|completely unrolled|and [1-9]\d* library calls")
# Said of loops that go on to be vectorized too.
_ASIDE = re.compile(r"Unknown (mis)?alignment|step unknown")


def flatten(nodes: list[Json]) -> Iterator[Json]:
    for node in nodes:
        yield node
        if "children" in node:
            yield from flatten(node["children"])


def first_line(item: Json) -> str:
    """GCC adds to an item whatever is dumped after it without a location."""
    parts = (
        part if isinstance(part, str) else part.get("expr") or part.get("stmt", "")
        for part in item["message"]
    )
    return "".join(parts).partition("\n")[0]


def is_handled(item: Json) -> bool:
    return item["kind"] == "success" and bool(_HANDLED.search(first_line(item)))


def why_scalar(analysis: Json, verdict: Json) -> str:
    """The reason in the vectorizer's ANALYSIS of a loop, or in the failure VERDICT that follows it.

    It tries ever smaller vectors, and the verdict is that on the last. Often it is only that an
    element does not fit. A later try shows as a phase of the analysis that comes again.
    """
    phases: set[str] = set()

    def is_first_try(item: Json) -> bool:
        name = first_line(item) if item["kind"] == "scope" else None
        is_new = name not in phases
        phases.update([name] if name else [])
        return is_new

    items = analysis.get("children", [])
    first_try = list(takewhile(is_first_try, items))
    said = [first_line(it) for it in flatten(first_try) if it["kind"] == "failure"]
    said = [text for text in said if text and not _ASIDE.match(text)]
    reason = said[-1] if said and len(first_try) < len(items) else first_line(verdict)
    return reason.removeprefix("not vectorized: ").strip().rstrip(".")
