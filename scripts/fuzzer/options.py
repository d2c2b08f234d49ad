"""The compiler options of a batch, which its seed chooses."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .case import Dialect

LEVELS = {"-O1": 4, "-Os": 4, "-O2": 7, "-O3": 5}
# How often each is added. The last two cost compile time.
CHANCES = {
    "-fwrapv": 0.1,
    "-fno-strict-aliasing": 0.1,
    "-fno-tree-vectorize": 0.2,
    "-fchecking=2": 0.15,
    "-fcompare-debug": 0.02,
}
AVX2_CHANCE = 0.3
REFERENCE_FLAGS = ["-O0", "-ffp-contract=off", "-w"]
# Traps need no library, so they work on a board too.
SANITIZER_FLAGS = ["-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"]


@dataclass(frozen=True)
class Options:
    level: str
    forced: bool
    stock: list[str]  # Without the plugin.
    plugin: list[str]


def choose_options(
    seed: int, dialect: Dialect, plugin: Path, features: Sequence[str], extra: Sequence[str]
) -> Options:
    """FEATURES are those of -mavx2 and -mfma that the machine can run."""
    rng = Random(f"flags {seed}")
    level = rng.choices(list(LEVELS), list(LEVELS.values()))[0]
    stock = [level, f"-ffp-contract={'fast' if dialect.fused else 'off'}"]
    stock += [flag for flag, chance in CHANCES.items() if rng.random() < chance]
    wanted = {"-mavx2": rng.random() < AVX2_CHANCE, "-mfma": dialect.fused}
    stock += [flag for flag in features if wanted[flag]]
    forced = seed % 4 != 0
    load = [f"-fplugin={plugin}", *["-fplugin-arg-cleave-force"] * forced, "-fopt-info-optimized"]
    return Options(level, forced, stock, [*stock, *load, *extra])
