"""Runs a package's programs against the stock one: whether they print the same, and how fast.

The programs run at once on one core, as in real/race.py. Each round links them at the next
offset in a cache line, as kernels/timing.py does, and a speed-up is the geometric mean over
offsets of the median ratio of processor times.
"""

import filecmp
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

from cleave_scripts.kernels.timing import OFFSETS
from cleave_scripts.real.race import race
from cleave_scripts.support.errors import ScriptError

from .programs import Program


@dataclass
class Outcome:
    """How one program did on one workload."""

    same_code: bool  # It is the stock program, byte for byte, so it was not timed.
    differs: bool = False  # It printed something else.
    ratios: list[float] = field(default_factory=list)  # Stock's time over its own, by round.
    stock_seconds: float = 0

    @property
    def speed_up(self) -> float:
        if self.same_code:
            return 1
        by_offset = (self.ratios[start :: len(OFFSETS)] for start in range(len(OFFSETS)))
        return geometric_mean(median(ratios) for ratios in by_offset if ratios)


class Track:
    """Where programs race against STOCK. Their executables are linked into SCRATCH when needed."""

    def __init__(self, stock: Program, scratch: Path) -> None:
        self.stock = stock
        self.scratch = scratch

    def executable(self, program: Program, turn: int) -> Path:
        offset = OFFSETS[turn % len(OFFSETS)]
        path = self.scratch / f"{program.folder.name}-{offset}"
        if not path.exists():
            program.link(path, offset, "-s", "-Wl,--build-id=none")
        return path

    def is_stock(self, program: Program) -> bool:
        return (
            self.executable(program, 0).read_bytes() == self.executable(self.stock, 0).read_bytes()
        )

    def run(self, programs: Sequence[Program], workload: str, rounds: int) -> list[Outcome]:
        outcomes = [Outcome(self.is_stock(program)) for program in programs]
        timed = [pair for pair in zip(programs, outcomes, strict=True) if not pair[1].same_code]
        # With nothing to time, stock still has to show that the workload runs.
        for turn in range(rounds if timed else 1):
            seconds = self.run_round(timed, workload, turn)
        for outcome in outcomes:
            outcome.stock_seconds = seconds
        return outcomes

    def run_round(self, timed: list[tuple[Program, Outcome]], workload: str, turn: int) -> float:
        """Adds a round to each outcome in TIMED, and gives stock's time."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            scratch = Path(name)
            programs = [self.stock, *(program for program, _ in timed)]
            runners = [it.running(self.executable(it, turn), workload, scratch) for it in programs]
            before, *others = race(runners, turn, scratch)
            if not before.output.stat().st_size:
                raise ScriptError(f"{self.stock}: {workload} prints nothing")
            for (_, outcome), after in zip(timed, others, strict=True):
                outcome.differs |= not filecmp.cmp(before.output, after.output, shallow=False)
                outcome.ratios.append(before.seconds / after.seconds)
        return before.seconds
