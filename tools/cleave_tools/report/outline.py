"""Finds a loop in the text of a source, with its statements.

Records give only the line of a loop's test. This reads just enough of C, C++ and Fortran to see
where statements begin and end. It does not preprocess, so a macro's use is one statement.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

FORTRAN_FILE = re.compile(r"\.(f|for|ftn|fpp|f\d\d)$", re.IGNORECASE)
# How many of the loops that start before a place are tried as the one around it.
MOST_TRIES = 30
# Of statements inside each other. A deeper loop is shown as if its source were missing.
MOST_DEPTH = 60

_C_LITERAL = r""""(?:\\.|[^"\\\n])*"|(?<![0-9a-fA-F])'(?:\\.|[^'\\\n])+'"""
_C_CONDITIONAL = re.compile(r"^[ \t]*#\s*(?:if|el|endif)(?:\\\n|[^\n/]|/(?![/*]))*", re.M)
_C_TEXT = re.compile(
    rf"(?P<literal>{_C_LITERAL}|{_C_CONDITIONAL.pattern})"
    r"|//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\n|[^\n])*",
    re.S | re.M,
)
_C_LOOP = re.compile(r"\b(for|while|do)\b")
_C_HEADING = re.compile(r"(for|while|switch|if(?:\s+constexpr)?|else\s+if)\s*\(|(do|else|try)\b")
_C_LABEL = re.compile(r"(case\b[^;{}]*?|\w+\s*)(?<!:):(?!:)")
_C_CALL = re.compile(r"\w+\s*\(")
_C_TAIL = re.compile(r"\s*while\s*\(")
_C_MARK = re.compile(r"[][(){};]")
_VISIBLE = re.compile(r"\S")

_FORTRAN_TEXT = re.compile(r"""(?P<literal>"[^"\n]*"|'[^'\n]*')|![^\n]*|^#[^\n]*""", re.M)
_FIXED_FORM_COMMENT = re.compile(r"^[cC*][^\n]*", re.M)
_FORTRAN_STATEMENT = re.compile(r"\S(?:&\s*\n|\n {5}[$&+](?= )|[^\n])*")
_FORTRAN_LOOP = re.compile(r"(?:\d+\s+)?(?:\w+\s*:\s*)?do\b(?!\s*[=(])\s*(\d*)", re.I)
_FORTRAN_BRANCH = re.compile(r"(?:\d+\s+)?(?:\w+\s*:\s*)?if\b.*\bthen\s*$", re.I | re.S)
_FORTRAN_ELSE = re.compile(r"else(\s*if\b|\s*$)", re.I)
_FORTRAN_END = re.compile(r"(?:\d+\s+)?end\s*(do|if)\b", re.I)
_FORTRAN_LABEL = re.compile(r"\d+")


@dataclass(eq=False)
class Piece:
    """A simple statement, or the heading of a loop or a branch with its body."""

    start: int  # Offsets in the file: of its own text,
    stop: int
    end: int  # and of the end of its body.
    is_loop: bool = False
    body: list["Piece"] = field(default_factory=list)
    tail: int | None = None  # Where `while (...);` or `end do` starts.

    def walk(self) -> Iterator["Piece"]:
        yield self
        for piece in self.body:
            yield from piece.walk()


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class _CReader:
    def __init__(self, code: str, text: str) -> None:
        self.code = code
        self.text = text
        self.depth = 0

    def _skip(self, at: int) -> int:
        visible = _VISIBLE.search(self.code, at)
        if not visible:
            raise EOFError
        return visible.start()

    def _past(self, at: int, closer: str) -> int:
        """Just after the first CLOSER from AT that no bracket holds."""
        depth = 0
        for mark in _C_MARK.finditer(self.code, at):
            if depth == 0 and mark[0] in closer + "}":
                # A macro's use may end a block without a semicolon.
                return mark.end() if mark[0] == closer else mark.start()
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
        raise EOFError

    def statement(self, at: int) -> tuple[list[Piece], int]:
        """The pieces of the statement from AT, and where it ends."""
        at = self._skip(at)
        if self.code[at] == "{":
            return self._block(at + 1)
        if self.code[at] in ";}":
            return [], at + (self.code[at] == ";")
        if heading := _C_HEADING.match(self.code, at):
            stop = self._past(heading.end(), ")") if heading[1] else heading.end()
            return self._compound(at, stop, heading[1] or heading[2])
        if label := _C_LABEL.match(self.code, at):
            return [Piece(at, label.end(), label.end())], label.end()
        if call := _C_CALL.match(self.code, at):
            stop = self._past(call.end(), ")")
            if self.code[self._skip(stop)] == "{":
                return self._compound(at, stop, "a macro")
        end = self._past(at, ";")
        return [Piece(at, end, end)], end

    def _block(self, at: int) -> tuple[list[Piece], int]:
        body: list[Piece] = []
        while True:
            start = self._skip(at)
            lines = _C_CONDITIONAL.finditer(self.text, at, start)
            body += (Piece(it.start(), it.end(), it.end()) for it in lines)
            if self.code[start] == "}":
                return body, start + 1
            pieces, at = self.statement(start)
            body += pieces

    def _compound(self, start: int, stop: int, keyword: str) -> tuple[list[Piece], int]:
        if self.depth == MOST_DEPTH:
            raise RecursionError
        self.depth += 1
        body, end = self.statement(stop)
        self.depth -= 1
        piece = Piece(start, stop, end, keyword in ("for", "while", "do"), body)
        if keyword == "do" and _C_TAIL.match(self.code, end):
            piece.tail, piece.end = end, self._past(end, ";")
        if "if" in keyword.split() and re.match(r"else\b", self.code[self._skip(end) :][:5]):
            others, end = self.statement(end)
            return [piece, *others], end
        return [piece], piece.end


def _fortran_pieces(code: str) -> list[Piece]:
    top = Piece(0, 0, len(code))
    # The constructs that are open, each with the label that ends it, if one does.
    opened = [(top, "")]
    for match in _FORTRAN_STATEMENT.finditer(code):
        text = match[0].rstrip()
        start, stop = match.start(), match.start() + len(text)
        piece = Piece(start, stop, stop)
        is_else = _FORTRAN_ELSE.match(text)
        if len(opened) > 1 and (is_else or _FORTRAN_END.match(text)):
            closed, _ = opened.pop()
            closed.tail, closed.end = start, start if is_else else stop
            if not is_else:
                continue
        opened[-1][0].body.append(piece)
        if loop := _FORTRAN_LOOP.match(text):
            piece.is_loop = True
            opened.append((piece, loop[1]))
        elif is_else or _FORTRAN_BRANCH.match(text):
            opened.append((piece, ""))
        elif label := _FORTRAN_LABEL.match(text):
            while opened[-1][1] == label[0]:
                closed, _ = opened.pop()
                closed.tail, closed.end = start, stop
    return top.body


class Outline:
    def __init__(self, name: str, lines: list[str]) -> None:
        self.lines = lines
        self.is_fortran = bool(FORTRAN_FILE.search(name))
        self._starts = [0, *accumulate(len(line) + 1 for line in lines)]
        text = "\n".join(lines) + "\n"
        if re.search(r"\.(f|for|ftn|fpp)$", name, re.IGNORECASE):
            text = _FIXED_FORM_COMMENT.sub(lambda it: _blanked(it[0]), text)
        pattern = _FORTRAN_TEXT if self.is_fortran else _C_TEXT
        # Both lack comments, and the second literals and #if too. Every offset stays as it was.
        self._text = pattern.sub(lambda it: it["literal"] or _blanked(it[0]), text)
        self._code = pattern.sub(lambda it: _blanked(it[0]), text)

    def line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def own_lines(self, piece: Piece) -> range:
        return range(self.line_of(piece.start), self.line_of(piece.stop - 1) + 1)

    def all_lines(self, piece: Piece) -> range:
        return range(self.line_of(piece.start), self.line_of(piece.end - 1) + 1)

    def text(self, start: int, stop: int) -> str:
        return " ".join(self._text[start:stop].split())

    def line_text(self, line: int) -> str:
        return self.text(*self._starts[line - 1 : line + 1]) if 0 < line <= len(self.lines) else ""

    def heading(self, loop: Piece) -> str:
        tail = "" if loop.tail is None or self.is_fortran else self.text(loop.tail, loop.end - 1)
        return self.text(loop.start, loop.stop) + (f" … {tail}" if tail else "")

    def loop_at(self, line: int, column: int = 0, holding: Sequence[int] = ()) -> Piece | None:
        """The loop whose test is there, or else the statement, which has a loop hidden in it.

        GCC may merge an outer loop's test with an inner one's. So an outer loop is taken if it
        has more of the lines HOLDING, which are those of the loops in the nest.
        """
        if not self.line_text(line):
            return None
        first = self._starts[line - 1]
        indented = first + len(self.lines[line - 1]) - len(self.lines[line - 1].lstrip())
        offset = min(max(first + column - 1, indented), self._starts[line] - 2)
        best, most = None, -1
        with suppress(EOFError, RecursionError):
            for piece in (
                self._fortran_at(line) if self.is_fortran else self._c_at(offset, indented)
            ):
                if (held := sum(it in self.all_lines(piece) for it in holding)) > most:
                    best, most = piece, held
                if most == len(holding):
                    break
        return best

    @cached_property
    def _fortran(self) -> list[Piece]:
        return _fortran_pieces(self._code)

    def _fortran_at(self, line: int) -> Iterator[Piece]:
        """From the inside out."""
        around: list[Piece] = []
        body = self._fortran
        while piece := next((it for it in body if line in self.all_lines(it)), None):
            around.append(piece)
            body = piece.body
        if len(around) > MOST_DEPTH:
            return
        # An assignment to an array is a loop of its own.
        if around and not around[-1].body and "=" in self.line_text(line):
            yield around[-1]
        yield from (it for it in reversed(around) if it.is_loop)

    @cached_property
    def _keywords(self) -> list[int]:
        return [match.start() for match in _C_LOOP.finditer(self._code)]

    def _c_at(self, offset: int, line_start: int) -> Iterator[Piece]:
        """From the inside out."""
        reader = _CReader(self._code, self._text)
        count = bisect_right(self._keywords, offset)
        is_first = True
        for start in reversed(self._keywords[max(count - MOST_TRIES, 0) : count]):
            loop = reader.statement(start)[0][0]
            if not loop.is_loop or offset >= loop.end or self._is_tail(loop):
                continue
            inner = [it for it in loop.walk() if it.start <= offset < it.stop and not it.is_loop]
            # A loop that ends by `break` has its place at the `if`.
            if is_first and inner and not self._code.startswith("if", inner[0].start):
                yield inner[0]
            is_first = False
            yield loop
        if is_first:
            yield from reader.statement(line_start)[0][:1]

    def _is_tail(self, loop: Piece) -> bool:
        """Whether LOOP is really the end of a `do` loop."""
        is_empty = not loop.body and self._code.startswith("while", loop.start)
        return is_empty and self._code[: loop.start].rstrip().endswith("}")
