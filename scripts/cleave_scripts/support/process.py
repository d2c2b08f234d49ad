"""The one way in which scripts run a program and read what it printed.

    version = run(["gcc", "-dumpversion"]).stdout  # Raises CommandError if it fails.
    if attempt(["./test"], folder).status: ...  # Leaves failure to the caller.

A program gets no standard input, and no shell reads its command.
"""

import os
import shlex
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

# A miscompiled loop may never end.
TIME_LIMIT_SECONDS = 900

Command = Sequence[str | Path]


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


class CommandError(Exception):
    """A program could not be run, or failed. The text is complete enough to show to the user."""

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


def attempt(
    command: Command,
    directory: Path | None = None,
    *,
    environment: Mapping[str, str] | None = None,
    seconds: float | None = TIME_LIMIT_SECONDS,
    merged: bool = False,
    prepare: Callable[[], None] | None = None,
) -> Finished:
    """Runs COMMAND in DIRECTORY for at most SECONDS, with ENVIRONMENT added to ours.

    If MERGED, its standard error goes to `stdout` too. PREPARE runs in the child, to set limits.
    """
    words = [str(word) for word in command]
    # Compilers and tests write a word at a time, and through a pipe each would wake this process.
    with TemporaryFile("w+", errors="replace") as out, TemporaryFile("w+", errors="replace") as err:
        try:
            process = subprocess.Popen(
                words,
                cwd=directory,
                env={**os.environ, **(environment or {})},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out if merged else err,
                preexec_fn=prepare,
            )
        except OSError as error:
            raise CommandError(f"cannot run {words[0]}: {error.strerror}") from error
        timed_out, cpu_seconds, megabytes = _wait(process, seconds)
        out.seek(0)
        err.seek(0)
        printed = out.read(), err.read()
    return Finished(words, process.returncode, *printed, cpu_seconds, megabytes, timed_out)


def run(
    command: Command,
    directory: Path | None = None,
    *,
    environment: Mapping[str, str] | None = None,
    seconds: float | None = TIME_LIMIT_SECONDS,
    prepare: Callable[[], None] | None = None,
) -> Finished:
    """Like `attempt`, but raises CommandError unless the program succeeds."""
    done = attempt(command, directory, environment=environment, seconds=seconds, prepare=prepare)
    if done.status:
        message = f"{done.ending} from {shlex.join(done.command)}\n{done.stderr}"
        raise CommandError(message.rstrip(), done.stdout)
    return done
