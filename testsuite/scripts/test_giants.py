"""scripts/giants must fail a plugin whose time grows faster than both the size and stock's time."""

from collections.abc import Sequence

import pytest
from cleave_scripts.giants import main
from cleave_scripts.giants.shapes import Shape

SHAPE = Shape(lambda size: "giant(" + "x" * size, usual=10, copies=1, giant=1000)


@pytest.mark.parametrize(
    ("stock", "cleave", "passes"), [(1, 1, True), (1, 2, False), (2, 2, True), (0, 1.2, True)]
)
def test_growth(monkeypatch: pytest.MonkeyPatch, stock: int, cleave: float, passes: bool) -> None:
    """A mock compiler takes a power of each function's size, which its command gives."""

    def compile_text(command: Sequence[str], text: str) -> main.Compilation:
        sizes = [function.count("x") for function in text.split("(")[1:]]
        return main.Compilation("", "", sum(size ** float(command[0]) for size in sizes), 0)

    monkeypatch.setattr(main, "compile_text", compile_text)
    assert main.check_growth("shape", SHAPE, [str(stock)], [str(cleave)]) == passes
