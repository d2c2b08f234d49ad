"""A package's program, built one way: its recorded commands again, with flags added.

A program's folder is named for a hash of all that went into it. So a new plugin builds only its
own column, and going back to an earlier one builds nothing.
"""

import hashlib
import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from cleave_scripts.kernels.compilers import POLLY_FLAGS
from cleave_scripts.real.build import Build, code_bytes, limited_shell
from cleave_scripts.real.race import Runner, race
from cleave_scripts.real.records import Compilation
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import load
from cleave_scripts.support.process import output_of

# For the lines that samples fall on; a package's -g overrides -g1. With DWARF 5, the addr2line of
# binutils 2.40 takes the first included file for the main one.
LINE_TABLES = ("-gdwarf-4", "-g1")
# Each language's run-time checks. A package may add those of its own library.
FORTIFY = ("-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=3")
CHECKS = {
    ".c": (*FORTIFY, "-fsanitize=bounds", "-fsanitize-undefined-trap-on-error"),
    ".cc": (*FORTIFY, "-D_GLIBCXX_ASSERTIONS"),
    ".cpp": (*FORTIFY, "-D_GLIBCXX_ASSERTIONS"),
    ".f": ("-fcheck=bounds",),
    ".f90": ("-fcheck=bounds",),
}
COMPILED = "compiled"  # A stamp in a program's folder.
CLANG_COMMAND = "clang-19"


@dataclass(frozen=True)
class Compiler:
    name: str
    flags: tuple[str, ...] = ()
    command: str | None = None  # In place of the package's gcc, g++ or gfortran.
    plugin: Path | None = None


STOCK = Compiler("stock")
# Unlike GCC, Clang otherwise rejects faulty templates that are never used, as TNT has.
CLANG = Compiler("clang", ("-fdelayed-template-parsing",), CLANG_COMMAND)
POLLY = Compiler("polly", (*POLLY_FLAGS, *CLANG.flags), CLANG.command)


@cache
def version_of(command: str) -> str:
    return output_of([command, "--version"])


@dataclass(frozen=True)
class Program:
    recorded: Build
    compiler: Compiler
    flags: tuple[str, ...]  # Follow the package's own, in compiling and in linking.
    trainer: "Program | None" = None  # The instrumented program whose profile this one uses.
    is_hardened: bool = False

    def __str__(self) -> str:
        return f"{self.recorded.project.name} ({self.compiler.name})"

    @cached_property
    def compilations(self) -> list[Compilation]:
        return self.recorded.compilations()

    @cached_property
    def folder(self) -> Path:
        project, compiler = self.recorded.project, self.compiler
        inputs = [project.configure, project.build, *self.recorded.file_hashes(project.build)]
        inputs += [*self.flags, *compiler.flags, version_of(compiler.command or "gcc")]
        if compiler.plugin:
            inputs.append(hashlib.sha256(compiler.plugin.read_bytes()).hexdigest())
        if self.is_hardened:
            inputs += [flag for each in self.compilations for flag in self.checks(each)]
        if self.trainer:
            inputs += [self.trainer.folder.name, *project.workloads.values()]
        digest = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
        return self.recorded.folder.with_name(f"{compiler.name}-{digest[:12]}")

    @cached_property
    def objects(self) -> list[Path]:
        names = (Path(each.file).stem for each in self.compilations)
        return [self.folder / f"{index}-{name}.o" for index, name in enumerate(names)]

    def checks(self, compilation: Compilation) -> list[str]:
        if not self.is_hardened:
            return []
        return [*CHECKS[Path(compilation.file).suffix], *self.recorded.project.checks]

    def compiling(self, index: int, output: Path, *more: str) -> Runner:
        compilation, compiler = self.compilations[index], self.compiler
        command, *own = compilation.writing_to(output)
        plugin = load(compiler.plugin) if compiler.plugin else []
        arguments = [*LINE_TABLES, *own, *self.flags, *self.checks(compilation)]
        arguments += [*plugin, *compiler.flags, *more]
        return Runner([compiler.command or command, *arguments], Path(compilation.directory))

    def start_compiling(self) -> None:
        print(f"{self}: compile", flush=True)
        self.folder.mkdir(exist_ok=True)
        if self.trainer:
            for counts in self.trainer.train():
                shutil.copy(counts, self.folder)

    def recompiling(self, index: int, scratch: Path) -> Runner:
        """Leaves the program's object alone, since another run may be linking it."""
        output = scratch / self.folder.name / self.objects[index].name
        output.parent.mkdir(exist_ok=True)
        if (counts := self.objects[index].with_suffix(".gcda")).exists():
            shutil.copy(counts, output.parent)
        return self.compiling(index, output)

    @property
    def is_compiled(self) -> bool:
        return (self.folder / COMPILED).exists()

    def compile(self) -> None:
        if not self.is_compiled:
            self.start_compiling()
            with ThreadPoolExecutor(self.recorded.workspace.jobs) as pool:
                list(
                    pool.map(
                        Runner.run, (self.compiling(*each) for each in enumerate(self.objects))
                    )
                )
            (self.folder / COMPILED).touch()

    def compile_beside(self, stock: "Program") -> float:
        """Compile both programs, each file at once on one core. Gives the ratio of their times."""
        stamp = self.folder / "compile-seconds.json"
        if not stamp.exists():
            new = [each for each in (stock, self) if not each.is_compiled]
            for program in new:
                program.start_compiling()
            seconds = []
            with tempfile.TemporaryDirectory() as name:
                scratch = Path(name)
                for index in range(len(self.objects)):
                    runners = [
                        each.compiling(index, each.objects[index])
                        if each in new
                        else each.recompiling(index, scratch)
                        for each in (stock, self)
                    ]
                    seconds.append([each.seconds for each in race(runners, index, scratch)])
            for program in new:
                (program.folder / COMPILED).touch()
            stamp.write_text(json.dumps(seconds))
        before, after = zip(*json.loads(stamp.read_text()), strict=True)
        return float(sum(after) / sum(before))

    def link(self, output: Path, offset: int = 0, *flags: str) -> Path:
        """Link the program with its code OFFSET bytes into a cache line."""
        self.compile()
        padding = output.with_suffix(".s")
        # The linker puts this section before hot code too, and R keeps it from --gc-sections.
        section = '.section .text.unlikely.padding, "axR"'
        padding.write_text(f"{section}\n.balign 64\n.skip {64 + offset}\n")
        words = [*self.flags, *flags, "-Wl,-z,noexecstack", padding, *self.objects, "-o", output]
        environment = self.recorded.environment | {"LINK": " ".join(map(str, words))}
        Runner(["sh", "-ec", self.recorded.project.link], self.recorded.tree, environment).run()
        return output

    def running(self, executable: Path, workload: str, scratch: Path) -> Runner:
        command = limited_shell(self.recorded.project.workloads[workload])
        environment = self.recorded.environment | {"PROGRAM": str(executable)}
        return Runner(command, Path(tempfile.mkdtemp(dir=scratch)), environment)

    def train(self) -> list[Path]:
        """The counts that this instrumented program leaves beside its objects."""
        workloads = self.recorded.project.workloads
        stamp = self.folder / "trained"
        if not stamp.exists() or json.loads(stamp.read_text()) != workloads:
            for counts in self.folder.glob("*.gcda"):
                counts.unlink()
            with tempfile.TemporaryDirectory() as scratch:
                executable = self.link(Path(scratch, "program"))
                for name in workloads:
                    self.running(executable, name, Path(scratch)).run()
            stamp.write_text(json.dumps(workloads))
        if not (found := list(self.folder.glob("*.gcda"))):
            raise ScriptError(f"{self}: the workloads left no profile in {self.folder}")
        return found

    def code_bytes(self) -> int:
        self.compile()
        return code_bytes(self.objects)

    @property
    def has_fortran(self) -> bool:
        return any(each.arguments[0] == "gfortran" for each in self.compilations)

    @property
    def may_reassociate(self) -> bool:
        """Whether the flags let GCC regroup sums, so that any change to a loop may change bits."""
        licences = {"-Ofast", "-ffast-math", "-funsafe-math-optimizations", "-fassociative-math"}
        return any(licences & {*each.arguments, *self.flags} for each in self.compilations)
