"""What the scripts' command lines share: options, their types, and the exit status."""

import argparse
import os
import shlex
import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn

from cleave_scripts import ROOT

from .errors import ScriptError


def between(low: int, high: int | None = None) -> Callable[[str], int]:
    bounds = f"of at least {low}" if high is None else f"from {low} to {high}"

    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < low or (high is not None and int(text) > high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number {bounds}")
        return int(text)

    return parse


natural = between(0)
positive = between(1)


def words(text: str) -> tuple[str, ...]:
    """TEXT as a shell would split it."""
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error}: {text}") from error


def command(text: str) -> tuple[str, ...]:
    """A program and its options, in a form that names the same program in any directory."""
    if not words(text):
        raise argparse.ArgumentTypeError("the value is empty")
    program, *options = words(text)
    return (os.path.abspath(program) if "/" in program else program, *options)


class HelpWithDefaults(
    argparse.RawDescriptionHelpFormatter, argparse.ArgumentDefaultsHelpFormatter
):
    """Keeps the paragraphs of a description, and gives each option's default."""


def new_parser(description: str | None) -> argparse.ArgumentParser:
    style = argparse.RawDescriptionHelpFormatter
    return argparse.ArgumentParser(description=description, formatter_class=style)


def add_jobs(parser: argparse.ArgumentParser) -> None:
    cores = len(os.sched_getaffinity(0))
    parser.add_argument("--jobs", type=positive, default=cores, help="how many to run at a time")


def add_compiler(parser: argparse.ArgumentParser) -> None:
    """For a script that tries one plugin."""
    add = parser.add_argument
    add("--cc", type=command, default="gcc", help="the compiler, with any options")
    add("--plugin", type=Path, default=ROOT / "build/cleave.so", help="the plugin built for it")


def add_targets(parser: argparse.ArgumentParser, targets: Collection[str]) -> None:
    """For a script that tries the plugins of several TARGETS."""
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", help="holds the plugins")
    add("--target", action="append", choices=targets, help="default: all")
    add_jobs(parser)


def run_main(main: Callable[[], bool]) -> NoReturn:
    """Exits with 0 if MAIN passes, with 1 if it fails, and with 2 if it cannot be carried out."""
    try:
        sys.exit(0 if main() else 1)
    except (ScriptError, OSError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
