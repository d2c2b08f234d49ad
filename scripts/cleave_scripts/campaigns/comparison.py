"""The rule of every campaign: what works without the plugin works the same with it."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cleave_scripts.support.plugin import load
from cleave_scripts.support.remarks import SHOW_CHANGES, count_kinds

from .build import Build, Program, Stage, Stopped, Workspace

# The plugin's arguments.
MODES: dict[str, list[str]] = {"default": [], "force": ["force"]}
# The warnings that GCC gives after optimizing, and that a plugin can therefore provoke.
LATE_WARNINGS = [
    "-Warray-bounds=2",
    "-Wmaybe-uninitialized",
    "-Wstringop-overflow",
    "-Wuninitialized",
]
WARNING = re.compile(r"^(.*?:\d+):\d+: [Ww]arning: (?:.*\[(-W.*)\]|(.*))$", re.MULTILINE)
SHOWN_LINES = 12

# Puts a build through its paces, and returns what must be the same with and without the plugin.
Procedure = Callable[[Build], str]


def compile_and_run(build: Build) -> str:
    """Assembly that has been run already is not linked or run again."""
    assembly, outputs = build.compile(), build.workspace.outputs
    if assembly not in outputs:
        build.link()
        outputs[assembly] = build.run()
    return outputs[assembly]


@dataclass(frozen=True)
class Observation:
    stage: Stage
    text: str  # What the procedure returned, or why it stopped.
    kinds: Counter[str]
    complaints: set[str]


@dataclass
class Verdict:
    # The transformations made in each mode that passed. None did if the program fails as stock too.
    kinds: dict[str, Counter[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    excuse: str = ""  # How it fails without the plugin.


def warnings_in(diagnostics: str) -> set[str]:
    """By line and option, since the wording names compiler temporaries."""
    found = WARNING.findall(diagnostics)
    return {f"a warning at {place}: {option or text}" for place, option, text in found}


def abridged(text: str) -> str:
    lines = [line for line in text.splitlines() if ": optimized: " not in line]
    return "\n".join(lines[:SHOWN_LINES])


def fault_of(program: Program, seen: Observation, stock: Observation) -> str | None:
    if seen.stage < stock.stage:
        return abridged(seen.text)
    if stock.stage < Stage.FINISHED:
        return None
    # One that checks itself may print what varies, such as an address.
    if seen.text != stock.text and not program.checks_itself:
        lines = stock.text.splitlines(), seen.text.splitlines()
        return abridged(
            "\n".join(difflib.unified_diff(*lines, "stock", "cleave", lineterm="", n=0))
        )
    return abridged("\n".join(sorted(seen.complaints - stock.complaints))) or None


@dataclass
class Comparison:
    workspace: Workspace
    plugin: Path
    program: Program
    procedure: Procedure

    def observe(self, plugin_flags: list[str]) -> Observation:
        build = Build(self.workspace, self.program, plugin_flags)
        try:
            stage, text = Stage.FINISHED, self.procedure(build)
        except Stopped as stop:
            stage, text = stop.stage, str(stop)
        kinds = count_kinds(build.diagnostics)
        if kinds or not plugin_flags:
            build.complaints |= warnings_in(build.diagnostics)
        return Observation(stage, text, kinds, build.complaints)

    @cached_property
    def stock(self) -> Observation:
        return self.observe([])

    def judge(self, modes: Iterable[str] = MODES) -> Verdict:
        """A program that checks itself is compiled as stock only to judge a failure."""
        verdict = Verdict()
        if not self.program.checks_itself and self.stock.stage < Stage.FINISHED:
            return Verdict(excuse=abridged(self.stock.text))
        for mode in modes:
            seen = self.observe([*load(self.plugin, *MODES[mode]), SHOW_CHANGES])
            finished = seen.stage == Stage.FINISHED
            suspect = not finished or seen.complaints or not self.program.checks_itself
            if fault := suspect and fault_of(self.program, seen, self.stock):
                verdict.faults.append(f"{mode}: {fault}")
            elif finished:
                verdict.kinds[mode] = seen.kinds
            else:
                verdict.excuse = abridged(self.stock.text)
        return verdict
