"""The report as text."""

import shutil
import textwrap
from collections.abc import Iterator

from ..text import counted, printable, shown_path
from .advice import NOTHING_TO_GAIN, PASSES, Reason
from .build import Build, Remark

WIDEST_PROSE = 100
WIDEST_NAME = 60
HOTTEST_HEADING = "Hottest places where you can do something"


class Report:
    def __init__(self, build: Build, top: int, styled: bool) -> None:
        self.build = build
        self.top = top or len(build.remarks)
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
            f"{len(group):,}\xa0{reason.title[0].lower()}{reason.title[1:]}"
            for reason, group in self.build.ranking(changed=True)
            if reason.pass_name == pass_name and not reason.aside
        ]
        yield from (line.replace("\xa0", " ") for line in self._prose(", ".join(kinds)))
        yield from self._places(remarks)

    def _refusals(self) -> Iterator[str]:
        profiled = self.build.has_profile
        order = "the hottest first" if profiled else "the most frequent first"
        yield from self._heading(f"Left alone, by reason, {order}")
        for rank, (reason, remarks) in enumerate(self.build.ranking(changed=False), 1):
            yield from self._reason(rank, reason, remarks)
        if not profiled:
            yield ""
            yield "To rank these by how often they run, build with -fprofile-use."
            return
        hot = [it for it in self.build.remarks if it.count and it.reasons[0].advice]
        if hot:
            yield from self._heading(HOTTEST_HEADING)
            yield from self._places(hot)

    def _reason(self, rank: int, reason: Reason, remarks: list[Remark]) -> Iterator[str]:
        total = sum(remark.count for remark in remarks)
        heat = f", run {counted(total, 'time')}" if self.build.has_profile else ""
        yield ""
        yield self._bold(f"{rank}. {reason.title}") + (
            f" ({reason.pass_name}): {counted(len(remarks), 'place')}{heat}"
        )
        yield from self._prose(reason.meaning)
        yield from self._prose(f"What to do: {reason.advice}" if reason.advice else NOTHING_TO_GAIN)
        yield from self._places(remarks)

    def _places(self, remarks: list[Remark]) -> Iterator[str]:
        for remark in remarks[: self.top]:
            place = f"{shown_path(remark.source.path)}:{remark.line}:{remark.column}"
            yield printable(f"  {place}: {self._context(remark)}")
            yield printable(f"      {remark.text.removeprefix('loop left alone: ')}")
        if len(remarks) > self.top:
            yield f"  and {len(remarks) - self.top:,} more (--top 0 lists all)"

    def _context(self, remark: Remark) -> str:
        symbol, calls = remark.hottest_copies()[0]
        name = self.build.names[symbol]
        name = name if len(name) <= WIDEST_NAME else name[: WIDEST_NAME - 3] + "..."
        text = f"in {name}"
        if calls:
            source, line = calls[-1]
            text = f"inlined into {name} at {shown_path(source.path)}:{line}"
        if len(remark.copies) > 1:
            text += f", and {counted(len(remark.copies) - 1, 'other copy', 'other copies')}"
        return text + (f", run {counted(remark.count, 'time')}" if self.build.has_profile else "")
