"""The targets that cleave is tested on: how to compile, link and run a program for each.

The recipes are those of DejaGnu's board files, testsuite/boards/NAME.exp. They are read here
without Tcl, so each set_board_info must have a literal value, but for $here, the file's folder.

    compiler, cflags, ldflags   the compiler; options for processor and library; options to link
    sim, sim,options            the QEMU program, and the options before the file to run
    cleave,plugin_folder        the compiler's name in mk/matrix.mk, which is its plugin's folder
    cleave,clang                on bare metal: Clang's options for the same processor and ABI
    cleave,device               on bare metal: the address of 512 KiB of unused RAM, which stand
                                for device registers; its last six digits are 013000

A script uses a board like this:

    board = BOARDS["cortex-m0"]
    run([*board.cc, *load(board.plugin(build)), "-c", "test.c"], folder)
    board.link(["test.o"], folder)
    output = board.execute(folder)
"""

import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts import ROOT

from .process import run

BOARD_FILES = ROOT / "testsuite" / "boards"
PROGRAM = "program"
# Starts the line of each instruction in a trace.
INSTRUCTION = b"Trace "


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
    def is_bare_metal(self) -> bool:
        return self.device is not None

    @property
    def device_flags(self) -> list[str]:
        """Tell an address test where its device registers are."""
        return [f"-DDEVICE={self.device:#x}u", "-DMAP_DEVICE(size)="] if self.device else []

    def plugin(self, build: Path) -> Path:
        return build.resolve() / self.plugin_folder / "cleave.so"

    def link(self, inputs: Sequence[str], folder: Path) -> None:
        run([*self.cc, *self.link_flags, *inputs, "-lm", "-o", PROGRAM], folder)

    def run_command(self, program: str, qemu_options: Sequence[str] = ()) -> list[str]:
        """Passes on the program's output and exit status. A fault on a Cortex-M gives 99."""
        return [self.emulator[0], *qemu_options, *self.emulator[1:], program]

    def execute(self, folder: Path, qemu_options: Sequence[str] = ()) -> str:
        """The output of the program that was last linked in FOLDER."""
        return run(self.run_command(PROGRAM, qemu_options), folder).stdout

    def trace(self, folder: Path, functions: Collection[str] | None = None) -> tuple[str, bytes]:
        """That output, and a log of each instruction executed in FUNCTIONS, or anywhere."""
        log = folder / "trace"
        options = ["-singlestep", "-d", "exec,nochain", "-D", str(log)]
        if functions is not None:
            chosen = (it for it in functions_in(folder / PROGRAM) if it[0] in functions)
            options += ["-dfilter", ",".join(f"{at:#x}+{size}" for _, at, size in chosen)]
        return self.execute(folder, options), log.read_bytes()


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
        flags=info.get("cflags", ()),
        link_flags=info.get("ldflags", ()),
        emulator=info["sim"] + info.get("sim,options", ()),
        plugin_folder=info["cleave,plugin_folder"][0],
        device=int(info["cleave,device"][0], 0) if "cleave,device" in info else None,
        clang_flags=info.get("cleave,clang", ()),
    )


BOARDS = {path.stem: read_board(path) for path in sorted(BOARD_FILES.glob("*.exp"))}
# The host runs under QEMU too where its instructions are to be counted.
TARGETS = BOARDS | {"x86-64": Target("x86-64", "gcc", (), ("-static",), ("qemu-x86_64",), ".")}


def functions_in(file: Path) -> list[tuple[str, int, int]]:
    """The name, address and size of each function in an object file or a program."""
    symbols = run(["readelf", "--syms", "--wide", file]).stdout
    rows = [line.split() for line in symbols.splitlines() if " FUNC " in line]
    # The lowest bit of an Arm address only says that the code is Thumb.
    return [(row[-1], int(row[1], 16) & ~1, int(row[2], 0)) for row in rows]
