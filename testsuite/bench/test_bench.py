"""scripts/bench must notice a plugin that does harm, and say what is wrong with bad input."""

import json
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "scripts" / "bench"

# Turns -fplugin into a macro, so that a kernel can act out what a faulty plugin would do to it.
COMPILER = """
for word; do
  shift
  case $word in -fplugin=*) set -- "$@" -DPLUGIN ;; *) set -- "$@" "$word" ;; esac
done
exec gcc "$@"
"""
KERNEL = """
#include "harness.h"
static void run(void) {
  static uint8_t own[5];
  if (fill_now) WATCH(uint8_t, own, 5);
  floats(0)[7] = 1;
#ifdef PLUGIN
  HARM;
#endif
}
"""


class BenchTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="with space ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        (self.folder / "cc").write_text(COMPILER)
        (self.folder / "cleave.so").touch()

    def bench(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        compiler = shlex.join(["sh", str(self.folder / "cc")])
        fixed = ["--cc", compiler, "--plugin", "cleave.so", "--no-peers", "--rounds", "1"]
        return subprocess.run(
            [BENCH, *fixed, "--flags", "-O1", *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )

    def bench_with_harm(self, harm: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "a|b.c").write_text(KERNEL.replace("HARM", harm))
        return self.bench("a|b.c", "--json", "out.json")

    def test_same_code_counts_as_one(self) -> None:
        done = self.bench_with_harm("")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"\| a\\\|b +\| = 1\.00 \|")
        (table,) = json.loads((self.folder / "out.json").read_text())["tables"]
        self.assertEqual(table["summary"]["geometric mean"], {"cleave": 1.0})

    def test_other_code_with_equal_results_is_timed(self) -> None:
        done = self.bench_with_harm('__asm__ volatile("nop")')
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"b +\| +\d+\.\d\d \|")

    def test_order_of_first_use_does_not_change_the_hash(self) -> None:
        kernel = KERNEL.replace("floats(0)[7] = 1;", "\n#ifndef PLUGIN\nints(1), floats(0);")
        kernel = kernel.replace("#ifdef PLUGIN", "#else").replace("HARM", "floats(0), ints(1)")
        (self.folder / "order.c").write_text(kernel)
        done = self.bench("order.c")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_harm_fails_the_run(self) -> None:
        for harm, mark in [
            ("floats(0)[7] = 1 + 0x1p-23f", "DIFFERS"),
            ("own[4] = 1", "DIFFERS"),
            ("exit(3)", "FAILED"),
            ("does not compile", "FAILED"),
            ("if (!fill_now) floats(0)[0] = INFINITY", "FAILED"),
        ]:
            with self.subTest(harm):
                done = self.bench_with_harm(harm)
                self.assertEqual(done.returncode, 1, done.stderr)
                self.assertIn(mark, done.stdout)

    def test_bad_input_is_named(self) -> None:
        for arguments, message in [
            (["lops"], "the suites are loops, nests"),
            (["--elements", "0"], "from 1024 to"),
            (["--plugin", "absent.so"], "there is no plugin absent.so"),
            (["--peer", "gcc"], "expected NAME=COMMAND"),
            (["--json", "absent/out.json"], "a folder that exists"),
        ]:
            with self.subTest(arguments):
                done = self.bench(*arguments)
                self.assertEqual(done.returncode, 2)
                self.assertIn(message, done.stderr)
