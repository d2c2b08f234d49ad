"""One build of one project: configured, built and tested by the project's own means."""

import hashlib
import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import load
from cleave_scripts.support.process import output_of, start

from . import records, sources
from .projects import DATA, Project

STOCK = "stock"
# The plugin's arguments in each of the other variants.
PLUGIN_ARGUMENTS: dict[str, tuple[str, ...]] = {
    "plugin": (),
    "force": ("force",),
    "late-builtin": ("late-builtin",),
}
# Of processor time in one process, since a miscompiled loop may never end.
TIME_LIMIT_SECONDS = 1200
# These would change a project's own flags, or tie its make to ours.
UNINHERITED = re.compile(r"CC|CXX|FC|(C|CPP|CXX|F|LD|M)FLAGS|MAKE.*|BUILD|VERSION")


def limited_shell(script: str) -> list[str]:
    return ["sh", "-ec", f"ulimit -t {TIME_LIMIT_SECONDS}\n{script}"]


def code_bytes(files: Sequence[Path]) -> int:
    """The size of the executable sections in FILES."""
    sections = output_of(["readelf", "--section-headers", "--wide", *files])
    return sum(int(size, 16) for size in re.findall(r"PROGBITS +\w+ \w+ (\w+) \w+ +\w*X", sections))


@dataclass(frozen=True)
class Workspace:
    plugins: Path  # make's BUILD.
    folder: Path  # Holds the sources, and PROJECT/VARIANT for each build.
    jobs: int

    @property
    def inputs(self) -> Path:
        return self.folder / "inputs"


@dataclass(frozen=True)
class Build:
    project: Project
    variant: str
    workspace: Workspace

    def __str__(self) -> str:
        return f"{self.project.name} ({self.variant})"

    @property
    def folder(self) -> Path:
        return self.workspace.folder / self.project.name / self.variant

    @property
    def tree(self) -> Path:
        return self.folder / "tree"

    @property
    def plugin(self) -> Path:
        return self.project.target.plugin(self.workspace.plugins)

    @property
    def flags(self) -> list[str]:
        """What is added to the project's own flags. The plugin is a copy, which stays as it is."""
        if self.variant == STOCK:
            return []
        return load(self.folder / "cleave.so", *PLUGIN_ARGUMENTS[self.variant])

    @property
    def environment(self) -> dict[str, str | None]:
        return dict.fromkeys(filter(UNINHERITED.fullmatch, os.environ)) | self.variables

    @property
    def variables(self) -> dict[str, str]:
        """What the scripts of a recipe see."""
        target = self.project.target
        return {
            "LC_ALL": "C",
            "MAKEFLAGS": f"-j{self.workspace.jobs} --output-sync=line",
            "CLEAVE": " ".join(self.flags),
            "SOURCE": str(self.workspace.folder / "sources" / self.project.package.name),
            "DATA": str(DATA),
            "INPUTS": str(self.workspace.inputs),
            "TREE": str(self.tree),
            "BOARD_FLAGS": " ".join(target.flags),
            "BOARD_LINK": " ".join([*target.cc, *target.link_flags]),
            "BOARD_RUN": " ".join(target.emulator),
        }

    def file_hashes(self, script: str) -> list[str]:
        """Those of the files in $DATA and $INPUTS that SCRIPT names."""
        names = re.findall(r"\$(DATA|INPUTS)/([\w./-]+)", script)
        paths = (Path(self.variables[folder], name) for folder, name in names)
        return [hashlib.sha256(path.read_bytes()).hexdigest() for path in paths]

    def make(self) -> None:
        """Build, unless the same recipe, compiler and plugin have made this tree already."""
        project = self.project
        inputs = [project.configure, project.build, self.variables["BOARD_FLAGS"], *self.flags]
        inputs.append(output_of([project.target.compiler, "--version"]))
        if self.variant != STOCK:
            inputs.append(hashlib.sha256(self.plugin.read_bytes()).hexdigest())
        if self.is_done("build", inputs):
            return
        sources.unpack(project.package, self.workspace.folder / "sources")
        shutil.rmtree(self.folder, ignore_errors=True)
        self.tree.mkdir(parents=True)
        if self.variant != STOCK:
            shutil.copy(self.plugin, self.folder)
        self.run_recorded()
        self.mark_done("build", inputs)

    def run_recorded(self) -> None:
        folder = self.folder / "records"
        compiler = self.project.target.compiler
        recording = records.recording_environment(folder, compiler, self.variant != STOCK)
        self.run("configure", self.project.configure, recording)
        records.discard_records(folder)
        # A benchmark's own build serves only to give its commands, so it may as well be quick.
        unrecorded = "-O0 -g0" if self.project.link else ""
        self.run("build", self.project.build, recording | {"UNRECORDED": unrecorded})
        compilations, remarks = records.collect_records(folder)
        records.save_compilations(self.folder / "compile_commands.json", compilations)
        (self.folder / "remarks.txt").write_text(remarks)

    def finish(self, step: str, script: str) -> None:
        """Run a step that follows the build, unless it has passed on this tree already."""
        inputs = [script, *self.file_hashes(script)]
        if script and not self.is_done(step, inputs):
            self.run(step, script, self.recorder_variables())
            self.mark_done(step, inputs)

    def recorder_variables(self) -> dict[str, str]:
        """CMake remembers the recorder's path, so later steps may still run it."""
        folder = self.folder / "records"
        records.link_recorder(folder, self.project.target.compiler)
        return {"COMPILER_SEARCH_PATH": os.environ["PATH"], "RECORDS": str(folder)}

    def is_done(self, step: str, inputs: list[str]) -> bool:
        stamp = self.folder / f"{step}.done"
        return stamp.exists() and stamp.read_text() == shlex.join(inputs)

    def mark_done(self, step: str, inputs: list[str]) -> None:
        (self.folder / f"{step}.done").write_text(shlex.join(inputs))

    def run(self, step: str, script: str, variables: dict[str, str]) -> None:
        print(f"{self}: {step}", flush=True)
        log = self.folder / f"{step}.log"
        command, environment = limited_shell(script), self.environment | variables
        with log.open("w") as output:
            running = start(command, self.tree, environment=environment, output=output, merged=True)
        if running.wait().status:
            ending = "\n".join(log.read_text(errors="replace").splitlines()[-15:])
            raise ScriptError(f"{self}: {step} failed; {log} ends:\n{ending}")

    def compilations(self) -> list[records.Compilation]:
        """Those for the target. A cross build also compiles tools of its own for the host."""
        recorded = records.load_compilations(self.folder / "compile_commands.json")
        compiler = self.project.target.compiler
        wanted = records.COMPILERS if compiler in records.COMPILERS else (compiler,)
        return [each for each in recorded if each.arguments[0] in wanted]

    def remarks(self) -> str:
        return (self.folder / "remarks.txt").read_text()

    def warnings(self) -> Counter[str]:
        """Those of every tool in the build, in a form that is the same for each variant."""
        log = (self.folder / "build.log").read_text(errors="replace").replace(f"{self.tree}/", "")
        return Counter(line for line in log.splitlines() if re.search(r"(?i)\bwarning:", line))

    def code_bytes(self) -> int:
        return code_bytes([self.tree / name for name in self.project.product.split()])
