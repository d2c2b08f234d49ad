"""What the tests of cleave-report and cleave-bisect share."""

import os
import re
import shlex
import shutil
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from cleave_scripts.support.process import Finished, attempt, run

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PLUGIN = Path(os.environ.get("CLEAVE_TEST_PLUGIN", ROOT / "build" / "cleave.so")).resolve()
_NAME, *_OPTIONS = shlex.split(os.environ.get("CLEAVE_TEST_CC", "gcc"))
CC = [os.path.abspath(shutil.which(_NAME) or _NAME), *_OPTIONS]
WITH_PLUGIN = [*CC, "-O2", f"-fplugin={PLUGIN}", f"-I{ROOT / 'include'}"]
RECORD = "-fsave-optimization-record"

_TARGET = run([*CC, "-dumpmachine"]).stdout
needs_host = unittest.skipUnless(
    _TARGET.startswith("x86_64") and os.uname().machine == "x86_64",
    "expects the decisions that are made for an x86-64 host",
)

# In the place of perf, which not every machine lets a test use. It prints what it is given.
MOCK_PERF = """#!/bin/sh
while [ "$1" != --input ]; do shift; done
grep -q event: "$2" || { echo 'incompatible file format' >&2; exit 1; }
cat "$2"
"""
HOT_PROGRAM = """#include <stdio.h>
float a[4096], b[4096], c[4096];
static inline float at(const float *p, int i) { return p[i] * p[i]; }
static inline void smooth(int n) {
  for (int i = 1; i < n; i++)
    a[i] = a[i - 1] / 3
           + at(b, i);
}
__attribute__((noipa)) void rounds(int count, int n) {
  for (int round = 0; round < count; round++) {
    smooth(n);
    putchar('.');
  }
}
__attribute__((noipa)) void shift(int n) {
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] * c[i];
    b[i] = c[i] * c[i];
  }
}
int main(void) {
  shift(4096);
  rounds(9000, 4096);
}
"""


class ToolCase(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(TemporaryDirectory())).resolve()

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def execute(self, *command: str | Path, status: int = 0, cwd: str = ".") -> Finished:
        environment = {
            # The make that runs the tests must not pass its options on to those of a test.
            "MAKEFLAGS": "",
            "COLUMNS": "100",
            "CCACHE_DIR": str(self.directory / "cache"),
            "PATH": f"{self.directory / 'bin'}:{os.environ['PATH']}",
        }
        done = attempt(command, self.directory / cwd, environment=environment)
        self.assertEqual(done.status, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done

    def report(self, *arguments: str | Path, status: int = 0) -> Finished:
        return self.execute(ROOT / "tools" / "cleave-report", *arguments, status=status)

    def bisect(self, *arguments: str | Path, status: int = 0) -> Finished:
        return self.execute(ROOT / "tools" / "cleave-bisect", *arguments, status=status)

    def compile(self, name: str, text: str, *flags: str) -> None:
        """Leaves the record in build/."""
        self.write(name, text)
        (self.directory / "build").mkdir(exist_ok=True)
        self.execute(*WITH_PLUGIN, RECORD, *flags, "-c", f"../{name}", cwd="build")

    def build_hot_program(self, debug: str = "-g") -> None:
        self.compile("hot.c", HOT_PROGRAM, debug, "-fplugin-arg-cleave-disable=address")
        self.execute(*CC, "build/hot.o", "-o", "hot program")

    def mock_profile(self) -> None:
        """100 samples: 40 in `at` and 20 in its loop, 5 around that, 25 in `shift`, 10 in puts."""
        self.build_hot_program()
        self.write("bin/perf", MOCK_PERF).chmod(0o755)
        code = self.execute("objdump", "-dl", "--no-show-raw-insn", "hot program").stdout
        rows = [f"  event: 7f00 puts+0x10 ({self.directory}/libc.so)\n"] * 10
        for function, line, count in [
            ("rounds", 3, 40),
            ("rounds", 6, 20),
            ("rounds", 10, 5),
            ("shift", 18, 25),
        ]:
            pattern = rf"(\w+) <{function}>:.*?hot.c:{line}\b[^\n]*\n +(\w+):"
            start, at = (int(it, 16) for it in re.findall(pattern, code, re.DOTALL)[0])
            where = f"{function}+{at - start:#x} ({self.directory}/hot program)"
            rows += [f"  event: {0x550000000000 + at:x} {where}\n"] * count
        self.write("perf.data", "".join(rows))

    def unpack_release(self) -> Path:
        """Lays out the sample as a tree that has moved, with the records that release 0.1 wrote."""
        shutil.copytree(HERE / "sample", self.directory, dirs_exist_ok=True)
        return Path(
            shutil.copytree(
                HERE / "records-0.1", self.directory / "build", copy_function=shutil.copyfile
            )
        )
