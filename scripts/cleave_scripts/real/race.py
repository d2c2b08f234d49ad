"""The processor time of two commands, measured so that the machine's other work hits both alike.

The two run at once on one core, where the scheduler has them take turns every few milliseconds.
"""

import os
import shlex
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts.kernels.timing import one_core

from .projects import CampaignError


@dataclass(frozen=True)
class Runner:
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str] | None = None

    def failure(self, errors: str) -> CampaignError:
        command = shlex.join(self.command)
        return CampaignError(f"failed in {self.folder}: {command}\n{errors}".rstrip())


@dataclass(frozen=True)
class Usage:
    seconds: float  # User and system time, with that of the command's children.
    kilobytes: int  # The peak resident size of its largest process.
    output: Path


def start(runner: Runner, files: Path) -> subprocess.Popen[bytes]:
    # The peak that wait4 gives for a child is at least our own size, so a small parent reads it.
    measured = ["time", "--format=%M", f"--output={files}.peak", *runner.command]
    with open(f"{files}.out", "w") as output, open(f"{files}.err", "w") as errors:
        return subprocess.Popen(
            measured,
            cwd=runner.folder,
            env=runner.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )


def wait(process: subprocess.Popen[bytes]) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return float(usage.ru_utime + usage.ru_stime)


def race(runners: Sequence[Runner], turn: int, scratch: Path) -> list[Usage]:
    """What each of RUNNERS used. The parity of TURN says which starts first."""
    order = sorted(range(len(runners)), reverse=turn % 2 == 1)
    with one_core():
        processes = {index: start(runners[index], scratch / str(index)) for index in order}
    seconds = {index: wait(process) for index, process in processes.items()}
    usages = []
    for index, runner in enumerate(runners):
        files = scratch / str(index)
        if processes[index].returncode:
            raise runner.failure(files.with_suffix(".err").read_text(errors="replace"))
        peak = int(files.with_suffix(".peak").read_text())
        usages.append(Usage(seconds[index], peak, files.with_suffix(".out")))
    return usages
