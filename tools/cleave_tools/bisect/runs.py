"""Runs the user's command with some transformations allowed, and reads what the plugin logged.

docs/records.md describes the files through which the two talk.
"""

import json
import os
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..text import decode, short_pass_name, typed

# The allowance of a function that may have every transformation.
UNLIMITED = 2**32 - 1

# A cache would hand back the objects of another run, and another machine cannot see the allowances.
LOCAL_COMPILERS = {"CCACHE_DISABLE": "1", "DISTCC_HOSTS": "localhost", "ICECC": "no"}


class Stop(Exception):
    """The search cannot go on. The message says why, and RUN's output may help."""

    def __init__(self, message: str, run: "Run | None" = None) -> None:
        super().__init__(message)
        self.run = run


@dataclass(frozen=True, order=True)
class Function:
    file: str
    line: int
    symbol: str
    key: str  # By which the plugin knows it.


@dataclass(frozen=True, order=True)
class Step:
    """The NUMBERth transformation of a function, in each compilation that has the function."""

    function: Function
    number: int


@dataclass(frozen=True)
class Change:
    """A step as one compilation made it."""

    pass_name: str
    unit: str | None  # The file that was compiled; None at link time.
    remark: str | None = None  # None if the compiler died before it could say.
    ids: tuple[str, ...] = ()
    place: tuple[str, int, int] | None = None


@dataclass
class Run:
    outcome: str  # "passed", or how it failed.
    output: Path
    compilations: int = 0  # That loaded the plugin.
    units: set[str | None] = field(default_factory=set)  # Those that asked for a transformation.
    made: dict[Step, list[Change]] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def read_log(self, log: Path) -> None:
        self.compilations += 1
        # By function: the changes of its latest step, to which a remark belongs.
        latest: dict[str, list[Change]] = {}
        try:
            # A compiler that was killed may leave its last line unfinished.
            for line in decode(log.read_bytes()).split("\n")[:-1]:
                self._add(json.loads(line), latest)
        except (OSError, LookupError, RecursionError, TypeError, ValueError):
            raise Stop(
                f"the plugin's log {log.name} is damaged. The plugin and cleave-bisect must be of "
                "one release, and the command must not write in the directory that CLEAVE_BISECT "
                "names."
            ) from None

    def _add(self, entry: dict[str, Any], latest: dict[str, list[Change]]) -> None:
        key, file = typed(entry["key"], str), typed(entry["file"], str)
        line = typed(entry["line"], int)
        if "remark" in entry:
            latest[key][-1] = replace(
                latest[key][-1],
                remark=typed(entry["remark"], str),
                ids=tuple(typed(it, str) for it in entry["ids"]),
                place=(file, line, typed(entry["column"], int)),
            )
            return
        unit = typed(entry["unit"], str) if "unit" in entry else None
        self.units.add(unit)
        if entry["allowed"]:
            function = Function(file, line, typed(entry["function"], str), key)
            latest[key] = self.made.setdefault(Step(function, typed(entry["number"], int)), [])
            latest[key].append(Change(short_pass_name(entry["pass"]), unit))


class Runner:
    def __init__(self, command: list[str], timeout: float | None, directory: Path) -> None:
        self.command = command
        self.timeout = timeout
        self.directory = directory
        self.count = 0

    def run(self, allowed: dict[Function, int], others: int = 0) -> Run:
        """Lets each function make its first ALLOWED transformations, or OTHERS if it has none."""
        self.count += 1
        directory = self.directory / f"run{self.count}"
        directory.mkdir()
        lines = [str(others), *(f"{function.key} {count}" for function, count in allowed.items())]
        (directory / "allowed").write_text("\n".join(lines) + "\n")
        run = Run(self._execute(directory), directory / "output")
        for log in sorted(directory.glob("*.log")):
            run.read_log(log)
        return run

    def _execute(self, directory: Path) -> str:
        with (directory / "output").open("wb") as output:
            try:
                process = subprocess.Popen(
                    self.command,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    env={**os.environ, **LOCAL_COMPILERS, "CLEAVE_BISECT": str(directory)},
                    start_new_session=True,
                )
            except OSError as error:
                raise Stop(
                    f"cannot run '{self.command[0]}': {error.strerror}. The command does not go "
                    "through a shell; for that, write: cleave-bisect -- sh -c 'COMMAND'"
                ) from None
        try:
            status = process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            return f"timed out after {self.timeout:g} s"
        finally:
            if process.returncode is None:
                _end(process)
        if status < 0:
            return f"failed ({signal.strsignal(-status)})"
        return f"failed (exit status {status})" if status else "passed"


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Ends PROCESS and its group. Asking first lets make and ninja stop their jobs and clean up."""
    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(process.pid, signal.SIGTERM)
        process.wait(5)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
