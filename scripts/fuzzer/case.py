"""What a generator makes, and the C files that hold many of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

INCLUDE = '#include "runtime.h"\n'


@dataclass(frozen=True)
class Case:
    """One function under test. Every global name in it begins with NAME."""

    name: str
    # Types, prototypes and extern declarations, which the kernel and the driver both see.
    interface: str
    # Definitions, compiled with and without the plugin.
    kernel: str
    # The body of an `int (void)` function that runs one trial, using runtime.h. It is compiled
    # once, without optimization.
    driver: str
    trials: int = 16


# Makes the case with a given name. All its choices must come from the Random.
Generator = Callable[[str, Random], Case]


def kernel_file(cases: Sequence[Case]) -> str:
    """With several cases, diagnostics give the name of the case as their file."""
    parts = [INCLUDE]
    for case in cases:
        marker = f'#line 1 "{case.name}"\n' if len(cases) > 1 else ""
        parts.append(f"{marker}{case.interface}\n{case.kernel}\n")
    return "\n".join(parts)


def driver_file(cases: Sequence[Case]) -> str:
    drivers = [
        f"{c.interface}\nstatic int drive_{c.name}(void) {{\n{c.driver}\n}}\n" for c in cases
    ]
    rows = "".join(f'  {{"{c.name}", drive_{c.name}, {c.trials}}},\n' for c in cases)
    return "\n".join([INCLUDE, *drivers, f"const struct test tests[] = {{\n{rows}  {{0}}}};\n"])
