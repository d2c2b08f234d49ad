"""`make distcheck`: build, install, use and uninstall, from the tarball and from a clone."""

import os
import unittest
from pathlib import Path

from origins import OriginTest
from scratch import TARGET_CC, ask, files_under

MAKE = ["make", "-s", f"-j{os.cpu_count()}"]


class SourcesTest(OriginTest):
    def build_and_install(self, tree: Path) -> None:
        cc = self.compiler()
        headers = ask(TARGET_CC, "-print-file-name=plugin")
        (self.own_directory() / "plugin/include").symlink_to(f"{headers}/include")
        settings = [f"TARGET_CC={cc}", f"prefix={self.prefix}"]

        self.show(*MAKE, *settings, "LDFLAGS=-Wl,-z,now", cwd=tree)
        built = (tree / "build/cleave.so").stat().st_mtime_ns
        self.show(*MAKE, *settings, "install", cwd=tree)
        self.assertEqual((tree / "build/cleave.so").stat().st_mtime_ns, built)
        self.assertIn("BIND_NOW", self.succeed("readelf", "-d", *self.prefix.rglob("cleave.so")))

        # Nothing installed may lean on the sources.
        moved = tree.rename(self.scratch / "elsewhere")
        self.assert_compiles(cc, "-fplugin=cleave")
        self.show(*MAKE, *settings, "uninstall", cwd=moved)
        self.assertEqual(files_under(self.prefix), set())
        moved.rename(tree)

    def test_clone(self) -> None:
        self.build_and_install(self.clone())

    def test_tarball(self) -> None:
        tree = self.tarball()
        self.build_and_install(tree)
        self.show(*MAKE, f"TARGET_CC={TARGET_CC}", "check", cwd=tree)


if __name__ == "__main__":
    unittest.main()
