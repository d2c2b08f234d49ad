"""Divides the statements of a loop's model among the statements of its source.

The model has a statement for each operation, at the place to which GCC's earlier passes have moved
it: a sum's store may have left its loop, and `sum = 0` is no operation at all. A box holds those
of one statement of the source, wherever they now are. Without the source it holds those of a line.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from .model import Json
from .outline import Outline, Piece

WORK = ("load", "compute", "call", "store")


@dataclass(eq=False)
class Box:
    line: int
    file: str | None  # If it is not the loop's.
    loop: int
    pieces: list[Piece] = field(default_factory=list)  # Empty if the loop's text lacks its line.
    members: list[int] = field(default_factory=list)


class Boxes:
    def __init__(self, model: Json, outline: Outline | None, line: int, column: int) -> None:
        """LINE and COLUMN are those of the remark."""
        self.loops: list[Json] = model["loops"]
        self.statements: list[Json] = model["statements"]
        self.outline = outline
        self.users: dict[int, list[int]] = defaultdict(list)
        for user, it in enumerate(self.statements):
            for value in it["inputs"]:
                self.users[value].append(user)
        self.loop_pieces: dict[int, Piece] = {}
        self.of_piece: dict[Piece, Box] = {}
        self.of_statement: dict[int, Box] = {}
        self.by_line: list[Box] = []
        if outline:
            self._find_loops(outline, line, column)
        self._place_work()
        self._place_variables(model["dependences"])
        self._place_rest()
        for index, box in sorted(self.of_statement.items()):
            box.members.append(index)

    def _find_loops(self, outline: Outline, line: int, column: int) -> None:
        for number, loop in enumerate(self.loops):
            if "parent" not in loop:
                inner = [it["line"] for n, it in enumerate(self.loops) if number in self._around(n)]
                place = (loop["line"], 0) if number else (line, column)
                found = outline.loop_at(*place, inner)
            else:
                inside = list(self._pieces_in(loop["parent"]))
                free = [it for it in inside if it not in self.loop_pieces.values() and it.is_loop]
                # A test in the middle of a body belongs to the innermost loop around it.
                headed = [it for it in free if loop["line"] in outline.own_lines(it)]
                around = [it for it in reversed(free) if loop["line"] in outline.all_lines(it)]
                found = next(iter(headed + around), None)
            if found and found.body and found not in self.loop_pieces.values():
                self.loop_pieces[number] = found

    def _pieces_in(self, loop: int) -> Iterator[Piece]:
        for piece in self.loop_pieces[loop].body if loop in self.loop_pieces else ():
            yield from piece.walk()

    def _around(self, loop: int) -> Iterator[int]:
        """LOOP, and each loop that holds it, from the inside out."""
        yield loop
        if "parent" in self.loops[loop]:
            yield from self._around(self.loops[loop]["parent"])

    def _box_of_piece(self, piece: Piece, loop: int) -> Box:
        """Records have no columns, so statements that share a line and a loop share a box."""
        assert self.outline
        if piece not in self.of_piece:
            lines = self.outline.own_lines(piece)
            run: list[Piece] = []
            for it in self._run_around(piece, loop):
                if it is piece or set(lines) & set(self.outline.own_lines(it)):
                    run.append(it)
            box = Box(lines[0], None, loop, [it for it in run if it not in self.of_piece])
            self.of_piece.update(dict.fromkeys(box.pieces, box))
        return self.of_piece[piece]

    def _run_around(self, piece: Piece, loop: int) -> list[Piece]:
        """The pieces that no loop's start or end divides from PIECE."""
        pieces = list(self._pieces_in(loop))
        edges = [edge for it in pieces if it.is_loop for edge in (it.start, it.end)]
        first = max((edge for edge in edges if edge <= piece.start), default=0)
        last = min((edge for edge in edges if edge > piece.start), default=math.inf)
        return [it for it in pieces if first <= it.start < last and not it.is_loop]

    def _written_box(self, statement: Json) -> Box | None:
        if not self.outline or "file" in statement:
            return None
        for loop in self._around(statement["loop"]):
            pieces = [
                it
                for it in self._pieces_in(loop)
                if not it.is_loop and statement["line"] in self.outline.own_lines(it)
            ]
            nested = {it for inner in self._pieces_in(loop) if inner.is_loop for it in inner.walk()}
            direct = [it for it in pieces if it not in nested]
            named = [it for it in direct if self._names(it, statement)]
            if pieces:
                return self._box_of_piece((named + direct + pieces)[0], loop)
        return None

    def _line_box(self, statement: Json) -> Box:
        """What GCC has moved out of a loop goes back to the rest of its line."""
        place = (statement["line"], statement.get("file"))
        for box in self.by_line:
            if (box.line, box.file) != place:
                continue
            if box.loop in self._around(statement["loop"]):
                box.loop = statement["loop"]
            if statement["loop"] in self._around(box.loop):
                return box
        self.by_line.append(Box(*place, statement["loop"]))
        return self.by_line[-1]

    def _first_box(self, indices: list[int]) -> Box | None:
        return next((self.of_statement[it] for it in indices if it in self.of_statement), None)

    def _place_work(self) -> None:
        """Users come first, so that what an accessor or GCC has added can join them."""
        for index, it in reversed(list(enumerate(self.statements))):
            if it["kind"] not in WORK or "loop" not in it:
                continue
            box = self._written_box(it)
            user = self._first_box(self.users[index])
            is_added = not it["line"] or "file" in it or bool(user and user.pieces)
            box = box or (user if is_added else None)
            if box or it["line"]:
                self.of_statement[index] = box or self._line_box(it)

    def _place_rest(self) -> None:
        """A store that GCC has moved out of a loop may have no line, and joins its value."""
        for index, it in enumerate(self.statements):
            if it["kind"] in WORK and "loop" in it and index not in self.of_statement:
                box = self._first_box(it["inputs"])
                if box or it["kind"] != "compute":
                    self.of_statement[index] = box or self._line_box(it)

    def _names(self, piece: Piece, statement: Json, then: str = "") -> bool:
        assert self.outline
        if "name" not in statement:
            return False
        pattern = rf"(?<!\w){re.escape(statement['name'])}(?!\w){then}"
        return bool(re.search(pattern, self.outline.text(piece.start, piece.stop), re.IGNORECASE))

    def _assignment(self, statement: Json) -> Box | None:
        """The box that sets a variable, though that may take no operation, as in `last = x`."""
        source = self._first_box(statement["inputs"])
        if source and any(self._names(it, statement) for it in source.pieces):
            return source
        loop = statement["loop"]
        assigned = r"(\[.*\]|\(.*\))?\s*[-+*/|&^]?=(?!=)"
        pieces = [it for it in self._pieces_in(loop) if not it.is_loop]
        pieces = [it for it in pieces if self._names(it, statement, assigned)]
        if statement["kind"] == "init":
            nested = {it for inner in self._pieces_in(loop) if inner.is_loop for it in inner.walk()}
            pieces = [it for it in reversed(pieces) if it not in nested]
        return self._box_of_piece(pieces[-1], loop) if pieces else source

    def _place_variables(self, dependences: list[Json]) -> None:
        """Their statements have borrowed lines. One that finds no box is not shown."""
        sources: dict[int, list[int]] = defaultdict(list)
        for it in sorted(dependences, key=lambda it: -int(it["from"])):
            sources[it["to"]].append(it["from"])
        for kinds in (("init", "update"), ("read", "final"), ("init", "update")):
            for index, it in enumerate(self.statements):
                if it["kind"] not in kinds or "loop" not in it or index in self.of_statement:
                    continue
                if it["kind"] in ("init", "update"):
                    box = self._assignment(it)
                else:
                    box = self._first_box((self.users if it["kind"] == "read" else sources)[index])
                if box:
                    self.of_statement[index] = box
