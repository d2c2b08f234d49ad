"""Kernel files: one case each, driven by testsuite/kernels/harness.h."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support.process import output_of

from .builds import CXX, FORTRAN, Build, C
from .timing import Executable, link

KERNELS = ROOT / "testsuite" / "kernels"
LANGUAGES = {".c": C, ".cc": CXX, ".cpp": CXX, ".f90": FORTRAN}
MILLISECONDS_PER_RUN = 3


def kernel_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix in LANGUAGES)


@dataclass(frozen=True)
class Kernel:
    source: Path
    elements: int

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def language(self) -> str:
        return LANGUAGES[self.source.suffix]

    @property
    def has_rewrite(self) -> bool:
        # The rewrite of a bounds-checked kernel is in the header that turns the checks on.
        pattern = rb'^\s*#.*(\bREWRITTEN\b|\bhardened\.h")'
        return re.search(pattern, self.source.read_bytes(), re.MULTILINE) is not None

    def cases(self) -> Mapping[str, Sequence[str]]:
        return {self.name: [str(self.elements), str(MILLISECONDS_PER_RUN)]}

    def compile(self, build: Build, flags: Sequence[str], folder: Path) -> Executable:
        driver = [*build.compiler, *flags]
        options = [*build.options, "-w", f"-I{KERNELS}"]
        others: list[str | Path] = []
        if self.language == CXX:
            options.append("-std=c++20")
            others = ["-lstdc++"]
        elif self.language == FORTRAN:
            options.append(f"-J{folder}")
            harness = folder / "driver.o"
            output_of([*build.compiler, "-O2", "-c", KERNELS / "fortran_driver.c", "-o", harness])
            others = [harness, "-lgfortran"]
        object_file = folder / "kernel.o"
        output_of([*build.compiler, *options, *flags, "-c", self.source, "-o", object_file])
        return link(driver, object_file, others)

    def machine_code(self, executable: Executable) -> Mapping[str, bytes]:
        return {self.name: executable.object_file.read_bytes()}
