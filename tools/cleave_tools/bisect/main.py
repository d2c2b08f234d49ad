"""Finds the first of cleave's transformations that makes COMMAND fail.

COMMAND must compile everything with -fplugin=cleave each time it runs, test the result, and exit
with 0 only if the test passes. It is run as given, with no shell, and with ccache turned off.
"""

import argparse
import math
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ..report.advice import by_id, released_ids
from ..report.outline import FORTRAN_FILE
from ..text import complain, decode, function_names, printable, shown_path, whole_number
from .runs import Change, Run, Runner, Stop
from .search import Finding, Search

EXAMPLES = """examples:
  cleave-bisect -- make -B -j8 check
  cleave-bisect --timeout 600 -- sh -c 'ninja -C build clean && ninja -C build test'
"""
OUTPUT_LINES = 12


def seconds(text: str) -> float:
    number = float(text)
    if not 0 < number < math.inf:
        raise argparse.ArgumentTypeError(f"needs a number of seconds above 0, not {text!r}")
    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [--timeout SECONDS] [--confirm N] -- COMMAND [ARGUMENT...]",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help="stop a run that takes longer, and count it as a failure (default: no limit)",
    )
    parser.add_argument(
        "--confirm",
        type=whole_number,
        default=2,
        metavar="N",
        help="repeat the last passing and the first failing run N times (default: 2)",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.command[:1] == ["--"]:
        del args.command[0]
    if not args.command:
        parser.error("give the command that builds and tests, after --")
    return args


def pass_to_disable(change: Change) -> str:
    """The loop pass removes checks for as long as `fold` is on, even if it is off itself."""
    ids = change.ids or released_ids(change.pass_name, True, change.remark or "")
    switches = (by_id()[id_].disabled_by for id_ in ids if id_ in by_id())
    return next(filter(None, switches), change.pass_name)


def remark_line(change: Change) -> str:
    if change.place is None:
        return f"the compiler stopped in cleave-{change.pass_name} before its remark"
    file, line, column = change.place
    return f"{shown_path(file)}:{line}:{column}: optimized: cleave: {change.remark}"


def remedy(change: Change) -> str:
    step = f"compile {shown_path(change.unit)}" if change.unit else "link"
    return f"{step} with -fplugin-arg-cleave-disable={pass_to_disable(change)} after -fplugin"


def describe(finding: Finding) -> list[str]:
    function = finding.step.function
    name = function_names([function.symbol])[function.symbol]
    where = f"'{name}' ({shown_path(function.file)}:{function.line})"
    remedies = [", and ".join(sorted({remedy(change) for change in finding.changes}))]
    if not FORTRAN_FILE.search(function.file):  # Fortran has no CLEAVE_OFF.
        remedies.insert(0, f"include <cleave.h> and write CLEAVE_OFF before the function {where}")
    return [
        f"The command first fails with transformation {finding.position:,} of {finding.total:,}, "
        f"in {where}:",
        "",
        *sorted({f"  {remark_line(change)}" for change in finding.changes}),
        "",
        "To switch it off:",
        *(f"  {'or ' if index else ''}{text}" for index, text in enumerate(remedies)),
        "",
        "With cleave off in that function and on everywhere else, the command "
        + ("passes." if finding.is_only_function else "still fails: switch it off, and run again."),
        "Likely causes: undefined behaviour (try -fsanitize=address,undefined), multiply-adds that",
        "GCC fuses differently (try -ffp-contract=off), or else a fault in cleave.",
    ]


def show_progress(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


def show_output(run: Run) -> None:
    if lines := decode(run.output.read_bytes()).splitlines()[-OUTPUT_LINES:]:
        show_progress(f"\nThe end of the output of the run that {run.outcome}:\n")
        show_progress("".join(f"  | {printable(line.expandtabs())}\n" for line in lines) + "\n")


def bisect(args: argparse.Namespace, directory: Path) -> int:
    runner = Runner(args.command, args.timeout, directory)
    try:
        finding = Search(runner, args.confirm, show_progress).find()
    except Stop as stop:
        if stop.run:
            show_output(stop.run)
        complain(str(stop))
        return 1
    show_output(finding.failure)
    print("\n".join(map(printable, describe(finding))), flush=True)
    show_progress("\nThe build now lacks some transformations: rebuild it before you use it.\n")
    return 0


def main() -> int:
    args = parse_arguments()
    # The command has a session of its own, so it is ended from here.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        with TemporaryDirectory(prefix="cleave-bisect-", ignore_cleanup_errors=True) as directory:
            return bisect(args, Path(directory).resolve())
    except KeyboardInterrupt:
        return 130
