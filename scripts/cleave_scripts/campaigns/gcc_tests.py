"""GCC's own tests that run, from Debian's gcc-12-source, with GCC checking the plugin's work.

They are all of gcc.c-torture/execute, and those of gcc.dg/vect, graphite and tree-ssa that run.
Their scans of dumps are not made. Tests for other processors fail without the plugin too.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cleave_scripts.support.debian import Package, unpack

from .build import Program
from .comparison import LATE_WARNINGS
from .directives import read_directives
from .runner import Case

EXECUTE = "gcc.c-torture/execute"
VECT, GRAPHITE, TREE_SSA = "gcc.dg/vect", "gcc.dg/graphite", "gcc.dg/tree-ssa"
# What those tests include from elsewhere.
INCLUDED = ("gcc.dg/*.h", "gcc.dg/torture/pr59651.c")
PACKAGE = Package(
    "gcc-12-source",
    "binary",
    "usr/src/gcc-12/gcc-12*.tar.xz",
    tuple(f"*/gcc/testsuite/{part}" for part in (EXECUTE, VECT, GRAPHITE, TREE_SSA, *INCLUDED)),
)
COMMON_FLAGS = ["-fchecking=2", *LATE_WARNINGS]

# The options that GCC's drivers give to the tests whose paths match.
DRIVER_FLAGS = {
    f"{EXECUTE}/builtins/": "-fno-tree-dse -fno-tree-loop-distribute-patterns -fno-tracer "
    "-fno-ipa-ra -fno-inline-functions",
    f"{EXECUTE}/ieee/": "-fno-inline",
    f"{VECT}/": "-O2 -ftree-vectorize -fno-tree-loop-distribute-patterns -fno-vect-cost-model",
    f"{VECT}/.*fast-math-": "-ffast-math",
    f"{VECT}/no-math-errno-": "-ffast-math -fno-math-errno",
    f"{VECT}/no-trapping-math-": "-fno-trapping-math",
    f"{VECT}/wrapv-": "-fwrapv",
    f"{VECT}/trapv-": "-ftrapv",
    f"{VECT}/no-scevccp-": "-fno-tree-scev-cprop",
    f"{VECT}/no-tree-reassoc-": "-fno-tree-reassoc",
    f"{VECT}/no-vfa-": "--param=vect-max-version-for-alias-checks=0",
    f"{VECT}/O1-": "-O1",
    f"{VECT}/O3-": "-O3",
    f"{VECT}/Os-": "-Os",
    f"{GRAPHITE}/": "-O2",
    f"{GRAPHITE}/(uns-)?(block|interchange|fuse)-": "-floop-nest-optimize -ffast-math",
    f"{GRAPHITE}/(run-id|isl-ast-gen|vect)-": "-fgraphite-identity",
    f"{TREE_SSA}/": "-O2",
}
# Tests that run unless they say otherwise.
RUN_BY_DEFAULT = re.compile(
    rf"{EXECUTE}/|{VECT}/|{GRAPHITE}/(uns-)?(block|interchange|fuse|run-id|isl-ast-gen|vect)-"
)
# Files that are parts of other tests, or tests for other processors.
NOT_A_TEST = re.compile(rf"{EXECUTE}/builtins/(lib/|.*-lib\.c)|{VECT}/costmodel/(?!x86_64/)")
# A vectorizer test that has neither is only for compiling, whatever it says.
HAS_MAIN = re.compile(r'\bmain\s*\(|#\s*include\s*".*\.c"')
# In the script beside a torture test. A line that is indented is for another target.
SCRIPT_FLAGS = re.compile(r"^(?:set|lappend) additional_flags (.*)", re.MULTILINE)
# The test does print an uninitialized variable. Stock GCC optimizes the read away and says nothing.
KNOWN_FAULTS = {f"{EXECUTE}/pr79286.c": r"force: a warning at .*:9: -Wuninitialized"}


def program_for(test: Path, name: str, machine: str, level: Sequence[str]) -> Program | None:
    directives = read_directives(test, machine)
    if (directives.action or ("run" if RUN_BY_DEFAULT.match(name) else "compile")) != "run":
        return None
    if name.startswith(VECT) and not HAS_MAIN.search(test.read_text(errors="replace")):
        return None
    sources = [test, *directives.additional_sources]
    if test.parent.name == "builtins":
        sources += [test.with_stem(f"{test.stem}-lib"), test.parent / "lib" / "main.c"]
    given = [flags for pattern, flags in DRIVER_FLAGS.items() if re.match(pattern, name)]
    if (script := test.with_suffix(".x")).exists():
        given += SCRIPT_FLAGS.findall(script.read_text().replace('"', ""))
    flags = [*COMMON_FLAGS, *level, *" ".join(given).split(), *directives.flags([])]
    return Program(name, sources, flags)


def cases_in(testsuite: Path, machine: str, levels: Sequence[str]) -> Iterator[Case]:
    """The torture tests are built at each of LEVELS, and the others with their own options."""
    groups = [(EXECUTE, [f"-O{level}"]) for level in levels]
    groups += [(directory, []) for directory in (VECT, GRAPHITE, TREE_SSA)]
    for directory, level in groups:
        for test in sorted((testsuite / directory).rglob("*.c")):
            name = str(test.relative_to(testsuite))
            if not NOT_A_TEST.match(name) and (program := program_for(test, name, machine, level)):
                group, title = " ".join([directory, *level]), " ".join([name, *level])
                yield Case(group, title, program, known_fault=KNOWN_FAULTS.get(name))


def cases(directory: Path, machine: str, levels: Sequence[str]) -> list[Case]:
    testsuite = unpack(PACKAGE, directory / "sources") / "gcc" / "testsuite"
    return list(cases_in(testsuite, machine, levels))
