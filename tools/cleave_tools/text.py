"""Text for people to read, some of which comes from their files."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from typing import TypeVar

# Control characters, the overrides of writing direction, and the stand-ins for undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CLONE_SUFFIX = re.compile(r"(?<=.)\..*")
_FORTRAN_MEMBER = re.compile(r"^__(\w+)_MOD_")

T = TypeVar("T")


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


def typed(value: object, kind: type[T]) -> T:
    """VALUE, which comes from a file. Raises TypeError or ValueError unless it is a sound KIND."""
    if not isinstance(value, kind):
        raise TypeError(value)
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise ValueError(value)
    return value


def short_pass_name(gcc_name: str) -> str:
    """`fold` for GCC's `cleave-fold_again`."""
    return re.split("[-_]", gcc_name)[1]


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


def plain_symbol(symbol: str) -> str:
    """SYMBOL without what GCC adds for a clone or a part of its function."""
    return _CLONE_SUFFIX.sub("", symbol.removeprefix("*"))


def declared_name(signature: str) -> str:
    """`ns::f` for GCC's `T* ns::f(int) const [with T = float]`."""
    text = re.sub(r"\)[ \w&]*$", ")", signature.partition(" [with ")[0])
    depths = list(accumulate((it in "(") - (it in ")") for it in text))
    if text.endswith(")") and 0 in depths[:-1]:
        text = text[: max(n for n, depth in enumerate(depths[:-1]) if depth == 0) + 1]
    name, word, operator = text.partition("operator")
    depths = list(accumulate((it in "(<") - (it in ")>") for it in name))
    spaces = [n for n, it in enumerate(name) if it == " " and depths[n] == 0]
    return name[max(spaces, default=-1) + 1 :] + word + operator


def function_names(symbols: Iterable[str]) -> dict[str, str]:
    """What the source calls each of SYMBOLS. Without c++filt, C++ names stay mangled."""
    plain = {symbol: plain_symbol(symbol) for symbol in symbols}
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
