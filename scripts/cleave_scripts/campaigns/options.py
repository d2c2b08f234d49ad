"""The options that people combine with cleave, each tried on a share of the project's programs."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random

from . import procedures
from .build import Program
from .comparison import LATE_WARNINGS, Procedure, compile_and_run
from .corpus import own_program, runnable
from .runner import Case

# In these, all three passes are at work with default settings.
ALL_PASSES = own_program("all-passes.c", "-O2")
ONE_FUNCTION = own_program("one-function.c", "-O2")
FAULTS = own_program("faults.c", "-O2")
FLOATING = re.compile(r"float|double|real\b")
SMALL_BYTES = 1100


def any_program(_: Program) -> bool:
    return True


def has_header(program: Program) -> bool:
    return program.sources[0].suffix != ".f90"


def ignores_rounding(program: Program) -> bool:
    return not program.checks_itself or not FLOATING.search(program.sources[0].read_text())


def is_tiny(program: Program) -> bool:
    """With a collection after every pass, each function takes a second and each header more."""
    text = program.sources[0].read_text()
    return len(text) < SMALL_BYTES and not re.search(
        r"#include.*(harness|matrix|hardened|kern)", text
    )


@dataclass(frozen=True)
class Option:
    flags: str
    procedure: Procedure = compile_and_run
    suits: Callable[[Program], bool] = any_program
    always: Sequence[Program] = (ALL_PASSES,)
    compares: bool = False  # Whether the procedure finds more than that a program passes.
    share: float = 1  # Of the usual number of programs.

    def combine(self, program: Program) -> Program:
        flags = [*program.flags, *LATE_WARNINGS, *self.flags.split()]
        checks_itself = program.checks_itself and not self.compares
        return replace(program, flags=flags, checks_itself=checks_itself)


def sanitizer(name: str) -> Option:
    flags = f"-g1 -fsanitize={name} -fsanitize-recover=all"
    return Option(flags, procedures.sanitizer_reports, always=(ALL_PASSES, FAULTS), compares=True)


OPTIONS = {
    "debug": Option("-g", procedures.breakpoints),
    "lto": Option("-flto -g", procedures.link_time),
    "profile": Option("", procedures.profile_feedback),
    "coverage": Option("", procedures.coverage, compares=True),
    "asan": sanitizer("address"),
    "ubsan": sanitizer("undefined"),
    "tsan": replace(sanitizer("thread"), share=0.25),
    "openmp": Option("-fopenmp -ftree-parallelize-loops=2"),
    "wrapv": Option("-fwrapv"),
    "trapv": Option("-ftrapv"),
    "non-call-exceptions": Option("-fexceptions -fnon-call-exceptions"),
    "no-strict-aliasing": Option("-fno-strict-aliasing"),
    "fast-math": Option("-ffast-math", procedures.run_for_status, ignores_rounding),
    "m32": Option("-m32", procedures.run_for_status, ignores_rounding),
    "m32-sse": Option("-m32 -msse2 -mfpmath=sse"),
    "pch": Option("", procedures.header_with_plugin, has_header),
    "pch-stock": Option("", procedures.header_without_plugin, has_header),
    "gc": Option("", procedures.collecting_garbage, is_tiny, (ONE_FUNCTION,), share=0.25),
    "reproducible": Option("", procedures.reproducible),
    "warnings": Option("-Wall -Wextra -Wstringop-overflow=4", procedures.compile_only, share=2),
}


def cases(machine: str, count: int, seed: int) -> Iterator[Case]:
    """Deals the programs out in an order that SEED chooses, about COUNT to each option."""
    programs = runnable(machine)
    Random(seed).shuffle(programs)
    deck = cycle(programs)
    for name, option in OPTIONS.items():
        wanted = min(round(count * option.share), sum(map(option.suits, programs)))
        for program in [*option.always, *islice(filter(option.suits, deck), wanted)]:
            yield Case(name, f"{name}:{program.name}", option.combine(program), option.procedure)
