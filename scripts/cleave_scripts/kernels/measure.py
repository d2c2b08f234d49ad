"""Building and timing one suite at one set of flags."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cleave_scripts.support.builds import CLEAVE, STOCK, Build
from cleave_scripts.support.errors import ScriptError

from .compilers import MACROS, compiles
from .program import Program
from .report import Row, Table, cell_text
from .suites import Suite
from .timing import Executable, Result, race


def progress(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def applies(build: Build, program: Program) -> bool:
    if build.name in MACROS:
        return program.heeds(MACROS[build.name])
    # A plugin that does not load into one front end has failed; a peer may simply lack it.
    return build.name in (STOCK, CLEAVE) or compiles(build, program.language)


def compile_all(
    program: Program, builds: Sequence[Build], flags: Sequence[str], folder: Path
) -> tuple[dict[str, Executable], Row]:
    """The builds that compiled, and the results of those that did not."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = {
            build.name: pool.submit(
                program.compile, build, flags, Path(tempfile.mkdtemp(dir=folder))
            )
            for build in builds
        }
    executables = {STOCK: jobs.pop(STOCK).result()}
    failures = {}
    for name, job in jobs.items():
        try:
            executables[name] = job.result()
        except ScriptError as error:
            progress(f"{program.name}, {name}: {error}")
            failures[name] = Result(error=str(error))
    return executables, failures


def measure_program(
    program: Program, builds: Sequence[Build], flags: Sequence[str], rounds: int
) -> Iterator[tuple[str, Row]]:
    builds = [build for build in builds if applies(build, program)]
    with tempfile.TemporaryDirectory(prefix="cleave-bench-") as folder:
        executables, failures = compile_all(program, builds, flags, Path(folder))
        code = {name: program.machine_code(each) for name, each in executables.items()}
        for case, arguments in program.cases().items():
            same_code = {name for name in code if code[name][case] == code[STOCK][case]}
            try:
                results = race(executables, same_code, arguments, rounds)
            except ScriptError as error:
                raise ScriptError(f"the stock build of {case} failed: {error}") from error
            for name, result in results.items():
                if result.error:
                    progress(f"{case}, {name}: {result.error}")
            yield case, results | failures


def measure(suite: Suite, builds: Sequence[Build], flags: Sequence[str], rounds: int) -> Table:
    """BUILDS starts with the stock one."""
    table = Table(suite.name, flags, rounds, [build.name for build in builds[1:]])
    programs = []
    for program in suite.programs:
        if compiles(builds[0], program.language):
            programs.append(program)
        else:
            table.skipped.append(program.name)
    total = sum(len(program.cases()) for program in programs)
    progress(f"{suite.name}: {' '.join(flags)}")
    for program in programs:
        for case, row in measure_program(program, builds, flags, rounds):
            # Two kernels may differ only in their language.
            table.rows[f"{case} ({program.language})" if case in table.rows else case] = row
            cells = [f"{name} {cell_text(row[name])}" for name in table.builds if name in row]
            progress(f"  [{len(table.rows)}/{total}] {case:20} {'  '.join(cells)}".rstrip())
    return table
