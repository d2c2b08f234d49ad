"""Fresh copies of the sources, as a user would get them, for the slow tests to build.

Each test builds from nothing, twice. With ccache the second build is quick:

    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    CCACHE_NOHASHDIR=1 make check-packages CXX='ccache g++' CPPFLAGS=-fpch-preprocess
"""

import os
import subprocess
from pathlib import Path

from scratch import ROOT, ScratchTest, Word, write_script


class OriginTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        # A compiler cache may speed up these builds, and RUNTESTFLAGS their tests.
        kept = ("CXX", "CPPFLAGS", "CCACHE_", "RUNTESTFLAGS")
        self.environment |= {name: os.environ[name] for name in os.environ if name.startswith(kept)}

    def clone(self) -> Path:
        """The last commit."""
        if not (ROOT / ".git").exists():
            self.skipTest("this is not a git checkout")
        self.succeed("git", "clone", ROOT.as_uri(), self.scratch / "cleave")
        return self.scratch / "cleave"

    def tarball(self) -> Path:
        """The files as they are now. From here on git fails."""
        archive = self.work / "cleave.tar.gz"
        self.succeed("make", "-C", ROOT, "dist", f"TARBALL={archive}")
        self.succeed("tar", "-xf", archive, "-C", self.scratch)
        stub = write_script(self.scratch / "no-git/git", "echo 'git: not found' >&2; exit 127")
        self.environment["PATH"] = f"{stub.parent}:{self.environment['PATH']}"
        (tree,) = self.scratch.glob("cleave-*")
        return tree

    def show(self, *command: Word, cwd: Path) -> None:
        """Runs a long command, with its output as the progress report."""
        print("\n$", *command, flush=True)
        status = subprocess.call(command, cwd=cwd, env=self.environment, stdin=subprocess.DEVNULL)
        self.assertEqual(status, 0, f"{command[0]} failed")
