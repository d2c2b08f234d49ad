"""Speed-ups that hold still on a shared machine.

Two things move a small loop's time by 1.5 times or more with no change to its code: what else
the processor is running, and where the loop falls within a 64-byte line.  So times are compared
only within one short round on one core, and each build is linked at four offsets.  A speed-up
is the geometric mean, over offsets, of the median ratio in a round.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from cleave_scripts.support.builds import STOCK, Build
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import output_of

OFFSETS = (0, 16, 32, 48)


@dataclass(frozen=True)
class Executable:
    """One build of a program, which prints a hash of its results and then a time."""

    object_file: Path

    def at(self, offset: int) -> Path:
        return self.object_file.with_suffix(f".{offset}")

    def run(self, offset: int, arguments: Sequence[str]) -> tuple[str, float]:
        printed = output_of([self.at(offset), *arguments])
        try:
            digest, time = printed.split()
            return digest, float(time)
        except ValueError as error:
            raise ScriptError(f"expected a hash and a time, but read {printed[:200]!r}") from error


@dataclass(frozen=True)
class Result:
    """How one build did against the stock one."""

    speed_up: float | None = None  # None if the build failed.
    differs: bool = False  # Some bit of its results is not the stock build's.
    same_code: bool = False  # Its machine code is the stock build's, so it was not timed.
    error: str | None = None  # Why it did not compile or run.


def link(build: Build, object_file: Path, others: Sequence[str | Path]) -> Executable:
    """Link OBJECT_FILE and then OTHERS once at each offset."""
    executable = Executable(object_file)
    padding = object_file.with_suffix(".s")
    for offset in OFFSETS:
        padding.write_text(f".text\n.balign 64\n.skip {64 + offset}\n")
        inputs = [padding, object_file, *others]
        build.link(Path(), ["-w", "-Wl,-z,noexecstack", *inputs], executable.at(offset))
    return executable


@contextmanager
def one_core() -> Iterator[None]:
    """Without this, builds take turns on unequally busy cores."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def race(
    executables: Mapping[str, Executable],
    same_code: set[str],
    arguments: Sequence[str],
    rounds: int,
) -> dict[str, Result]:
    """Each build's result.  Those in SAME_CODE run once, only to have their results checked."""
    running = {name: each for name, each in executables.items() if name != STOCK}
    ratios: dict[str, dict[int, list[float]]] = {
        name: {offset: [] for offset in OFFSETS} for name in running
    }
    differing = set()
    results = {}
    with one_core():
        for offset in OFFSETS * rounds:
            stock_digest, stock_time = executables[STOCK].run(offset, arguments)
            for name, executable in running.items():
                try:
                    digest, time = executable.run(offset, arguments)
                except ScriptError as error:
                    results[name] = Result(error=str(error))
                    continue
                ratios[name][offset].append(stock_time / time)
                if digest != stock_digest:
                    differing.add(name)
                if name in same_code:
                    results[name] = Result(1.0, name in differing, same_code=True)
            running = {name: each for name, each in running.items() if name not in results}
            if not running:
                break
    for name in running:
        speed_up = geometric_mean(median(each) for each in ratios[name].values())
        results[name] = Result(speed_up, name in differing)
    return results
