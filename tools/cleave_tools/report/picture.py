"""Turns the model of a loop into boxes and arrows, which picture.js lays out.

The model has a statement for each operation, which is too fine to read. A box holds those of one
store, or else of one line. The loop as written has each box once. The schedule has the part of each
box that each new loop runs, so a cut through the middle of a line shows as two parts.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from ..text import counted
from .records import Json

MOST_ARROWS = 12
_HIDDEN = ("invariant", "index", "output")
_WORK = ("load", "compute", "store")
_VERBS = {"load": "loads", "store": "stores", "init": "starts", "update": "updates"}
_DEPENDENCES = {
    "flow": ("written", "read"),
    "anti": ("read", "overwritten"),
    "output": ("written", "overwritten"),
}

Key = tuple[object, ...]


def _floats(statement: Json) -> bool:
    """Whether its line says nothing: a variable's read has that of its update."""
    return statement["kind"] in ("read", "final") or not statement["line"]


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


def _steps(node: Json | int) -> Iterator[int]:
    if isinstance(node, int):
        yield node
    else:
        for child in node["body"]:
            yield from _steps(child)


class Picture:
    def __init__(self, model: Json) -> None:
        self.model = model
        self.statements: list[Json] = model["statements"]
        self.values = [(it, user) for user, s in enumerate(self.statements) for it in s["inputs"]]
        self.users: dict[int, list[int]] = defaultdict(list)
        for value, user in self.values:
            self.users[value].append(user)
        self.members = self._group()
        self.box_of = {it: box for box, members in enumerate(self.members) for it in members}

    def data(self) -> Json:
        arrows = self._arrows()
        schedule = self.model.get("schedule")
        return {
            "boxes": [self._box(members) for members in self.members],
            "before": [self._as_written(0)],
            "after": schedule and self._body(schedule, schedule),
            "arrows": arrows[:MOST_ARROWS],
            "omitted": max(len(arrows) - MOST_ARROWS, 0),
        }

    def _position(self, index: int) -> Key:
        return tuple(self.statements[index].get(key) for key in ("loop", "file", "line"))

    def _host(self, index: int, positions: dict[int, Key]) -> int | None:
        """The user whose box INDEX joins, of those that already have POSITIONS."""
        it = self.statements[index]
        hosts = [
            user
            for user in self.users[index]
            if user in positions
            and self.statements[user]["loop"] == it["loop"]
            and (_floats(it) or positions[user] == self._position(index))
        ]
        # A value that is both stored and carried belongs to the store.
        others = [user for user in hosts if self.statements[user]["kind"] != "update"]
        return next(iter(others + hosts), None)

    def _joins_input(self, index: int) -> bool:
        """Whether INDEX sets a variable in the statement that computes the value."""
        it = self.statements[index]
        if it["kind"] not in ("init", "update") or not it["inputs"]:
            return False
        depth = 1 if it["kind"] == "init" else None
        return self._position(it["inputs"][0])[:depth] == self._position(index)[:depth]

    def _group(self) -> list[list[int]]:
        """The statements of each box, in the order in which the boxes finish."""
        keys: dict[int, Key] = {}
        positions: dict[int, Key] = {}
        for index, it in reversed(list(enumerate(self.statements))):
            if "loop" not in it or it["kind"] in _HIDDEN:
                continue
            host = self._host(index, positions)
            positions[index] = self._position(index) if host is None else positions[host]
            own = (index,) if it["kind"] in ("store", "init") else positions[index]
            keys[index] = own if host is None else keys[host]
        boxes: dict[Key, list[int]] = defaultdict(list)
        for index in sorted(keys):
            if self._joins_input(index):
                keys[index] = keys.get(self.statements[index]["inputs"][0], keys[index])
            boxes[keys[index]].append(index)
        return sorted(boxes.values(), key=self._last_work)

    def _last_work(self, members: list[int]) -> int:
        """Updates all stand at the end of a loop, wherever the source has them."""
        work = [it for it in members if self.statements[it]["kind"] != "update"]
        return (work or members)[-1]

    def _box(self, members: list[int]) -> Json:
        """A variable's statements have borrowed lines, whose text would mislead."""
        statements = [self.statements[it] for it in members]
        work = [it for it in statements if it["kind"] in _WORK and it["line"]]
        return {"line": int(work[-1]["line"]), "file": work[-1].get("file")} if work else {}

    def _part(self, members: list[int]) -> Json:
        """MEMBERS are some or all of the statements of one box."""
        statements = [self.statements[it] for it in members]
        phrases = []
        for kind, verb in _VERBS.items():
            unnamed = "memory" if kind in ("load", "store") else "a value"
            names = dict.fromkeys(
                it.get("name", unnamed) for it in statements if it["kind"] == kind
            )
            phrases += [f"{verb} {', '.join(names)}"] * bool(names)
        if operations := sum(it["kind"] == "compute" for it in statements):
            phrases.append(counted(operations, "operation"))
        box = self.box_of[members[0]]
        return {
            "box": box,
            "does": " · ".join(phrases) or "passes a value on",
            "partial": len(set(members)) < len(self.members[box]),
            "scalar": any(it.get("scalar") for it in statements),
        }

    def _loop_name(self, loop: int) -> str:
        line = self.model["loops"][loop]["line"]
        return f"loop at line {line}" if line else "loop"

    def _first_box(self, node: Json) -> int:
        if "box" in node:
            return int(node["box"])
        return min(map(self._first_box, node["body"]), default=len(self.members))

    def _as_written(self, loop: int) -> Json:
        loops = self.model["loops"]
        body = [self._part(it) for it in self.members if self.statements[it[0]]["loop"] == loop]
        body += [self._as_written(n) for n, it in enumerate(loops) if it.get("parent") == loop]
        return {"label": self._loop_name(loop), "body": sorted(body, key=self._first_box)}

    def _label(self, node: Json) -> str:
        name = self._loop_name(node["loop"])
        if node["kind"] == "tile":
            return f"strips of {node['width']} of the {name}"
        return f"{node['width']} copies of the {name}" if node.get("unrolled") else name

    def _frames(self, node: Json, scope: Json) -> list[Json]:
        """SCOPE is the tree around NODE that runs each statement for the same iterations."""
        if node["kind"] == "sequence":
            return self._body(node, scope)
        if node["kind"] == "split":
            labels = ("first part of the range", "rest of the range")
            return [
                {"label": label, "body": self._body({"body": [child]}, child), "cut": not index}
                for index, (label, child) in enumerate(zip(labels, node["body"], strict=True))
            ]
        body = self._body(node, scope)
        frame = {"label": self._label(node), "vector": bool(node.get("vector")), "body": body}
        # The parts of a distributed loop stand side by side under the tile of its strips.
        if node["kind"] == "tile" and not node.get("unrolled"):
            for piece in body[:-1]:
                piece["cut"] = True
        return [frame] if body else []

    def _body(self, node: Json, scope: Json) -> list[Json]:
        body: list[Json] = []
        for is_step, children in groupby(node["body"], key=lambda it: isinstance(it, int)):
            if is_step:
                body += self._parts([it for it in children if it in self.box_of], scope)
            else:
                body += (frame for child in children for frame in self._frames(child, scope))
        return body

    def _parts(self, steps: list[int], scope: Json) -> Iterator[Json]:
        """Boxes interleave in the source too, so that shows only where the order is new."""
        work = [it for it in steps if self.statements[it]["kind"] in ("load", "store")]
        if work == sorted(work):
            steps = sorted(steps, key=self.box_of.__getitem__)
        placed = list(_steps(scope))
        for box, run in groupby(steps, key=self.box_of.__getitem__):
            members = list(run)
            # A load or a sum that is merely repeated here is not a part of another line.
            if len(members) == len(self.members[box]) or any(placed.count(n) == 1 for n in members):
                yield self._part(members)

    def _dependence_text(self, dependence: Json) -> str:
        source, sink = (self.statements[dependence[end]] for end in ("from", "to"))
        first, then = _DEPENDENCES[dependence["kind"]]
        names = [f"'{it['name']}'" if "name" in it else "a value" for it in (source, sink)]
        if dependence.get("assumed"):
            text = f"{names[0]} is {first}, and may be {then} as {names[1]}"
        else:
            text = f"{names[0]} is {first}, then {then}"
        if "loop" not in dependence:
            return text
        distance = dependence.get("distance")
        text += f" {counted(distance, 'iteration')} later" if distance else " in a later iteration"
        several = len(self.model["loops"]) > 1
        return f"{text}, in the {self._loop_name(dependence['loop'])}" if several else text

    def _arrow(self, edge: Json, reach: list[int]) -> Json | None:
        ends = (self.box_of.get(edge["from"]), self.box_of.get(edge["to"]))
        source, sink = (self.statements[edge[end]] for end in ("from", "to"))
        is_inside = ends[0] == ends[1] and "loop" not in edge
        # The last of these is for a loop that never runs.
        if None in ends or is_inside or (source["kind"], sink["kind"]) == ("init", "final"):
            return None
        if "kind" in edge:
            text = self._dependence_text(edge)
        else:
            text = f"both use '{source['name']}'" if "name" in source else "a value is passed on"
        return {
            "from": ends[0],
            "to": ends[1],
            "cycle": bool(reach[edge["to"]] >> edge["from"] & 1),
            "assumed": bool(edge.get("assumed")),
            "text": text,
        }

    def _arrows(self) -> list[Json]:
        """Those of cycles come first. Of those that differ only in when they hold, one is kept."""
        edges = sorted(self.model["dependences"], key=lambda it: -int(it.get("loop", -1)))
        edges += ({"from": value, "to": user} for value, user in self.values)
        reach = _reachable([(it["from"], it["to"]) for it in edges], len(self.statements))
        arrows: dict[Key, Json] = {}
        for edge in edges:
            if arrow := self._arrow(edge, reach):
                name = "kind" in edge and self.statements[edge["from"]].get("name")
                key = (arrow["from"], arrow["to"], arrow["cycle"], edge.get("kind"), name)
                arrows.setdefault(key, arrow)
        return sorted(arrows.values(), key=lambda arrow: 0 if arrow["cycle"] else 1)
