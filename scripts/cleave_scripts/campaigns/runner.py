"""Running the cases of a campaign side by side, with progress, failures and totals shown."""

import multiprocessing
import re
import shlex
import shutil
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cleave_scripts.support.remarks import count_passes, describe

from .build import Program, Workspace
from .comparison import MODES, Comparison, Procedure, Verdict, compile_and_run

PROGRESS_SECONDS = 10


@dataclass(frozen=True)
class Settings:
    cc: Sequence[str]
    plugin: Path
    directory: Path  # For outside sources and the files of failed cases.
    jobs: int = 1
    verbose: bool = False


@dataclass(frozen=True)
class Case:
    group: str  # Totals are shown for each.
    name: str
    # A program, or what writes one in a given workspace.
    program: Program | Callable[[Workspace], Program]
    procedure: Procedure = compile_and_run
    # A pattern for a fault that docs/testing.md admits. It is shown, but the campaign passes.
    known_fault: str | None = None

    def is_known(self, verdict: Verdict) -> bool:
        pattern = self.known_fault
        return bool(pattern and verdict.faults and re.fullmatch(pattern, "\n".join(verdict.faults)))


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    known: int = 0
    skipped: int = 0  # They fail without the plugin too.
    changed: int = 0  # Of those that passed, in either mode.
    kinds: dict[str, Counter[str]] = field(default_factory=lambda: {m: Counter() for m in MODES})

    def add(self, case: Case, verdict: Verdict) -> None:
        if case.is_known(verdict):
            self.known += 1
        elif verdict.faults:
            self.failed += 1
        elif verdict.excuse:
            self.skipped += 1
        else:
            self.passed += 1
            self.changed += any(verdict.kinds.values())
            for mode, kinds in verdict.kinds.items():
                self.kinds[mode] += kinds

    def __str__(self) -> str:
        return (
            f"{self.passed} passed ({self.changed} changed by cleave), {self.failed} failed, "
            f"{self.skipped} fail without the plugin too"
        ) + (f", {self.known} with a known fault" if self.known else "")

    def by_pass(self) -> str:
        totals = {mode: count_passes(kinds) for mode, kinds in self.kinds.items()}
        return "; ".join(
            f"{mode}: " + ", ".join(f"{count} {name}" for name, count in counts.items())
            for mode, counts in totals.items()
        )


def failure_directory(settings: Settings, case: Case) -> Path:
    return settings.directory / "failures" / re.sub(r"[^\w.+-]+", "_", case.name)


def try_case(settings: Settings, case: Case) -> Verdict:
    with TemporaryDirectory(prefix="cleave-campaign-") as name:
        workspace = Workspace(settings.cc, Path(name))
        program = case.program if isinstance(case.program, Program) else case.program(workspace)
        verdict = Comparison(workspace, settings.plugin, program, case.procedure).judge()
        if verdict.faults:
            (workspace.directory / "commands").write_text("\n".join([*workspace.log, ""]))
            shutil.copytree(name, failure_directory(settings, case), dirs_exist_ok=True)
    return verdict


def report(settings: Settings, command: Sequence[str], case: Case, verdict: Verdict) -> None:
    if verdict.faults:
        outcome = "KNOWN" if case.is_known(verdict) else "FAIL"
        lines = [f"{outcome}: {case.name}", *"\n".join(verdict.faults).splitlines()]
        lines.append(f"again: {shlex.join([*command, '--only', case.name])}")
        lines.append(f"files and commands: {failure_directory(settings, case)}")
    elif verdict.excuse and settings.verbose:
        lines = [f"fails without the plugin too: {case.name}", *verdict.excuse.splitlines()]
    else:
        return
    print("\n    ".join(lines), flush=True)


def try_cases(settings: Settings, cases: Sequence[Case]) -> Iterator[tuple[Case, Verdict]]:
    # The parent alone answers an interrupt, and ends the workers.
    ignore_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.Pool(settings.jobs, ignore_interrupts) as pool:
        yield from zip(cases, pool.imap(partial(try_case, settings), cases), strict=True)


def run_cases(settings: Settings, cases: Sequence[Case], command: Sequence[str]) -> Tally:
    """Shows the totals even if interrupted. COMMAND makes the same cases, to repeat a failure."""
    total = Tally()
    groups: defaultdict[str, Tally] = defaultdict(Tally)
    last_shown = time.monotonic()
    try:
        for done, (case, verdict) in enumerate(try_cases(settings, cases), 1):
            total.add(case, verdict)
            groups[case.group].add(case, verdict)
            report(settings, command, case, verdict)
            if time.monotonic() - last_shown >= PROGRESS_SECONDS:
                last_shown = time.monotonic()
                print(f"[{done}/{len(cases)}] {total}", flush=True)
    finally:
        for group, tally in groups.items():
            print(f"{group}: {tally}\n    {tally.by_pass()}")
        for mode, kinds in total.kinds.items():
            print(f"{mode}: {describe(kinds)}")
        print(total)
    return total
