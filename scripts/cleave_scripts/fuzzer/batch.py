"""One batch: the cases of one seed, and the comparison of their results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from cleave_scripts.support.process import CommandError
from cleave_scripts.support.remarks import count_passes, find_remarks

from .case import Case
from .demands import Demand, needed_symbols, warnings_in, with_mirrors
from .failure import Failure
from .generators import GENERATORS
from .options import REFERENCE_FLAGS, SANITIZER_FLAGS, WARNING_FLAGS, choose_options
from .tally import DEFAULT, FORCE, Tally
from .toolchain import Results, Toolchain, write_sources

# What a board's memory leaves for the global arrays of a batch.
BOARD_STATIC_BYTES = 6 << 20


@dataclass(frozen=True)
class Settings:
    toolchain: Toolchain
    plugin: Path
    generators: Sequence[str]
    functions: int
    features: Sequence[str]
    bare_metal: bool
    extra_flags: Sequence[str]
    sanitize: bool
    failures_directory: Path


def make_cases(seed: int, generators: Sequence[str], count: int) -> list[Case]:
    """Cases in one dialect, which is drawn by the weights of its generators."""

    def draw(rng: Random, names: Sequence[str], count: int) -> list[str]:
        return rng.choices(names, [GENERATORS[name].weight for name in names], k=count)

    dialect = GENERATORS[draw(Random(f"dialect {seed}"), generators, 1)[0]].dialect
    fitting = [name for name in generators if GENERATORS[name].dialect == dialect]
    cases = []
    for number, kind in enumerate(draw(Random(seed), fitting, count)):
        name = f"{kind}_{seed}_{number}"
        cases.append(GENERATORS[kind].generate(name, Random(name)))
    return cases


def generator_of(case: Case) -> str:
    return case.name.rsplit("_", 2)[0]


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
        self.build = settings.toolchain.build
        self.cases = make_cases(seed, settings.generators, settings.functions)
        self.dialect = GENERATORS[generator_of(self.cases[0])].dialect
        self.options = choose_options(
            seed, self.dialect, settings.plugin, settings.features, settings.extra_flags
        )
        self.tally = Tally()
        self.share = self.tally.shares[FORCE if self.options.forced else DEFAULT]

    def run(self) -> Tally:
        room = BOARD_STATIC_BYTES // len(self.cases) * 4
        self.check([c for c in self.cases if not self.settings.bare_metal or c.static_bytes < room])
        return self.tally

    @contextmanager
    def sources(self, cases: Sequence[Case]) -> Iterator[Path]:
        with TemporaryDirectory(prefix="cleave-fuzz-") as name:
            write_sources(cases, Path(name), self.dialect)
            yield Path(name)

    def check(self, cases: list[Case]) -> None:
        with self.sources(cases) as directory:
            self.build.compile(directory, "-O0", "driver.c")
            try:
                output = self.build.compile(directory, *self.options.plugin, self.dialect.file)
            except CommandError as error:
                self.isolate_compiler_failure(cases, str(error))
                return
            symbols = needed_symbols(directory)
            actual = self.toolchain.execute(directory, self.dialect)
            # Unoptimized code is the reference, since it is quick to build and shares no fault.
            sanitizer = SANITIZER_FLAGS if self.settings.sanitize else []
            flags = [*REFERENCE_FLAGS, *self.dialect.flags, *WARNING_FLAGS, *sanitizer]
            of_source = warnings_in(self.build.compile(directory, *flags, self.dialect.file))
            expected = self.toolchain.execute(directory, self.dialect)
            self.compare_demands(cases, symbols | (warnings_in(output) - of_source), directory)
        ran = [case for case in cases if case.name in actual and case.name in expected]
        self.count(ran, output, expected)
        for case in ran:
            self.compare(case, actual[case.name], expected[case.name])

    def results_with(self, flags: Sequence[str], directory: Path) -> Results:
        self.build.compile(directory, *flags, self.dialect.file)
        return self.toolchain.execute(directory, self.dialect)

    def compare_demands(self, cases: list[Case], demands: set[Demand], directory: Path) -> None:
        """Fails for those of DEMANDS that the stock compiler does not make too."""
        if not demands:
            return
        output = self.build.compile(directory, *self.options.stock, self.dialect.file)
        of_stock = warnings_in(output) | with_mirrors(needed_symbols(directory))
        for demand in sorted(demands - of_stock):
            own = [case for case in cases if case.name == demand.case] or cases
            self.tally.failures.append(self.save(own, demand.description, demand.name))

    def isolate_compiler_failure(self, cases: list[Case], message: str) -> None:
        known = len(self.tally.failures) + len(self.tally.stock_faults)
        if len(cases) > 1:
            self.check(cases[: len(cases) // 2])
            self.check(cases[len(cases) // 2 :])
        if len(self.tally.failures) + len(self.tally.stock_faults) > known:
            return
        errors = [line for line in message.splitlines() if "error" in line.lower()] or [message]
        reports = self.tally.failures
        with self.sources(cases) as directory:
            self.build.compile(directory, *REFERENCE_FLAGS, *self.dialect.flags, self.dialect.file)
            try:
                self.build.compile(directory, *self.options.stock, self.dialect.file)
            except CommandError:
                reports = self.tally.stock_faults
        reports.append(self.save(cases, f"the compiler failed: {errors[0]}"))

    def count(self, cases: list[Case], output: str, results: Results) -> None:
        """A function counts only if at least one of its trials ran."""
        remarks = list(find_remarks(output))
        if "-fcompare-debug" in self.options.plugin:  # It compiles twice.
            remarks = remarks[: (len(remarks) + 1) // 2]
        for case in cases:
            trials = len(results[case.name]) - results[case.name].count("-")
            if not trials:
                continue
            own = [remark for remark in remarks if remark.file == case.name or len(cases) == 1]
            kinds = Counter(kind for remark in own for kind in remark.kinds)
            self.tally.trials += trials
            self.tally.levels[self.options.level] += 1
            self.share.functions[generator_of(case)] += 1
            self.share.transformed[generator_of(case)] += bool(kinds)
            self.share.passes.update(name for name, count in count_passes(kinds).items() if count)
            self.share.ids += kinds + Counter(it for remark in own for it in remark.details)

    def compare(self, case: Case, got: list[str], wanted: list[str]) -> None:
        if wanted[-1].startswith("died"):
            cause = f"the generator made a faulty program, which {wanted[-1]}"
            self.tally.failures.append(self.save([case], cause))
        elif difference := first_difference(got, wanted):
            with self.sources([case]) as directory:
                self.build.compile(directory, "-O0", "driver.c")
                stock = self.results_with(self.options.stock, directory)[case.name]
            if own := first_difference(got, wanted, stock):
                self.tally.failures.append(self.save([case], own))
            else:
                self.tally.stock_faults.append(self.save([case], difference))

    def save(self, cases: list[Case], cause: str, demand: str = "") -> str:
        """Writes CASES out, and returns a report."""
        directory = self.settings.failures_directory / cases[0].name
        failure = Failure(cases, self.dialect, self.toolchain, self.options, self.seed, demand)
        failure.save(directory)
        return f"seed {self.seed}, {cases[0].name}: {cause}\n  see {directory / self.dialect.file}"
