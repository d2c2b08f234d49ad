"""Measure what cleave adds to the time and memory of compiling real projects.

Each compile command of a project's stock build runs again, with and without the plugin side by
side on one core. Fails if ordinary code takes 3% more time, or one of its files 4 MB more memory,
or if the geometric mean of the time over the packages of bench-real grows by more than 25%.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean

from cleave_scripts.support.cli import positive
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import load

from . import options
from .build import STOCK, Build
from .projects import BENCHMARKS, PROJECTS
from .race import Runner, Usage, race
from .records import Compilation

# For each project that is marked as ordinary code.
TIME_BAR = 0.03
KILOBYTES_BAR = 4096
# For the geometric mean over the packages of bench-real.
BENCHMARK_TIME_BAR = 0.25


@dataclass(frozen=True)
class Cost:
    name: str
    stock: Usage
    plugin: Usage

    @property
    def added_seconds(self) -> float:
        return self.plugin.seconds - self.stock.seconds

    @property
    def added_kilobytes(self) -> int:
        return self.plugin.kilobytes - self.stock.kilobytes


def time_growth(costs: Sequence[Cost]) -> float:
    return sum(each.added_seconds for each in costs) / sum(each.stock.seconds for each in costs)


def most_kilobytes(costs: Sequence[Cost]) -> int:
    return max(each.added_kilobytes for each in costs)


def mean_time_growth(projects: Iterable[Sequence[Cost]]) -> float:
    return geometric_mean(1 + time_growth(costs) for costs in projects) - 1


def missed_bars(name: str, costs: Sequence[Cost]) -> Iterator[str]:
    """Those for a project of ordinary code."""
    if time_growth(costs) > TIME_BAR:
        yield f"{name} takes more than {TIME_BAR:.0%} longer"
    if most_kilobytes(costs) > KILOBYTES_BAR:
        yield f"a file of {name} takes more than {KILOBYTES_BAR} KiB of added memory"


def replay(compilation: Compilation, flags: list[str], turn: int, scratch: Path) -> list[Usage]:
    folder = Path(compilation.directory)
    stock = Runner(compilation.writing_to(scratch / "stock.o"), folder)
    plugin = Runner([*compilation.writing_to(scratch / "plugin.o"), *flags], folder)
    return race([stock, plugin], turn, scratch)


def measure(stock: Build, args: argparse.Namespace) -> list[Cost]:
    stock.make()
    compilations = stock.compilations()[:: args.every]
    if not compilations:
        raise ScriptError(f"{stock}: the build compiled nothing")
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        flags = [*load(Path(shutil.copy(stock.plugin, scratch))), *args.flag]
        for turn, compilation in enumerate(compilations):
            if turn % 200 == 0:
                print(f"{stock.project.name}: file {turn + 1} of {len(compilations)}", flush=True)
            name = f"{stock.project.name} {Path(compilation.file).name}"
            costs.append(Cost(name, *replay(compilation, flags, turn, Path(scratch))))
    print(f"{stock.project.name}: {time_growth(costs):+.1%} of time", flush=True)
    return costs


def print_row(label: str, costs: Sequence[Cost]) -> None:
    seconds = sum(each.stock.seconds for each in costs)
    print(
        f"{label:14}{len(costs):6}{seconds:10.1f}{time_growth(costs):+9.1%}"
        f"{mean(each.added_kilobytes for each in costs):+10.0f}{most_kilobytes(costs):+10}"
    )


def print_worst(costs: Sequence[Cost], shown: int) -> None:
    print("most time added:")
    for cost in sorted(costs, key=lambda each: -each.added_seconds)[:shown]:
        print(f"  {cost.added_seconds:+7.3f} s of {cost.stock.seconds:7.3f}  {cost.name}")
    print("most memory added:")
    for cost in sorted(costs, key=lambda each: -each.added_kilobytes)[:shown]:
        print(f"  {cost.added_kilobytes:+7} KiB of {cost.stock.kilobytes:7}  {cost.name}")


def main() -> bool:
    parser = options.common_parser(__doc__)
    parser.add_argument("--every", type=positive, default=1, metavar="N", help="take each Nth file")
    parser.add_argument("--flag", action="append", default=[], help="added after -fplugin")
    parser.add_argument("--show", type=positive, default=10, help="files in each list")
    args = parser.parse_args()
    workspace = options.workspace_of(args)
    projects = options.projects_of(args, PROJECTS, BENCHMARKS)
    costs = {each.name: measure(Build(each, STOCK, workspace), args) for each in projects}
    everything = [cost for each in costs.values() for cost in each]
    print_worst(everything, args.show)
    print(f"{'':14}{'files':>6}{'stock s':>10}{'time':>9}{'mean KiB':>10}{'most KiB':>10}")
    for name, each in costs.items():
        print_row(name, each)
    print_row("all", everything)
    missed: list[str] = []
    for project in projects:
        if project.is_ordinary:
            missed += missed_bars(project.name, costs[project.name])
    if benchmarks := [costs[each.name] for each in projects if each.link]:
        growth = mean_time_growth(benchmarks)
        print(f"geometric mean over {len(benchmarks)} packages of bench-real: {growth:+.1%}")
        # The bar on a mean holds only for the whole benchmark.
        if growth > BENCHMARK_TIME_BAR and not args.projects:
            missed.append(f"that mean is above {BENCHMARK_TIME_BAR:+.0%}")
    for line in missed:
        print(f"FAIL: {line}")
    return not missed
