"""Compiling and running one program one way, keeping a log of the commands."""

import resource
import shlex
import signal
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from pathlib import Path

from cleave_scripts.support.process import TIME_LIMIT_SECONDS, Finished, attempt

EXECUTABLE = "./program"
LIBRARIES = {".cc": ["-lstdc++"], ".f90": ["-lgfortran"]}


class Stage(IntEnum):
    """How far a program got."""

    COMPILING = 0
    LINKING = 1
    RUNNING = 2
    FINISHED = 3


class Stopped(Exception):
    def __init__(self, stage: Stage, text: str) -> None:
        super().__init__(text)
        self.stage = stage


@dataclass(frozen=True)
class Program:
    name: str
    sources: Sequence[Path]
    flags: Sequence[str]
    arguments: Sequence[str] = ()
    # Whether it fails when it goes wrong. If not, its output is compared with that of stock GCC's.
    checks_itself: bool = True
    # Whether its last word of output is a time, which must not be compared.
    timed: bool = False
    seconds: float = 60  # Of processor time.

    def result(self, output: str) -> str:
        return output.rpartition(" ")[0] if self.timed else output


def limit_program(seconds: float) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@dataclass
class Workspace:
    """The folder in which all the builds of one program are made, one after another."""

    cc: Sequence[str]
    directory: Path
    log: list[str] = field(default_factory=list)  # A shell script, with what failed as comments.
    outputs: dict[bytes, str] = field(default_factory=dict)  # Of the assembly that has been run.

    def execute(
        self, stage: Stage, command: Sequence[str], seconds: float | None = None
    ) -> Finished:
        """SECONDS limits the processor time."""
        self.log.append(shlex.join(command))
        limit = partial(limit_program, seconds) if seconds else None
        done = attempt(command, self.directory, environment={"LC_ALL": "C"}, prepare=limit)
        if done.timed_out:
            raise Stopped(stage, f"{command[0]} did not end in {TIME_LIMIT_SECONDS} s")
        if done.status:
            printed = done.stdout + done.stderr
            self.log += [f"# {line}" for line in printed.splitlines()]
            raise Stopped(stage, f"{describe_exit(command[0], done.status)}\n{printed}")
        return done


def describe_exit(name: str, status: int) -> str:
    if status == -signal.SIGPROF:
        return f"{name} ran out of time"
    return f"{name} died: {signal.strsignal(-status)}" if status < 0 else f"{name} gave {status}"


@dataclass
class Build:
    workspace: Workspace
    program: Program
    plugin_flags: Sequence[str]  # Empty for stock GCC.
    diagnostics: str = ""  # All that the compiler said, remarks included.
    # Shortcomings that do not stop the program. The plugin must add none to those of stock GCC.
    complaints: set[str] = field(default_factory=set)

    def gcc(self, stage: Stage, arguments: Sequence[str]) -> str:
        """Runs the compiler with all the options of this build, and returns its diagnostics."""
        options = [*self.program.flags, *self.plugin_flags, "-fdiagnostics-plain-output"]
        return self.workspace.execute(stage, [*self.workspace.cc, *options, *arguments]).stderr

    def compile(self, *flags: str) -> bytes:
        """Compiles each source to assembly, and returns it all."""
        sources = map(str, self.program.sources)
        self.diagnostics = self.gcc(Stage.COMPILING, [*flags, "-S", *sources])
        return b"".join((self.workspace.directory / name).read_bytes() for name in self.assembly())

    def assembly(self) -> list[str]:
        return [source.with_suffix(".s").name for source in self.program.sources]

    def link(self, *flags: str) -> None:
        libraries = [*LIBRARIES.get(self.program.sources[0].suffix, []), "-lm"]
        arguments = [*flags, *self.assembly(), *libraries, "-o", EXECUTABLE]
        self.diagnostics += self.gcc(Stage.LINKING, arguments)

    def start(self, *prefix: str) -> Finished:
        # Whatever stock GCC's code does in time, slower code must not be taken for an endless loop.
        seconds = self.program.seconds * (5 if self.plugin_flags else 1)
        command = [*prefix, EXECUTABLE, *self.program.arguments]
        return self.workspace.execute(Stage.RUNNING, command, seconds)

    def run(self) -> str:
        return self.program.result(self.start().stdout)
