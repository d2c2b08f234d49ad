"""The processor time of two commands, measured so that the machine's other work hits both alike.

The two run at once on one core, where the scheduler has them take turns every few milliseconds.
"""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cleave_scripts.kernels.timing import one_core
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import Environment, Finished, Running, start


@dataclass(frozen=True)
class Runner:
    command: Sequence[str]
    folder: Path
    environment: Environment | None = None

    def under(self, *wrapper: str) -> "Runner":
        return replace(self, command=[*wrapper, *self.command])

    def start(self, output: Path = Path(os.devnull)) -> Running:
        with output.open("w") as file:
            return start(self.command, self.folder, environment=self.environment, output=file)

    def check(self, done: Finished) -> None:
        if done.status:
            command = shlex.join(self.command)
            raise ScriptError(f"failed in {self.folder}: {command}\n{done.stderr}".rstrip())

    def run(self) -> None:
        self.check(self.start().wait())


@dataclass(frozen=True)
class Usage:
    seconds: float  # User and system time, with that of the command's children.
    kilobytes: int  # The peak resident size of its largest process.
    output: Path


def race(runners: Sequence[Runner], turn: int, scratch: Path) -> list[Usage]:
    """What each of RUNNERS used. The parity of TURN says which starts first."""
    running = {}
    with one_core():
        for index in sorted(range(len(runners)), reverse=turn % 2 == 1):
            # The peak that we see for a child is at least our own size, so a small parent reads it.
            measured = runners[index].under(
                "time", "--format=%M", f"--output={scratch}/{index}.peak"
            )
            running[index] = measured.start(scratch / f"{index}.out")
    finished = {index: each.wait() for index, each in running.items()}
    usages = []
    for index, runner in enumerate(runners):
        runner.check(finished[index])
        peak = int((scratch / f"{index}.peak").read_text())
        usages.append(Usage(finished[index].seconds, peak, scratch / f"{index}.out"))
    return usages
