"""Break cleave's legality rules one at a time in a scratch copy, and see that tests catch each."""

import argparse
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support import cli
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import attempt, run

from .mutants import MUTANTS, Check, Mutant, StaleMutantError

# What the copy takes from a build, so that it compiles only the file that a mutant changes.
BUILT = ["plugin", "testsuite", "precompiled.h*", "*configuration"]


class Scratch:
    def __init__(self, build: Path) -> None:
        self.folder = build / "mutants"
        self.tree = self.folder / "tree"
        shutil.rmtree(self.folder, ignore_errors=True)

        def not_source(folder: str, names: list[str]) -> list[str]:
            left_out = build, ROOT / "build", ROOT / ".git"
            return [name for name in names if Path(folder, name) in left_out]

        shutil.copytree(ROOT, self.tree, symlinks=True, ignore=not_source)
        (self.tree / "build").mkdir()
        if built := [path for pattern in BUILT for path in build.glob(pattern)]:
            run(["cp", "-a", *built, self.tree / "build"])

    def make(self, arguments: Check, log: str) -> str | None:
        """None if make succeeds, and otherwise the first failure that it shows."""
        # A rule that is taken out can leave a variable unused.
        command = ["make", "BUILD=build", "PURE_BUILD=build", "WERROR=", *arguments]
        done = attempt(command, self.tree, seconds=None, merged=True)
        with (self.folder / f"{log}.log").open("a") as file:
            file.write(f"$ {shlex.join(command)}\n{done.stdout}")
        lines = done.stdout.splitlines()
        failures = (line for line in lines if line.startswith(("FAIL", "[  FAILED")))
        return next(failures, f"see {self.folder / log}.log") if done.status else None

    def build(self, log: str) -> None:
        if problem := self.make(("all",), log):
            raise ScriptError(f"the build failed for {log}; {problem}")

    @contextmanager
    def mutated(self, mutant: Mutant) -> Iterator[None]:
        source = self.tree / "plugin" / mutant.file
        compiled = self.tree / "build" / "plugin" / Path(mutant.file).with_suffix(".o")
        originals = {path: path.read_bytes() for path in (source, compiled)}
        source.write_text(mutant.applied_to(source.read_text()))
        self.build(mutant.name)
        yield
        # The object is written last, so make takes it to be up to date and only links again.
        for path, contents in originals.items():
            path.write_bytes(contents)


def catch(scratch: Scratch, mutant: Mutant, thorough: bool) -> Check | None:
    """The first check that fails with MUTANT."""
    with scratch.mutated(mutant):
        for check in [mutant.likeliest, *[("check",)] * thorough]:
            if failure := scratch.make(check, mutant.name):
                print(f"caught by make {shlex.join(check)}\n    {failure}", flush=True)
                return check
    print("SURVIVED", flush=True)
    return None


def campaign(args: argparse.Namespace) -> bool:
    mutants = [MUTANTS[name] for name in args.mutant or MUTANTS]
    for mutant in mutants:
        mutant.applied_to((ROOT / "plugin" / mutant.file).read_text())
    scratch = Scratch(args.build.resolve())
    scratch.build("original")
    catchers = []
    for number, mutant in enumerate(mutants, 1):
        print(f"[{number}/{len(mutants)}] {mutant.name}: ", end="", flush=True)
        catchers.append(catch(scratch, mutant, not args.quick))
    print("Checking that the same tests pass without a mutant.", flush=True)
    for check in dict.fromkeys(filter(None, catchers)):
        if failure := scratch.make(check, "original"):
            print(f"FAIL: make {shlex.join(check)} fails without a mutant too\n    {failure}")
            return False
    survivors = catchers.count(None)
    print(f"{len(mutants) - survivors} caught, {survivors} survived")
    return not survivors


def main() -> bool:
    parser = cli.new_parser(__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build", help="make's BUILD, which gets the copy")
    add("--mutant", action="append", choices=MUTANTS, help="try only these; may be repeated")
    add("--quick", action="store_true", help="try the likeliest tests only, not all of make check")
    try:
        return campaign(parser.parse_args())
    except StaleMutantError as error:
        raise ScriptError(str(error)) from error
