"""The command line of scripts/bench."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support.builds import Build
from cleave_scripts.support.cli import between, command, words

from .suites import IN_CACHE, OUT_OF_CACHE, SUITES

DESCRIPTION = """Time loops as written, rewritten in the source, with cleave and with its peers.
Every figure is a speed-up over the stock compiler on the loop as written.  Tables go to standard
output as Markdown, progress to standard error."""
EPILOG = """The exit status is 1 if the plugin changes any bit of a result, or breaks a build or
a run, and 2 if the benchmark could not be carried out."""


def peer(text: str) -> Build:
    name, equals, compiler = text.partition("=")
    if not (name.strip() and equals):
        raise argparse.ArgumentTypeError(f"expected NAME=COMMAND, not '{text}'")
    return Build(name.strip(), command(compiler))


def add_measurement_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("measurement")
    flags = group.add_mutually_exclusive_group()
    flags.add_argument(
        "-O",
        dest="levels",
        action="append",
        default=[],
        choices=["1", "2", "3", "s"],
        help="optimization level, with the other flags as usual; repeat for a table each "
        "(default: 3; for numeric, 2 and 3)",
    )
    flags.add_argument(
        "--flags",
        action="append",
        type=words,
        help="all compiler flags; repeat for a table each (default: the level, "
        "-ffp-contract=off, on x86-64 -march=x86-64-v3, and for tsvc -fno-trapping-math)",
    )
    group.add_argument(
        "--elements",
        type=between(1024, 100_000_000),
        metavar="N",
        help=f"per buffer; TSVC, products and kernels on fixed arrays keep their sizes (default: "
        f"{IN_CACHE}; without WHAT, also {OUT_OF_CACHE} for one round)",
    )
    group.add_argument(
        "--rounds",
        type=between(1, 1000),
        metavar="N",
        help="at each of four code offsets; 1 is enough out of cache (default: 7; for tsvc, 3; "
        "for products, 1)",
    )
    group.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")


def add_column_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--cc", type=command, default="gcc", help="the stock GCC, which also loads the plugin")
    add(
        "--plugin",
        type=Path,
        default=ROOT / "build" / "cleave.so",
        metavar="FILE",
        help="the plugin to measure (default: build/cleave.so)",
    )
    add(
        "--plugin-arg",
        action="append",
        default=[],
        metavar="KEY[=VALUE]",
        help="an argument for the plugin, such as force; may be repeated",
    )
    add("--no-plugin", action="store_true", help="leave out cleave")
    add("--no-rewrite", action="store_true", help="leave out the source rewrites")
    add(
        "--no-peers",
        action="store_true",
        help="leave out Clang, Polly, Graphite, a newer GCC and OpenBLAS",
    )
    add("--clang", type=command, metavar="COMMAND", help="default: the latest clang-N on PATH")
    add("--newest-gcc", type=command, metavar="COMMAND", help="default: the latest gcc-N on PATH")
    add(
        "--peer",
        action="append",
        default=[],
        type=peer,
        metavar="NAME=COMMAND",
        help="one more column, even with --no-peers; may be repeated",
    )


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=DESCRIPTION, epilog=EPILOG, allow_abbrev=False)
    parser.add_argument(
        "what",
        nargs="*",
        metavar="WHAT",
        help=f"a suite ({', '.join(SUITES)}), a kernel's name, a kernel file, a folder of them, "
        "or some TSVC loops as tsvc:s211,s212 (default: every suite)",
    )
    add_measurement_options(parser)
    add_column_options(parser)
    # argparse would take the value in "--flags -O2" for an option.
    rest = iter(arguments)
    joined = [f"--flags={next(rest, '')}" if word == "--flags" else word for word in rest]
    return parser.parse_intermixed_args(joined)
