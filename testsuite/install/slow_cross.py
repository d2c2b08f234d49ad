"""`make check-cross-examples`: install for Arm beside the host, and run each example under QEMU."""

import shlex
import shutil
import unittest
from pathlib import Path

from cleave_scripts.support.targets import BOARDS
from scratch import BUILD, EXAMPLES, EXPECTED, ScratchTest, Word

BOARD = BOARDS["cortex-m4"]
START_UP = shlex.join(BOARD.link_flags)


class CrossTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.examples = Path(shutil.copytree(EXAMPLES, self.work / "examples"))
        self.host, self.arm = self.compiler(), self.compiler(BOARD.compiler, BOARD.compiler)
        self.environment["PATH"] = f"{self.arm.parent}:{self.environment['PATH']}"
        self.install(self.host)
        self.install(self.arm, build=BUILD / BOARD.plugin_folder)

    def assert_builds(self, program: Word, *build: Word) -> None:
        # There are no vectors to distribute a loop for.
        self.assert_fired(self.succeed(*build), loops=0)
        self.assertEqual(self.succeed(*BOARD.stock.run_command(str(program))), EXPECTED)

    def test_make_after_the_host_is_uninstalled(self) -> None:
        self.succeed(*self.make_command(self.host, "uninstall"))
        folder = self.examples / "make"
        settings = [f"CC={shlex.join(BOARD.cc)}", f"LDFLAGS={START_UP}"]
        for lto in ("", "1"):
            make: list[Word] = ["make", "--always-make", "-C", folder, *settings, f"LTO={lto}"]
            self.assert_builds(folder / "filter", *make)

    def configure_cmake(self, *options: str) -> list[Word]:
        folder = self.examples / "cmake"
        command: list[Word] = ["cmake", "-S", folder, "-B", "build", *options]
        command += ["--toolchain", folder / "cortex-m4.cmake"]
        return [*command, f"-DCMAKE_PREFIX_PATH={self.prefix}"]

    def test_cmake(self) -> None:
        for lto in ("OFF", "ON"):
            options = [f"-DCMAKE_INTERPROCEDURAL_OPTIMIZATION={lto}"]
            self.succeed(*self.configure_cmake(*options, f"-DCMAKE_EXE_LINKER_FLAGS={START_UP}"))
            self.assert_builds("build/filter", "cmake", "--build", "build")

    def test_cmake_does_not_take_the_hosts_plugin(self) -> None:
        self.succeed(*self.make_command(self.arm, "uninstall"))
        self.refuse("No plugin is installed for .* for arm-none-eabi", *self.configure_cmake())

    def test_meson(self) -> None:
        folder = self.examples / "meson"
        options = [f"--cross-file={folder}/cortex-m4.ini", f"-Dc_link_args={START_UP}"]
        self.succeed("meson", "setup", "build", folder, *options)
        for lto in ("false", "true"):
            self.succeed("meson", "configure", "build", f"-Db_lto={lto}")
            self.assert_builds("build/filter", "ninja", "-C", "build")


if __name__ == "__main__":
    unittest.main()
