"""Time real programs with and without cleave, and write tables of the results.

Fails if a package does not build or run, if a workload prints other results with the plugin, or if
a bar of docs/benchmarks.md is missed. A build that has been made before is not made again.

The columns are `speed`, stock's time over cleave's; `clang` and `polly`, the same for Clang
without and with Polly; `code` and `compile`, the growth of executable sections and of compile time;
and `loops`, where the stock program spends its time, by perf, with cleave's remark on each. A
workload below the bar is timed again with three times the rounds. The cost of checks is the time
that they add under one compiler, as a share of the unchecked stock program's, so that a gain
elsewhere does not count towards it. A chart of the first set's speeds is written beside the tables.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from cleave_scripts.real import options
from cleave_scripts.real.build import STOCK, Build
from cleave_scripts.real.projects import BENCHMARKS, Project
from cleave_scripts.support.cli import positive
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import argument_flags

from . import bars, tables
from .chart import chart
from .inputs import make_inputs
from .measure import COLUMNS, FLAG_SETS, LOOPS, NATIVE, OWN, Measurement, Settings, measure
from .programs import CLANG, CLANG_COMMAND, POLLY, Compiler


def list_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.replace(",", " ").split()
        if not names or not set(names) <= set(choices):
            raise argparse.ArgumentTypeError(f"expected some of {','.join(choices)}, not {text!r}")
        return list(dict.fromkeys(names))

    return parse


def parse_arguments() -> argparse.Namespace:
    parser = options.common_parser(__doc__)
    add = parser.add_argument
    add(
        "--sets",
        type=list_of(FLAG_SETS),
        default=[OWN, NATIVE],
        help=f"of flags: some of {','.join(FLAG_SETS)}; default: {OWN},{NATIVE}",
    )
    add(
        "--columns",
        type=list_of(COLUMNS),
        default=COLUMNS,
        help=f"some of {','.join(COLUMNS)}; default: all",
    )
    add("--flag", action="append", default=[], help="added for every compiler, as --flag=-fPIC")
    add("--argument", action="append", default=[], help="for the plugin, as --argument=force")
    add("--rounds", type=positive, default=4, help="of each timing; default: 4")
    add("--show", type=positive, default=30, help="hot loops; default: 30")
    add("--output", type=Path, help="for the tables; default: WORK/bench-real.md")
    return parser.parse_args()


def measure_all(
    projects: Sequence[Project], args: argparse.Namespace, plugin: Path
) -> tuple[list[Measurement], list[str]]:
    """The measurements, and a line for each package that gave none."""
    workspace = options.workspace_of(args)
    arguments = tuple(argument_flags(plugin, *args.argument))
    cleave = Compiler("cleave", arguments, plugin=plugin)
    settings = Settings(cleave, frozenset(args.columns), tuple(args.flag), args.rounds)
    make_inputs(workspace.inputs)
    results, failures = [], []
    for project in projects:
        recorded = Build(project, STOCK, workspace)
        try:
            recorded.make()
            recorded.finish("prepare", project.prepare)
            for flag_set in args.sets:
                results.append(measure(recorded, flag_set, settings))
                for row in tables.package_rows(results[-1]):
                    print(f"  {flag_set}: {'  '.join(filter(None, row))}", flush=True)
        except ScriptError as error:
            print(f"FAIL: {error}", flush=True)
            failures.append(
                f"{project.name} failed; to repeat: make bench-real PROJECTS={project.name}"
            )
    return results, failures


def main() -> bool:
    args = parse_arguments()
    projects = options.projects_of(args, BENCHMARKS)
    needs = {CLANG.name: CLANG_COMMAND, POLLY.name: CLANG_COMMAND, LOOPS: "perf"}
    options.require_tools([needs[each] for each in args.columns if each in needs], "bench-real")
    # A copy, so that every figure is of one plugin even if it is rebuilt meanwhile.
    with tempfile.TemporaryDirectory() as scratch:
        plugin = Path(shutil.copy(args.build / "cleave.so", scratch))
        results, failures = measure_all(projects, args, plugin)
    failures += bars.wrong_results(results)
    parts = []
    for flag_set in args.sets:
        if chosen := [each for each in results if each.flag_set == flag_set]:
            parts.append(tables.section(chosen, args.show))
            missed = bars.missed_bars(chosen, is_whole=not args.projects)
            failures += (f"{line} ({flag_set})" for line in missed)
    output = args.output or options.workspace_of(args).folder / "bench-real.md"
    output.write_text("\n".join(parts))
    if timed := [each for each in results if each.flag_set == args.sets[0] and each.cleave]:
        output.with_suffix(".svg").write_text(chart(timed))
    print("", *parts, f"the tables are in {output}", sep="\n")
    for failure in failures:
        print(f"FAIL: {failure}")
    return not failures
