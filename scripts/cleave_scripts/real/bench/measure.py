"""All that is measured of one package under one set of flags."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from cleave_scripts.real.build import Build
from cleave_scripts.support.errors import ScriptError

from .hot_loops import HotPlace, find_hot_places
from .programs import CLANG, POLLY, STOCK, Compiler, Program
from .speed import Outcome, Track

# Otherwise GCC may fuse a multiplication and an addition wherever a change brings them together.
EXACT = ("-ffp-contract=off",)
STRICT = ("-fno-fast-math", "-fno-unsafe-math-optimizations", "-fno-associative-math")
OWN, NATIVE, PROFILE, HARDENED = "own", "native", "profile", "hardened"
FLAG_SETS = {OWN: (), NATIVE: ("-O3", "-march=native"), PROFILE: ("-fprofile-use",), HARDENED: ()}
SPEED, CODE, COMPILE, LOOPS = "speed", "code", "compile", "loops"
COLUMNS = (SPEED, CLANG.name, POLLY.name, CODE, COMPILE, LOOPS)
SLOWEST = 0.97
# A workload that seems slower than that gets this many times the rounds, to settle its noise.
SETTLING = 3


@dataclass(frozen=True)
class Settings:
    cleave: Compiler
    columns: frozenset[str]
    extra_flags: tuple[str, ...]
    rounds: int


@dataclass(frozen=True)
class CheckCost:
    """The costs are times that the checks add, as fractions of the unchecked stock program's."""

    stock: float
    cleave: float
    speed_up: float  # Of the hardened program with cleave, over the unchecked stock one.

    @classmethod
    def of(cls, cleave: Outcome, unchecked_stock: Outcome, unchecked_cleave: Outcome) -> Self:
        """Each outcome is against the hardened stock program."""
        hardened = unchecked_stock.speed_up
        added = hardened / cleave.speed_up - hardened / unchecked_cleave.speed_up
        return cls(hardened - 1, added, cleave.speed_up / hardened)


@dataclass
class Measurement:
    """What was not asked for, or does not apply, is None or empty."""

    package: str
    flag_set: str
    workloads: list[str]
    cleave: dict[str, Outcome] = field(default_factory=dict)
    clang: dict[str, Outcome] = field(default_factory=dict)
    polly: dict[str, Outcome] = field(default_factory=dict)
    # Beside a hardened program, the same two without the checks.
    unchecked_stock: dict[str, Outcome] = field(default_factory=dict)
    unchecked_cleave: dict[str, Outcome] = field(default_factory=dict)
    # The workloads whose output differs only while the package's flags let GCC regroup sums.
    regrouped: list[str] = field(default_factory=list)
    code: float | None = None  # These two are cleave's over stock's.
    compile_time: float | None = None
    hot_places: list[HotPlace] = field(default_factory=list)

    @property
    def speeds(self) -> dict[str, dict[str, Outcome]]:
        """By the compiler's name, as tables and the chart give it."""
        return {"cleave": self.cleave, "Clang": self.clang, "Polly": self.polly}

    @property
    def check_costs(self) -> dict[str, CheckCost]:
        return {
            name: CheckCost.of(self.cleave[name], outcome, self.unchecked_cleave[name])
            for name, outcome in self.unchecked_stock.items()
        }


def stock_program(recorded: Build, flag_set: str, settings: Settings) -> Program:
    common = (*settings.extra_flags, *EXACT)
    trainer = Program(recorded, STOCK, ("-fprofile-generate", *common))
    flags = (*FLAG_SETS[flag_set], *common)
    return Program(
        recorded, STOCK, flags, trainer if flag_set == PROFILE else None, flag_set == HARDENED
    )


def differs_strictly(track: Track, cleave: Program, workload: str) -> bool:
    stock, cleave = (replace(it, flags=(*it.flags, *STRICT)) for it in (track.stock, cleave))
    return Track(stock, track.scratch).run([cleave], workload, rounds=1)[0].differs


def run_workloads(result: Measurement, track: Track, cleave: Program, settings: Settings) -> None:
    stock = track.stock
    columns: list[tuple[Program, dict[str, Outcome]]] = []
    if SPEED in settings.columns:
        columns.append((cleave, result.cleave))
        if stock.is_hardened:
            columns.append((replace(stock, is_hardened=False), result.unchecked_stock))
            columns.append((replace(cleave, is_hardened=False), result.unchecked_cleave))
    # Clang compiles no Fortran, and reads no profile of GCC's.
    has_peers = result.flag_set in (OWN, NATIVE) and not stock.has_fortran
    for compiler, column in (CLANG, result.clang), (POLLY, result.polly):
        if has_peers and compiler.name in settings.columns:
            peer = replace(stock, compiler=compiler)
            try:
                track.executable(peer, 0)
                columns.append((peer, column))
            except ScriptError as error:
                print(f"{peer} does not build, so its column stays empty: {error}", flush=True)
    for name in result.workloads if columns else ():
        outcomes = track.run([program for program, _ in columns], name, settings.rounds)
        for (_, column), outcome in zip(columns, outcomes, strict=True):
            column[name] = outcome
        if ours := result.cleave.get(name):
            if ours.speed_up < SLOWEST and settings.rounds > 1:
                for turn in range(settings.rounds, SETTLING * settings.rounds):
                    track.run_round([(cleave, ours)], name, turn)
            if ours.differs and stock.may_reassociate and not differs_strictly(track, cleave, name):
                ours.differs = False
                result.regrouped.append(name)


def measure(recorded: Build, flag_set: str, settings: Settings) -> Measurement:
    result = Measurement(recorded.project.name, flag_set, list(recorded.project.workloads))
    stock = stock_program(recorded, flag_set, settings)
    cleave = replace(stock, compiler=settings.cleave)
    if COMPILE in settings.columns:
        result.compile_time = cleave.compile_beside(stock)
    if CODE in settings.columns:
        result.code = cleave.code_bytes() / stock.code_bytes()
    with tempfile.TemporaryDirectory(dir=recorded.folder) as scratch:
        run_workloads(result, Track(stock, Path(scratch)), cleave, settings)
        if LOOPS in settings.columns and flag_set in (OWN, HARDENED):
            result.hot_places = find_hot_places(stock, cleave, Path(scratch))
    return result
