"""What the tests of cleave-report and cleave-bisect share."""

import os
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PLUGIN = Path(os.environ.get("CLEAVE_TEST_PLUGIN", ROOT / "build" / "cleave.so")).resolve()
_NAME, *_OPTIONS = shlex.split(os.environ.get("CLEAVE_TEST_CC", "gcc"))
CC = [os.path.abspath(shutil.which(_NAME) or _NAME), *_OPTIONS]
WITH_PLUGIN = [*CC, "-O2", f"-fplugin={PLUGIN}", f"-I{ROOT / 'include'}"]

_TARGET = subprocess.check_output([*CC, "-dumpmachine"], text=True)
needs_host = unittest.skipUnless(
    _TARGET.startswith("x86_64") and os.uname().machine == "x86_64",
    "expects the decisions that are made for an x86-64 host",
)

Done = subprocess.CompletedProcess[str]


class ToolCase(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(TemporaryDirectory())).resolve()

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def execute(self, *command: str | Path, status: int = 0, cwd: str = ".") -> Done:
        # The make that runs the tests must not pass its options on to those of a test.
        environment = {name: it for name, it in os.environ.items() if not name.startswith("MAKE")}
        environment |= {"COLUMNS": "100", "CCACHE_DIR": str(self.directory / "cache")}
        done = subprocess.run(
            command, cwd=self.directory / cwd, env=environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Traceback", done.stderr)
        return done

    def report(self, *arguments: str | Path, status: int = 0) -> Done:
        return self.execute(ROOT / "tools" / "cleave-report", *arguments, status=status)

    def bisect(self, *arguments: str | Path, status: int = 0) -> Done:
        return self.execute(ROOT / "tools" / "cleave-bisect", *arguments, status=status)

    def unpack_release(self) -> Path:
        """Lays out the sample as a tree that has moved, with the records that release 0.1 wrote."""
        shutil.copytree(HERE / "sample", self.directory, dirs_exist_ok=True)
        return Path(
            shutil.copytree(
                HERE / "records-0.1", self.directory / "build", copy_function=shutil.copyfile
            )
        )
