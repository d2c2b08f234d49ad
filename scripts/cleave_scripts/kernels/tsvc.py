"""The TSVC loops, taken from GCC's test suite in Debian's gcc-12-source package."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts import ROOT
from cleave_scripts.support.builds import Build
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import output_of

from .compilers import C
from .kernels import KERNELS
from .timing import Executable, link

PACKAGE_FOLDER = Path("/usr/src/gcc-12")
UNPACKED = ROOT / "build" / "tsvc"


@dataclass(frozen=True)
class Loop:
    source: str  # Its function and that function's helpers.
    argument: str  # What the suite's main passes to it.


def tarball() -> Path | None:
    return next(PACKAGE_FOLDER.glob("gcc-12*.tar.xz"), None)


def unpack() -> None:
    archive = tarball()
    if archive is None:
        raise ScriptError("the tsvc suite needs Debian's package gcc-12-source")
    UNPACKED.parent.mkdir(exist_ok=True)
    # An interrupted run must not leave a part of the suite to be taken for the whole.
    with tempfile.TemporaryDirectory(dir=UNPACKED.parent) as scratch:
        output_of(["tar", "xf", archive, "-C", scratch, "--wildcards", "*/gcc.dg/vect/tsvc/*"])
        next(Path(scratch).rglob("tsvc.h")).parent.rename(UNPACKED)


def read_loops() -> dict[str, Loop]:
    loops = {}
    for file in sorted(UNPACKED.glob("vect-tsvc-*.c")):
        parts = re.search(
            r'#include "tsvc.h"(.*)int main.* run\(&(\w+), "\w+", ([^\n]*)\);',
            file.read_text(),
            re.DOTALL,
        )
        if parts is None:
            raise ScriptError(f"{file} is not laid out as a TSVC test")
        # With fewer iterations, this repeat count would round down to none.
        loops[parts[2]] = Loop(parts[1].replace("4*(iterations/LEN_1D)", "4"), parts[3])
    return loops


class Tsvc:
    """One program that runs and times the loop named by its argument."""

    name = "tsvc"
    language = C

    def __init__(self, wanted: Sequence[str]) -> None:
        """WANTED names some of the loops; none means all."""
        if not UNPACKED.is_dir():
            unpack()
        loops = read_loops()
        for name in wanted:
            if name not in loops:
                raise ScriptError(f"TSVC has no loop '{name}'; it has {' '.join(loops)}")
        self.loops = {name: loops[name] for name in wanted or loops}

    def heeds(self, macro: str) -> bool:
        return False

    def cases(self) -> Mapping[str, Sequence[str]]:
        return {name: [name] for name in self.loops}

    def source(self) -> str:
        header = (UNPACKED / "tsvc.h").read_text()
        header = header.replace("#define iterations 10000", "#define iterations 512")
        # Clang has no noipa; a weak function is as opaque, to every compiler.
        header = header.replace("__attribute__((noipa))", "__attribute__((weak, noinline))")
        lines = [header, '#include "tsvc_driver.h"']
        lines += [loop.source for loop in self.loops.values()]
        lines.append("int main(int argc, char **argv) {")
        lines.append("int n1 = 1, n3 = 1, *ip; real_t s1, s2; init(&ip, &s1, &s2);")
        for name, loop in self.loops.items():
            lines.append(f'if (!strcmp(argv[1], "{name}")) timed(&{name}, {loop.argument});')
        return "\n".join([*lines, "}\n"])

    def compile(self, build: Build, flags: Sequence[str], folder: Path) -> Executable:
        source, object_file = folder / "tsvc.c", folder / "tsvc.o"
        source.write_text(self.source())
        options = ["-w", "-std=gnu17", "-ffunction-sections", f"-I{KERNELS}"]
        build.compile(Path(), *options, *flags, source, "-o", object_file)
        return link(build, object_file, flags)

    def machine_code(self, executable: Executable) -> Mapping[str, bytes]:
        listing = output_of(["objdump", "-dr", executable.object_file])
        # Constants are numbered through the file, so a change to one loop renames the later ones.
        parts = re.split(r"Disassembly of section \.text\.(\S+):", re.sub(r"\.LC\d+", "", listing))
        sections = list(zip(parts[1::2], parts[2::2], strict=True))
        code = {}
        for name, loop in self.loops.items():
            timed = set(re.findall(r"(\w+) ?\(", loop.source)) - {"initialise_arrays"}
            own = [text.strip() for section, text in sections if timed & set(section.split("."))]
            # Without a section of its own, as under -flto, only the whole program can be compared.
            code[name] = "".join(own).encode() or executable.at(0).read_bytes()
        return code
