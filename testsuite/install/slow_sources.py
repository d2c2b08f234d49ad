"""`make distcheck`: build, install, use and uninstall, from the tarball and from a clone."""

import os
import unittest
from pathlib import Path

from origins import OriginTest
from scratch import TARGET_CC, files_under

MAKE = ["make", "-s", f"-j{os.environ.get('JOBS', os.cpu_count())}", f"TARGET_CC={TARGET_CC}"]
# Given when building and not when installing, which must remember it.
PACKAGERS_FLAG = "LDFLAGS=-Wl,-z,now"


class SourcesTest(OriginTest):
    def build_and_install(self, tree: Path) -> None:
        cc = self.compiler()
        places = [f"prefix={self.prefix}", f"gccdir={self.own_directory()}"]

        self.show(*MAKE, PACKAGERS_FLAG, cwd=tree)
        built = (tree / "build/cleave.so").stat().st_mtime_ns
        self.show(*MAKE, *places, "install", cwd=tree)
        self.assertEqual((tree / "build/cleave.so").stat().st_mtime_ns, built)
        self.assertIn("BIND_NOW", self.succeed("readelf", "-d", *self.prefix.rglob("cleave.so")))

        # Nothing installed may lean on the sources.
        moved = tree.rename(self.scratch / "elsewhere")
        self.assert_compiles(cc, "-fplugin=cleave")
        moved.rename(tree)
        self.show(*MAKE, *places, "uninstall", cwd=tree)
        self.assertEqual(files_under(self.prefix) | files_under(self.own_directory()), set())

    def test_clone(self) -> None:
        self.build_and_install(self.clone())

    def test_tarball(self) -> None:
        tree = self.tarball()
        self.build_and_install(tree)
        self.show(*MAKE, PACKAGERS_FLAG, *os.environ.get("CHECKS", "check").split(), cwd=tree)


if __name__ == "__main__":
    unittest.main()
