"""The targets that cleave is tested on: what it takes to build and run a program for each.

The recipes are those of DejaGnu's board files, testsuite/boards/NAME.exp. They are read here
without Tcl, so each set_board_info must have a literal value, but for $here, the file's folder.

    compiler, cflags, ldflags   the compiler; options for processor and library; options to link
    sim, sim,options            the QEMU program, and the options before the file to run
    cleave,plugin_folder        the compiler's name in mk/matrix.mk, which is its plugin's folder
    cleave,cflags               optional: takes the place of cflags in the scripts
    cleave,clang                on bare metal: Clang's options for the same processor and ABI
    cleave,device               on bare metal: the address of 512 KiB of unused RAM, which stand
                                for device registers; its last six digits are 013000
"""

import shlex
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts import ROOT

from .builds import STOCK, Build

BOARD_FILES = ROOT / "testsuite" / "boards"


@dataclass(frozen=True)
class Target:
    name: str
    compiler: str
    flags: tuple[str, ...]  # Select the processor and the C library.
    link_flags: tuple[str, ...]
    emulator: tuple[str, ...]  # The program's file name goes last.
    plugin_folder: str  # Under the build folder.
    # RAM that nothing else uses, to stand for device registers. None under Linux, where a test maps
    # its own.
    device: int | None = None
    clang_flags: tuple[str, ...] = ()  # Select the same processor and ABI in Clang.

    @property
    def cc(self) -> list[str]:
        return [self.compiler, *self.flags]

    @property
    def stock(self) -> Build:
        return Build(STOCK, tuple(self.cc), link_flags=self.link_flags, emulator=self.emulator)

    @property
    def is_bare_metal(self) -> bool:
        return self.device is not None

    @property
    def device_flags(self) -> list[str]:
        """Tell an address test where its device registers are."""
        return [f"-DDEVICE={self.device:#x}u", "-DMAP_DEVICE(size)="] if self.device else []

    def plugin(self, build: Path) -> Path:
        return build.resolve() / self.plugin_folder / "cleave.so"


def read_board(path: Path) -> Target:
    """The target that the set_board_info lines of a board file describe. $here is its folder."""
    info: dict[str, tuple[str, ...]] = {}
    for line in path.read_text().replace("\\\n", " ").splitlines():
        if line.startswith("set_board_info "):
            _, key, value = shlex.split(line)
            info[key] = tuple(word.replace("$here", str(path.parent)) for word in value.split())
    return Target(
        name=path.stem,
        compiler=info["compiler"][0],
        flags=info.get("cleave,cflags", info.get("cflags", ())),
        link_flags=info.get("ldflags", ()),
        emulator=info["sim"] + info.get("sim,options", ()),
        plugin_folder=info["cleave,plugin_folder"][0],
        device=int(info["cleave,device"][0], 0) if "cleave,device" in info else None,
        clang_flags=info.get("cleave,clang", ()),
    )


BOARDS = {path.stem: read_board(path) for path in sorted(BOARD_FILES.glob("*.exp"))}
# The host runs under QEMU too where its instructions are to be counted.
TARGETS = BOARDS | {"x86-64": Target("x86-64", "gcc", (), ("-static",), ("qemu-x86_64",), ".")}
