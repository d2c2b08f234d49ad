"""Run a campaign: each program is built with default settings and with `force`, and must do all
that it does without the plugin, with no new warning.

A program that checks itself is compiled as stock only to judge a failure, and identical assembly
is run only once. The compiler must be a native one.
"""

import argparse
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from cleave_scripts.support.debian import FetchError
from cleave_scripts.support.process import CommandError, run
from cleave_scripts.support.remarks import count_passes

from . import csmith, gcc_tests, options, sanitizers
from .build import SetupError
from .runner import Case, Settings, run_cases

# What each campaign runs besides the compiler. Debian's packages have the same names.
TOOLS = {"csmith": ["csmith"], "options": ["gdb"]}


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    add = common.add_argument
    add("--plugin", type=Path, default=Path("build/cleave.so"), help="the plugin to test")
    add("--cc", default="gcc", help="the native compiler that loads it")
    add("--build", type=Path, default=Path("build"), help="make's BUILD, for sources and failures")
    add("--jobs", type=natural, default=len(os.sched_getaffinity(0)), help="cases at a time")
    add("--only", action="append", metavar="PATTERN", help="cases by name; may be repeated")
    add("--verbose", action="store_true", help="show the cases that fail without the plugin too")

    parser = argparse.ArgumentParser(prog="campaign", description=__doc__)
    campaigns = parser.add_subparsers(dest="campaign", required=True)

    def campaign(name: str, summary: str | None) -> argparse.ArgumentParser:
        style = argparse.ArgumentDefaultsHelpFormatter
        return campaigns.add_parser(
            name, parents=[common], help=summary, description=summary, formatter_class=style
        )

    add = campaign("torture", gcc_tests.__doc__).add_argument
    add("--levels", nargs="+", choices=list("123s"), default=["3"], help="for c-torture")
    add = campaign("csmith", csmith.__doc__).add_argument
    add("--seed", type=natural, default=1, help="of the first program")
    add("--programs", type=natural, default=2100, help="how many to generate; some never end")
    add = campaign("options", options.__doc__).add_argument
    add("--seed", type=natural, default=1, help="chooses the programs of each option")
    add("--programs", type=natural, default=8, help="how many for each option")
    campaign("sanitizers", sanitizers.__doc__)

    args = parser.parse_args(argv)
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not args.plugin.is_file():
        parser.error(f"there is no plugin {args.plugin}; run make, or name one with --plugin")
    return args


def prepare(args: argparse.Namespace) -> Settings:
    program, *flags = shlex.split(args.cc) or [""]
    if not shutil.which(program):
        raise SetupError(f"there is no compiler {program!r}; name one with --cc")
    for tool in TOOLS.get(args.campaign, []):
        if not shutil.which(tool):
            raise SetupError(f"{tool} is not installed; run: apt-get install {tool}")
    if args.campaign == "csmith" and not csmith.HEADERS.is_dir():
        raise SetupError(f"there is no {csmith.HEADERS}; run: apt-get install libcsmith-dev")
    cc = [os.path.abspath(program) if "/" in program else program, *flags]
    directory = args.build.resolve() / "campaigns"
    return Settings(cc, args.plugin.resolve(), directory, args.jobs, args.verbose)


def ask_compiler(settings: Settings, *flags: str) -> str:
    return run([*settings.cc, *flags]).stdout.strip()


def all_cases(args: argparse.Namespace, settings: Settings) -> list[Case]:
    machine = ask_compiler(settings, "-dumpmachine")
    if not machine.startswith(os.uname().machine):
        raise SetupError(f"the campaigns need a native compiler, and this one is for {machine}")
    if args.campaign == "sanitizers":
        return sanitizers.cases(settings.plugin, machine)
    # A plugin that the compiler rejects would otherwise fail in every case.
    ask_compiler(settings, f"-fplugin={settings.plugin}", "-fsyntax-only", "-xc", os.devnull)
    if args.campaign == "torture":
        return gcc_tests.cases(settings.directory, machine, args.levels)
    if args.campaign == "csmith":
        return csmith.cases(range(args.seed, args.seed + args.programs))
    return list(options.cases(machine, args.programs, args.seed))


def select(cases: list[Case], patterns: Sequence[str] | None) -> list[Case]:
    if not cases:
        raise SetupError("there is nothing to run")
    for pattern in patterns or []:
        if not any(fnmatchcase(case.name, pattern) for case in cases):
            examples = f"{cases[0].name!r} to {cases[-1].name!r}"
            raise SetupError(f"no case matches {pattern!r}; their names run from {examples}")
    return [case for case in cases if any(fnmatchcase(case.name, p) for p in patterns or ["*"])]


def command_of(args: argparse.Namespace) -> list[str]:
    """The command that makes the same cases as ARGS."""
    command = [sys.argv[0], args.campaign, "--cc", args.cc, "--plugin", str(args.plugin)]
    command += ["--build", str(args.build)]
    if "seed" in args:
        command += ["--seed", str(args.seed), "--programs", str(args.programs)]
    return [*command, "--levels", *args.levels] if "levels" in args else command


def main(argv: Sequence[str]) -> int:
    args = parse_arguments(argv)
    try:
        settings = prepare(args)
        total = run_cases(settings, select(all_cases(args, settings), args.only), command_of(args))
    except (SetupError, CommandError, FetchError, OSError, ValueError) as error:
        print(f"campaign: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    idle = [name for name, count in count_passes(total.kinds["force"]).items() if not count]
    if idle:
        print(f"This run says nothing about {' or '.join(idle)}, which never fired.")
    return 1 if total.failed or not total.passed else 0
