"""The one way in which scripts run a program.

    version = output_of(["gcc", "-dumpversion"])  # Raises CommandError if it fails, as `run` does.
    if attempt(["./test"], folder).status: ...  # Leaves failure to the caller.
    jobs = [start(command) for command in commands]  # These run at once; `wait` for each.
    status = call(["pytest"])  # The user sees what it prints.

No shell reads a command, and only under `call` does a program get standard input.
"""

import os
import shlex
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from .errors import ScriptError

# A miscompiled loop may never end.
TIME_LIMIT_SECONDS = 900

Command = Sequence[str | Path]
# Changes to our own environment. None removes a variable.
Environment = Mapping[str, str | None]


@dataclass(frozen=True)
class Finished:
    command: Sequence[str]
    status: int  # Minus the number of the signal, if one ended it.
    stdout: str
    stderr: str
    seconds: float  # Of CPU time, with that of its children.
    megabytes: float  # The most memory that it or a child held.
    timed_out: bool

    @property
    def ending(self) -> str:
        if self.timed_out:
            return "no end in time"
        return f"signal {-self.status}" if self.status < 0 else f"exit status {self.status}"

    def checked(self) -> "Finished":
        if self.status:
            message = f"{self.ending} from {shlex.join(self.command)}\n{self.stderr}"
            raise CommandError(message.rstrip(), self.stdout)
        return self


class CommandError(ScriptError):
    """A program could not be run, or failed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output  # Its standard output.


def _wait(process: "subprocess.Popen[bytes]", seconds: float | None) -> tuple[bool, float, float]:
    """Whether PROCESS had to be killed, and its CPU time and memory."""
    timed_out = threading.Event()

    def kill() -> None:
        timed_out.set()
        os.kill(process.pid, signal.SIGKILL)

    timer = threading.Timer(seconds or threading.TIMEOUT_MAX, kill)
    timer.start()
    try:
        # It stays a zombie until the timer is gone, so its id cannot pass to another process.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    except BaseException:
        kill()
        raise
    finally:
        timer.cancel()
        timer.join()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return timed_out.is_set(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def _open(
    words: list[str], directory: Path | None, environment: Environment | None, **options: Any
) -> "subprocess.Popen[bytes]":
    variables: Environment = {**os.environ, **(environment or {})}
    kept = {name: value for name, value in variables.items() if value is not None}
    try:
        return subprocess.Popen(words, cwd=directory, env=kept, **options)
    except OSError as error:
        raise CommandError(f"cannot run {words[0]}: {error.strerror}") from error


@dataclass(frozen=True)
class Running:
    command: Sequence[str]
    process: "subprocess.Popen[bytes]"
    out: IO[str]
    err: IO[str]

    def wait(self, seconds: float | None = None) -> Finished:
        """Kills the program if it has not ended after SECONDS."""
        with self.out, self.err:
            timed_out, cpu_seconds, megabytes = _wait(self.process, seconds)
            self.out.seek(0)
            self.err.seek(0)
            printed = self.out.read(), self.err.read()
        status = self.process.returncode
        return Finished(self.command, status, *printed, cpu_seconds, megabytes, timed_out)


def start(
    command: Command,
    directory: Path | None = None,
    *,
    environment: Environment | None = None,
    output: IO[Any] | None = None,
    merged: bool = False,
    prepare: Callable[[], None] | None = None,
) -> Running:
    """Starts COMMAND in DIRECTORY.

    Its standard output is kept, unless there is an OUTPUT to write it to. If MERGED, its standard
    error goes to the same place. PREPARE runs in the child, to set limits.
    """
    words = [str(word) for word in command]
    with ExitStack() as files:
        # Compilers and tests write a word at a time, and through a pipe each would wake us.
        out, err = (files.enter_context(TemporaryFile("w+", errors="replace")) for _ in range(2))
        process = _open(
            words,
            directory,
            environment,
            stdin=subprocess.DEVNULL,
            stdout=output or out,
            stderr=subprocess.STDOUT if merged else err,
            preexec_fn=prepare,
        )
        files.pop_all()
    return Running(words, process, out, err)


def attempt(
    command: Command,
    directory: Path | None = None,
    *,
    environment: Environment | None = None,
    seconds: float | None = TIME_LIMIT_SECONDS,
    merged: bool = False,
    prepare: Callable[[], None] | None = None,
) -> Finished:
    """Starts COMMAND, and waits at most SECONDS for it."""
    running = start(command, directory, environment=environment, merged=merged, prepare=prepare)
    return running.wait(seconds)


def run(
    command: Command,
    directory: Path | None = None,
    *,
    environment: Environment | None = None,
    seconds: float | None = TIME_LIMIT_SECONDS,
    prepare: Callable[[], None] | None = None,
) -> Finished:
    """Like `attempt`, but raises CommandError unless the program succeeds."""
    done = attempt(command, directory, environment=environment, seconds=seconds, prepare=prepare)
    return done.checked()


def output_of(command: Command) -> str:
    return run(command).stdout


def call(
    command: Command,
    directory: Path | None = None,
    *,
    environment: Environment | None = None,
    show: Callable[[str], None] | None = None,
) -> int:
    """The exit status of COMMAND, which has our streams. SHOW gets each line of output instead."""
    words = [str(word) for word in command]
    with _open(words, directory, environment, stdout=subprocess.PIPE if show else None) as process:
        if show and process.stdout:
            for line in process.stdout:
                show(line.decode(errors="replace"))
    return process.returncode
