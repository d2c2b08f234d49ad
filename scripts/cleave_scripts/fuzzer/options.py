"""The compiler options of a batch, which its seed chooses."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from cleave_scripts.support.plugin import load
from cleave_scripts.support.remarks import SHOW_CHANGES

from .case import Dialect

LEVELS = {"-O1": 4, "-Os": 4, "-O2": 7, "-O3": 5}
# How often each is added. The last two cost compile time.
CHANCES = {
    "-fwrapv": 0.1,
    "-fno-strict-aliasing": 0.1,
    "-fno-tree-vectorize": 0.2,
    "--param=l2-cache-size=1": 0.1,  # So that small arrays take the paths for large ones.
    "-fchecking=2": 0.15,
    "-fcompare-debug": 0.02,
}
AVX2_CHANCE = 0.3
MERGE_CHANCE = 0.4
# The same for the kernels that are meant to become vector code. No option here changes a result.
VECTOR_LEVELS = {"-O2": 3, "-O3": 1}
VECTOR_CHANCES = CHANCES | {
    "-fno-tree-vectorize": 0.05,
    "-fno-math-errno": 0.9,
    "-fno-trapping-math": 0.6,
}
AVX512 = ["-mavx512f", "-mavx512vl", "-mavx512bw", "-mavx512dq"]
VECTOR_UNITS: list[list[str]] = [
    [],
    ["-mavx2"],
    ["-mavx2"],
    [*AVX512, "-mprefer-vector-width=256"],
    [*AVX512, "-mprefer-vector-width=512"],
]
X86_FEATURES = ["-mavx2", "-mfma", *AVX512]

REFERENCE_FLAGS = ["-O0", "-ffp-contract=off"]
WARNING_FLAGS = ["-Wall", "-Wextra", "-fdiagnostics-plain-output"]
# Traps need no library, so they work on a board too.
SANITIZER_FLAGS = ["-fsanitize=undefined,float-cast-overflow", "-fsanitize-undefined-trap-on-error"]


@dataclass(frozen=True)
class Options:
    level: str
    forced: bool
    stock: list[str]  # Without the plugin.
    plugin: list[str]


def choose_features(rng: Random, dialect: Dialect, features: Sequence[str]) -> list[str]:
    if dialect.for_vectors:
        missing = set(X86_FEATURES) - set(features)
        return rng.choice([unit for unit in VECTOR_UNITS if missing.isdisjoint(unit)])
    wanted = {"-mavx2": rng.random() < AVX2_CHANCE, "-mfma": dialect.fused}
    return [flag for flag in features if wanted.get(flag)]


def choose_options(
    seed: int, dialect: Dialect, plugin: Path, features: Sequence[str], extra: Sequence[str]
) -> Options:
    """FEATURES are those of X86_FEATURES that the machine can run."""
    rng = Random(f"flags {seed}")
    levels, chances = (VECTOR_LEVELS, VECTOR_CHANCES) if dialect.for_vectors else (LEVELS, CHANCES)
    level = rng.choices(list(levels), list(levels.values()))[0]
    stock = [level, f"-ffp-contract={'fast' if dialect.fused else 'off'}"]
    stock += [flag for flag, chance in chances.items() if rng.random() < chance]
    stock += [*choose_features(rng, dialect, features), *dialect.flags]
    # The sections tell who uses each symbol.
    stock += ["-ffunction-sections", *WARNING_FLAGS]
    forced = seed % (16 if dialect.for_vectors else 4) != 0
    arguments = ["force"] * forced
    # Most forced programs get random edits, and the others the planner's at any cost.
    if seed % 2 or (forced and dialect.for_vectors):
        arguments.append(f"seed={seed}")
    if rng.random() < MERGE_CHANCE:
        stock.append("-fdata-sections")
        arguments.append("merge-statics")
    return Options(level, forced, stock, [*stock, *load(plugin, *arguments), SHOW_CHANGES, *extra])
