"""A failing case on disk, with scripts that reproduce it and reduce it.

Reduction works for C and C++. The types and the prototype stay in interface.h, so the driver stays
valid. A step is kept only if GCC gives none of WARNINGS, the program runs to its end under the
undefined-behaviour sanitizer, optimized stock code agrees, and the plugin still fails.
"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .case import Case, Dialect
from .options import REFERENCE_FLAGS, SANITIZER_FLAGS, Options
from .toolchain import RUNTIME_FLAGS, RUNTIME_SOURCES, Toolchain, write_sources

OBJECTS = ["driver.o", "runtime.o", "system.o"]
# What deleting code tends to introduce, and the sanitizer does not see.
WARNINGS = ["uninitialized", "maybe-uninitialized", "return-type", "sequence-point", "restrict"]
C_WARNINGS = ["implicit", "int-conversion", "incompatible-pointer-types", "old-style-definition"]

REPRODUCE = """#!/bin/sh -e
# Seed {seed}. Arguments go to the compilation with the plugin.
cd "$(dirname "$0")"
{cc} -c driver.c
{cc} {runtime} -DTRACE
{cc} {reference} -c {kernel}
{link}
{run} >expected.txt 2>&1 || echo " crashed" >>expected.txt
{cc} {plugin} "$@" -c {kernel}
{link}
{run} >actual.txt 2>&1 || echo " crashed" >>actual.txt
diff -U12 expected.txt actual.txt
"""

# The prototype is in a header that is not reduced, so the driver's call stays valid.
REDUCE = """#!/bin/sh -e
# Shrinks {reduced} while ./interesting accepts it. Arguments go to cvise.
cd "$(dirname "$0")"
command -v cvise >/dev/null || {{ echo "reduce: cvise is not installed" >&2; exit 2; }}
{cc} -c driver.c
{cc} {runtime}
CASE=$PWD
export CASE
if ! ./interesting; then
  echo "reduce: {reduced} does not fail, or fails without the plugin, or draws a warning" >&2
  exit 1
fi
# cvise gives the test's path to a shell unquoted, so it must have no spaces.
plain=$(mktemp -d)
trap 'rm -r "$plain"' EXIT
cp interesting "$plain"
cvise "$@" "$plain/interesting" {reduced}
echo "The result is $CASE/{reduced}, which needs interface.h before it."
"""

INTERESTING = """#!/bin/sh -e
# Succeeds if {reduced} is a valid program that goes wrong with the plugin, and only with it.
compile() {{ {cc} -include "$CASE/interface.h" -c {reduced} -o kernel.o "$@" 2>errors; }}
results() {{
  {link} 2>errors
  timeout 20 {run} 2>&1
}}
# GCC finds uninitialized variables only when it optimizes, and some only at -O0.
compile -O0 -ffp-contract=off {sanitizer} {warnings}
expected=$(results)
case $expected in *died:*) exit 1 ;; esac
compile -O1 {warnings}
compile {stock}
[ "$(results)" = "$expected" ]
if compile {plugin}; then
  [ "$(results)" != "$expected" ]
else
  grep -q 'internal compiler error\\|compare-debug. failure' errors
fi
"""

# For a warning or an undefined symbol, these take the places of REPRODUCE and INTERESTING.
DEMANDS = """#!/bin/sh -e
# Seed {seed}.
demands() {{
  {cc} -c "$@" -o kernel.o 2>errors || {{ cat errors; exit 2; }}
  readelf --symbols --wide kernel.o | grep ' UND ' | cat errors - | grep -Fw -e {demand}
}}
"""
REPRODUCE_DEMAND = """# Arguments go to the compilation with the plugin.
cd "$(dirname "$0")"
! demands {kernel} {plugin} "$@"
"""
INTERESTING_DEMAND = """# Succeeds if {reduced} shows it with the plugin, and only with it.
set -- -include "$CASE/interface.h" {reduced}
! demands "$@" {stock} && demands "$@" {plugin}
"""


@dataclass(frozen=True)
class Failure:
    cases: Sequence[Case]
    dialect: Dialect
    toolchain: Toolchain
    options: Options
    seed: int
    # The warning option or the symbol that the plugin added, if that is the fault.
    demand: str = ""

    def link(self, objects: Sequence[str]) -> str:
        command = self.toolchain.build.link_command(
            ["kernel.o", "OBJECTS", *self.dialect.libraries]
        )
        return shlex.join(command).replace(" OBJECTS ", f" {' '.join(objects)} ")

    def fields(self) -> dict[str, str]:
        warnings = WARNINGS + (C_WARNINGS if self.dialect.file.endswith(".c") else [])
        commands = {
            "cc": self.toolchain.build.compiler,
            "runtime": [*RUNTIME_FLAGS, "-c", *RUNTIME_SOURCES],
            "reference": [*REFERENCE_FLAGS, *self.dialect.flags],
            "sanitizer": SANITIZER_FLAGS,
            "warnings": [f"-Werror={name}" for name in warnings],
            "stock": self.options.stock,
            "plugin": self.options.plugin,
        }
        return {name: shlex.join(words) for name, words in commands.items()} | {
            "seed": str(self.seed),
            "demand": shlex.quote(self.demand),
            "kernel": self.dialect.file,
            "reduced": self.dialect.file.replace("kernel", "reduced"),
            "run": f"{shlex.join(self.toolchain.build.run_command())} </dev/null",
        }

    def save(self, directory: Path) -> None:
        write_sources(self.cases, directory, self.dialect)
        fields = self.fields()
        reproduce, interesting = REPRODUCE, INTERESTING
        if self.demand:
            reproduce, interesting = DEMANDS + REPRODUCE_DEMAND, DEMANDS + INTERESTING_DEMAND
        scripts = {"reproduce": reproduce.format(link=self.link(OBJECTS), **fields)}
        # Fortran has no header that could hold the interface still.
        if not self.dialect.is_fortran:
            declarations = "".join(self.dialect.declarations(case) for case in self.cases)
            (directory / "interface.h").write_text(self.dialect.opening() + declarations)
            (directory / fields["reduced"]).write_text("".join(f"{c.kernel}\n" for c in self.cases))
            link = self.link([f'"$CASE/{name}"' for name in OBJECTS])
            scripts["interesting"] = interesting.format(link=link, **fields)
            scripts["reduce"] = REDUCE.format(**fields)
        for name, text in scripts.items():
            (directory / name).write_text(text)
            (directory / name).chmod(0o755)
