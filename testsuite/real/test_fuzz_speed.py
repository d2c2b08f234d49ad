"""The fuzzer of speed: that its nests are valid programs, and how it judges their timings."""

import contextlib
import io
import os
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from cleave_scripts.kernels.timing import Result
from cleave_scripts.nests import batch, main, nests
from cleave_scripts.support.builds import STOCK, Build
from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import output_of
from cleave_tools.report.records import Entry, Place

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = Path(os.environ.get("CLEAVE_TEST_PLUGIN", ROOT / "build/cleave.so"))


@unittest.skipUnless(os.environ.get("CLEAVE_TEST_CC", "gcc") == "gcc", "the nests run on the host")
class Running(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.object(nests, "MOST_WORK", 2000))

    def run_main(self, *arguments: str) -> str:
        options = [f"--plugin={PLUGIN}", f"--output={self.folder}", *arguments]
        with (
            mock.patch.object(sys, "argv", ["script", *options]),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            main.main()
        return output.getvalue()

    def test_nests_stay_within_their_arrays(self) -> None:
        chosen = [nests.generate(seed) for seed in range(1, 41)]
        build = Build(STOCK, ("gcc", "-fsanitize=address"))
        objects = [
            batch.compile_nests(self.folder, build, chosen, "-Wall -Werror"),
            batch.compile_text(self.folder, build, "table", batch.table_source(chosen)),
            batch.compile_driver(batch.Setup(build, build, 1, self.folder)),
        ]
        build.link(self.folder, objects)
        for nest in chosen:
            run = ["env", "ASAN_OPTIONS=detect_leaks=0", str(self.folder / "program"), nest.name]
            self.assertRegex(output_of(run), r"^[0-9a-f]{16} \S+\n$")

    def test_times_and_saves_changed_nests(self) -> None:
        output = self.run_main("--nests=2", "--argument=force")
        self.assertIn("speed-up of 2 changed nests", output)
        self.assertNotIn("other results", output)
        saved = sorted(self.folder.glob("nest_*.c"))
        self.assertEqual(len(saved), 2)
        output_of(["gcc", "-fsyntax-only", *saved])

    def test_a_plugin_that_changes_nothing_fails(self) -> None:
        self.assertIn("nest_7: left alone", self.run_main("--only=7", "--argument=limit=0"))
        with (
            mock.patch.object(main, "MOST_SEEDS", 2),
            self.assertRaisesRegex(ScriptError, "changed only 0 of 2 nests"),
        ):
            self.run_main("--nests=1", "--argument=limit=0")


def timed(result: Result, note: dict[str, int] | None = None) -> batch.Timed:
    change = Entry("distribute", True, (), "", Place("", 0, 0), "nest_1", (), 0, model=note)
    return batch.Timed(nests.generate(1), "-O2", [change], result)


class Judging(unittest.TestCase):
    def summarize(self, *results: batch.Timed) -> tuple[bool, str]:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            return main.summarize(results), output.getvalue()

    def test_a_seed_gives_one_nest(self) -> None:
        self.assertEqual(nests.generate(5), nests.generate(5))
        self.assertNotEqual(nests.generate(5).body, nests.generate(6).body)

    def test_the_bars(self) -> None:
        self.assertEqual(list(main.missed_bars([0.7, *[0.9] * 99])), [])
        self.assertEqual(list(main.missed_bars([0.69, *[1] * 99])), ["1 below 0.7"])
        self.assertIn("2 of 100 below 0.9", next(main.missed_bars([0.89, 0.89, *[1] * 98])))

    def test_other_results_or_a_crash_fail(self) -> None:
        self.assertTrue(self.summarize(timed(Result(2)))[0])
        self.assertFalse(self.summarize(timed(Result(2, differs=True)))[0])
        self.assertFalse(self.summarize(timed(Result(error="signal 11")))[0])

    def test_the_estimate_stands_beside_the_measurement(self) -> None:
        result = timed(Result(2), {"estimate": 250})
        self.assertIn("2.00, estimated 2.50", main.describe(result))
        self.assertIn("over estimated: geometric mean 0.80", self.summarize(result)[1])
        self.assertNotIn("estimated", main.describe(timed(Result(2), {"version": 1})))
