"""A project's workloads: that each build prints what the stock one does, and how fast."""

import filecmp
import shutil
import tempfile
from pathlib import Path
from statistics import median

from cleave_scripts.support.errors import ScriptError

from .build import Build, limited_shell
from .race import Runner, race


def runner_for(build: Build, workload: str) -> Runner:
    return Runner(limited_shell(build.project.workloads[workload]), build.tree, build.environment)


def speed_ups(stock: Build, build: Build, workload: str, rounds: int) -> list[float]:
    """Stock's time over BUILD's in each round. Fails unless the two print the same."""
    runners = [runner_for(each, workload) for each in (stock, build)]
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for turn in range(rounds):
            before, after = race(runners, turn, Path(scratch))
            if not before.output.stat().st_size:
                raise ScriptError(f"{stock}: {workload} prints nothing")
            if not filecmp.cmp(before.output, after.output, shallow=False):
                command = build.project.workloads[workload]
                raise ScriptError(f"{build}: prints other results than stock: {command}")
            ratios.append(before.seconds / after.seconds)
    return ratios


def instructions(runner: Runner) -> int | None:
    """None without perf, or where the processor's counters are hidden, as in many guests."""
    if not shutil.which("perf"):
        return None
    with tempfile.NamedTemporaryFile("r") as report:
        perf = ["perf", "stat", "-x,", "-e", "instructions:u", "-o", report.name]
        runner.under(*perf).start().wait()
        return counted_events(report.read())


def counted_events(report: str) -> int | None:
    """The total in the output of `perf stat -x,`, which has a line for each kind of core."""
    counts = [line.partition(",")[0] for line in report.splitlines()]
    return sum(int(count) for count in counts if count.isdigit()) or None


def describe_speed(stock: Build, build: Build, workload: str, rounds: int) -> str:
    ratios = speed_ups(stock, build, workload, rounds)
    text = f"{median(ratios):.2f} times the speed ({min(ratios):.2f} to {max(ratios):.2f})"
    before = instructions(runner_for(stock, workload))
    if before and (after := instructions(runner_for(build, workload))):
        text += f", {after / before - 1:+.1%} instructions"
    return text
