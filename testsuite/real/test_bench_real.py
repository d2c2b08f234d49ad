"""The benchmark of real programs, on a toy package and on figures that are made up."""

import contextlib
import io
import json
import os
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from random import Random
from unittest import mock
from xml.etree import ElementTree

from cleave_scripts.real import projects
from cleave_scripts.real.bench import bars, hot_loops, inputs, main, tables
from cleave_scripts.real.bench.chart import chart
from cleave_scripts.real.bench.measure import HARDENED, OWN, PROFILE, Measurement
from cleave_scripts.real.bench.programs import Compiler
from cleave_scripts.real.bench.samples import Spot
from cleave_scripts.real.bench.source_loops import Line
from cleave_scripts.real.bench.speed import Outcome

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = Path(os.environ.get("CLEAVE_TEST_PLUGIN", ROOT / "build/cleave.so"))
SOURCE = """\
int printf(const char *, ...);
int table[8], spare[8];
__attribute__((noipa)) unsigned check(unsigned offset, unsigned length, unsigned size, unsigned i) {
  if (offset <= size && length <= size - offset && i < length && offset + i >= size)
    __builtin_abort();
  return size;
}
__attribute__((noipa)) void poll(volatile int *port, int n) {
  for (int i = 0; i < n; i++)
    *port = i;
}
int main(int argc, char **argv) {
  poll(table, 5);
  printf("%d\\n", table[2 * argc] + check(1, 2, 3, 1));
}
"""
RECIPE = {
    "build": 'gcc -O2 -c "$SOURCE/toy.c"',
    "link": "gcc $LINK",
    "workloads.run": "$PROGRAM",
}


@unittest.skipUnless(os.environ.get("CLEAVE_TEST_CC", "gcc") == "gcc", "the packages use gcc")
class ToyPackage(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.source = self.work / "sources/toy/toy.c"
        self.source.parent.mkdir(parents=True)
        self.source.write_text(SOURCE)
        self.plugin = Path(shutil.copy(PLUGIN, self.work))
        self.enterContext(mock.patch.object(main, "make_inputs"))
        # So short a run has no speed to speak of.
        self.enterContext(mock.patch.object(bars, "missed_bars", return_value=[]))

    def run_main(self, changes: dict[str, str], *arguments: str) -> tuple[bool, str]:
        lines = [f"{key} = {json.dumps(value)}" for key, value in (RECIPE | changes).items()]
        recipes = self.work / "recipes.toml"
        heading = '[toy]\npackage = { name = "toy", kind = "source" }'
        recipes.write_text("\n".join([heading, *lines]))
        options = [f"--build={self.work}", f"--work={self.work}", f"--recipes={recipes}"]
        options += ["--rounds=1", "--sets=own", "--columns=speed"]
        with (
            mock.patch.object(sys, "argv", ["script", *options, *arguments]),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            return main.main(), output.getvalue()

    def test_writes_a_row_for_each_workload(self) -> None:
        passed, output = self.run_main({}, "--columns=speed,code,compile")
        self.assertTrue(passed, output)
        row = r"\| toy \| run \| \d\.\d\d \| \d+\.\d\d \| -\d+% \| [-+]\d+% \|"
        self.assertRegex((self.work / "bench-real.md").read_text(), row)
        self.assertIn(">toy</text>", (self.work / "bench-real.svg").read_text())

    def test_unchanged_code_is_not_timed(self) -> None:
        self.assertIn("| same code |", self.run_main({}, "--argument=limit=0")[1])

    def test_other_output_fails(self) -> None:
        passed, output = self.run_main({"workloads.run": 'cksum <"$PROGRAM"'})
        self.assertFalse(passed)
        self.assertIn("FAIL: toy: run (own) prints other results", output)

    def test_a_silent_or_failing_workload_fails(self) -> None:
        for script, cause in ("true", "prints nothing"), ("echo no >&2; false", "\nno\n"):
            passed, output = self.run_main({"workloads.run": script})
            self.assertFalse(passed)
            self.assertIn(cause, output)
            self.assertIn("to repeat: make bench-real PROJECTS=toy", output)

    def test_another_plugin_leaves_the_stock_build_alone(self) -> None:
        self.run_main({})
        self.assertNotIn(": compile", self.run_main({})[1])
        stock = next(self.work.glob("toy/stock-*/*.o"))
        made = stock.stat().st_mtime_ns
        self.plugin.write_bytes(self.plugin.read_bytes() + b"\0")
        _, output = self.run_main({}, "--columns=compile")
        self.assertIn("toy (cleave): compile", output)
        self.assertEqual(stock.stat().st_mtime_ns, made)

    def test_each_round_moves_the_code(self) -> None:
        places = self.work / "places"
        changes = {
            "link": "gcc $LINK -Wl,--gc-sections -Wl,-Map=map\n"
            f"awk '$2 == \"check\" {{ print $1 }}' map >>{places}"
        }
        self.run_main(changes, "--rounds=4", "--flag=-ffunction-sections")
        offsets = {int(address, 16) % 64 for address in places.read_text().split()}
        self.assertEqual(offsets, {0, 16, 32, 48})

    def test_a_hardened_program_has_its_checks(self) -> None:
        passed, output = self.run_main({}, "--sets=hardened")
        self.assertTrue(passed, output)
        self.assertIn("Most is left in toy, run", output)
        past_the_end = {"workloads.run": "$PROGRAM 2 3 4 5"}
        self.assertFalse(self.run_main(past_the_end, "--sets=hardened")[0])

    def test_both_compilers_read_the_profile(self) -> None:
        arguments = ["--sets=profile", "--columns=code,compile", "--flag=-Werror=missing-profile"]
        passed, output = self.run_main({}, *arguments)
        self.assertTrue(passed, output)

    def test_samples_are_explained_by_their_loops_remarks(self) -> None:
        def spot(function: str, line: int) -> Spot:
            return Spot(function, (Line(str(self.source), line),))

        profile = {spot("poll", 9): 0.3, spot("poll", 10): 0.4, spot("check", 4): 0.3}
        with (
            mock.patch.object(hot_loops, "sample", return_value=profile),
            mock.patch("cleave_scripts.real.options.require_tools"),
        ):
            _, output = self.run_main({}, "--columns=loops")
        self.assertRegex(output, r"\| 70% \| toy: run \| `toy.c:9` \| `[\w.-]*volatile")
        self.assertIn("| 30.0% | `(not in a loop)` |", output)

    def test_a_peer_that_fails_costs_only_its_column(self) -> None:
        peer = Compiler("polly", ("-fno-such-option",), "gcc")
        with (
            mock.patch("cleave_scripts.real.bench.measure.POLLY", peer),
            mock.patch("cleave_scripts.real.options.require_tools"),
        ):
            passed, output = self.run_main({}, "--columns=speed,polly")
        self.assertTrue(passed, output)
        self.assertIn("toy (polly) does not build", output)
        self.assertIn("| Stock seconds | cleave |\n", output)

    def test_a_wrong_choice_lists_the_right_ones(self) -> None:
        with self.assertRaises(SystemExit), contextlib.redirect_stderr(io.StringIO()) as errors:
            self.run_main({}, "--sets=own,fast")
        self.assertIn("own,native,profile,hardened, not 'own,fast'", errors.getvalue())


def outcomes(speed_up: float) -> dict[str, Outcome]:
    return {"run": Outcome(same_code=False, ratios=[speed_up])}


def plain(speed_up: float, code: float = 1, time: float = 1, flags: str = OWN) -> Measurement:
    return Measurement("toy", flags, ["run"], outcomes(speed_up), code=code, compile_time=time)


def hardened(stock: float, cleave: float, unchecked_cleave: float) -> Measurement:
    """From times, of which the unchecked stock program's is 1."""
    result = plain(stock / cleave, flags=HARDENED)
    result.unchecked_stock = outcomes(stock)
    result.unchecked_cleave = outcomes(stock / unchecked_cleave)
    return result


class Figures(unittest.TestCase):
    def missed(self, *results: Measurement, is_whole: bool = True) -> str:
        return "\n".join(bars.missed_bars(results, is_whole))

    def test_a_speed_up_weighs_each_offset_alike(self) -> None:
        outcome = Outcome(False, ratios=[16, 1, 1, 1, 16, 1, 1, 1, 0.1, 9, 1, 1])
        self.assertAlmostEqual(outcome.speed_up, 2)

    def test_the_bars_on_each_package(self) -> None:
        self.assertEqual(self.missed(plain(0.97), plain(1.5, code=2), is_whole=False), "")
        self.assertIn("runs at 0.96", self.missed(plain(0.96)))
        self.assertIn("no workload gains", self.missed(plain(1.4, code=1.61), is_whole=False))

    def test_the_bars_on_means(self) -> None:
        self.assertEqual(self.missed(plain(1, code=1.4, time=1.5), plain(1)), "")
        self.assertIn("code grows by 22.5%", self.missed(plain(1, code=1.5), plain(1)))
        self.assertIn("compile time grows", self.missed(plain(1, time=1.6), plain(1)))
        self.assertIn("more than 5%", self.missed(plain(1, code=1.06, flags=PROFILE)))

    def test_a_gain_elsewhere_does_not_count_as_cheaper_checks(self) -> None:
        self.assertEqual(self.missed(hardened(1.4, 0.9, 0.8)), "")
        self.assertIn("cost 30.0% with cleave", self.missed(hardened(1.4, 0.9, 0.6)))
        self.assertIn("run at 0.91", self.missed(hardened(1.4, 1.1, 1)))

    def test_the_chart_compares_means_over_the_same_packages(self) -> None:
        shared, fortran = plain(2), plain(4)
        shared.package, shared.polly = "a <b> & c", outcomes(1)
        picture = ElementTree.fromstring(chart([shared, fortran]))
        labels = [each.text for each in picture.findall("{*}text")]
        self.assertLess(labels.index("toy"), labels.index("a <b> & c"))
        self.assertIn("mean of 1 shared", labels)
        dots = [it for it in picture.findall("{*}g") if it.find("{*}circle") is not None]
        _, fastest, slower, mean = (
            float(re.findall(r"[\d.]+", it.get("transform", ""))[0]) for it in dots
        )
        self.assertGreater(fastest, slower)
        self.assertEqual(mean, slower)

    def test_the_table_of_checks(self) -> None:
        text = tables.checks_table([hardened(1.5, 0.8, 0.7)])
        self.assertIn("| toy | run | +50% | +10% | 1.25 |", text)
        self.assertEqual(tables.checks_table([plain(1)]), "")


class Recipes(unittest.TestCase):
    def test_they_use_each_driver_and_input(self) -> None:
        recipes = projects.BENCHMARKS.read_text()
        files = {path.name for path in projects.BENCHMARKS.parent.iterdir()}
        named = set(re.findall(r"\$DATA/bench/([\w.]+)", recipes))
        self.assertEqual(named, files - {"packages.toml", "support.h"})
        self.assertEqual(set(re.findall(r"\$INPUTS/([\w.]+)", recipes)), set(inputs.FILES))

    def test_each_workload_runs_the_measured_program(self) -> None:
        for project in projects.load_projects(projects.BENCHMARKS).values():
            self.assertIn("$LINK", project.link, project.name)
            self.assertTrue(project.workloads, project.name)
            for script in project.workloads.values():
                self.assertIn("$PROGRAM", script, project.name)

    def test_an_alignment_has_rows_of_one_length(self) -> None:
        rows = inputs.alignment(Random(1), "ACGT", 6, 40).decode().splitlines()[1::2]
        self.assertEqual([len(row) for row in set(rows)], [40] * 6)
