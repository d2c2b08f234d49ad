"""From the names on the command line to the programs to time."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts.support.errors import ScriptError

from .kernels import KERNELS, LANGUAGES, Kernel, kernel_files
from .program import Program
from .tsvc import Tsvc

KERNEL_SUITES = ("loops", "nests", "leave", "checked", "numeric", "wild", "reorder", "products")
SUITES = (*KERNEL_SUITES, "tsvc")
# Their sizes are their own, and their calls are long.
FIXED_SUITES = {"products": 1, "tsvc": 3}  # Rounds.
# Elements in a buffer.
IN_CACHE, OUT_OF_CACHE = 20_000, 600_000


@dataclass(frozen=True)
class Suite:
    name: str
    programs: Sequence[Program]

    def default_flags(self, levels: Sequence[str]) -> list[list[str]]:
        """The flags of each table: one for each of LEVELS, or of the suite's usual levels."""
        flags = ["-march=x86-64-v3"] if platform.machine() == "x86_64" else []
        # Whether a multiply and an add fuse depends on the code around them, and changes bits.
        flags.append("-ffp-contract=off")
        if self.name == "tsvc":
            flags.append("-fno-trapping-math")
        usual = ["2", "3"] if self.name == "numeric" else ["3"]
        return [[f"-O{level}", *flags] for level in levels or usual]


def files_named(word: str) -> list[Path]:
    """The kernel files of a suite, a folder, a file or a kernel's name."""
    path = KERNELS / word if word in KERNEL_SUITES else Path(word)
    if path.is_dir():
        files = kernel_files(path)
    elif path.is_file():
        files = [path] if path.suffix in LANGUAGES else []
    else:
        known = [file for suite in KERNEL_SUITES for file in kernel_files(KERNELS / suite)]
        files = [
            file for file in known if word in (file.stem, file.name, str(file.relative_to(KERNELS)))
        ]
        if not files:
            raise ScriptError(
                f"'{word}' is not a suite, kernel, file or folder; "
                f"the suites are {', '.join(SUITES)}"
            )
    if not files:
        raise ScriptError(f"no kernel in {word}: a kernel's name ends in {', '.join(LANGUAGES)}")
    return [file.resolve() for file in files]


def select(words: Sequence[str], elements: int) -> list[Suite]:
    """The suites that WORDS name.  Kernels from one folder share a table."""
    folders: dict[Path, dict[Path, Kernel]] = {}
    tsvc_choices = []
    for word in words:
        suite, _, loops = word.rstrip("/").partition(":")
        if suite == "tsvc":
            tsvc_choices.append(loops.replace(",", " ").split())
            continue
        for file in files_named(suite if suite in KERNEL_SUITES and not loops else word):
            folders.setdefault(file.parent, {})[file] = Kernel(file, elements)
    suites = [Suite(folder.name, list(kernels.values())) for folder, kernels in folders.items()]
    if tsvc_choices:
        wanted = [loop for choice in tsvc_choices for loop in choice] if all(tsvc_choices) else []
        suites.append(Suite("tsvc", [Tsvc(wanted)]))
    return suites
