# ruff: noqa: E501
"""The report must find a loop's statements in the text, and a function's name in its signature."""

import pytest
from cleave_tools.report.outline import Outline, Piece
from cleave_tools.text import declared_name


def sketch(text: str, name: str = "a.c") -> str:
    """The loop whose place is at the @ of TEXT, with each body in angle brackets."""
    before = text.partition("@")[0].split("\n")
    outline = Outline(name, text.replace("@", "").split("\n"))

    def drawn(piece: Piece) -> str:
        body = " | ".join(map(drawn, piece.body))
        return outline.text(piece.start, piece.stop) + (f" <{body}>" if body else "")

    loop = outline.loop_at(len(before), len(before[-1]) + 1)
    return drawn(loop) if loop else ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for (; i @< n;) a = b\n + c; d;", "for (; i < n;) <a = b + c;>"),
        ("for (;;) for (; @j;) x; y;", "for (; j;) <x;>"),
        ("for (; @i;) { for (; j;) x; y; } z;", "for (; i;) <for (; j;) <x;> | y;>"),
        ("while (@p) if (a) b; else if (c) d; else { e; }\n}", "while (p) <if (a) <b;> | else if (c) <d;> | else <e;>>"),
        ("do { a; b; }\nwhile (@--n);", "do <a; | b;>"),
        ("for (;;) {\n  a;\n  if (@b) break;\n}", "for (;;) <a; | if (b) <break;>>"),
        ("for (; @i;) { /* } */ f(\"};\", '}'); // for }\n#if A\n g(1'000); }", "for (; i;) <f(\"};\", '}'); | #if A | g(1'000);>"),
        ("for (@auto x : v) { T t{1}; f([&] { g; }); }", "for (auto x : v) <T t{1}; | f([&] { g; });>"),
        ("while (@n) switch (a) { case A::b: c; default: d; }", "while (n) <switch (a) <case A::b: | c; | default: | d;>>"),
        ("for (;;) {\n  @EACH(x) { a; }\n  b; }", "EACH(x) <a;>"),
        ("for (;;) {\n  @FILL(a,\n 0);\n  b; }", "FILL(a, 0);"),
        ("for (; @i;) { never closed", ""),
        ("for (; @i;)" + "{" * 5000, ""),
    ],
)  # fmt: skip
def test_c(text: str, expected: str) -> None:
    assert sketch(text) == expected


def test_an_outer_loop_whose_test_has_merged_with_an_inner_one() -> None:
    outline = Outline("a.c", ["for (k) {", "  for (i) a;", "  for (j) b;", "}"])
    for holding, heading in [([3], "for (j)"), ([3, 99], "for (j)"), ([3, 2, 3], "for (k)")]:
        loop = outline.loop_at(3, 8, holding)
        assert loop and outline.heading(loop) == heading


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.f90", "@do i = 1, n ! end do\n a = b &\n + c\nend do\nd = 1", "do i = 1, n <a = b & + c>"),
        ("a.F90", "rows: DO i = 1, n\n if (a) then\n b = 1\n else\n c = 1\n endif\n@ENDDO rows", "rows: DO i = 1, n <if (a) then <b = 1> | else <c = 1>>"),
        ("a.f90", "do i = 1, n\n @done(:) = b\nend do", "done(:) = b"),
        ("a.f", "      @DO 10 J = 1, N\nC END DO\n      DO 10 I = 1, M\n      A = B\n   10 CONTINUE\n      C = D", "DO 10 J = 1, N <DO 10 I = 1, M <A = B | 10 CONTINUE>>"),
    ],
)  # fmt: skip
def test_fortran(name: str, text: str, expected: str) -> None:
    assert sketch(text, name) == expected


@pytest.mark.parametrize(
    ("signature", "name"),
    [
        ("smooth", "smooth"),
        ("void ns::multiply(int, T*) [with T = float]", "ns::multiply"),
        ("const std::pair<int, int>& Grid<T, N>::at(void (*)(int)) const &", "Grid<T, N>::at"),
        ("T& Matrix::operator()(int, int)", "Matrix::operator()"),
        ("bool operator<(A, B)", "operator<"),
        ("main()::<lambda(int, int)>", "main()::<lambda(int, int)>"),
    ],
)
def test_names(signature: str, name: str) -> None:
    assert declared_name(signature) == name
