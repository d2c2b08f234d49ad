"""The real-build campaign, on a toy project whose recipe goes wrong in each way it must see."""

import contextlib
import io
import json
import os
import shutil
import sys
import tempfile
import unittest
from collections.abc import Callable, Mapping
from pathlib import Path
from unittest import mock

from cleave_scripts.real import campaign, cost, projects, race, refusals, workloads
from cleave_scripts.support.errors import ScriptError

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = Path(os.environ.get("CLEAVE_TEST_PLUGIN", ROOT / "build/cleave.so"))
SOURCE = """
void abort(void);
void check(unsigned offset, unsigned length, unsigned size, unsigned i) {
  if (offset <= size && length <= size - offset && i < length && offset + i >= size)
    abort();
}
void poll(volatile int *port, int n) {
  for (int i = 0; i < n; i++)
    *port = i;
}
"""
COMPILE = 'gcc -O2 $CLEAVE -c "$SOURCE/toy.c" -o toy.o'
RECIPE = {
    "configure": "true",
    "build": COMPILE,
    "test": "test -f toy.o",
    "product": "toy.o",
    "workloads.echo": "echo same",
}


@unittest.skipUnless(os.environ.get("CLEAVE_TEST_CC", "gcc") == "gcc", "the projects use gcc")
class ToyProject(unittest.TestCase):
    def setUp(self) -> None:
        self.work = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.work / "sources/toy").mkdir(parents=True)
        (self.work / "sources/toy/toy.c").write_text(SOURCE)
        self.enterContext(mock.patch.object(workloads, "instructions", return_value=None))

    def run_main(
        self, main: Callable[[], bool], changes: Mapping[str, object], *arguments: str
    ) -> tuple[bool, str]:
        recipe: dict[str, object] = {**RECIPE}
        recipe.update(changes)
        lines = [f"{key} = {json.dumps(value)}" for key, value in recipe.items()]
        recipes = self.work / "recipes.toml"
        recipes.write_text(
            "\n".join(['[toy]\npackage = { name = "toy", kind = "source" }', *lines])
        )
        folders = [f"--build={PLUGIN.parent}", f"--work={self.work}", f"--recipes={recipes}"]
        with (
            mock.patch.object(sys, "argv", ["script", *folders, *arguments]),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            return main(), output.getvalue()

    def assert_fails(self, changes: dict[str, str], cause: str) -> None:
        passed, output = self.run_main(campaign.main, changes, "--variant=force")
        self.assertFalse(passed)
        self.assertIn(f"FAIL: toy (force): {cause}", output)
        self.assertIn("make real-builds PROJECTS=toy REALFLAGS=--variant=force", output)

    def test_counts_changes_and_refusals(self) -> None:
        passed, output = self.run_main(campaign.main, {}, "--rounds=1")
        self.assertTrue(passed, output)
        self.assertRegex(output, r"plugin: .* 1 folded")
        self.assertRegex(output, r"1  distribute: .*[Vv]olatile")
        self.assertRegex(output, r"code: \d+ -> \d+ bytes \(-")
        self.assertIn("3 passed, 0 failed", output)

    def test_a_failed_test_fails(self) -> None:
        self.assert_fails({"test": 'test -z "$CLEAVE"'}, "test failed")

    def test_a_new_warning_fails(self) -> None:
        build = f'{COMPILE}; echo "warning: old"; echo "${{CLEAVE:+warning: new}}"'
        self.assert_fails({"build": build}, "warnings that the stock build lacks:\nwarning: new\n")

    def test_other_output_fails(self) -> None:
        self.assert_fails({"workloads.echo": 'echo "$CLEAVE"'}, "prints other results")

    def test_only_another_plugin_is_built_again(self) -> None:
        arguments = ["--variant=force", f"--build={self.work}"]
        plugin = Path(shutil.copy(PLUGIN, self.work))
        self.run_main(campaign.main, {}, *arguments)
        self.assertNotIn(": build", self.run_main(campaign.main, {}, *arguments)[1])
        plugin.write_bytes(plugin.read_bytes() + b"\0")
        _, output = self.run_main(campaign.main, {}, *arguments)
        self.assertIn("toy (force): test", output)
        self.assertNotIn("toy (stock): build", output)

    def test_a_build_outlives_the_recorder_that_made_it(self) -> None:
        self.run_main(campaign.main, {}, "--variant=force")
        link = self.work / "toy/stock/records/bin/gcc"
        link.unlink()
        link.symlink_to(self.work / "gone")
        passed, output = self.run_main(campaign.main, {"test": f"{link} -v"}, "--variant=force")
        self.assertTrue(passed, output)
        self.assertNotIn(": build", output)

    def test_cost_replays_sources_but_not_probes(self) -> None:
        probe = "echo 'int x;' >probe.c; gcc -c probe.c; rm probe.c"
        probe += "; echo wrong >wrong.c; ! gcc -c wrong.c"
        _, output = self.run_main(cost.main, {"build": f"{probe}; {COMPILE}; echo kept >toy.o"})
        self.assertRegex(output, r"\nall +1 ")
        self.assertEqual((self.work / "toy/stock/tree/toy.o").read_text(), "kept\n")

    def test_cost_holds_each_kind_of_project_to_its_own_bar(self) -> None:
        usages = [race.Usage(1, 1000, Path()), race.Usage(1.1, 1000, Path())]
        with mock.patch.object(cost, "replay", return_value=usages):
            self.assertTrue(self.run_main(cost.main, {})[0])
            self.assertFalse(self.run_main(cost.main, {"is_ordinary": True})[0])
            self.assertTrue(self.run_main(cost.main, {"link": "gcc $LINK"})[0])
            usages[1] = race.Usage(1.3, 1000, Path())
            self.assertFalse(self.run_main(cost.main, {"link": "gcc $LINK"})[0])

    def test_cost_loads_the_plugin(self) -> None:
        with self.assertRaisesRegex(ScriptError, "nonsense"):
            self.run_main(cost.main, {}, "--flag=-fplugin-arg-cleave-nonsense")

    def test_bad_arguments_name_the_cause(self) -> None:
        with self.assertRaisesRegex(ScriptError, "'tyo'; choose from toy"):
            self.run_main(campaign.main, {}, "tyo")
        with self.assertRaisesRegex(ScriptError, "cannot take the ' '"):
            self.run_main(campaign.main, {}, f"--work={self.work}/a b")


class Figures(unittest.TestCase):
    def test_the_bars(self) -> None:
        def file(seconds: float, kilobytes: int) -> cost.Cost:
            usages = race.Usage(1, 1000, Path()), race.Usage(seconds, kilobytes, Path())
            return cost.Cost("file", *usages)

        def missed(*costs: cost.Cost) -> str:
            return "\n".join(cost.missed_bars("toy", costs))

        self.assertEqual(missed(file(1.05, 5096), file(1, 1000)), "")
        self.assertIn("3% longer", missed(file(1.07, 1000), file(1, 1000)))
        self.assertIn("4096 KiB", missed(file(1, 5097), file(1, 1000)))
        self.assertAlmostEqual(cost.mean_time_growth([[file(1.44, 0)], [file(1, 0)]]), 0.2)

    def test_instruction_counts(self) -> None:
        hybrid = "# started\n\n70,,cpu_core/instructions:u/,1\n5,,cpu_atom/instructions:u/,1\n"
        self.assertEqual(workloads.counted_events(hybrid), 75)
        self.assertIsNone(workloads.counted_events("<not supported>,,instructions:u,0,100.00,,\n"))

    def test_refusals_that_differ_in_names_count_together(self) -> None:
        output = "".join(
            f"a.c:{line}:1: missed: cleave: loop left alone: it has a switch at line {line}\n"
            for line in (3, 9)
        )
        self.assertEqual(list(refusals.count_refusals(output).values()), [2])

    def test_the_recipes_use_each_file_and_the_plugin(self) -> None:
        recipes = (projects.DATA / "projects.toml").read_text()
        for path in projects.DATA.iterdir():
            if path.is_file() and path.suffix not in (".py", ".toml"):
                self.assertIn(f"$DATA/{path.name}", recipes)
        for project in projects.load_projects().values():
            self.assertIn("$CLEAVE", project.configure + project.build, project.name)
