"""What a generator makes, and the source files that hold many of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

INCLUDE = '#include "runtime.h"\n'


@dataclass(frozen=True)
class Case:
    """One function under test. Every global name in it begins with NAME."""

    name: str
    # Types, prototypes and extern declarations in C, which the kernel and the driver both see.
    interface: str
    # Definitions, compiled with and without the plugin.
    kernel: str
    # The body of an `int (void)` function in C that runs one trial, using runtime.h. It is compiled
    # once, without optimization.
    driver: str
    trials: int = 12
    static_bytes: int = 0  # A bound on its global arrays, if they can be large.


# Makes the case with a given name. All its choices must come from the Random.
Generator = Callable[[str, Random], Case]


@dataclass(frozen=True)
class Dialect:
    """The language of some kernels, and what they need of the compiler."""

    file: str
    prelude: str = ""
    libraries: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # For every compilation of the kernels, the reference too.
    fused: bool = False  # Whether multiplications and additions may be fused.
    for_vectors: bool = False  # Whether the options should mostly allow vector code.

    @property
    def is_fortran(self) -> bool:
        return self.file.endswith(".f90")

    def opening(self) -> str:
        return "" if self.is_fortran else INCLUDE + self.prelude

    def declarations(self, case: Case) -> str:
        if self.file.endswith(".cc"):
            return f'extern "C" {{\n{case.interface}\n}}\n'
        return "" if self.is_fortran else f"{case.interface}\n"

    def kernel_file(self, cases: Sequence[Case]) -> str:
        """With several cases, diagnostics give the name of the case as their file."""
        parts = [self.opening()]
        for case in cases:
            marker = f'# 1 "{case.name}"\n' if len(cases) > 1 else ""
            parts.append(f"{marker}{self.declarations(case)}{case.kernel}\n")
        return "\n".join(parts)


def driver_file(cases: Sequence[Case]) -> str:
    drivers = [
        f"{c.interface}\nstatic int drive_{c.name}(void) {{\n{c.driver}\n}}\n" for c in cases
    ]
    rows = "".join(f'  {{"{c.name}", drive_{c.name}, {c.trials}}},\n' for c in cases)
    return "\n".join([INCLUDE, *drivers, f"const struct test tests[] = {{\n{rows}  {{0}}}};\n"])
