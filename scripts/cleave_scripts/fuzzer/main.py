"""Generate random functions, compile them with and without cleave, and compare every bit.

A batch is one source file. Its seed chooses the functions and the compiler's options, and three
batches in four have `force`. The reference is the same file at -O0, and all NaNs count as equal. A
function counts if one of its trials ran, and is transformed if it has a remark of a change.
"""

import argparse
import fnmatch
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cleave_scripts.support import cli
from cleave_scripts.support.builds import STOCK, Build
from cleave_scripts.support.cli import natural, positive
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import argument_flags, require_loadable
from cleave_scripts.support.process import CommandError
from cleave_scripts.support.remarks import DETAILS, KINDS
from cleave_scripts.support.targets import BOARDS

from .batch import Batch, Settings
from .case import Dialect
from .generators import GENERATORS, USUAL
from .options import X86_FEATURES
from .tally import FORCE, MODES, Tally
from .toolchain import Toolchain, write_sources


def change_ids(pattern: str) -> list[str]:
    known = [*KINDS, *DETAILS]
    if found := fnmatch.filter(known, pattern):
        return found
    raise argparse.ArgumentTypeError(f"{pattern!r} matches none of {', '.join(known)}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=cli.HelpWithDefaults)
    cli.add_compiler(parser)
    cli.add_jobs(parser)
    add = parser.add_argument
    add("--board", choices=BOARDS, help="use this board's compiler instead, and run under QEMU")
    add("--flags", type=cli.words, default="", help="more, with the plugin only: --flags='...'")
    add("--seed", type=natural, default=1, help="of the first batch; the next has the next seed")
    add("--batches", type=positive, default=200, help="how many files to generate")
    add("--functions", type=positive, default=24, help="how many functions to put in each")
    add("--generator", action="append", choices=GENERATORS, help="use only these; may be repeated")
    add("--keep-going", action="store_true", help="do not stop at the first batch that fails")
    add("--failures", type=Path, default=Path("build/fuzz"), help="where to write failing cases")
    add("--sanitize", action="store_true", help="check the programs for undefined behaviour")
    add("--min-transformed", type=natural, default=0, metavar="PERCENT", help="fail below this")
    add("--min-forced", type=natural, default=0, metavar="PERCENT", help="the same, under force")
    add(
        "--require",
        nargs="+",
        default=[],
        type=change_ids,
        metavar="ID",
        help="fail if one of these changes is too rare; * in an id matches any text",
    )
    add("--at-least", type=positive, default=1, metavar="N", help="times that each is required")
    add("--until-met", action="store_true", help="stop as soon as the requirements are met")
    return parser.parse_args()


def choose_toolchain(args: argparse.Namespace, directory: Path) -> Toolchain:
    if board := BOARDS.get(args.board):
        return Toolchain(replace(board.stock, compiler=(*board.cc, *board.device_flags)), directory)
    return Toolchain(Build(STOCK, tuple(args.cc)), directory)


def x86_features() -> list[str]:
    """The options for those extensions that this machine has."""
    cpuinfo = Path("/proc/cpuinfo")
    present = cpuinfo.read_text().split() if cpuinfo.exists() else []
    return [flag for flag in X86_FEATURES if flag.removeprefix("-m") in present]


def supports(toolchain: Toolchain, dialect: Dialect) -> bool:
    """Whether the language is installed, with its library."""
    write_sources([], toolchain.runtime, dialect)
    try:
        toolchain.build.compile(toolchain.runtime, "driver.c")
        toolchain.build.compile(toolchain.runtime, dialect.file)
        toolchain.execute(toolchain.runtime, dialect)
    except CommandError:
        return False
    return True


def usable_generators(args: argparse.Namespace, toolchain: Toolchain) -> list[str]:
    names = [name for name in GENERATORS if name in (args.generator or USUAL)]
    others = {GENERATORS[name].dialect for name in names if GENERATORS[name].dialect.libraries}
    absent = [dialect for dialect in others if args.board or not supports(toolchain, dialect)]
    left_out = [name for name in names if GENERATORS[name].dialect in absent]
    if left_out:
        reason = "boards run only C" if args.board else f"{args.cc[0]} lacks their language"
        message = f"the generators {', '.join(left_out)} cannot be used: {reason}"
        if args.generator:
            raise ScriptError(message)
        print(message, flush=True)
    return [name for name in names if name not in left_out]


def prepare(args: argparse.Namespace, directory: Path) -> Settings:
    toolchain = choose_toolchain(args, directory)
    force = argument_flags(args.plugin, "force")
    require_loadable(toolchain.build.compiler, args.plugin, *force, *args.flags)
    toolchain.build_runtime()
    return Settings(
        toolchain=toolchain,
        plugin=args.plugin.resolve(),
        generators=usable_generators(args, toolchain),
        functions=args.functions,
        features=[] if args.board else x86_features(),
        bare_metal=bool(args.board) and BOARDS[args.board].is_bare_metal,
        extra_flags=args.flags,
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
        if args.until_met and not any(shortfalls(args, total)):
            break
        if time.monotonic() - last_shown >= 5:
            last_shown = time.monotonic()
            print(f"[{count}/{args.batches}] {total.summary()}", flush=True)


def shortfalls(args: argparse.Namespace, total: Tally) -> Iterator[str]:
    """The ways in which the campaign exercised the plugin less than it was asked to."""
    for least, modes, which in [
        (args.min_transformed, MODES, "functions"),
        (args.min_forced, (FORCE,), "functions under force"),
    ]:
        functions, transformed = total.counts(*modes)
        if 100 * transformed < least * functions:
            yield f"fewer than {least}% of the {which} were transformed"
    seen = sum((share.ids for share in total.shares.values()), Counter[str]())
    required = dict.fromkeys(id_ for ids in args.require for id_ in ids)
    if rare := [f"{seen[id_]} {id_}" for id_ in required if seen[id_] < args.at_least]:
        yield f"{args.at_least} of each were required, but there were {', '.join(rare)}"


def main() -> bool:
    args = parse_arguments()
    total = Tally()
    with TemporaryDirectory(prefix="cleave-fuzz-") as directory:
        settings = prepare(args, Path(directory))
        try:
            campaign(args, settings, total)
        finally:
            print("\n".join(total.report()))
    missed = list(shortfalls(args, total))
    for shortfall in missed:
        print(f"FAIL: {shortfall}")
    return not total.failures and not missed
