"""Generate random functions, compile them with and without cleave, and compare every bit."""

import argparse
import os
import shlex
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory

from .batch import KINDS, Batch, Settings, Tally
from .generators import GENERATORS
from .toolchain import CommandError, Toolchain, run


def natural(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def positive(text: str) -> int:
    if natural(text) == 0:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="fuzz", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--plugin", type=Path, default=Path("build/cleave.so"), help="the plugin to test")
    add("--cc", default="gcc", help="the compiler that loads it")
    add("--flags", default="", help="more options for compiling with the plugin: --flags='...'")
    add("--seed", type=natural, default=1, help="of the first batch; the next has the next seed")
    add("--batches", type=positive, default=200, help="how many files to generate")
    add("--functions", type=positive, default=24, help="how many functions to put in each")
    add("--generator", action="append", choices=GENERATORS, help="use only these; may be repeated")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), help="batches at a time")
    add("--keep-going", action="store_true", help="do not stop at the first batch that fails")
    add("--failures", type=Path, default=Path("build/fuzz"), help="where to write failing cases")
    add("--sanitize", action="store_true", help="check the programs for undefined behaviour")
    add("--min-transformed", type=natural, default=0, metavar="PERCENT", help="fail below this")
    add("--require", nargs="+", default=[], choices=KINDS, help="fail if one of these never occurs")
    args = parser.parse_args(argv)
    if not args.plugin.is_file():
        parser.error(f"there is no plugin {args.plugin}; run make, or name one with --plugin")
    return args


def prepare(args: argparse.Namespace, directory: Path) -> Settings:
    program, *options = shlex.split(args.cc) or [""]
    cc = [os.path.abspath(program) if "/" in program else program, *options]
    plugin = args.plugin.resolve()
    flags = shlex.split(args.flags)
    # A plugin or an option that the compiler rejects would otherwise fail in every case.
    run([*cc, f"-fplugin={plugin}", *flags, "-S", "-xc", os.devnull, "-o", "empty.s"], directory)
    cpuinfo = Path("/proc/cpuinfo")
    return Settings(
        toolchain=Toolchain.prepare(cc, directory),
        plugin=plugin,
        generators=[name for name in GENERATORS if name in (args.generator or GENERATORS)],
        functions=args.functions,
        has_avx2=cpuinfo.exists() and "avx2" in cpuinfo.read_text().split(),
        extra_flags=flags,
        sanitize=args.sanitize,
        failures_directory=args.failures,
    )


def run_batches(seeds: range, settings: Settings, jobs: int) -> Iterator[Tally]:
    """Starts a batch only when another has ended, so that the caller can stop promptly."""
    with ThreadPoolExecutor(jobs) as pool:
        running: set[Future[Tally]] = set()
        for seed in seeds:
            running.add(pool.submit(Batch(seed, settings).run))
            while len(running) >= (1 if seed == seeds[-1] else jobs):
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)


def summary(tally: Tally) -> str:
    return (
        f"{tally.functions} functions, {tally.transformed} transformed, "
        f"{tally.trials} trials, {len(tally.failures)} failed"
    )


def campaign(args: argparse.Namespace, settings: Settings, total: Tally) -> None:
    last_shown = time.monotonic()
    seeds = range(args.seed, args.seed + args.batches)
    for count, tally in enumerate(run_batches(seeds, settings, args.jobs), 1):
        total.add(tally)
        for report in tally.failures:
            print(f"FAIL: {report}", flush=True)
        for report in tally.stock_faults:
            print(f"wrong without the plugin too: {report}", flush=True)
        if tally.failures and not args.keep_going:
            break
        if time.monotonic() - last_shown >= 5:
            last_shown = time.monotonic()
            print(f"[{count}/{args.batches}] {summary(total)}", flush=True)


def main(argv: Sequence[str]) -> int:
    args = parse_arguments(argv)
    total = Tally()
    interrupted = False
    try:
        with TemporaryDirectory(prefix="cleave-fuzz-") as directory:
            campaign(args, prepare(args, Path(directory)), total)
    except (CommandError, OSError, ValueError) as error:
        print(f"fuzz: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        interrupted = True
    print(", ".join(f"{total.kinds[kind]} {kind}" for kind in [*KINDS, "other"]))
    print(summary(total))
    if interrupted:
        return 130
    if 100 * total.transformed < args.min_transformed * total.functions:
        print(f"FAIL: fewer than {args.min_transformed}% of the functions were transformed")
        return 1
    if absent := [kind for kind in args.require if not total.kinds[kind]]:
        print(f"FAIL: nothing was {' or '.join(absent)}")
        return 1
    return 1 if total.failures else 0
