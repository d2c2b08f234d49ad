"""Time random loop nests against stock GCC, at random sizes, strides and densities of conditions.

Only nests that cleave changes are timed. Fails if one gives other results, if one runs below 0.7 of
stock's speed, or if more than 1% run below 0.9. A seed gives one nest, with its sizes and flags.

Nests are up to four deep, with sums, recurrences, conditions, windows, strides, index tables and
row pointers. The sizes are arguments, so the compiler sees few of them.
"""

import argparse
import itertools
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean, quantiles

from cleave_scripts import ROOT
from cleave_scripts.kernels.compilers import plugin_build
from cleave_scripts.support import cli
from cleave_scripts.support.builds import STOCK, Build
from cleave_scripts.support.cli import positive
from cleave_scripts.support.errors import ScriptError

from .batch import SLOW, Setup, Timed, compile_driver, time_batch
from .nests import PRELUDE, generate

FLAG_SETS = ("-O2", "-O3", "-O3 -march=native")
SLOWEST = 0.7
MOST_SLOW = 0.01
BATCH = 30
# For each nest that is wanted. Without this bound, an idle plugin would never end a run.
MOST_SEEDS = 50


def parse_arguments() -> argparse.Namespace:
    parser = cli.new_parser(__doc__)
    cli.add_compiler(parser)
    add = parser.add_argument
    add("--argument", action="append", default=[], help="for the plugin, as --argument=force")
    add("--nests", type=positive, default=200, help="changed ones to time; default: 200")
    add("--seed", type=positive, default=1, help="the first; default: 1")
    add("--only", type=positive, nargs="+", metavar="SEED", help="time just these")
    add("--rounds", type=positive, default=1, help="at each of four offsets; default: 1")
    add("--output", type=Path, default=ROOT / "build/fuzz-speed", help="for each nest's source")
    return parser.parse_args()


def time_seeds(setup: Setup, seeds: Sequence[int], step: int) -> Iterator[Timed]:
    driver = compile_driver(setup)
    for start in range(0, len(seeds), step):
        for index, flags in enumerate(FLAG_SETS):
            chosen = [it for it in seeds[start : start + step] if it % len(FLAG_SETS) == index]
            if chosen:
                yield from time_batch(setup, driver, list(map(generate, chosen)), flags)


def describe(timed: Timed) -> str:
    result = timed.result
    measured = f"{result.speed_up:.2f}" if result.speed_up else f"failed: {result.error}"
    estimates = " and ".join(f"{each:.2f}" for each in timed.estimates)
    parts = [measured, estimates and f"estimated {estimates}", "other results" * result.differs]
    return f"{timed.nest.name}: {', '.join(filter(None, parts))}; {timed.flags}; {timed.nest.sizes}"


def save(timed: Timed, folder: Path) -> None:
    heading = "\n   ".join([describe(timed), *(each.text for each in timed.changes)])
    (folder / f"{timed.nest.name}.c").write_text(f"/* {heading} */\n{PRELUDE}\n{timed.nest.source}")


def spread(values: Sequence[float]) -> str:
    tenth, *_, ninth = quantiles([*values] * 2, n=10, method="inclusive")
    return (
        f"geometric mean {geometric_mean(values):.2f}; lowest {min(values):.2f}, "
        f"a tenth below {tenth:.2f}, a tenth above {ninth:.2f}, highest {max(values):.2f}"
    )


def missed_bars(speed_ups: Sequence[float]) -> Iterator[str]:
    if count := sum(each < SLOWEST for each in speed_ups):
        yield f"{count} below {SLOWEST}"
    if (count := sum(each < SLOW for each in speed_ups)) > MOST_SLOW * len(speed_ups):
        yield f"{count} of {len(speed_ups)} below {SLOW}, which is more than {MOST_SLOW:.0%}"


def summarize(results: Sequence[Timed]) -> bool:
    timed = [(it.result.speed_up, it.estimates) for it in results if it.result.speed_up]
    speed_ups = [speed_up for speed_up, _ in timed]
    if speed_ups:
        print(f"speed-up of {len(speed_ups)} changed nests: {spread(speed_ups)}")
    if ratios := [speed_up / guesses[0] for speed_up, guesses in timed if len(guesses) == 1]:
        print(f"measured over estimated: {spread(ratios)}")
    failures = list(missed_bars(speed_ups))
    failures += (describe(it) for it in results if it.result.differs or it.result.error)
    for failure in failures:
        print(f"FAIL: {failure}")
    return not failures


def main() -> bool:
    args = parse_arguments()
    cleave = plugin_build(args.cc, args.plugin, args.argument)
    seeds = args.only or range(args.seed, args.seed + MOST_SEEDS * args.nests)
    wanted = len(args.only) if args.only else args.nests
    args.output.mkdir(parents=True, exist_ok=True)
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(Build(STOCK, args.cc), cleave, args.rounds, Path(scratch))
        step = len(FLAG_SETS) * min(BATCH, wanted)
        for timed in itertools.islice(time_seeds(setup, seeds, step), wanted):
            results.append(timed)
            save(timed, args.output)
            if args.only or (timed.result.speed_up or 0) < SLOW:
                print(describe(timed), flush=True)
    if args.only:
        for name in sorted({f"nest_{it}" for it in seeds} - {it.nest.name for it in results}):
            print(f"{name}: left alone")
    elif len(results) < wanted:
        raise ScriptError(f"cleave changed only {len(results)} of {len(seeds)} nests")
    print(f"the sources are in {args.output}; to time one again, give --only SEED")
    return summarize(results)
