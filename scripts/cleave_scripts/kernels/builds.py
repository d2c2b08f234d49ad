"""The ways a program is compiled: one for each column of the table, and the stock one."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.plugin import argument_flags, load, require_loadable
from cleave_scripts.support.process import output_of

STOCK = "stock"
REWRITE = "rewrite"
CLEAVE = "cleave"

C = "c"
CXX = "c++"
FORTRAN = "f95"

POLLY_FLAGS = ("-mllvm", "-polly", "-mllvm", "-polly-vectorizer=stripmine")

Command = tuple[str, ...]


@dataclass(frozen=True)
class Build:
    """A compiler and the options that set it apart, which matter only when compiling."""

    name: str
    compiler: Command
    options: Command = ()

    def check(self, language: str = C) -> None:
        """Raise the compiler's complaint if it cannot compile an empty file."""
        empty = ("-O2", "-w", "-S", "-x", language, os.devnull, "-o", os.devnull)
        output_of([*self.compiler, *self.options, *empty])

    def compiles(self, language: str) -> bool:
        return _compiles(self, language)


@cache
def _compiles(build: Build, language: str) -> bool:
    try:
        # Clang hands Fortran to GCC, whose time would then stand under Clang's name.
        if language == FORTRAN and "clang" in version_of(build.compiler):
            return False
        build.check(language)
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
    return Build(CLEAVE, gcc, tuple(load(plugin, *arguments)))


def installed_peers(gcc: Command, clang: Command | None, newest_gcc: Command | None) -> list[Build]:
    """The peers that work here.  CLANG and NEWEST_GCC are looked for unless given."""
    for named in filter(None, (clang, newest_gcc)):
        Build("", named).check()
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
    return [peer for peer in peers if peer.compiles(C)]
