"""The project's own test programs, as inputs for the campaigns."""

import re
from collections.abc import Iterator
from pathlib import Path

from cleave_scripts import ROOT

from .build import Program
from .directives import read_directives

TESTSUITE = ROOT / "testsuite"
PROGRAMS = TESTSUITE / "campaigns" / "programs"
SUFFIXES = (".c", ".cc", ".f90")
FORCE = "-fplugin-arg-cleave-force"
COMMON_FLAGS = ["-fchecking=2", "-ffp-contract=off", f"-I{ROOT / 'include'}"]
# A kernel's elements, and the milliseconds for which it is timed.
KERNEL_ARGUMENTS = ["4000", "0"]
# These tests fail by design under options that keep a pass from its work.
EXPECTS_FAILURE = re.compile(r"dg-shouldfail|support/queries\.h|cleave_constant_p")


def sources_under(directory: Path) -> list[Path]:
    files = (path for path in directory.rglob("*") if path.suffix in SUFFIXES)
    return sorted(path for path in files if path.parent.name != "support")


def name_of(source: Path) -> str:
    return str(source.relative_to(TESTSUITE))


def own_program(name: str, *flags: str) -> Program:
    return Program(name, [PROGRAMS / name], [*COMMON_FLAGS, *flags])


def compiler_tests(machine: str) -> Iterator[tuple[Program, bool]]:
    """Each DejaGnu input with its options, but for `force`, and whether it is one to run."""
    for test in sources_under(TESTSUITE / "cleave.dg"):
        directives = read_directives(test, machine)
        flags = [flag for flag in ["-O2", *directives.flags([])] if flag != FORCE]
        sources = [test, *directives.additional_sources]
        runs = directives.action == "run" or test.parent.name == "traps"
        yield Program(name_of(test), sources, [*COMMON_FLAGS, *flags]), runs


def kernels() -> Iterator[Program]:
    """The C and C++ benchmarks, which print a hash of their results."""
    for number, source in enumerate(sources_under(TESTSUITE / "kernels")):
        if source.parent.name != "kernels" and source.suffix != ".f90":
            flags = [*COMMON_FLAGS, "-O3" if number % 2 else "-O2"]
            if source.suffix == ".cc":
                flags.append("-std=c++20")
            yield Program(
                name_of(source), [source], flags, KERNEL_ARGUMENTS, checks_itself=False, timed=True
            )


def runnable(machine: str) -> list[Program]:
    """The programs that should run well whatever cleave does to them, and without it."""
    programs = list(kernels())
    for program, runs in compiler_tests(machine):
        text = program.sources[0].read_text()
        tuned = any(flag.startswith(("-fplugin", "-flto")) for flag in program.flags)
        if not runs or tuned or EXPECTS_FAILURE.search(text):
            continue
        if re.search(r"link_error|support/rule\.h", text):
            sources = [*program.sources, PROGRAMS / "link-error.c"]
            program = Program(program.name, sources, program.flags)
        programs.append(program)
    return programs
