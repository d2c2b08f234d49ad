"""Reads the samples of `perf record`, and finds the lines of source at which they were taken."""

import os
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..text import decode, plain_symbol

# Where a program is loaded leaves an address's offset in its page as it was.
PAGE = 4096

_SAMPLE = re.compile(r"^\s*(\S+): +([0-9a-f]+) (.*?)(?:\+0x([0-9a-f]+))? \((.*)\)$", re.MULTILINE)
_SYMBOL = re.compile(r"^([0-9a-f]+) [TtWwi] (.*)$", re.MULTILINE)
_LINE = re.compile(r"(.*):([1-9]\d*)(?: \(discriminator \d+\))?")


class ProfileError(Exception):
    """The message is complete."""


class Frame(NamedTuple):
    path: str
    line: int


class Site(NamedTuple):
    """Where a sample was taken."""

    binary: str
    symbol: str
    frames: tuple[Frame, ...]  # The line, then the calls through which it was inlined.


@dataclass
class Profile:
    samples: Counter[Site] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)


def _output(command: list[str], package: str, text: str = "") -> tuple[str, str]:
    """What COMMAND prints, and its complaint if it fails."""
    try:
        done = subprocess.run(command, input=text.encode(), capture_output=True)
    except OSError as error:
        message = f"--perf needs {command[0]} (in Debian's {package}): {error.strerror}"
        raise ProfileError(message) from None
    complaint = " ".join(decode(done.stderr).split()) or f"exit status {done.returncode}"
    return decode(done.stdout), complaint if done.returncode else ""


def _frames_at(binary: str, addresses: set[int]) -> dict[int, tuple[Frame, ...]]:
    asked = "".join(f"{address:#x}\n" for address in sorted(addresses))
    listing, _ = _output(["addr2line", "-a", "-i", "-e", binary], "binutils", asked)
    frames: dict[int, tuple[Frame, ...]] = defaultdict(tuple)
    paths: dict[str, str] = {}
    address = 0
    for line in listing.splitlines():
        if re.fullmatch(r"0x[0-9a-f]+", line):
            address = int(line, 16)
        elif (place := _LINE.fullmatch(line)) and place[1] != "??":
            if place[1] not in paths:
                paths[place[1]] = os.path.realpath(place[1])
            frames[address] += (Frame(paths[place[1]], int(place[2])),)
    return frames


def _sites(binary: str, samples: Counter[tuple[str, int, int]]) -> Counter[Site]:
    """SAMPLES are counted by symbol, offset from it, and address when the program ran."""
    starts: dict[str, list[int]] = defaultdict(list)
    for start, symbol in _SYMBOL.findall(_output(["nm", "--", binary], "binutils")[0]):
        starts[symbol].append(int(start, 16))
    # Static functions of two files may have one name.
    addresses = {
        (symbol, offset, ran): start + offset
        for symbol, offset, ran in samples
        for start in starts[symbol]
        if (start + offset - ran) % PAGE == 0
    }
    frames = _frames_at(binary, set(addresses.values())) if addresses else {}
    sites: Counter[Site] = Counter()
    for key, count in samples.items():
        sites[Site(binary, key[0], frames.get(addresses.get(key, -1), ()))] += count
    return sites


def read_profile(path: Path, symbols: set[str]) -> Profile:
    """Lines are looked up only in the binaries that have a sample in one of SYMBOLS."""
    if not path.is_file():
        raise ProfileError(f"there is no file {path}; make one with: perf record PROGRAM")
    command = ["perf", "script", "--input", str(path.absolute()), "--hide-call-graph"]
    command += ["--no-demangle", "--fields", "event,ip,sym,symoff,dso"]
    listing, complaint = _output(command, "linux-perf")
    rows = Counter(match.groups() for match in _SAMPLE.finditer(listing))
    if complaint or not rows:
        raise ProfileError(f"perf finds no samples in {path}: {complaint or 'it has none'}")
    profile = Profile()
    events: Counter[str] = Counter()
    for row, count in rows.items():
        events[row[0]] += count
    event = events.most_common(1)[0][0]
    if len(events) > 1:
        profile.warnings.append(f"{path} has several events; only {event} is used")
    by_binary: dict[str, Counter[tuple[str, int, int]]] = defaultdict(Counter)
    for (name, address, symbol, offset, binary), count in rows.items():
        if name == event:
            by_binary[binary][symbol, int(offset or "0", 16), int(address, 16)] += count
    for binary, samples in by_binary.items():
        if not any(plain_symbol(symbol) in symbols for symbol, _, _ in samples):
            for (symbol, _, _), count in samples.items():
                profile.samples[Site(binary, symbol, ())] += count
            continue
        sites = _sites(binary, samples)
        profile.samples += sites
        if not os.path.isfile(binary) or os.path.getmtime(binary) > path.stat().st_mtime:
            profile.warnings.append(f"{binary} has changed or gone since {path} was recorded")
        elif not any(site.frames for site in sites if plain_symbol(site.symbol) in symbols):
            profile.warnings.append(f"{binary} has no lines for its samples; build it with -g")
    return profile
