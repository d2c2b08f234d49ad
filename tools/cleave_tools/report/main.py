"""Shows what cleave changed in a build, what it left alone, and what you can do about that.

First build with -fplugin=cleave -fsave-optimization-record; with -flto, link with them too.
"""

import argparse
import gc
import io
import os
import signal
import sys
from pathlib import Path

from ..text import complain, counted, printable, whole_number
from . import page
from .build import Build, read_build
from .heat import add_samples
from .profile import ProfileError
from .records import SUFFIX
from .terminal import Report

DEFAULT_PAGE = Path("cleave-report.html")


def directory(text: str) -> Path:
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"needs a directory, not {text!r}")
    return Path(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="%(prog)s BUILD_DIR... [--html [FILE]] [--perf FILE] [--top N] [--source DIR]",
        description=__doc__,
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="BUILD_DIR",
        help=f"a directory to search for *{SUFFIX}, or one such file",
    )
    parser.add_argument(
        "--html",
        nargs="?",
        type=Path,
        const=DEFAULT_PAGE,
        metavar="FILE",
        help=f"write one self-contained page instead of text (default: {DEFAULT_PAGE})",
    )
    parser.add_argument(
        "--perf",
        type=Path,
        metavar="FILE",
        help="rank loops by their samples in this file of `perf record`; the build needs -g",
    )
    parser.add_argument(
        "--top",
        type=whole_number,
        default=5,
        metavar="N",
        help="list N places for each pass and each reason, or all if N is 0 (default: 5)",
    )
    parser.add_argument(
        "--source",
        type=directory,
        action="append",
        default=[],
        metavar="DIR",
        help="also look here for sources that have moved since the build; may be repeated",
    )
    args = parser.parse_intermixed_args()
    # In `--html build`, what follows the option is the input.
    if args.html and (os.path.isdir(args.html) or args.html.name.endswith(SUFFIX)):
        args.paths.insert(0, args.html)
        args.html = DEFAULT_PAGE
    if args.perf and not args.paths:
        args.paths = [Path(".")]
    if not args.paths:
        parser.error("give the directory in which the build left its objects")
    return args


def why_empty(build: Build, paths: list[Path]) -> str:
    where = ", ".join(map(str, paths))
    if not build.records:
        return (
            f"no records (*{SUFFIX}) in {where}. Rebuild with -O2 -fplugin=cleave "
            "-fsave-optimization-record, and with CCACHE_DISABLE=1 if you use ccache."
        )
    start = f"no remarks of cleave in the {counted(build.records, 'record')} of {where}"
    if not build.records_with_plugin:
        return f"{start}: the plugin was not loaded. Rebuild with -fplugin=cleave as well."
    return (
        f"{start}, though the plugin was loaded. It needs -O1 or above, and -O2 for loops. "
        "With -flto, give -fplugin=cleave -fsave-optimization-record when linking too."
    )


def write_page(build: Build, paths: list[Path], file: Path) -> None:
    text = page.render(build, paths)
    try:
        file.write_text(text, "utf-8")
    except OSError as error:
        build.errors.append(f"cannot write {file}: {error.strerror}")
    else:
        print(printable(f"Wrote {file}, with {counted(len(build.remarks), 'remark')}."))


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Records are millions of objects and no cycles, which the collector would keep searching.
    gc.disable()
    args = parse_arguments()
    build = read_build(args.paths, args.source)
    if args.perf and build.remarks:
        try:
            add_samples(build, args.perf)
        except ProfileError as error:
            build.errors.append(str(error))
    if not build.remarks:
        if build.records or not build.errors:
            build.errors.append(why_empty(build, args.paths))
    elif args.html:
        write_page(build, args.paths, args.html)
    else:
        styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print("\n".join(Report(build, args.top, styled).lines()))
    sys.stdout.flush()
    for message in [f"warning: {text}" for text in build.warnings] + build.errors:
        complain(message)
    return 1 if build.errors else 0
