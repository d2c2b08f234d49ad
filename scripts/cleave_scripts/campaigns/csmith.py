"""Random programs from Csmith, which print a checksum of all their variables."""

from functools import partial
from pathlib import Path

from cleave_scripts import ROOT

from .build import Program, Stage, Workspace
from .comparison import LATE_WARNINGS
from .runner import Case

SUPPORT = ROOT / "testsuite" / "campaigns" / "csmith"
HEADERS = Path("/usr/include/csmith")
LEVELS = ["-O2", "-O3", "-Os", "-O2", "-O3", "-Os", "-O1"]
# Some programs never end. Those that do take a few milliseconds.
SECONDS = 0.1

SMALL = ["--concise", "--no-argc", "--max-funcs=3", "--max-array-dim=2"]
# A seed takes each shape in turn. Csmith's own programs suit the prover and the address pass, but
# nearly every loop in them has something that the loop pass must refuse.
SHAPES = {
    "general": ["--max-block-depth=4", "--max-block-size=3", "--max-expr-complexity=6"],
    "loops": [
        f"--probability-configuration={SUPPORT / 'loops.txt'}",
        "--max-array-len-per-dim=16",
        "--max-block-depth=3",
        "--max-block-size=3",
        "--max-expr-complexity=3",
        "--no-jumps",
        "--no-volatiles",
        "--no-bitfields",
        "--no-structs",
        "--no-unions",
        "--no-pointers",
    ],
}
# Otherwise GCC would unroll these short loops, or compute their results, before cleave saw them.
KEEP_LOOPS = ["--param=max-completely-peel-times=1"]


def generate(seed: int, shape: str, level: str, workspace: Workspace) -> Program:
    options = [word for option in [*SMALL, *SHAPES[shape]] for word in option.split("=", 1)]
    # Csmith would otherwise compile a program to learn this.
    (workspace.directory / "platform.info").write_text("integer size = 4\npointer size = 8\n")
    workspace.execute(Stage.COMPILING, ["csmith", "--seed", str(seed), *options, "-o", "random.c"])
    flags = [level, "-fchecking=2", *KEEP_LOOPS, *LATE_WARNINGS, f"-I{SUPPORT}", f"-I{HEADERS}"]
    return Program(str(seed), [Path("random.c")], flags, checks_itself=False, seconds=SECONDS)


def cases(seeds: range) -> list[Case]:
    found = []
    for seed in seeds:
        shape, level = list(SHAPES)[seed % len(SHAPES)], LEVELS[seed % len(LEVELS)]
        found.append(Case(shape, f"seed-{seed}", partial(generate, seed, shape, level)))
    return found
