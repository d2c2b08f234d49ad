"""Compile generated functions at a usual size, at ten times that, and as giants.

Between the first two, time must grow at most 2.5 times as fast as the size, or as stock's time.
A giant is compiled under a cap on time and memory. Where it is past a limit, a remark must name the
limit and the code must be that of GCC alone.
"""

import resource
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cleave_scripts import ROOT
from cleave_scripts.support import cli
from cleave_scripts.support.plugin import load, require_built
from cleave_scripts.support.process import CommandError, run
from cleave_scripts.support.remarks import SHOW_ALL, count_kinds

from .shapes import SHAPES, Shape

INCLUDE = ROOT / "include"
# On the giants these passes of GCC's own take many minutes, with the plugin or without.
FLAGS = "-O2 -fno-tree-vrp -fno-tree-pre -fno-thread-jumps"
MOST_SECONDS = 300
MOST_BYTES = 4 << 30
# How far growth may pass that of linear time, or stock's if that is more. Quadratic time gives 10.
GROWTH_MARGIN = 2.5


@dataclass(frozen=True)
class Compilation:
    assembly: str
    messages: str
    seconds: float
    megabytes: float


def set_caps() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))


def compile_text(command: Sequence[str], text: str) -> Compilation:
    with TemporaryDirectory(prefix="cleave-giants-") as name:
        source, assembly = Path(name, "giant.c"), Path(name, "giant.s")
        source.write_text(text)
        done = run([*command, f"-I{INCLUDE}", "-S", source, "-o", assembly], prepare=set_caps)
        return Compilation(assembly.read_text(), done.stderr, done.seconds, done.megabytes)


def growth(label: str, shape: Shape, command: Sequence[str]) -> float:
    """Compiles ten functions of the usual size for each one of ten times that."""

    def milliseconds(size: int, copies: int) -> float:
        texts = (shape.text(size).replace("giant(", f"copy{k}(") for k in range(copies))
        return 1000 * compile_text([*command, "-fno-ipa-icf"], "".join(texts)).seconds / copies

    small = milliseconds(shape.usual, 10 * shape.copies)
    large = milliseconds(10 * shape.usual, shape.copies)
    print(
        f"{label}: {small:.1f} ms for {shape.usual}, {large:.1f} ms for {10 * shape.usual}:"
        f" {large / small:.1f} times"
    )
    return large / small


def check_growth(name: str, shape: Shape, stock: Sequence[str], cleave: Sequence[str]) -> bool:
    ours = growth(f"{name}, cleave", shape, cleave)
    most = GROWTH_MARGIN * max(growth(f"{name}, stock", shape, stock), 10)
    if ours > most:
        print(f"FAIL: {name}: ten times the size may take at most {most:.1f} times as long")
    return ours <= most


def check_giant(name: str, shape: Shape, stock: Sequence[str], cleave: Sequence[str]) -> bool:
    text = shape.text(shape.giant)
    before = compile_text(stock, text)
    after = compile_text([*cleave, SHOW_ALL], text)
    print(
        f"{name}: {shape.giant} take {after.seconds:.1f} s and {after.megabytes:.0f} MB;"
        f" stock takes {before.seconds:.1f} s and {before.megabytes:.0f} MB;"
        f" {count_kinds(after.messages).total()} transformations"
    )
    if shape.limit and shape.limit not in after.messages:
        print(f"FAIL: {name}: no remark names {shape.limit}")
    elif shape.limit and after.assembly != before.assembly:
        print(f"FAIL: {name}: past {shape.limit}, but not compiled as stock")
    else:
        return True
    return False


def main() -> bool:
    parser = cli.new_parser(__doc__)
    cli.add_compiler(parser)
    parser.add_argument(
        "--flags", type=cli.words, default=FLAGS, help=f"default: --flags='{FLAGS}'"
    )
    parser.add_argument("--shape", action="append", choices=SHAPES, help="may be repeated")
    parser.add_argument("--only", choices=["growth", "giants"], help="run just one half")
    args = parser.parse_args()
    require_built(args.plugin)
    stock = [*args.cc, *args.flags]
    cleave = [*stock, *load(args.plugin)]

    failures = 0
    for name in args.shape or SHAPES:
        shape = SHAPES[name]
        try:
            if shape.usual and args.only != "giants":
                failures += not check_growth(name, shape, stock, cleave)
            if args.only != "growth":
                failures += not check_giant(name, shape, stock, cleave)
        except (CommandError, OSError) as error:
            print(f"FAIL: {name}: {str(error)[:2000]}")
            failures += 1
        sys.stdout.flush()
    return not failures
