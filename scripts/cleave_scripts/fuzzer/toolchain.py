"""Building and running a file of cases, on this machine or on an emulated board."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts.support.builds import Build
from cleave_scripts.support.process import CommandError

from .case import Case, Dialect, driver_file
from .generators import C

RUNTIME_SOURCES = ["runtime.c", "system.c"]
RUNTIME_FLAGS = ["-O2", "-fno-strict-aliasing"]

# For each case by name, a word for each trial: a hash, "-" if none ran, or "died:" and a cause.
Results = dict[str, list[str]]


def write_sources(cases: Sequence[Case], directory: Path, dialect: Dialect = C) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / dialect.file).write_text(dialect.kernel_file(cases))
    (directory / "driver.c").write_text(driver_file(cases))
    for name in [*RUNTIME_SOURCES, "runtime.h", "system.h"]:
        shutil.copy(Path(__file__).with_name(name), directory)


@dataclass(frozen=True)
class Toolchain:
    build: Build
    runtime: Path  # A directory for the objects of the runtime.

    def build_runtime(self) -> None:
        write_sources([], self.runtime)
        self.build.compile(self.runtime, *RUNTIME_FLAGS, *RUNTIME_SOURCES)

    def execute(self, directory: Path, dialect: Dialect) -> Results:
        """Links and runs the kernel and the driver that were last compiled in DIRECTORY.

        On a board a crash ends the run, so the cases after it have no results.
        """
        runtime = [str((self.runtime / name).with_suffix(".o")) for name in RUNTIME_SOURCES]
        self.build.link(directory, ["kernel.o", "driver.o", *runtime, *dialect.libraries])
        try:
            output = self.build.execute(directory)
        except CommandError as error:
            if not self.build.emulator or not error.output:
                raise
            # The C library may print a report of its own after the last trial.
            output = re.sub(
                r"(?s)(.*_\d+_\d+(?: [0-9a-f]{8}| -)*).*", r"\1 died:crash", error.output
            )
        rows = (line.split() for line in output.splitlines())
        return {row[0]: row[1:] for row in rows if row}
