"""The examples of Make, CMake and Meson, against an installation in a scratch folder."""

import os
import shutil
import time
from pathlib import Path

from cleave_scripts.support.remarks import count_kinds
from scratch import EXAMPLES, EXPECTED, TARGET_CC, ScratchTest, Word, change_plugin, native_only

CXX_PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(filter CXX)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
find_package(Cleave REQUIRED COMPONENTS CXX)
set_source_files_properties(../src/main.c ../src/filter.c PROPERTIES LANGUAGE CXX)
add_library(everything STATIC ../src/main.c ../src/filter.c)
target_link_libraries(everything PRIVATE Cleave::Cleave)
file(TOUCH ${CMAKE_BINARY_DIR}/empty.cc)
add_executable(filter ${CMAKE_BINARY_DIR}/empty.cc)
target_link_libraries(filter PRIVATE everything)
"""


@native_only
class ExampleTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.examples = Path(shutil.copytree(EXAMPLES, self.work / "my examples"))
        self.cc = self.compiler()
        self.environment["CC"] = str(self.cc)
        self.install(self.cc)

    def assert_builds(self, program: Word, *build: Word) -> None:
        self.assert_fired(self.succeed(*build))
        self.assertEqual(self.succeed(program), EXPECTED)

    def assert_follows_plugin(self, program: Word, *build: Word) -> None:
        """BUILD compiles nothing until the plugin changes, and then everything."""
        self.assertEqual(count_kinds(self.succeed(*build)).total(), 0)
        (plugin,) = self.prefix.rglob("cleave.so")
        change_plugin(plugin)
        os.utime(plugin, ns=(time.time_ns(),) * 2)  # Finer than the file system's own clock.
        self.assert_builds(program, *build)

    def without_plugin(self) -> dict[str, str]:
        return {"CC": str(self.compiler("next-gcc", release="99.1.0"))}


class MakeTest(ExampleTest):
    def test_build_rebuild_and_lto(self) -> None:
        folder = self.examples / "make"
        self.assert_builds(folder / "filter", "make", "-C", folder)
        self.assert_follows_plugin(folder / "filter", "make", "-C", folder)
        self.succeed("make", "-C", folder, "clean")
        self.assert_builds(folder / "filter", "make", "-C", folder, "LTO=1")

        link = [self.cc, "-O2", "-flto", "-fopt-info-optimized", *folder.glob("*.o")]
        self.assertEqual(count_kinds(self.succeed(*map(str, link))).total(), 0)

    def test_no_plugin(self) -> None:
        make: list[Word] = ["make", "-C", self.examples / "make"]
        self.refuse("cleave is not installed for .*next-gcc", *make, env=self.without_plugin())


class CMakeTest(ExampleTest):
    def setUp(self) -> None:
        self.require("cmake")
        super().setUp()

    def configure(self, *options: str) -> list[Word]:
        search = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        return ["cmake", "-S", self.examples / "cmake", "-B", "build", search, *options]

    def test_build_rebuild_lto_and_arguments(self) -> None:
        build = ["cmake", "--build", "build"]
        self.succeed(*self.configure())
        self.assert_builds("build/filter", *build)
        self.assert_follows_plugin("build/filter", *build)

        self.succeed(*self.configure("-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"))
        self.assert_builds("build/filter", *build)
        (unit,) = self.work.rglob("filter.c.o")
        self.assertIn(b".gnu.lto_", unit.read_bytes())

        self.succeed(*self.configure("-DCleave_ARGUMENTS=disable=distribute,address;max-depth=2"))
        self.assert_fired(self.succeed(*build), loops=0)

    def test_a_moved_installation_without_links(self) -> None:
        shutil.rmtree(self.own_directory())
        self.prefix = self.prefix.rename(self.scratch / "moved here")
        self.assertIn("moved here", self.succeed(*self.configure()))
        self.assert_builds("build/filter", "cmake", "--build", "build")

    def test_a_private_dependency_of_a_cxx_library_reaches_the_link(self) -> None:
        cxx = "g++".join(TARGET_CC.rsplit("gcc", 1))
        self.require(cxx.split()[0])
        (self.examples / "cmake/CMakeLists.txt").write_text(CXX_PROJECT)
        self.succeed(*self.configure(), env={"CXX": cxx, "CXXFLAGS": "-O2 -fopt-info-optimized"})
        self.assert_builds("build/filter", "cmake", "--build", "build")

    def test_no_plugin(self) -> None:
        message = r"No plugin is installed for \S+ \(GCC 99.1.0 for .*make install TARGET_CC=/"
        self.refuse(message, *self.configure(), env=self.without_plugin())

    def test_not_gcc(self) -> None:
        disguise = {"CFLAGS": "-D__TINYC__"}
        self.refuse("the C compiler, .*, is not GCC .*TinyCC", *self.configure(), env=disguise)


class MesonTest(ExampleTest):
    def setUp(self) -> None:
        self.require("meson", "ninja")
        super().setUp()
        self.configure: list[Word] = ["meson", "setup", "build", self.examples / "meson"]

    def test_build_rebuild_and_lto(self) -> None:
        build = ["ninja", "-C", "build"]
        self.succeed(*self.configure)
        self.assert_builds("build/filter", *build)
        self.assert_follows_plugin("build/filter", *build)

        self.succeed("meson", "configure", "build", "-Db_lto=true")
        self.assert_builds("build/filter", *build)
        (unit,) = self.work.rglob("*filter.c.o")
        self.assertIn(b".gnu.lto_", unit.read_bytes())

    def test_no_plugin(self) -> None:
        self.refuse("cleave is not installed for", *self.configure, env=self.without_plugin())
