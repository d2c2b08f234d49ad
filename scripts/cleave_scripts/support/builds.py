"""The one way in which scripts build a program and run it, with and without the plugin.

stock = BOARDS["cortex-m0"].stock  # Or Build(STOCK, ("gcc",)) for this machine.
for build in stock, stock.with_plugin(plugin, "force"):
    build.compile(folder, "-O2", "test.c")
    build.link(folder, ["test.o"])
    outputs[build.name] = build.execute(folder)
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .plugin import load
from .process import Command, run

STOCK = "stock"
CLEAVE = "cleave"
PROGRAM = "program"
# Starts the line of each instruction in a trace.
INSTRUCTION = b"Trace "


@dataclass(frozen=True)
class Build:
    name: str
    compiler: tuple[str, ...]
    options: tuple[str, ...] = ()  # Set it apart from the stock build, and are not used to link.
    link_flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ("-lm",)
    emulator: tuple[str, ...] = ()  # The program's file name goes last.

    def with_options(self, *options: str) -> "Build":
        return replace(self, options=(*self.options, *options))

    def with_plugin(self, plugin: Path, *arguments: str) -> "Build":
        return replace(self.with_options(*load(plugin, *arguments)), name=CLEAVE)

    def compile(self, folder: Path, *arguments: str | Path) -> str:
        """Makes objects in FOLDER, and returns the compiler's diagnostics."""
        return run([*self.compiler, *self.options, "-c", *arguments], folder).stderr

    def link_command(self, inputs: Command, program: str | Path = PROGRAM) -> list[str]:
        words = [*self.compiler, *self.link_flags, *inputs, *self.libraries, "-o", program]
        return [str(word) for word in words]

    def link(self, folder: Path, inputs: Command, program: str | Path = PROGRAM) -> None:
        run(self.link_command(inputs, program), folder)

    def run_command(
        self, program: str = f"./{PROGRAM}", qemu_options: Sequence[str] = ()
    ) -> list[str]:
        """Passes on the program's output and exit status. A fault on a Cortex-M gives 99."""
        return [*self.emulator[:1], *qemu_options, *self.emulator[1:], program]

    def execute(self, folder: Path, qemu_options: Sequence[str] = ()) -> str:
        """The output of the program that was last linked in FOLDER."""
        return run(self.run_command(qemu_options=qemu_options), folder).stdout

    def trace(self, folder: Path, functions: Collection[str] | None = None) -> tuple[str, bytes]:
        """That output, and QEMU's log of each instruction executed in FUNCTIONS, or anywhere."""
        log = folder / "trace"
        options = ["-singlestep", "-d", "exec,nochain", "-D", str(log)]
        if functions is not None:
            chosen = (it for it in functions_in(folder / PROGRAM) if it[0] in functions)
            options += ["-dfilter", ",".join(f"{at:#x}+{size}" for _, at, size in chosen)]
        return self.execute(folder, options), log.read_bytes()


def functions_in(file: Path) -> list[tuple[str, int, int]]:
    """The name, address and size of each function in an object file or a program."""
    symbols = run(["readelf", "--syms", "--wide", file]).stdout
    rows = [line.split() for line in symbols.splitlines() if " FUNC " in line]
    # The lowest bit of an Arm address only says that the code is Thumb.
    return [(row[-1], int(row[1], 16) & ~1, int(row[2], 0)) for row in rows]
