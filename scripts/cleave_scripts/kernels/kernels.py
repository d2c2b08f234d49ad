"""Kernel files: one case each, driven by testsuite/kernels/harness.h."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support.builds import STOCK, Build

from .compilers import CXX, FORTRAN, C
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

    def heeds(self, macro: str) -> bool:
        text = self.source.read_bytes()
        # The other version may be in a header of the suite.
        for name in re.findall(rb'^\s*#\s*include\s*"(?:\.\./)?(\w+\.h)"', text, re.MULTILINE):
            if (header := KERNELS / name.decode()).is_file():
                text += header.read_bytes()
        return re.search(rb"^\s*#.*\b%b\b" % macro.encode(), text, re.MULTILINE) is not None

    def cases(self) -> Mapping[str, Sequence[str]]:
        return {self.name: [str(self.elements), str(MILLISECONDS_PER_RUN)]}

    def compile(self, build: Build, flags: Sequence[str], folder: Path) -> Executable:
        options = ["-w", f"-I{KERNELS}"]
        others: list[str | Path] = []
        if self.language == CXX:
            options.append("-std=c++20")
            others = ["-lstdc++"]
        elif self.language == FORTRAN:
            options.append(f"-J{folder}")
            harness = folder / "driver.o"
            stock = Build(STOCK, build.compiler)
            stock.compile(folder, "-O2", KERNELS / "fortran_driver.c", "-o", harness)
            others = [harness, "-lgfortran"]
        object_file = folder / "kernel.o"
        build.compile(Path(), *options, *flags, self.source, "-o", object_file)
        return link(build, object_file, [*flags, *others])

    def machine_code(self, executable: Executable) -> Mapping[str, bytes]:
        return {self.name: executable.object_file.read_bytes()}
