"""The note that describes a loop: docs/records.md has its members."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..text import typed

Json = dict[str, Any]

DEPENDENCE_KINDS = ("flow", "anti", "output")
# The plugin models far fewer, and the code that walks a nest recurses.
MOST_LOOPS = 100


def _children(node: Json) -> list[Json | int]:
    return [*node["body"], *([node["when_large"]] if "when_large" in node else [])]


def steps(node: Json | int) -> Iterator[int]:
    """The statements of a schedule, in its order."""
    if isinstance(node, int):
        yield node
    else:
        for child in _children(node):
            yield from steps(child)


def _check_indices(indices: Iterable[object], count: int) -> None:
    if not all(0 <= typed(it, int) < count for it in indices):
        raise ValueError(indices)


def _check_members(item: Json, loops: int, **kinds: type) -> None:
    """Each of these members may be absent."""
    _check_indices([item["loop"]] if "loop" in item else [], loops)
    for name, kind in kinds.items():
        if name in item:
            typed(item[name], kind)


def _check_schedule(node: Json | int, loops: int, depth: int = 0) -> None:
    _check_indices([depth], MOST_LOOPS)
    if not isinstance(node, int):
        typed(node["kind"], str)
        _check_members(node, loops, width=int, lanes=int)
        for child in _children(node):
            _check_schedule(child, loops, depth + 1)


def is_sound(model: Json) -> bool:
    """Whether every member that is read has its type, and every index names something."""
    try:
        loops, statements = len(model["loops"]), len(model["statements"])
        _check_indices([loops - 1], MOST_LOOPS)
        for number, loop in enumerate(model["loops"]):
            typed(loop["line"], int)
            _check_indices([loop["parent"]] if "parent" in loop else [], number)
        for it in model["statements"]:
            typed(it["kind"], str)
            typed(it["line"], int)
            _check_members(it, loops, name=str, file=str)
            _check_indices(it["inputs"], statements)
        for it in model["dependences"]:
            DEPENDENCE_KINDS.index(it["kind"])
            _check_members(it, loops, distance=int)
            _check_indices((it["from"], it["to"]), statements)
        if "schedule" in model:
            _check_schedule(typed(model["schedule"], dict), loops)
            _check_indices(steps(model["schedule"]), statements)
        typed(model.get("estimate", 0), int)
        for line in typed(model.get("code", []), list):
            typed(line, str)
    except (LookupError, RecursionError, TypeError, ValueError):
        return False
    return True


def is_tied_by_scratch(model: Json) -> bool:
    """Whether the outermost loop carries dependences only on arrays that it fills, then reads."""
    statements = model["statements"]
    carried = [it for it in model["dependences"] if it.get("loop") == 0]
    names = {statements[it[end]].get("name") for it in carried for end in ("from", "to")}
    if not names or None in names or any(it.get("assumed") for it in carried):
        return False
    for name in names:
        uses = [it["kind"] for it in statements if it.get("name") == name and "loop" in it]
        # An array that each iteration overwrites has an output dependence.
        rewritten = any(
            it["kind"] == "output" and statements[it["to"]]["name"] == name for it in carried
        )
        if uses[:1] != ["store"] or "load" not in uses or not rewritten:
            return False
    return True
