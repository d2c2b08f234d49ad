"""One batch: the cases and compiler options of one seed, and the comparison of their results."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from .case import Case
from .generators import GENERATORS
from .toolchain import CommandError, Results, Toolchain, write_sources

# The phrase by which an `optimized` remark names each kind of transformation.
KINDS = {
    "distributed": r"distributed into",
    "reordered": r"reordered",
    "split": r"split at",
    "peeled": r"peeled",
    "interchanged": r"interchanged",
    "jammed": r"unrolled and jammed",
    "tiled": r"tiled",
    "versioned": r"versioned",
    "unchecked": r"removed \d+ check",
    "folded": r"removed a test|removed the case|constant query is true",
    "rebased": r"shared base",
}
REMARK = re.compile(r"^([^:\n]*):.*optimized: +cleave: (.*)$", re.MULTILINE)
REFERENCE_FLAGS = ["-O0", "-ffp-contract=off"]
SANITIZER_FLAGS = ["-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@dataclass(frozen=True)
class Settings:
    toolchain: Toolchain
    plugin: Path
    generators: Sequence[str]
    functions: int
    has_avx2: bool
    extra_flags: Sequence[str]
    sanitize: bool
    failures_directory: Path


@dataclass
class Tally:
    functions: int = 0
    transformed: int = 0  # Functions with a remark of one of the KINDS.
    trials: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    # Cases that the compiler gets wrong without the plugin too.
    stock_faults: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.functions += other.functions
        self.transformed += other.transformed
        self.trials += other.trials
        self.kinds += other.kinds
        self.failures += other.failures
        self.stock_faults += other.stock_faults


def make_cases(seed: int, generators: Sequence[str], count: int) -> list[Case]:
    weights = [GENERATORS[name].weight for name in generators]
    cases = []
    for number, kind in enumerate(Random(seed).choices(generators, weights, k=count)):
        name = f"{kind}_{seed}_{number}"
        cases.append(GENERATORS[kind].generate(name, Random(name)))
    return cases


def choose_flags(seed: int, has_avx2: bool) -> list[str]:
    rng = Random(f"flags {seed}")
    level = rng.choices(["-O3", "-O2", "-O1", "-Os"], [10, 10, 1, 1])[0]
    chances = {"-mavx2": 0.5, "-fwrapv": 0.1, "-fno-strict-aliasing": 0.1, "-fcompare-debug": 0.15}
    chosen = [flag for flag, chance in chances.items() if rng.random() < chance]
    usable = [flag for flag in chosen if has_avx2 or flag != "-mavx2"]
    return [level, "-ffp-contract=off", "-fchecking=2", *usable]


def first_difference(actual: list[str], expected: list[str], *excused: list[str]) -> str | None:
    """Describes the first trial whose result is neither the EXPECTED one nor an EXCUSED one."""
    for trial, (got, wanted) in enumerate(zip(actual, expected, strict=False)):
        if got != wanted and all(other[trial : trial + 1] != [got] for other in excused):
            return f"trial {trial} gave {got} instead of {wanted}"
    return None


class Batch:
    def __init__(self, seed: int, settings: Settings) -> None:
        self.seed = seed
        self.settings = settings
        self.toolchain = settings.toolchain
        self.tally = Tally()
        self.stock_flags = choose_flags(seed, settings.has_avx2)
        self.plugin_flags = [*self.stock_flags, f"-fplugin={settings.plugin}"]
        if seed % 4 != 0:
            self.plugin_flags.append("-fplugin-arg-cleave-force")
        self.plugin_flags += ["-fopt-info-optimized", *settings.extra_flags]

    def run(self) -> Tally:
        cases = make_cases(self.seed, self.settings.generators, self.settings.functions)
        self.tally.functions = len(cases)
        self.check(cases)
        return self.tally

    def check(self, cases: list[Case]) -> None:
        with TemporaryDirectory(prefix="cleave-fuzz-") as name:
            directory = Path(name)
            write_sources(cases, directory)
            try:
                remarks = self.toolchain.compile(directory, "kernel.c", self.plugin_flags)
            except CommandError as error:
                self.isolate_compiler_failure(cases, str(error))
                return
            self.count_remarks(remarks)
            self.compare(cases, directory)

    def isolate_compiler_failure(self, cases: list[Case], message: str) -> None:
        known = len(self.tally.failures)
        if len(cases) > 1:
            self.check(cases[: len(cases) // 2])
            self.check(cases[len(cases) // 2 :])
        if len(self.tally.failures) == known:
            errors = [line for line in message.splitlines() if "error" in line] or [message]
            self.tally.failures.append(self.save(cases, f"the compiler failed: {errors[0]}"))

    def count_remarks(self, remarks: str) -> None:
        transformed = set()
        for name, text in REMARK.findall(remarks):
            kinds = [kind for kind, phrase in KINDS.items() if re.search(phrase, text)]
            self.tally.kinds.update(kinds or ["other"])
            if kinds:
                transformed.add(name)
        self.tally.transformed += len(transformed)

    def results_with(self, flags: Sequence[str], directory: Path) -> Results:
        self.toolchain.compile(directory, "kernel.c", flags)
        return self.toolchain.execute(directory, flags)

    def compare(self, cases: list[Case], directory: Path) -> None:
        """Unoptimized code is the reference, since it is quick to build and shares no fault."""
        self.toolchain.compile(directory, "driver.c", ["-O0"])
        actual = self.toolchain.execute(directory)
        sanitizer = SANITIZER_FLAGS if self.settings.sanitize else []
        expected = self.results_with([*REFERENCE_FLAGS, *sanitizer], directory)
        stock = self.results_with(self.stock_flags, directory) if actual != expected else expected
        for case in cases:
            wanted, got = expected[case.name], actual[case.name]
            self.tally.trials += len(wanted) - wanted.count("-")
            if wanted[-1].startswith("died"):
                cause = f"the generator made a faulty program, which {wanted[-1]}"
                self.tally.failures.append(self.save([case], cause))
            elif difference := first_difference(got, wanted, stock[case.name]):
                self.tally.failures.append(self.save([case], difference))
            elif difference := first_difference(got, wanted):
                self.tally.stock_faults.append(self.save([case], difference))

    def save(self, cases: list[Case], cause: str) -> str:
        """Writes CASES out with a script that repeats the comparison, and returns a report."""
        directory = self.settings.failures_directory / cases[0].name
        write_sources(cases, directory)
        cc = shlex.join(self.toolchain.cc)
        script = directory / "reproduce"
        script.write_text(
            f"#!/bin/sh -e\n# Seed {self.seed}. Arguments go to the compilation with the plugin.\n"
            'cd "$(dirname "$0")"\n'
            f"{cc} -c driver.c runtime.c\n"
            f"{cc} {shlex.join(REFERENCE_FLAGS)} kernel.c driver.o runtime.o -lm -o expected\n"
            f'{cc} {shlex.join(self.plugin_flags)} "$@" kernel.c driver.o runtime.o -lm -o actual\n'
            "./expected trace >expected.txt 2>&1\n./actual trace >actual.txt 2>&1\n"
            "diff -U12 expected.txt actual.txt\n"
        )
        script.chmod(0o755)
        return f"seed {self.seed}, {cases[0].name}: {cause}\n  see {directory / 'kernel.c'}"
