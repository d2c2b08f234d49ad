"""What the tests of distcc and icecream share."""

import atexit
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from scratch import EXAMPLES, EXPECTED, SOURCES, ScratchTest, Word

QUERY = """
#include <cleave.h>
int known(int a, int b) { return a < b && b < a + 2 ? cleave_constant_p(b - a) : 7; }
"""


class RemoteTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        # Started by root, the daemons become another user, who must still reach the compiler.
        self.addCleanup(os.umask, os.umask(0o022))
        self.scratch.chmod(0o755)
        self.prefix = self.scratch / "prefix"
        self.query = self.work / "query.c"
        self.query.write_text(QUERY)

    def start(self, name: str, *command: Word, **variables: str) -> Path:
        """Runs a daemon until the test ends, and gives the file that holds its output."""
        log = self.scratch / f"{name}.log"
        with log.open("w") as output:
            daemon = subprocess.Popen(
                command,
                env=self.environment | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # On the way out a daemon signals its whole group.
            )
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)
        atexit.register(daemon.terminate)  # An interrupt skips the cleanups.
        return log

    def wait_for(self, log: Path, holds: Callable[[str], bool]) -> None:
        deadline = time.monotonic() + 120
        while not holds(log.read_text(errors="replace")):
            if time.monotonic() > deadline:
                logs = self.succeed("tail", "-v", "-n", "40", *self.scratch.glob("*.log"))
                self.fail(f"{log.name} never showed what was awaited\n{logs}")
            time.sleep(0.02)

    def assert_same_objects(self, local: Sequence[Word], remote: Sequence[Word]) -> int:
        """Compiles the example and a query both ways, and gives the number of remote jobs."""
        flags = ["-O2", "-fopt-info-optimized", f"-I{EXAMPLES.parent}/include", "-c"]
        remarks = ""
        for source in [*SOURCES, self.query]:
            here, there = self.work / "local.o", self.work / f"{source.stem}.o"
            self.succeed(*local, *flags, source, "-o", here)
            remarks += self.succeed(*remote, *flags, source, "-o", there)
            self.assertTrue(here.read_bytes() == there.read_bytes(), f"{source.name} differs")
        # Both macros came through the separate preprocessing.
        self.assert_fired(remarks)
        self.assertIn("cleave: constant query is true", remarks)
        self.succeed(*local, "main.o", "filter.o", "-o", "filter")
        self.assertEqual(self.succeed("./filter"), EXPECTED)
        return len(SOURCES) + 1
