"""Measure what cleave adds to the time and memory of compiling real projects.

Each compile command of a project's stock build runs again, with and without the plugin side by
side on one core. Fails if, over all the files, time grows by more than 3% or the sum of their peak
memory by more than 5%, or if a project's highest peak grows by more than 5%.
"""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import options
from .build import STOCK, Build
from .projects import CampaignError
from .race import Runner, Usage, race
from .records import Compilation

TIME_BAR = 0.03
MEMORY_BAR = 0.05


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


def memory_growth(costs: Sequence[Cost]) -> float:
    return sum(each.added_kilobytes for each in costs) / sum(each.stock.kilobytes for each in costs)


def peak_growth(costs: Sequence[Cost]) -> float:
    highest = max(each.stock.kilobytes for each in costs)
    return max(each.plugin.kilobytes for each in costs) / highest - 1


def within_bars(projects: Sequence[Sequence[Cost]]) -> bool:
    everything = [cost for costs in projects for cost in costs]
    memory = max(memory_growth(everything), *map(peak_growth, projects))
    return time_growth(everything) <= TIME_BAR and memory <= MEMORY_BAR


def replay(compilation: Compilation, flags: list[str], turn: int, scratch: Path) -> list[Usage]:
    folder = Path(compilation.directory)
    stock = Runner(compilation.writing_to(scratch / "stock.o"), folder)
    plugin = Runner([*compilation.writing_to(scratch / "plugin.o"), *flags], folder)
    return race([stock, plugin], turn, scratch)


def measure(stock: Build, args: argparse.Namespace) -> list[Cost]:
    stock.make()
    compilations = stock.compilations()[:: args.every]
    if not compilations:
        raise CampaignError(f"{stock}: the build compiled nothing")
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        flags = [f"-fplugin={shutil.copy(stock.plugin, scratch)}", *args.flag]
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
        f"{label:10}{len(costs):6}{seconds:10.1f}{time_growth(costs):+9.1%}"
        f"{memory_growth(costs):+11.1%}{peak_growth(costs):+14.1%}"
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
    parser.add_argument(
        "--every", type=options.positive, default=1, metavar="N", help="take each Nth file"
    )
    parser.add_argument("--flag", action="append", default=[], help="added after -fplugin")
    parser.add_argument("--show", type=options.positive, default=10, help="files in each list")
    args = parser.parse_args()
    workspace = options.workspace_of(args)
    projects = options.projects_of(args)
    costs = {each.name: measure(Build(each, STOCK, workspace), args) for each in projects}
    everything = [cost for each in costs.values() for cost in each]
    print_worst(everything, args.show)
    print(f"{'':10}{'files':>6}{'stock s':>10}{'time':>9}{'mean peak':>11}{'highest peak':>14}")
    for name, each in costs.items():
        print_row(name, each)
    print_row("all", everything)
    passed = within_bars(list(costs.values()))
    print(
        f"{'within' if passed else 'FAIL: past'} {TIME_BAR:.0%} of time, {MEMORY_BAR:.0%} of memory"
    )
    return passed
