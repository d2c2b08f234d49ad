"""make install, uninstall and dist. Nothing here writes outside its scratch folder."""

import os
import re
import shlex
import stat
import tarfile
import unittest
from pathlib import Path

from scratch import PLUGIN, ROOT, TARGET_CC, ScratchTest, files_under, native_only

TOOLS = [tool.name for tool in ROOT.glob("tools/cleave-*")]


@native_only
class InstallTest(ScratchTest):
    def test_short_name_and_header_work_until_uninstalled(self) -> None:
        cc = self.compiler()
        self.install(cc)
        self.assert_compiles(cc, "-fplugin=cleave")
        for tool in TOOLS:
            self.assertIn(f"usage: {tool}", self.succeed(self.prefix / "bin" / tool, "--help"))
        self.succeed(*self.make_command(cc, "uninstall"))
        self.assertEqual(files_under(self.prefix) | files_under(self.own_directory()), set())
        self.assertEqual(list(self.prefix.rglob("*[Cc]leave*")), [])

    def test_destdir_holds_everything_and_is_named_in_nothing(self) -> None:
        cc, stage = self.compiler(), self.scratch / "it's a stage"
        settings = [f"DESTDIR={stage}/", f"prefix={self.prefix}/", f"mandir={self.scratch}/m an"]
        self.addCleanup(os.umask, os.umask(0o077))
        self.install(cc, *settings)
        self.assertFalse(self.prefix.exists() or files_under(self.own_directory()))
        staged = stage / self.scratch.relative_to("/")
        self.assertTrue((staged / "m an/man7/cleave.7").is_file())
        link = staged / "compilers/gcc/plugin/cleave.so"
        self.assertEqual(link.read_bytes(), PLUGIN.read_bytes())
        for path in (stage / name for name in files_under(stage)):
            text = os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
            self.assertNotIn(os.fsencode(stage.name), text, path)
            self.assertIn(stat.S_IMODE(path.stat().st_mode), (0o644, 0o755), path)
        self.succeed(*self.make_command(cc, "uninstall", *settings))
        self.assertEqual(files_under(stage), set())

    def test_uninstalling_one_compiler_leaves_the_other(self) -> None:
        first, second = self.compiler(), self.compiler("next-gcc", release="99.1.0")
        self.install(second)
        for_second = files_under(self.prefix)
        self.install(first)
        self.succeed(*self.make_command(first, "uninstall"))
        self.assertEqual(files_under(self.prefix), for_second)
        self.assertEqual(files_under(self.own_directory()), set())
        self.assert_compiles(second, "-fplugin=cleave")

    def test_uninstalling_one_prefix_leaves_the_links_of_another(self) -> None:
        cc, other = self.compiler(), f"prefix={self.scratch}/other"
        self.install(cc, other)
        self.install(cc)
        self.succeed(*self.make_command(cc, "uninstall", other))
        self.assertEqual(len(files_under(self.own_directory())), 2)

    def test_install_strip(self) -> None:
        cc = self.compiler()
        self.succeed(*self.make_command(cc, "install-strip"))
        self.assertNotIn(".symtab", self.succeed("readelf", "-S", *self.prefix.rglob("cleave.so")))
        self.assert_compiles(cc, "-fplugin=cleave")

    def as_user(self) -> list[str]:
        """A command prefix under which permissions hold even for root."""
        self.require("setpriv")
        drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
        return drop if os.geteuid() == 0 else []

    def test_a_user_without_root_is_told_a_command_that_works(self) -> None:
        cc = self.compiler()
        (self.own_directory() / "plugin").chmod(0o555)
        for prefix in (self.scratch / ".local", self.prefix):
            install = self.make_command(cc, "install", f"prefix={prefix}")
            output = self.succeed(*self.as_user(), *install)
            self.assertEqual(files_under(self.own_directory()), set())
            (advice,) = re.findall(r"^ +\S+ (.*) \.\.\.$", output, re.MULTILINE)
            self.assert_compiles(*shlex.split(f"{TARGET_CC} {advice}"))

    def test_bad_settings_are_refused_before_anything_is_written(self) -> None:
        cc, locked = self.compiler(), self.scratch / "locked"
        locked.mkdir(0o555)
        for setting, message in {
            "prefix=~/.local": r"must be absolute, with \$HOME",
            "TARGET_CC=no-such-gcc": "cannot run 'no-such-gcc'",
            f"libdir={locked}/lib": "cannot write to .*locked; run this as root, or give prefix",
        }.items():
            with self.subTest(setting):
                self.refuse(message, *self.as_user(), *self.make_command(cc, "install", setting))
                self.assertFalse(self.prefix.exists())


class SettingsTest(ScratchTest):
    def test_install_builds_with_the_flags_of_the_last_build(self) -> None:
        make: list[str | Path] = ["make", "-C", ROOT, f"BUILD={self.work}"]
        flags = ["CPPFLAGS=-DTEXT='\"a#b\"'", "CXXFLAGS=-O1 -g", r"LDFLAGS=-Wl,-rpath,\$$ORIGIN"]
        self.succeed(*make, *flags, f"TARGET_CC={TARGET_CC} -w", self.work / "settings/CXX")

        commands = self.succeed(*make, "--dry-run", "install")
        for expected in ("-DTEXT='\"a#b\"' -O1 -g ", r"-rpath,\$ORIGIN", f"'{TARGET_CC} -w'"):
            self.assertIn(expected, commands)
        self.assertNotIn("-O1", self.succeed(*make, "--dry-run", "install", "CXXFLAGS=-O3"))
        self.assertNotIn("-O1", self.succeed(*make, "--dry-run", "install", env={"CXXFLAGS": "-g"}))
        self.assertNotIn("-O1", self.succeed(*make, "--dry-run", "all"))


@unittest.skipUnless((ROOT / ".git").exists() or (ROOT / "MANIFEST").exists(), "no list of files")
class DistTest(ScratchTest):
    def test_the_tarball_makes_itself_again_without_git(self) -> None:
        first, second = self.work / "first one.tar.gz", self.work / "second.tar.gz"
        self.succeed("make", "-C", ROOT, "dist", f"TARBALL={first}")
        self.succeed("sh", "-c", 'umask 077; tar -xmf "$0" --no-same-permissions', first)
        (tree,) = self.work.glob("cleave-*")
        self.assertFalse((tree / ".git").exists())
        self.succeed("make", "-C", tree, "dist", f"TARBALL={second}")
        self.assertTrue(first.read_bytes() == second.read_bytes())
        with tarfile.open(first) as tarball:
            self.assertEqual(tarball.getmember(f"{tree.name}/scripts/bootstrap").mode, 0o755)

    def test_the_debian_version_is_the_makefiles(self) -> None:
        (version,) = re.findall(r"^VERSION := (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)
        self.assertTrue((ROOT / "debian/changelog").read_text().startswith(f"cleave ({version})"))


class ManualTest(ScratchTest):
    def page(self, name: str) -> str:
        return (ROOT / "man" / name).read_text().replace(r"\-", "-").replace(r"\c", "")

    def test_arguments_and_defaults_match_the_plugins_help(self) -> None:
        show = [f"-fplugin={PLUGIN}", "-v", "--help", "-S", "-o", os.devnull, "-xc", os.devnull]
        output = self.attempt(*shlex.split(TARGET_CC), *show).stdout
        in_help = re.findall(r"^ +-fplugin-arg-cleave-([\w-]+).*?(?:\((\d+)\))?$", output, re.M)
        section = self.page("cleave.7").partition(".SH ARGUMENTS")[2].partition(".SH ")[0]
        in_page = [
            (re.findall(r"[a-z-]+", item)[0], "".join(re.findall(r"Default: (\d+)", item)))
            for item in section.split(".TP\n")[1:]
        ]
        self.assertTrue(in_help, output)
        self.assertCountEqual(in_page, in_help)

    def test_every_macro_is_described(self) -> None:
        header = (ROOT / "include/cleave.h").read_text()
        macros = set(re.findall(r"#define (cleave_\w+)", header, re.IGNORECASE)) - {"CLEAVE_H"}
        self.assertTrue(macros)
        for macro in macros:
            self.assertRegex(self.page("cleave.7"), rf"\.TP\n\.BI? {macro}\b")

    def test_options_match_each_tools_help(self) -> None:
        for tool in TOOLS:
            with self.subTest(tool):
                usage = self.succeed(ROOT / "tools" / tool, "--help")
                in_help = re.findall(r"^  (?:-\w(?: \S+)?, )?(--[\w-]+)", usage, re.MULTILINE)
                in_page = re.findall(r"\.TP\n.*?(--[\w-]+)", self.page(f"{tool}.1"))
                self.assertCountEqual(in_page, in_help)
