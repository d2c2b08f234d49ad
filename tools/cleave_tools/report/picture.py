"""Turns the model of a loop into frames, boxes and arrows, which picture.js lays out.

The loop as written has each statement of the source once. The schedule has the part of each box
that each new loop runs, so a cut through the middle of a statement shows as two parts.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from os.path import basename

from ..text import counted
from .arrows import find_arrows, loop_name
from .boxes import WORK, Box, Boxes
from .model import Json, steps
from .outline import Outline, Piece

MOST_ARROWS = 12


class Picture:
    def __init__(self, model: Json, outline: Outline | None, line: int, column: int) -> None:
        self.model = model
        self.statements: list[Json] = model["statements"]
        self.outline = outline
        self.boxes = Boxes(model, outline, line, column)
        self.loop_of = {piece: loop for loop, piece in self.boxes.loop_pieces.items()}
        self.numbers: dict[Box, int] = {}

    def data(self, remark: str) -> Json:
        before = self._numbered([self._as_written(loop) for loop in self._children(None)])
        box_of = {index: self.numbers[box] for index, box in self.boxes.of_statement.items()}
        arrows = find_arrows(self.model, box_of, remark)
        schedule = self.model.get("schedule")
        return {
            "boxes": [self._caption(box) for box in self.numbers],
            "before": before,
            "after": schedule and self._frames(schedule, schedule),
            "code": self.model.get("code"),
            "estimate": self.model.get("estimate", 0) / 100,
            "arrows": arrows[:MOST_ARROWS],
            "omitted": max(len(arrows) - MOST_ARROWS, 0),
        }

    def _caption(self, box: Box) -> Json:
        if box.file or not box.line:
            return {"code": "", "place": f"{basename(box.file)}:{box.line}" if box.file else ""}
        code = ""
        if self.outline and box.pieces:
            code = self.outline.text(box.pieces[0].start, box.pieces[-1].stop)
        elif self.outline:
            code = self.outline.line_text(box.line)
        return {"code": code, "place": f"line {box.line}"}

    def _work(self, members: list[int]) -> list[int]:
        return [it for it in members if self.statements[it]["kind"] in WORK]

    def _part(self, box: Box, members: list[int]) -> Json:
        """MEMBERS are some or all of the statements of BOX."""
        statements = [self.statements[it] for it in members]
        phrases = []
        for kind in ("load", "store"):
            names = [it.get("name", "memory") for it in statements if it["kind"] == kind]
            phrases += [f"{kind}s {', '.join(dict.fromkeys(names))}"] * bool(names)
        if operations := sum(it["kind"] == "compute" for it in statements):
            phrases.append(counted(operations, "operation"))
        return {
            "box": self.numbers.setdefault(box, len(self.numbers)),
            "does": phrases + ["no vector form"] * any(it.get("scalar") for it in statements),
            "partial": set(self._work(members)) != set(self._work(box.members)),
        }

    # The loop as written. Until they are numbered, its nodes hold their Box.

    def _children(self, parent: int | None) -> list[int]:
        return [n for n, it in enumerate(self.model["loops"]) if it.get("parent") == parent]

    def _numbered(self, nodes: list[Json]) -> list[Json]:
        for node in nodes:
            if "box" in node:
                node.update(self._part(node["box"], node["box"].members))
            self._numbered(node.get("body", []))
        return nodes

    def _order(self, node: Json) -> int | None:
        """The last operation of NODE's first box."""
        if "box" in node and (work := self._work(node["box"].members)):
            return work[-1]
        orders = (self._order(it) for it in node.get("body", ()))
        return next((it for it in orders if it is not None), None)

    def _pieces(self, pieces: list[Piece]) -> Iterator[Json]:
        assert self.outline
        for piece in pieces:
            box = self.boxes.of_piece.get(piece)
            if piece in self.loop_of:
                yield self._as_written(self.loop_of[piece])
                continue
            body = list(self._pieces(piece.body))
            if piece.is_loop:
                yield {"label": self.outline.heading(piece), "body": body}
                continue
            if not box:
                yield {"text": self.outline.text(piece.start, piece.stop)}
            elif piece is box.pieces[0]:
                yield {"box": box}
            if body:
                yield {"body": body}

    def _as_written(self, loop: int) -> Json:
        piece = self.boxes.loop_pieces.get(loop)
        body = list(self._pieces(piece.body)) if piece else []
        # What was inlined or came from a macro goes where the model has it.
        others = [{"box": box} for box in self.boxes.by_line if box.loop == loop]
        others += (
            self._as_written(it) for it in self._children(loop) if it not in self.boxes.loop_pieces
        )
        for node in others:
            if (order := self._order(node)) is not None:
                later = (n for n, it in enumerate(body) if (self._order(it) or -1) > order)
                body.insert(next(later, len(body)), node)
        return {"label": self._heading(loop), "body": body}

    def _heading(self, loop: int) -> str:
        piece = self.boxes.loop_pieces.get(loop)
        return (
            self.outline.heading(piece) if self.outline and piece else loop_name(self.model, loop)
        )

    # The schedule.

    def _note(self, node: Json) -> str:
        notes = []
        if node["kind"] == "tile":
            notes.append(f"in strips of {node['width']}" if "width" in node else "in strips")
        elif node.get("unrolled") and "width" in node:
            notes.append(counted(node["width"], "copy", "copies"))
        if node.get("lanes", 1) > 1:
            notes.append(f"{node['lanes']} lanes")
        elif node.get("vector"):
            notes.append("for the vectorizer")
        return ", ".join(notes)

    def _alternatives(self, labels: list[str], children: list[Json], cut: bool) -> list[Json]:
        """Each of CHILDREN runs every statement, for some of the iterations or of the calls."""
        frames: list[Json] = [
            {"note": label, "body": self._body({"body": [child]}, child), "cut": cut}
            for label, child in zip(labels, children, strict=False)
        ]
        return frames[:-1] + [{**it, "cut": False} for it in frames[-1:]]

    def _frames(self, node: Json, scope: Json) -> list[Json]:
        """SCOPE is the tree around NODE that runs each statement for the same iterations."""
        if node["kind"] == "split":
            labels = ["first part of the range", *["rest of the range"] * len(node["body"])]
            return self._alternatives(labels, node["body"], cut=True)
        if "when_large" in node:
            versions = [{"kind": "sequence", "body": node["body"]}, node["when_large"]]
            return self._alternatives(["for small sizes", "for large sizes"], versions, cut=False)
        body = self._body(node, scope)
        if "loop" not in node or not body:
            return body
        # The parts of a distributed loop stand side by side under the tile of its strips.
        if node["kind"] == "tile" and not node.get("unrolled"):
            for piece in body[:-1]:
                piece["cut"] = True
        vector = bool(node.get("vector")) or node.get("lanes", 1) > 1
        label = self._heading(node["loop"])
        return [{"label": label, "note": self._note(node), "vector": vector, "body": body}]

    def _body(self, node: Json, scope: Json) -> list[Json]:
        body: list[Json] = []
        for is_step, children in groupby(node["body"], key=lambda it: isinstance(it, int)):
            if is_step:
                body += self._parts([it for it in children if it in self.boxes.of_statement], scope)
            else:
                body += (frame for child in children for frame in self._frames(child, scope))
        return body

    def _parts(self, run: list[int], scope: Json) -> Iterator[Json]:
        """Boxes interleave in the source too, so that shows only where the order is new."""
        box_of = self.boxes.of_statement
        # A statement such as `sum = 0` has no operation, and shows where its variable is set.
        sets = [it for it in run if self.statements[it]["kind"] in ("init", "update")]
        plain = {it for it in sets if not self._work(box_of[it].members)}
        shown = [it for it in run if it in plain or self._work([it])]
        accesses = [it for it in shown if self.statements[it]["kind"] in ("load", "store")]
        if accesses == sorted(accesses):
            shown.sort(key=lambda it: self.numbers[box_of[it]])
        placed = Counter(steps(scope))
        for box, group in groupby(shown, key=box_of.__getitem__):
            members = list(group)
            part = self._part(box, members)
            # A load or a sum that is merely repeated here is not a part of another statement.
            if not part["partial"] or any(placed[it] == 1 for it in members):
                yield part
