"""Running other programs, and the error that ends a benchmark run."""

import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

# A miscompiled loop may never end.
TIME_LIMIT_SECONDS = 600


class BenchError(Exception):
    """A failure whose text is complete enough to show to the user."""


def output_of(command: Sequence[str | Path]) -> str:
    """What COMMAND prints; a BenchError with its diagnostics if it fails."""
    text = shlex.join(map(str, command))
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except OSError as error:
        raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise BenchError(f"no end after {TIME_LIMIT_SECONDS} seconds: {text}") from error
    if done.returncode != 0:
        code = done.returncode
        ending = f"exit status {code}" if code > 0 else f"signal {-code}"
        raise BenchError(f"{ending} from {text}\n{done.stderr}".rstrip())
    return done.stdout
