"""The dependences of a loop, as arrows between the boxes of its picture."""

import re
from collections.abc import Mapping

from ..text import counted
from .model import Json

_VERBS = {
    "flow": ("written", "read"),
    "anti": ("read", "overwritten"),
    "output": ("written", "overwritten"),
}


def _reachable(edges: list[tuple[int, int]], count: int) -> list[int]:
    """For each of COUNT statements, a bit for each that EDGES lead to."""
    reach = [0] * count
    ordered = sorted(edges, reverse=True)
    while True:
        before = reach.copy()
        for source, sink in ordered:
            reach[source] |= 1 << sink | reach[sink]
        if reach == before:
            return reach


def loop_name(model: Json, loop: int) -> str:
    line = model["loops"][loop]["line"]
    return f"loop at line {line}" if line else "loop"


def _ends(model: Json, edge: Json) -> tuple[Json, Json]:
    return model["statements"][edge["from"]], model["statements"][edge["to"]]


def _text(model: Json, edge: Json) -> str:
    source, sink = _ends(model, edge)
    if "kind" not in edge:
        return f"both use '{source['name']}'" if "name" in source else "a value is passed on"
    first, then = _VERBS[edge["kind"]]
    names = [f"'{it['name']}'" if "name" in it else "a value" for it in (source, sink)]
    if not edge.get("assumed"):
        text = f"{names[0]} is {first}, then {then}"
    elif names[0] == names[1]:
        text = f"{names[0]} is {first}, and the same element may be {then}"
    else:
        text = f"{names[0]} is {first}, and may be {then} as {names[1]}"
    if "loop" not in edge:
        return text
    distance = edge.get("distance")
    text += f" {counted(distance, 'iteration')} later" if distance else " in a later iteration"
    return f"{text}, in the {loop_name(model, edge['loop'])}" if len(model["loops"]) > 1 else text


def _blame(model: Json, edge: Json, cited: set[str]) -> int:
    """How closely EDGE fits the names and the lines that the remark cites."""
    if "kind" not in edge:
        return 0
    facts = [(f"'{it.get('name')}'", str(it["line"])) for it in _ends(model, edge)]
    fits = sum(2 * (name in cited) + (line in cited) for name, line in facts)
    # A remark is about the outermost loop, and its two ends use up what it cites.
    return fits + len(cited & {fact for end in facts for fact in end}) + (edge.get("loop") == 0)


def find_arrows(model: Json, box_of: Mapping[int, int], remark: str) -> list[Json]:
    """Those that REMARK blames come first, and then those of cycles. Repeats are left out."""
    statements = model["statements"]
    edges = sorted(model["dependences"], key=lambda it: -int(it.get("loop", -1)))
    edges += ({"from": it, "to": user} for user, s in enumerate(statements) for it in s["inputs"])
    reach = _reachable([(it["from"], it["to"]) for it in edges], len(statements))
    cited = set(re.findall(r"'[^']*'|\d+", remark))

    def is_in_cycle(edge: Json) -> bool:
        return bool(reach[edge["to"]] >> edge["from"] & 1)

    arrows: dict[object, Json] = {}
    for edge in sorted(edges, key=lambda it: (-_blame(model, it, cited), not is_in_cycle(it))):
        ends = box_of.get(edge["from"]), box_of.get(edge["to"])
        source, sink = _ends(model, edge)
        is_inside = ends[0] == ends[1] and "loop" not in edge
        # The last of these is for a loop that never runs.
        if None in ends or is_inside or (source["kind"], sink["kind"]) == ("init", "final"):
            continue
        names = (source.get("name"), sink.get("name")) if "kind" in edge else None
        arrows.setdefault(
            (ends, is_in_cycle(edge), edge.get("kind"), names),
            {
                "from": ends[0],
                "to": ends[1],
                "cycle": is_in_cycle(edge),
                "assumed": bool(edge.get("assumed")),
                "text": _text(model, edge),
            },
        )
    return list(arrows.values())
