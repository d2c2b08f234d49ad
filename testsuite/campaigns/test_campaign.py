"""scripts/campaign must notice a plugin that does harm, and say what is wrong with bad input."""

import shlex
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from cleave_scripts.campaigns.build import Program, Workspace
from cleave_scripts.campaigns.comparison import Comparison, Verdict, compile_and_run
from cleave_scripts.campaigns.directives import read_directives
from cleave_scripts.campaigns.runner import Case

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"

# Turns the plugin into macros, so that a program can act out what a faulty one would do to it.
COMPILER = """#!/bin/sh
for word; do
  shift
  case $word in
    -fplugin=*) set -- "$@" -DPLUGIN=1; printf 'optimized: cleave: x\\ncleave-ids: peeled\\n' >&2 ;;
    -fplugin-arg-cleave-force) set -- "$@" -DFORCE=1 ;;
    *) set -- "$@" "$word" ;;
  esac
done
exec gcc "$@"
"""
DEFAULTS = "#ifndef PLUGIN\n#define PLUGIN 0\n#endif\n#ifndef FORCE\n#define FORCE 0\n#endif\n"


class CampaignTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(TemporaryDirectory(prefix="with space ")))
        self.compiler = self.directory / "cc"
        self.compiler.write_text(COMPILER)
        self.compiler.chmod(0o755)
        (self.directory / "cleave.so").touch()

    def judge(self, body: str, checks_itself: bool = True) -> Verdict:
        source = self.directory / "test.c"
        source.write_text(f"{DEFAULTS}int main(void) {{\n{body}\n}}\n")
        program = Program("test", [source], [], checks_itself=checks_itself, seconds=0.05)
        workspace = Workspace([str(self.compiler)], self.directory)
        return Comparison(workspace, Path("cleave.so"), program, compile_and_run).judge()

    def campaign(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        name, *rest = arguments
        command = [str(SCRIPTS / "campaign"), name, "--cc", "./cc", "--plugin", "cleave.so", *rest]
        return subprocess.run(command, cwd=self.directory, capture_output=True, text=True)

    def test_finds_each_kind_of_harm(self) -> None:
        for body, fault in [
            ("return FORCE;", "force: ./program gave 1"),
            ("while (FORCE);", "force: ./program ran out of time"),
            ("#if FORCE\n#error crash\n#endif", "error: #error crash"),
            ("#if FORCE\n#warning new\n#endif", "test.c:9: -Wcpp"),
        ]:
            with self.subTest(body):
                self.assertIn(fault, "".join(self.judge(body).faults))

    def test_compares_output(self) -> None:
        faults = self.judge('__builtin_printf("%d", FORCE);', checks_itself=False).faults
        self.assertRegex("".join(faults), r"(?s)^force: .*\n-0\n\+1$")

    def test_a_program_that_checks_itself_may_print_what_varies(self) -> None:
        self.assertEqual(self.judge('#warning old\n__builtin_printf("%d", FORCE);').faults, [])

    def test_a_known_fault_covers_no_other(self) -> None:
        case = Case("group", "name", Program("test", [], []), known_fault="force: .*warning")
        self.assertTrue(case.is_known(Verdict(faults=["force: a warning"])))
        self.assertFalse(case.is_known(Verdict(faults=["force: a warning", "default: died"])))

    def test_excuses_only_what_stock_gcc_does_too(self) -> None:
        self.assertEqual(self.judge("return 3;"), Verdict(excuse="./program gave 3"))
        self.assertEqual(self.judge("#warning old").faults, [])
        self.assertEqual(len(self.judge("#if PLUGIN\n#error\n#endif\nreturn 3;").faults), 2)

    def test_a_failure_comes_with_a_command_that_repeats_it(self) -> None:
        tests = self.directory / "build/campaigns/sources/gcc-12-source/gcc/testsuite/gcc.dg/vect"
        tests.mkdir(parents=True)
        (tests / "good.c").write_text("int main() {}")
        (tests / "bad.c").write_text(DEFAULTS + "int main() { return FORCE; }")
        (tests / "other.c").write_text("/* { dg-do compile } */ int main() { return 1; }")
        done = self.campaign("torture")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, "force: 0 distributed, .*, 1 peeled")
        self.assertIn("1 passed (1 changed by cleave), 1 failed, 0 fail without", done.stdout)
        command = shlex.split(done.stdout.partition("again: ")[2].splitlines()[0])
        again = subprocess.run(command, cwd=self.directory, capture_output=True, text=True)
        self.assertIn("0 passed (0 changed by cleave), 1 failed", again.stdout)

    def test_explains_bad_arguments(self) -> None:
        for arguments, message in [
            (["options", "--plugin", "none.so"], "there is no plugin none.so"),
            (["options", "--cc", "no-such-gcc"], "there is no compiler 'no-such-gcc'"),
            (["options", "--only", "lot:*"], "no case matches 'lot:*'"),
            (["csmith", "--seed", "x"], "'x' is not a whole number"),
            (["sanitizers"], "was not built with -fsanitize=address"),
        ]:
            with self.subTest(arguments):
                done = self.campaign(*arguments)
                self.assertEqual(done.returncode, 2)
                self.assertIn(message, done.stderr)

    def test_reads_options_for_this_target_only(self) -> None:
        test = self.directory / "test.c"
        test.write_text(
            "/* { dg-do run { target { { i?86-*-* x86_64-*-* } && { ! ia32 } } } } */\n"
            '/* { dg-options "-O1 -fdump-tree-all" } */\n'
            '/* { dg-options "-mthumb" { target arm*-*-* } } */\n'
            '/* { dg-additional-options "-msse4" { target { lp64 || ia32 } } } */\n'
        )
        directives = read_directives(test, "x86_64-linux-gnu")
        self.assertEqual((directives.action, directives.flags(["-O3"])), ("run", ["-O1", "-msse4"]))
