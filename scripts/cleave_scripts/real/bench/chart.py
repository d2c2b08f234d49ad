"""The speed-ups as a picture: a row for each package, with a mark for each compiler."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from statistics import geometric_mean

from .measure import Measurement
from .tables import growth

WIDTH, ROW, TOP = 760, 20, 56
LEFT, RIGHT = 150, 640  # The ends of the axis, which is logarithmic.
TICKS = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 8, 16)
# Each about its centre. They differ in shape, for readers who cannot tell the colours apart.
MARKS = {
    "Clang": '<rect x="-4" y="-4" width="8" height="8" fill="none" stroke="#666"/>',
    "Polly": '<path d="M0 -5L5 4H-5z" fill="#d9730d"/>',
    "cleave": '<circle r="5" fill="#1563c4"/>',
}


def speed_ups(results: Sequence[Measurement]) -> dict[str, float]:
    """The geometric mean over the workloads of RESULTS, for each compiler that ran them."""
    by_compiler = {
        name: [outcome.speed_up for each in results for outcome in each.speeds[name].values()]
        for name in MARKS
    }
    return {name: geometric_mean(values) for name, values in by_compiler.items() if values}


def text(x: float, y: float, words: str, anchor: str = "end") -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def mark(name: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:.1f} {y:.0f})">{MARKS[name]}</g>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.0f}L{x2:.1f} {y2:.0f}" stroke="{colour}"/>'


def shapes(results: Sequence[Measurement]) -> Iterator[str]:
    rows = [(each.package, speed_ups([each]), growth(each.code)) for each in results]
    rows.sort(key=lambda row: -row[1]["cleave"])
    # A mean can be compared only over the packages that every compiler builds.
    compilers = speed_ups(results).keys()
    if shared := [each for each in results if speed_ups([each]).keys() == compilers]:
        rows.append((f"mean of {len(shared)} shared", speed_ups(shared), ""))
    values = [1, *(value for _, speeds, _ in rows for value in speeds.values())]
    low, high = min(values) / 1.05, max(values) * 1.05

    def place(value: float) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(value / low) / math.log(high / low)

    yield text(LEFT, 14, "Speed-up over stock GCC", "start")
    for index, name in enumerate(reversed(list(compilers))):
        key = RIGHT - 220 + 80 * index
        yield mark(name, key, 14) + text(key + 10, 14, name, "start")
    yield text(WIDTH - 16, TOP - ROW, "cleave's code")
    for tick in (each for each in TICKS if low <= each <= high):
        x, colour = place(tick), "#444" if tick == 1 else "#ddd"
        yield line(x, TOP - ROW / 2, x, TOP + ROW * (len(rows) - 0.5), colour)
        yield text(x, TOP - ROW, f"{tick:g}", "middle")
    for index, (label, speeds, code) in enumerate(rows):
        y = TOP + ROW * index
        yield (
            line(LEFT, y, RIGHT, y, "#eee") + text(LEFT - 12, y, label) + text(WIDTH - 16, y, code)
        )
        yield from (mark(name, place(value), y) for name, value in speeds.items())


def chart(results: Sequence[Measurement]) -> str:
    """RESULTS are of one set of flags, and each has cleave's speeds."""
    height = TOP + ROW * (len(results) + 1)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            'font-family="sans-serif" font-size="13" fill="#222">',
            f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
            *shapes(results),
            "</svg>\n",
        ]
    )
