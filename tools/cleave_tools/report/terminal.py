"""The report as text."""

import shutil
import textwrap
from collections.abc import Iterator

from ..text import counted, printable, shown_path
from .advice import NOTHING_TO_GAIN, PASSES, Reason
from .build import Build, Remark, count_places

WIDEST_PROSE = 100
WIDEST_NAME = 60
HOTTEST_HEADING = "Hottest places where you can do something"


def _shortened(name: str) -> str:
    return name if len(name) <= WIDEST_NAME else name[: WIDEST_NAME - 3] + "..."


class Report:
    def __init__(self, build: Build, top: int, styled: bool) -> None:
        self.build = build
        self.top = top  # 0 for all.
        self.styled = styled
        self.width = min(max(shutil.get_terminal_size((WIDEST_PROSE, 0)).columns, 40), WIDEST_PROSE)

    def lines(self) -> Iterator[str]:
        build = self.build
        changes = [remark for remark in build.remarks if remark.changed]
        refusals = len(build.remarks) - len(changes)
        yield (
            f"{counted(len(changes), 'change')} and {counted(refusals, 'refusal')} in "
            f"{counted(len(build.sources), 'source file')}, from {counted(build.records, 'record')}"
        )
        yield build.loops_changed()
        if build.samples:
            yield from self._time()
        yield from self._heading("Changed")
        for name in PASSES:
            yield from self._changes(name, [it for it in changes if it.pass_name == name])
        if refusals:
            yield from self._refusals()

    def _bold(self, text: str) -> str:
        return f"\x1b[1m{text}\x1b[0m" if self.styled else text

    def _heading(self, text: str) -> list[str]:
        return ["", self._bold(text), "=" * len(text)]

    def _prose(self, text: str) -> list[str]:
        """Only spaces break a line, so that an option can be copied."""
        return textwrap.wrap(
            text,
            self.width,
            initial_indent="    ",
            subsequent_indent="    ",
            break_on_hyphens=False,
            break_long_words=False,
        )

    def _changes(self, pass_name: str, remarks: list[Remark]) -> Iterator[str]:
        yield ""
        yield self._bold(f"{pass_name}: {counted(len(remarks), 'change')}")
        kinds = [
            f"{count_places(group):,}\xa0{reason.title[0].lower()}{reason.title[1:]}"
            for reason, group in self.build.ranking(changed=True)
            if reason.pass_name == pass_name and not reason.aside
        ]
        yield from (line.replace("\xa0", " ") for line in self._prose(", ".join(kinds)))
        yield from self._places(remarks)

    def _share(self, samples: int) -> str:
        return f"{100 * samples / self.build.samples:.1f}%"

    def _time(self) -> Iterator[str]:
        build = self.build
        loops = [it for it in build.remarks if it.samples]
        changed = sum(it.samples for it in loops if it.changed)
        outside = build.other_samples.total()
        yield from self._heading("Where the time goes")
        yield from self._prose(
            f"Of {counted(build.samples, 'sample')}, {self._share(changed)} are in changed loops, "
            f"{self._share(build.samples - changed - outside)} in loops left alone, and "
            f"{self._share(outside)} in neither."
        )
        yield from self._places(loops)
        if outside:
            yield ""
            yield "  In no loop with a remark:"
        for name, samples in build.other_samples.most_common(self.top or None):
            yield printable(f"  {self._share(samples):>6} {name}")

    def _refusals(self) -> Iterator[str]:
        build = self.build
        profiled = build.has_profile or build.samples
        order = "the hottest first" if profiled else "the most frequent first"
        yield from self._heading(f"Left alone, by reason, {order}")
        minor = 0
        for rank, (reason, remarks) in enumerate(build.ranking(changed=False), 1):
            if reason.minor and self.top:
                minor += len(remarks)
            else:
                yield from self._reason(rank, reason, remarks)
        if minor:
            yield ""
            yield f"Not listed: {counted(minor, 'minor refusal')} (--top 0 lists all)."
        if not profiled:
            yield ""
            yield "To rank these by time, give --perf perf.data, or build with -fprofile-use."
            return
        hot = [it for it in build.remarks if (it.samples if build.samples else it.count)]
        if hot := [it for it in hot if it.reasons[0].advice]:
            yield from self._heading(HOTTEST_HEADING)
            yield from self._places(hot)

    def _heat(self, remarks: list[Remark]) -> str:
        if self.build.samples:
            samples = sum(it.samples for it in remarks)
            return f", {self._share(samples)} of samples" if samples else ""
        runs = sum(it.count for it in remarks)
        return f", run {counted(runs, 'time')}" if self.build.has_profile else ""

    def _reason(self, rank: int, reason: Reason, remarks: list[Remark]) -> Iterator[str]:
        yield ""
        yield self._bold(f"{rank}. {reason.title}") + (
            f" ({reason.pass_name}): {counted(count_places(remarks), 'place')}{self._heat(remarks)}"
        )
        yield from self._prose(reason.meaning)
        yield from self._prose(f"What to do: {reason.advice}" if reason.advice else NOTHING_TO_GAIN)
        yield from self._places(remarks)

    def _places(self, remarks: list[Remark]) -> Iterator[str]:
        for remark in remarks[: self.top or None]:
            place = f"{shown_path(remark.source.path)}:{remark.line}:{remark.column}"
            yield printable(f"  {place}: {self._context(remark)}{self._heat([remark])}")
            yield printable(f"      {remark.text}")
            if remark.why_scalar:
                yield printable(f"      GCC did not vectorize it: {remark.why_scalar}")
        if len(remarks) > self.top > 0:
            yield f"  and {len(remarks) - self.top:,} more (--top 0 lists all)"

    def _context(self, remark: Remark) -> str:
        symbol, calls = remark.hottest_copies()[0]
        name = _shortened(self.build.names[symbol])
        text = f"in {name}"
        if calls:
            source, line = calls[-1]
            call = f"{shown_path(source.path)}:{line}"
            text = f"in {_shortened(remark.function)}, inlined into {name} at {call}"
        if len(remark.copies) > 1:
            text += f", and {counted(len(remark.copies) - 1, 'other copy', 'other copies')}"
        return text
