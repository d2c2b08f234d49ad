"""`make check-packages`: build Debian's packages, from the tarball and from a clone, and use them.

This installs them on this machine, so it needs root. It purges them again.
"""

import os
import shutil
import sys
import unittest
from pathlib import Path

from origins import OriginTest
from scratch import ask

COMPILERS = {
    "gcc-12": "gcc-12",
    "gcc-arm-none-eabi": "arm-none-eabi-gcc",
    "gcc-riscv64-unknown-elf": "riscv64-unknown-elf-gcc",
}
PACKAGES = ["cleave-common", *(f"cleave-{name}" for name in COMPILERS)]
APT = ["apt-get", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=600"]


def installed_plugins() -> list[Path]:
    folders = (Path(ask(compiler, "-print-file-name=plugin")) for compiler in COMPILERS.values())
    return [plugin for folder in folders for plugin in folder.glob("cleave.so")]


class PackagesTest(OriginTest):
    def build(self, tree: Path) -> list[Path]:
        self.environment["DEB_CPPFLAGS_APPEND"] = self.environment.pop("CPPFLAGS", "")
        self.show("dpkg-buildpackage", "--no-sign", cwd=tree)
        (changes,) = self.scratch.glob("*.changes")
        strict = ["--fail-on", "error,warning", "--display-info", "--pedantic"]
        self.show("lintian", "--allow-root", *strict, changes, cwd=self.work)
        for name in COMPILERS:
            version = self.succeed("dpkg-query", "--show", "--showformat=${Version}", name)
            (package,) = self.scratch.glob(f"cleave-{name}_*.deb")
            self.assertIn(f" {name} (= {version})", self.succeed("dpkg-deb", "-f", package))
        shutil.rmtree(tree)
        return [package for name in PACKAGES for package in self.scratch.glob(f"{name}_*.deb")]

    def build_and_use(self, tree: Path) -> None:
        packages = self.build(tree)
        (source,) = self.scratch.glob("*.dsc")
        self.scratch.chmod(0o755)  # apt reads the packages as another user.
        try:
            self.show(*APT, "install", *packages, cwd=self.work)
            self.assertEqual(len(installed_plugins()), len(COMPILERS))
            self.assert_compiles("gcc-12", "-fplugin=cleave")
            self.show("autopkgtest", "--no-built-binaries", source, "--", "null", cwd=self.work)
        finally:
            self.show("dpkg", "--purge", *PACKAGES, cwd=self.work)
        self.assertEqual(installed_plugins(), [])
        self.assertFalse(Path("/usr/share/cleave").exists())

    def test_clone(self) -> None:
        self.build_and_use(self.clone())

    def test_tarball(self) -> None:
        self.build_and_use(self.tarball())


def obstacle() -> str | None:
    if os.geteuid() != 0:
        return "this installs packages, so it needs root"
    if not all(map(shutil.which, ["dh", "lintian", "autopkgtest", *COMPILERS.values()])):
        return "first run: scripts/bootstrap --install packages"
    if found := installed_plugins():
        return f"this would replace {found[0]}; uninstall it first"
    return None


if __name__ == "__main__":
    if message := obstacle():
        sys.exit(f"check-packages: {message}")
    unittest.main()
