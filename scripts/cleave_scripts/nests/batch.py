"""Compiles some nests in one file, and times those that cleave changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_tools.report.records import SUFFIX, Entry, read_record

from cleave_scripts.kernels import timing
from cleave_scripts.kernels.builds import CLEAVE, STOCK
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import output_of

from .nests import PRELUDE, Nest

HERE = Path(__file__).parent
SLOW = 0.9
# A nest that seems slower than that is timed again with this many times the rounds.
SETTLING = 3


@dataclass(frozen=True)
class Setup:
    cc: Sequence[str]
    plugin_flags: Sequence[str]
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


def compile_text(setup: Setup, name: str, text: str, flags: Sequence[str]) -> Path:
    source, output = setup.folder / f"{name}.c", setup.folder / f"{name}.o"
    source.write_text(text)
    output_of([*setup.cc, *flags, f"-I{HERE}", "-c", source, "-o", output])
    return output


def compile_nests(setup: Setup, name: str, nests: Sequence[Nest], flags: Sequence[str]) -> Path:
    text = "\n".join([PRELUDE, *(nest.source for nest in nests)])
    return compile_text(setup, name, text, [*flags, "-ffp-contract=off"])


def compile_driver(setup: Setup) -> Path:
    return compile_text(setup, "driver", (HERE / "driver.c").read_text(), ["-O2"])


def time_batch(setup: Setup, driver: Path, nests: Sequence[Nest], flags: str) -> Iterator[Timed]:
    recording = [*flags.split(), *setup.plugin_flags, "-fsave-optimization-record"]
    try:
        ours = compile_nests(setup, CLEAVE, nests, recording)
    except ScriptError as error:
        raise ScriptError(f"compiling {nests[0].name} to {nests[-1].name}: {error}") from error
    changes: dict[str, list[Entry]] = {}
    for entry in read_record(setup.folder / f"{CLEAVE}.c{SUFFIX}").entries:
        if entry.changed and entry.pass_name == "distribute":
            changes.setdefault(entry.symbol, []).append(entry)
    changed = [nest for nest in nests if nest.name in changes]
    if not changed:
        return
    objects = {STOCK: compile_nests(setup, STOCK, changed, flags.split()), CLEAVE: ours}
    others = [compile_text(setup, "table", table_source(changed), ["-O1"]), driver]
    executables = {name: timing.link(setup.cc, path, others) for name, path in objects.items()}
    for nest in changed:
        result = timing.race(executables, set(), [nest.name], setup.rounds)[CLEAVE]
        if result.speed_up and result.speed_up < SLOW:
            result = timing.race(executables, set(), [nest.name], SETTLING * setup.rounds)[CLEAVE]
        yield Timed(nest, flags, changes[nest.name], result)
