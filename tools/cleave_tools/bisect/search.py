"""The search for the shortest list of transformations, from the start of all, that fails.

Transformations are ordered by file, by function and by their order within the function, so the
order in which a build compiles does not matter. Allowing the first N is sound within a function,
where each depends only on those before it.

1. The command must pass with none, and fail with all. That run lists them.
2. A binary search finds the first that makes it fail.
3. Both sides of the answer are run again, since a flaky command leads the search anywhere.
4. One more run tells whether it is enough to turn cleave off in that function.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ..text import counted, shown_path
from .runs import UNLIMITED, Change, Function, Run, Runner, Step, Stop

REBUILD = "It must compile everything each time, as `make -B` or `make clean all` does."


@dataclass
class Finding:
    step: Step
    position: int  # From 1.
    total: int
    changes: list[Change]  # One for each compilation that makes the step.
    failure: Run
    is_only_function: bool  # Whether the command passes with all but this function's.


class Search:
    def __init__(self, runner: Runner, confirmations: int, show: Callable[[str], None]) -> None:
        self.runner = runner
        self.confirmations = confirmations
        self.show = show
        self.steps: list[Step] = []
        # The files with transformations that a whole build compiles.
        self.units: set[str | None] = set()

    def find(self) -> Finding:
        failure = self._check_extremes()
        good, bad = 0, len(self.steps)
        while bad - good > 1:
            middle = (good + bad) // 2
            left = counted((bad - good - 1).bit_length(), "step")
            run = self._run_first(middle, f", about {left} left")
            if run.passed:
                good = middle
            else:
                bad, failure = middle, run
        for _ in range(self.confirmations):
            self._confirm(good, passes=True)
            failure = self._confirm(bad, passes=False)
        step = self.steps[bad - 1]
        if step not in failure.made:
            raise Stop(
                "the command is flaky: it failed without making the transformation that it "
                "seemed to depend on.",
                failure,
            )
        is_only = self._passes_without(step.function)
        return Finding(step, bad, len(self.steps), failure.made[step], failure, is_only)

    def _run(self, title: str, allowed: dict[Function, int], others: int = 0) -> Run:
        self.show(f"run {self.runner.count + 1}: {title} ... ")
        outcome = "stopped"
        try:
            run = self.runner.run(allowed, others)
            outcome = run.outcome
        finally:
            self.show(f"{outcome}\n")
        if self.runner.count > 1:
            self._check_rebuilt(run)
        self.units |= run.units
        return run

    def _run_first(self, count: int, note: str) -> Run:
        allowed = {step.function: step.number for step in self.steps[:count]}
        return self._run(f"the first {count:,} of {len(self.steps):,}{note}", allowed)

    def _check_rebuilt(self, run: Run) -> None:
        """A run that fails may have stopped early, but one that passes has compiled everything."""
        if run.passed and not run.compilations:
            raise Stop(f"the command compiled nothing this time. {REBUILD}", run)
        if run.passed and (missing := self.units - run.units):
            unit = min(missing, key=str)
            what = f"compile {shown_path(unit)}" if unit else "link"
            raise Stop(
                f"the command did not {what} again. {REBUILD} Its sources must keep their paths."
            )

    def _check_extremes(self) -> Run:
        """Lists the steps, and returns the run that made them all."""
        none = self._run("no transformations", {})
        if not none.compilations:
            raise Stop(
                "no compiler loaded the plugin. The command must compile with -fplugin=cleave, on "
                f"this machine, and hand its environment on to the compiler. {REBUILD}",
                None if none.passed else none,
            )
        if not none.passed:
            raise Stop(
                "the command fails with no transformation at all, so none of them is the cause. "
                "If it passes without the plugin, try -fplugin-arg-cleave-disable=PASS for each "
                "of distribute, fold and address.",
                none,
            )
        everything = self._run("all transformations", {}, UNLIMITED)
        self.steps = sorted(everything.made)
        if not self.steps and everything.passed:
            raise Stop(
                "cleave made no transformation, and the command passes. With -flto, the link "
                f"needs -fplugin too. {REBUILD}"
            )
        if not self.steps:
            raise Stop(
                "the command is flaky: it passed and then failed, and cleave made no "
                "transformation either time.",
                everything,
            )
        if everything.passed:
            raise Stop(
                f"the command passes with all {counted(len(self.steps), 'transformation')}, so "
                "there is nothing to find. It must exit with a status other than 0 when the test "
                f"fails. {REBUILD}"
            )
        return everything

    def _confirm(self, count: int, passes: bool) -> Run:
        run = self._run_first(count, ", again")
        if run.passed != passes:
            raise Stop(
                f"the command is flaky: with the same {counted(count, 'transformation')} it has "
                "both passed and failed. Have it repeat its test until the result is sure.",
                None if run.passed else run,
            )
        return run

    def _passes_without(self, culprit: Function) -> bool:
        """CLEAVE_OFF would cover the clones and instances of a function, which share its line."""
        copies = {
            step.function: 0
            for step in self.steps
            if (step.function.file, step.function.line) == (culprit.file, culprit.line)
        }
        return self._run("all but those of that function", copies, UNLIMITED).passed
