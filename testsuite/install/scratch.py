"""What the tests of installing share: a scratch folder, a compiler to install into, and commands.

BUILD and TARGET_CC come from make, through the environment.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

from cleave_scripts.support.remarks import count_kinds

ROOT = Path(__file__).resolve().parents[2]

BUILD = Path(os.environ.get("BUILD", "build"))
PLUGIN = ROOT / BUILD / "cleave.so"
TARGET_CC = os.environ.get("TARGET_CC", "gcc")
EXAMPLES = ROOT / "examples"
SOURCES = sorted((EXAMPLES / "src").glob("*.c"))
# What the example program prints.
EXPECTED = "identical, sum 51\n"

# The settings of the make that started the tests would steer the builds that the tests start.
_STEERING = re.compile(
    r"MAKE.*|MFLAGS|BUILD|PURE_BUILD|TARGET_CC|CC|CXX|.*FLAGS|DESTDIR|.*prefix|[a-z0-9]*dir"
    r"|(CCACHE|DISTCC|ICECC|CMAKE)_.*|LANG.*|LC_.*"
)
ENVIRONMENT = {name: value for name, value in os.environ.items() if not _STEERING.fullmatch(name)}

Word = str | Path


def ask(compiler: Word, question: str) -> str:
    return subprocess.check_output([*shlex.split(str(compiler)), question], text=True).strip()


def files_under(folder: Path) -> set[str]:
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {str(path.relative_to(folder)) for path in found}


def write_script(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def change_plugin(path: Path) -> None:
    """Makes it another file that still loads."""
    with path.open("ab") as plugin:
        plugin.write(b"next release")


native_only = unittest.skipUnless(
    ask(TARGET_CC, "-dumpmachine").split("-")[0] == os.uname().machine, "needs a native compiler"
)


class ScratchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.prefix = self.scratch / "the prefix"
        self.work = self.scratch / "work"
        self.work.mkdir()
        self.environment = dict(ENVIRONMENT)

    def require(self, *programs: str) -> None:
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")

    def attempt(
        self, *command: Word, cwd: Path | None = None, env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=cwd or self.work,
            env=self.environment | dict(env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )

    def succeed(
        self, *command: Word, cwd: Path | None = None, env: Mapping[str, str] | None = None
    ) -> str:
        """Runs COMMAND, in the work folder by default, and gives all that it printed."""
        done = self.attempt(*command, cwd=cwd, env=env)
        self.assertEqual(done.returncode, 0, f"{shlex.join(map(str, command))}\n{done.stdout}")
        return done.stdout

    def refuse(self, message: str, *command: Word, env: Mapping[str, str] | None = None) -> None:
        """COMMAND must fail, and say something that matches MESSAGE however it wraps lines."""
        done = self.attempt(*command, env=env)
        self.assertNotEqual(done.returncode, 0, done.stdout)
        self.assertRegex(" ".join(done.stdout.split()), message)

    def compiler(self, name: str = "gcc", real: str = TARGET_CC, release: str = "") -> Path:
        """The compiler REAL with plugin and include directories of its own, in the scratch folder.

        With RELEASE it passes for another compiler, which can load the same plugin.
        """
        own = self.own_directory(name)
        for directory in ("plugin", "include"):
            (own / directory).mkdir(parents=True)
        program, *options = shlex.split(real)
        command = [os.path.abspath(shutil.which(program) or program), *options, f"-B{own}/"]
        answer = f'[ "$1" != -dumpfullversion ] || exec echo {release}\n' if release else ""
        return write_script(self.scratch / "bin" / name, f'{answer}exec {shlex.join(command)} "$@"')

    def own_directory(self, name: str = "gcc") -> Path:
        return self.scratch / "compilers" / name

    def make_command(self, compiler: Word, *words: str, build: Path = BUILD) -> list[Word]:
        """Make in the checkout, with the plugin taken as up to date."""
        settings = [f"BUILD={build}", f"TARGET_CC={compiler}", f"prefix={self.prefix}"]
        return ["make", "-s", "-C", ROOT, "-o", build / "cleave.so", *settings, *words]

    def install(self, compiler: Word, *words: str, build: Path = BUILD) -> str:
        return self.succeed(*self.make_command(compiler, "install", *words, build=build))

    def assert_fired(self, output: str, loops: int = 1) -> None:
        """OUTPUT is that of a build of the example, whose second loop is under CLEAVE_OFF."""
        kinds = count_kinds(output)
        self.assertEqual(kinds["distributed"], loops, output)
        self.assertGreater(kinds["folded"], 0, output)

    def assert_compiles(self, *compiler: Word) -> None:
        """The command COMPILER has the plugin and the header, and makes a program that works."""
        flags = ["-O2", "-fopt-info-optimized"]
        self.assert_fired(self.succeed(*compiler, *flags, *SOURCES, "-o", "filter"))
        self.assertEqual(self.succeed("./filter"), EXPECTED)
