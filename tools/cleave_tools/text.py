"""Text for people to read, some of which comes from their files."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress

# Control characters, the overrides of writing direction, and the stand-ins for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CLONE_SUFFIX = re.compile(r"(?<=.)\..*")
_FORTRAN_MEMBER = re.compile(r"^__(\w+)_MOD_")


def printable(text: str) -> str:
    """TEXT with an escape in place of each character that a terminal would act on or reject."""

    def escape(match: re.Match[str]) -> str:
        code = ord(match[0])
        code -= 0xDC00 if 0xDC80 <= code <= 0xDCFF else 0
        return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"

    return _UNPRINTABLE.sub(escape, text)


def decode(data: bytes) -> str:
    """What a compiler wrote. The name of a file still opens that file, in whatever encoding."""
    return data.decode("utf-8-sig", "surrogateescape")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shown_path(path: str) -> str:
    """PATH from the current directory, if that is shorter."""
    return min(path, os.path.relpath(path), key=len) if os.path.isabs(path) else path


def complain(message: str) -> None:
    print(f"{os.path.basename(sys.argv[0])}: {printable(message)}", file=sys.stderr, flush=True)


def whole_number(text: str) -> int:
    """A type for argparse."""
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"needs a whole number from 0 up, not {text!r}")
    return int(text)


def function_names(symbols: Iterable[str]) -> dict[str, str]:
    """What the source calls each of SYMBOLS. Without c++filt, C++ names stay mangled."""
    plain = {symbol: _CLONE_SUFFIX.sub("", symbol.removeprefix("*")) for symbol in symbols}
    mangled = sorted({name for name in plain.values() if re.fullmatch(r"_Z[\w$]+", name, re.A)})
    names: dict[str, str] = {}
    if mangled:
        with suppress(OSError):
            command = ["c++filt", "--no-params", "--no-verbose"]
            done = subprocess.run(command, input="\n".join(mangled).encode(), capture_output=True)
            names = dict(zip(mangled, decode(done.stdout).splitlines(), strict=False))
    return {
        symbol: names.get(name) or _FORTRAN_MEMBER.sub(r"\1::", name)
        for symbol, name in plain.items()
    }
