"""One small program under each option that people combine with cleave. `make check-options` is the
wide sweep."""

import os
import re
import shlex
import unittest
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cleave_scripts.campaigns import procedures
from cleave_scripts.campaigns.build import Build, Program, Stage, Workspace
from cleave_scripts.campaigns.comparison import Comparison
from cleave_scripts.campaigns.corpus import own_program
from cleave_scripts.campaigns.options import ALL_PASSES, FAULTS, OPTIONS
from cleave_scripts.support.remarks import PASSES, SHOW_CHANGES, count_passes

ROOT = Path(__file__).resolve().parents[2]

PLUGIN = Path(os.environ.get("CLEAVE_TEST_PLUGIN", ROOT / "build" / "cleave.so")).resolve()
NAME, *CC_OPTIONS = shlex.split(os.environ.get("CLEAVE_TEST_CC", "gcc"))
CC = [os.path.abspath(NAME) if "/" in NAME else NAME, *CC_OPTIONS]

# The passes that work under each option under which some must stand aside.
WORKING = {
    "coverage": {"fold", "address"},
    "asan": {"fold", "address"},
    "tsan": {"fold", "address"},
    "trapv": {"fold", "address"},
    "non-call-exceptions": {"fold"},
}
# These need libraries or a kernel that not every machine has.
OPTIONAL = {"m32", "m32-sse", "tsan"}


@unittest.skipUnless(os.uname().machine == "x86_64", "the passes' choices are those for x86-64")
class OptionsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.workspace = Workspace(CC, Path(self.enterContext(TemporaryDirectory())))
        if not self.tool(*CC, "-dumpmachine").startswith("x86_64"):
            self.skipTest("the programs need a native compiler")

    def tool(self, *command: str) -> str:
        return self.workspace.execute(Stage.RUNNING, command).stdout

    def build(self, program: Program, *flags: str) -> Build:
        plugin = [f"-fplugin={PLUGIN}", SHOW_CHANGES, *flags]
        return Build(self.workspace, program, plugin)

    def test_each_option(self) -> None:
        for name, option in OPTIONS.items():
            with self.subTest(name):
                program = option.combine(option.always[0])
                self.workspace.outputs.clear()
                comparison = Comparison(self.workspace, PLUGIN, program, option.procedure)
                verdict = comparison.judge(["default"])
                self.assertEqual(verdict.faults, [])
                if verdict.excuse and name in OPTIONAL:
                    self.skipTest(verdict.excuse)
                self.assertEqual(verdict.excuse, "")
                working = set(+count_passes(verdict.kinds["default"]))
                self.assertEqual(working, WORKING.get(name, set(PASSES)))

    def test_sanitizers_report_faults_in_the_order_of_the_source(self) -> None:
        both = replace(FAULTS, flags=[*FAULTS.flags, "-fsanitize=address,undefined"])
        build = self.build(both, "-fplugin-arg-cleave-force", "-fsanitize-recover=all")
        build.compile()
        build.link()
        reports = build.start("env", "ASAN_OPTIONS=halt_on_error=0:symbolize=0:exitcode=0").stderr
        expected = [
            "2147483647 + 2147483647 cannot",
            "1048576 * 1048576 cannot",
            "right of global variable 'c'",
            "right of global variable 'd'",
            "1073741824 + 1073741824 cannot",
            "index 24 out of bounds",
        ]
        found = re.findall("|".join(map(re.escape, expected)), reports.replace("after", "right of"))
        self.assertEqual(found, expected)

    def test_each_new_loop_begins_its_lines_in_the_line_table(self) -> None:
        def beginnings(build: Build) -> list[int]:
            build.compile("-g", "-fno-tree-vectorize")
            build.link()
            table = self.tool("objdump", "--dwarf=decodedline", "program")
            return [int(line) for line in re.findall(r"^\S+ +(\d+) +0x.* x$", table, re.MULTILINE)]

        stock = beginnings(Build(self.workspace, ALL_PASSES, []))
        changed = beginnings(self.build(ALL_PASSES, "-fplugin-arg-cleave-force"))
        source = ALL_PASSES.sources[0].read_text().splitlines()
        for start in ("a[i] =", "b[i] =", "sum +=", "sums[j] ="):
            line = next(n for n, text in enumerate(source, 1) if text.strip().startswith(start))
            self.assertGreater(changed.count(line), stock.count(line), start)

    def test_a_loop_that_was_entered_once_keeps_its_measured_count(self) -> None:
        program = own_program("entered-once.c", "-O2")
        build = self.build(program, "-fplugin-arg-cleave-dump=distribute")
        procedures.profile_feedback(build)
        dump = next(self.workspace.directory.glob("*.cleave-distribute")).read_text()
        blocks = re.findall(r"<bb \d+> \[count: (\d+)\]:\n((?:.+\n)*)", dump)
        vectors = [int(count) for count, code in blocks if re.search(r"MEM <vector.*\] = ", code)]
        self.assertTrue(vectors)
        lanes = 4
        for count in vectors:
            self.assertAlmostEqual(count * lanes, 1_000_000, delta=510_000)

    def test_a_header_precompiled_with_the_plugin_serves_without_it(self) -> None:
        procedures.through_header(self.build(ALL_PASSES), Build(self.workspace, ALL_PASSES, []))
        self.assertIn("column_sums", self.tool("nm", "program"))
