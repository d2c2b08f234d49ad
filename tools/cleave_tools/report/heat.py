"""Gives each sample of a profile to the loop in which it was taken."""

from collections import Counter, defaultdict
from os.path import basename
from pathlib import Path

from ..text import function_names, plain_symbol
from .build import Build, Remark
from .profile import Frame, Site, read_profile


def _lines(remark: Remark) -> range:
    """Those of the loop, and of any that its model has beside it."""
    loops = remark.model["loops"] if remark.model else []
    outline = remark.source.outline
    if not outline:
        statements = remark.model["statements"] if remark.model else []
        known = [it["line"] for it in statements if it["line"] > remark.line and "file" not in it]
        return range(remark.line, max(known, default=remark.line) + 1)
    others = [outline.loop_at(it["line"]) for it in loops[1:] if "parent" not in it]
    own = outline.loop_at(remark.line, remark.column, [it["line"] for it in loops])
    pieces = filter(None, [own, *others])
    lines = [remark.line, *(line for piece in pieces for line in outline.all_lines(piece))]
    return range(min(lines), max(lines) + 1)


def _same_file(remark: Remark, frame: Frame) -> bool:
    """A tree that has moved keeps the names of its files."""
    return basename(remark.source.path) == basename(frame.path)


class _Loops:
    def __init__(self, remarks: list[Remark]) -> None:
        self.by_symbol: dict[str, list[Remark]] = defaultdict(list)
        for remark in remarks:
            for symbol in {plain_symbol(symbol) for symbol, _ in remark.copies}:
                self.by_symbol[symbol].append(remark)
        self._lines: dict[Remark, range] = {}

    def lines(self, remark: Remark) -> range:
        if remark not in self._lines:
            self._lines[remark] = _lines(remark)
        return self._lines[remark]

    def around(self, site: Site) -> Remark | None:
        """The innermost loop with a remark. The loops inside a changed nest have none."""
        for depth, frame in enumerate(site.frames, 1):
            callers = [it.line for it in site.frames[depth:]]
            fitting = [
                (
                    it.source.path == frame.path,
                    any([line for _, line in calls] == callers for _, calls in it.copies),
                    it.changed,
                    -len(self.lines(it)),
                    it.column,
                    it,
                )
                for it in self.by_symbol.get(plain_symbol(site.symbol), ())
                if _same_file(it, frame) and frame.line in self.lines(it)
            ]
            if fitting:
                return max(fitting, key=lambda row: row[:-1])[-1]
        return None


def add_samples(build: Build, path: Path) -> None:
    """Raises ProfileError if the file PATH of `perf record` cannot be read."""
    loops = _Loops([remark for remark in build.remarks if remark.is_loop])
    profile = read_profile(path, set(loops.by_symbol))
    outside: Counter[tuple[str, str]] = Counter()
    for site, count in profile.samples.items():
        if remark := loops.around(site):
            remark.samples += count
        else:
            outside[site.symbol, basename(site.binary)] += count
    names = function_names(symbol for symbol, _ in outside)
    for (symbol, binary), count in outside.items():
        is_kernel = binary.startswith("[kernel")
        build.other_samples["the kernel" if is_kernel else f"{names[symbol]} ({binary})"] += count
    build.samples = profile.samples.total()
    build.warnings += profile.warnings
    if outside.total() == build.samples and not profile.warnings:
        build.warnings.append(
            f"no sample of {path} is in a loop of these records; is it of this build, unstripped?"
        )
    build.remarks.sort(key=lambda it: -it.samples)
