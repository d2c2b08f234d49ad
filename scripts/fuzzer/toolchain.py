"""Building and running a file of cases."""

import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .case import Case, driver_file, kernel_file

RUNTIME_FILES = [Path(__file__).with_name(name) for name in ("runtime.c", "runtime.h")]
TIME_LIMIT_SECONDS = 300

# For each case by name, a word for each trial: a hash, "-" if none ran, or "died:" and a cause.
Results = dict[str, list[str]]


class CommandError(Exception):
    """A program could not be run, or failed. The text has the command and what it printed."""


def run(command: Sequence[str], directory: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=directory,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        raise CommandError(f"{shlex.join(command)}\n{error.stderr}".rstrip()) from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CommandError(f"{shlex.join(command)}\n{error}") from error


def write_sources(cases: Sequence[Case], directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "kernel.c").write_text(kernel_file(cases))
    (directory / "driver.c").write_text(driver_file(cases))
    for path in RUNTIME_FILES:
        shutil.copy(path, directory)


@dataclass(frozen=True)
class Toolchain:
    cc: list[str]
    runtime_object: Path

    @staticmethod
    def prepare(cc: list[str], directory: Path) -> "Toolchain":
        source = str(RUNTIME_FILES[0])
        run([*cc, "-O2", "-fno-strict-aliasing", "-c", source, "-o", "runtime.o"], directory)
        return Toolchain(cc, directory / "runtime.o")

    def compile(self, directory: Path, source: str, flags: Sequence[str]) -> str:
        """Returns the compiler's diagnostics."""
        return run([*self.cc, *flags, "-c", source], directory).stderr

    def execute(self, directory: Path, link_flags: Sequence[str] = ()) -> Results:
        """Links and runs the kernel and the driver that were last compiled in DIRECTORY."""
        objects = ["kernel.o", "driver.o", str(self.runtime_object)]
        run([*self.cc, *link_flags, *objects, "-lm", "-o", "test"], directory)
        lines = run(["./test"], directory).stdout.splitlines()
        return {name: trials for name, *trials in map(str.split, lines)}
