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

from cleave_scripts.support import cli
from cleave_scripts.support.cli import natural
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import require_built, require_loadable
from cleave_scripts.support.process import output_of
from cleave_scripts.support.remarks import count_passes

from . import csmith, gcc_tests, options, sanitizers
from .runner import Case, Settings, run_cases

# What each campaign runs besides the compiler. Debian's packages have the same names.
TOOLS = {"csmith": ["csmith"], "options": ["gdb"]}


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    cli.add_compiler(common)
    cli.add_jobs(common)
    add = common.add_argument
    add("--build", type=Path, default=Path("build"), help="make's BUILD, for sources and failures")
    add("--only", action="append", metavar="PATTERN", help="cases by name; may be repeated")
    add("--verbose", action="store_true", help="show the cases that fail without the plugin too")

    parser = cli.new_parser(__doc__)
    campaigns = parser.add_subparsers(dest="campaign", required=True)

    def campaign(name: str, summary: str | None) -> argparse.ArgumentParser:
        return campaigns.add_parser(
            name,
            parents=[common],
            help=(summary or "").partition("\n\n")[0],
            description=summary,
            formatter_class=cli.HelpWithDefaults,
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
    return parser.parse_args()


def prepare(args: argparse.Namespace) -> Settings:
    require_built(args.plugin)
    if not shutil.which(args.cc[0]):
        raise ScriptError(f"there is no compiler {args.cc[0]!r}; name one with --cc")
    for tool in TOOLS.get(args.campaign, []):
        if not shutil.which(tool):
            raise ScriptError(f"{tool} is not installed; run: apt-get install {tool}")
    if args.campaign == "csmith" and not csmith.HEADERS.is_dir():
        raise ScriptError(f"there is no {csmith.HEADERS}; run: apt-get install libcsmith-dev")
    directory = args.build.resolve() / "campaigns"
    return Settings(args.cc, args.plugin.resolve(), directory, args.jobs, args.verbose)


def all_cases(args: argparse.Namespace, settings: Settings) -> list[Case]:
    machine = output_of([*settings.cc, "-dumpmachine"]).strip()
    if not machine.startswith(os.uname().machine):
        raise ScriptError(f"the campaigns need a native compiler, and this one is for {machine}")
    if args.campaign == "sanitizers":
        return sanitizers.cases(settings.plugin, machine)
    require_loadable(settings.cc, settings.plugin)
    if args.campaign == "torture":
        return gcc_tests.cases(settings.directory, machine, args.levels)
    if args.campaign == "csmith":
        return csmith.cases(range(args.seed, args.seed + args.programs))
    return list(options.cases(machine, args.programs, args.seed))


def select(cases: list[Case], patterns: Sequence[str] | None) -> list[Case]:
    if not cases:
        raise ScriptError("there is nothing to run")
    for pattern in patterns or []:
        if not any(fnmatchcase(case.name, pattern) for case in cases):
            examples = f"{cases[0].name!r} to {cases[-1].name!r}"
            raise ScriptError(f"no case matches {pattern!r}; their names run from {examples}")
    return [case for case in cases if any(fnmatchcase(case.name, p) for p in patterns or ["*"])]


def command_of(args: argparse.Namespace) -> list[str]:
    """The command that makes the same cases as ARGS."""
    command = [sys.argv[0], args.campaign, "--cc", shlex.join(args.cc)]
    command += ["--plugin", str(args.plugin), "--build", str(args.build)]
    if "seed" in args:
        command += ["--seed", str(args.seed), "--programs", str(args.programs)]
    return [*command, "--levels", *args.levels] if "levels" in args else command


def main() -> bool:
    args = parse_arguments()
    settings = prepare(args)
    total = run_cases(settings, select(all_cases(args, settings), args.only), command_of(args))
    idle = [name for name, count in count_passes(total.kinds["force"]).items() if not count]
    if idle:
        print(f"This run says nothing about {' or '.join(idle)}, which never fired.")
    return total.passed > 0 and not total.failed
