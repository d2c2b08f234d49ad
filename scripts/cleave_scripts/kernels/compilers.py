"""The compilers behind the columns of a table, and what each can compile."""

import os
import platform
import re
import shutil
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cleave_scripts.support.builds import STOCK, Build
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import argument_flags, require_loadable
from cleave_scripts.support.process import output_of

REWRITE = "rewrite"
LIBRARY = "OpenBLAS"
# The builds that select other source, and the macro by which each does.
MACROS = {REWRITE: "REWRITTEN", LIBRARY: "LIBRARY"}

C = "c"
CXX = "c++"
FORTRAN = "f95"

POLLY_FLAGS = ("-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")

Command = tuple[str, ...]


def check(build: Build, language: str = C) -> None:
    """Raise the compiler's complaint if it cannot compile an empty file."""
    build.compile(Path(), "-O2", "-w", "-S", "-x", language, os.devnull, "-o", os.devnull)


@cache
def compiles(build: Build, language: str) -> bool:
    try:
        # Clang hands Fortran to GCC, whose time would then stand under Clang's name.
        if language == FORTRAN and "clang" in version_of(build.compiler):
            return False
        check(build, language)
    except ScriptError:
        return False
    return True


@cache
def version_of(compiler: Command) -> str:
    return output_of([*compiler, "--version"]).partition("\n")[0]


def major_version(compiler: Command) -> int:
    return int(output_of([*compiler, "-dumpversion"]).partition(".")[0])


def newest_installed(name: str) -> Command | None:
    """Of NAME and every NAME-VERSION on the search path, the latest release."""
    candidates = {name} | {
        file.name
        for folder in os.get_exec_path()
        for file in Path(folder).glob(f"{name}-*")
        if re.fullmatch(rf"{name}-\d+", file.name)
    }
    installed = [(each,) for each in sorted(candidates) if shutil.which(each)]
    return max(installed, key=major_version) if installed else None


def plugin_build(gcc: Command, plugin: Path, arguments: Sequence[str]) -> Build:
    require_loadable(gcc, plugin, *argument_flags(plugin, *arguments))
    return Build(STOCK, gcc).with_plugin(plugin, *arguments)


def rewrite_build(gcc: Command) -> Build:
    return Build(REWRITE, gcc, (f"-D{MACROS[REWRITE]}",))


def library_builds(gcc: Command) -> list[Build]:
    """OpenBLAS on one thread, in vectors no wider than the kernels' own, if it is installed."""
    if not Path(output_of([*gcc, "-print-file-name=libopenblas.so"]).strip()).is_file():
        return []
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    if platform.machine() == "x86_64":
        os.environ.setdefault("OPENBLAS_CORETYPE", "Haswell")
    return [Build(LIBRARY, gcc, (f"-D{MACROS[LIBRARY]}",), libraries=("-lopenblas", "-lm"))]


def installed_peers(gcc: Command, clang: Command | None, newest_gcc: Command | None) -> list[Build]:
    """The peers that work here.  CLANG and NEWEST_GCC are looked for unless given."""
    for named in filter(None, (clang, newest_gcc)):
        check(Build("", named))
    peers = []
    clang = clang or newest_installed("clang")
    if clang:
        peers.append(Build("Clang", clang, ("-mllvm", "-enable-loop-distribute")))
        peers.append(Build("Polly", clang, POLLY_FLAGS))
    peers.append(Build("Graphite", gcc, ("-floop-nest-optimize",)))
    if not newest_gcc:
        found = newest_installed("gcc")
        newest_gcc = found if found and major_version(found) > major_version(gcc) else None
    if newest_gcc:
        peers.append(Build(f"GCC {major_version(newest_gcc)}", newest_gcc))
    return [*(peer for peer in peers if compiles(peer, C)), *library_builds(gcc)]
