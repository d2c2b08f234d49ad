"""Compiles some nests in one file, and times those that cleave changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_tools.report.records import SUFFIX, Entry, read_record

from cleave_scripts.kernels import timing
from cleave_scripts.support.builds import CLEAVE, STOCK, Build
from cleave_scripts.support.errors import ScriptError

from .nests import PRELUDE, Nest

HERE = Path(__file__).parent
SLOW = 0.9
# A nest that seems slower than that is timed again with this many times the rounds.
SETTLING = 3


@dataclass(frozen=True)
class Setup:
    stock: Build
    cleave: Build
    rounds: int
    folder: Path


@dataclass(frozen=True)
class Timed:
    nest: Nest
    flags: str
    changes: list[Entry]
    result: timing.Result

    @property
    def estimates(self) -> list[float]:
        """The speed-up that the planner expected of each loop that it changed, if it says."""
        notes = [each.model for each in self.changes if each.model]
        return [note["estimate"] / 100 for note in notes if "estimate" in note]


def table_source(nests: Sequence[Nest]) -> str:
    """The calls are in a file of their own, so that their arguments stay unknown to the nests."""
    lines = ['#include "driver.h"']
    for nest in nests:
        arguments = [
            *map(str, nest.numbers.values()),
            *(f"a[{n}]" for n in range(len(nest.arrays))),
        ]
        arrays = "".join(f"{{{it.contents}, {it.count}, {it.pitch}}}, " for it in nest.arrays)
        lines += [
            f"{nest.prototype};",
            f"static void call_{nest.name}(void **a) {{ {nest.name}({', '.join(arguments)}); }}",
            f"static const struct array arrays_{nest.name}[] = {{{arrays}{{0}}}};",
        ]
    rows = "".join(f'{{"{it.name}", call_{it.name}, arrays_{it.name}}}, ' for it in nests)
    return "\n".join([*lines, f"const struct nest nests[] = {{{rows}{{0}}}};", ""])


def compile_text(folder: Path, build: Build, name: str, text: str) -> Path:
    source, output = folder / f"{name}.c", folder / f"{name}.o"
    source.write_text(text)
    build.compile(Path(), f"-I{HERE}", source, "-o", output)
    return output


def compile_nests(folder: Path, build: Build, nests: Sequence[Nest], flags: str) -> Path:
    text = "\n".join([PRELUDE, *(nest.source for nest in nests)])
    build = build.with_options(*flags.split(), "-ffp-contract=off")
    return compile_text(folder, build, build.name, text)


def compile_driver(setup: Setup) -> Path:
    text = (HERE / "driver.c").read_text()
    return compile_text(setup.folder, setup.stock.with_options("-O2"), "driver", text)


def time_batch(setup: Setup, driver: Path, nests: Sequence[Nest], flags: str) -> Iterator[Timed]:
    recording = setup.cleave.with_options("-fsave-optimization-record")
    try:
        ours = compile_nests(setup.folder, recording, nests, flags)
    except ScriptError as error:
        raise ScriptError(f"compiling {nests[0].name} to {nests[-1].name}: {error}") from error
    changes: dict[str, list[Entry]] = {}
    for entry in read_record(setup.folder / f"{CLEAVE}.c{SUFFIX}").entries:
        if entry.changed and entry.pass_name == "distribute":
            changes.setdefault(entry.symbol, []).append(entry)
    changed = [nest for nest in nests if nest.name in changes]
    if not changed:
        return
    objects = {STOCK: compile_nests(setup.folder, setup.stock, changed, flags), CLEAVE: ours}
    table = table_source(changed)
    others = [compile_text(setup.folder, setup.stock.with_options("-O1"), "table", table), driver]
    executables = {name: timing.link(setup.stock, path, others) for name, path in objects.items()}
    for nest in changed:
        result = timing.race(executables, set(), [nest.name], setup.rounds)[CLEAVE]
        if result.speed_up and result.speed_up < SLOW:
            result = timing.race(executables, set(), [nest.name], SETTLING * setup.rounds)[CLEAVE]
        yield Timed(nest, flags, changes[nest.name], result)
