"""scripts/fuzz must make sound programs, notice a plugin that does harm, and explain bad input."""

import os
import platform
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

FUZZ = Path(__file__).resolve().parents[2] / "scripts" / "fuzz"

# Stands for gcc with a plugin. In place of the plugin it runs HARM on the kernels, and it does not
# optimize, which keeps these tests quick.
COMPILER = """#!/bin/sh
for word; do
  shift
  case $word in
    -fplugin=*) loaded=yes ;;
    -fplugin-arg-*) ;;
    kernel.c | reduced.c) source=$word ;;
    *) set -- "$@" "$word" ;;
  esac
done
if [ "$loaded" ] && [ "$source" ]; then
  cp $source harmed.c && HARM
  source=harmed.c
  case " $* " in *" kernel.o "*) ;; *" -c "*) set -- "$@" -o kernel.o ;; esac
fi
exec gcc $source "$@" -O0
"""


def remark(ids: str) -> str:
    return rf"printf 'loop_1_0:3:1: optimized: cleave: changed\ncleave-ids: {ids}\n' >&2"


class FuzzTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(TemporaryDirectory()))
        (self.directory / "cleave.so").touch()

    def fuzz(self, *arguments: str, harm: str = "true") -> tuple[int, str]:
        compiler = self.directory / "cc"
        compiler.write_text(COMPILER.replace("HARM", harm))
        compiler.chmod(0o755)
        fixed = ["--cc", "./cc", "--plugin", "cleave.so", "--batches", "1", "--functions", "3"]
        done = subprocess.run(
            [str(FUZZ), *fixed, "--failures", "found", *arguments],
            cwd=self.directory,
            capture_output=True,
            text=True,
            check=False,
        )
        return done.returncode, done.stdout + done.stderr

    def test_programs_have_no_undefined_behaviour(self) -> None:
        status, output = self.fuzz("--sanitize", "--functions", "60")
        self.assertEqual(status, 0, output)
        self.assertRegex(output, r"60 functions, 0 transformed, \d{3} trials, 0 failed")

    def test_aimed_programs_have_no_undefined_behaviour(self) -> None:
        aliasing = ["mixed_types", "punned", "restricted"]
        for names in [
            [*aliasing, "guarded_invariant", "conditionally_set", "small_array"],
            ["lanes"],
            ["border", "row_table", "gather", "cursor", "library_call", "dense_rows"],
        ]:
            chosen = (f"--generator={name}" for name in names)
            status, output = self.fuzz("--sanitize", "--functions", "40", *chosen)
            self.assertEqual(status, 0, output)
            self.assertRegex(output, r"40 functions, 0 transformed, \d{3} trials, 0 failed")

    def test_a_wrong_result_is_saved_alone_and_can_be_reproduced(self) -> None:
        harm = r"sed -i '/^void moving_bound_1_1/,/^}/s/0\.5f/0.4999999f/' harmed.c"
        status, output = self.fuzz("--generator", "moving_bound", harm=harm)
        self.assertEqual(status, 1, output)
        self.assertIn("FAIL: seed 1, moving_bound_1_1: trial", output)
        (saved,) = (self.directory / "found").iterdir()
        self.assertNotIn("moving_bound_1_0", (saved / "kernel.c").read_text())
        again = subprocess.run(saved / "reproduce", capture_output=True, text=True, check=False)
        self.assertEqual(again.returncode, 1)
        self.assertIn("---- trial", again.stdout)

    def test_a_load_past_the_end_is_a_failure(self) -> None:
        harm = r"sed -i 's/observe(total);/observe(total + 0 * ((volatile unsigned *)b)[516]);/' "
        status, output = self.fuzz("--generator", "moving_bound", harm=harm + "harmed.c")
        self.assertEqual(status, 1, output)
        self.assertIn("died:signal-11", output)

    def test_a_repeated_volatile_read_is_a_failure(self) -> None:
        if platform.machine() != "x86_64":
            self.skipTest("accesses are recorded only on x86")
        harm = "sed -i 's/^done:/done: *(volatile char *)DEVICE;/' harmed.c"
        status, output = self.fuzz("--generator", "device", harm=harm)
        self.assertEqual(status, 1, output)
        self.assertIn("3 failed", output)

    def test_reduction_keeps_the_fault_and_admits_no_undefined_behaviour(self) -> None:
        harm = r"sed -i 's/observe(total/observe(1 + total/' harmed.c"
        self.fuzz("--generator", "moving_bound", "--functions", "1", harm=harm)
        (saved,) = (self.directory / "found").iterdir()
        subprocess.check_call(["gcc", "-c", "driver.c", "runtime.c", "system.c"], cwd=saved)
        head = (saved / "reduced.c").read_text().partition("{")[0]
        for body, interesting in [
            ("unsigned total = n; observe(total);", True),
            ("observe(n);", False),
            ("unsigned total; observe(total);", False),
            ("int total = 2147483647; total += n + 1 > 0; observe(total);", False),
        ]:
            with self.subTest(body):
                (saved / "reduced.c").write_text(f"{head}{{ {body} }}\n")
                environment = os.environ | {"CASE": str(saved)}
                status = subprocess.call("./interesting", cwd=saved, env=environment)
                self.assertEqual(status == 0, interesting)

    def test_a_compiler_failure_is_traced_to_its_function(self) -> None:
        harm = "! grep -q loop_1_2 harmed.c || { echo 'internal compiler error' >&2; exit 4; }"
        status, output = self.fuzz("--generator", "loop", harm=harm)
        self.assertEqual(status, 1, output)
        self.assertIn("loop_1_2: the compiler failed: internal compiler error", output)
        self.assertIn("1 failed", output)

    def test_remarks_are_counted_by_kind(self) -> None:
        harm = remark("distributed reordered guarded")
        status, output = self.fuzz("--generator", "loop", "--min-transformed", "33", harm=harm)
        self.assertEqual(status, 0, output)
        self.assertRegex(output, r"force: 1 distributed, .*1 reordered.*\n  with .*1 guarded")
        self.assertIn("default: 0 distributed", output)
        self.assertRegex(output, r"\nloop +0 of 0 +1 of 3\n")

    def test_transforming_too_little_is_a_failure(self) -> None:
        status, output = self.fuzz("--min-transformed", "1", "--min-forced", "2")
        self.assertEqual(status, 1, output)
        self.assertIn("fewer than 1% of the functions were transformed", output)
        self.assertIn("fewer than 2% of the functions under force were transformed", output)

    def test_a_required_kind_must_occur(self) -> None:
        harm = remark("distributed")
        required = ["--require", "distributed", "jammed"]
        status, output = self.fuzz("--generator", "loop", *required, harm=harm)
        self.assertEqual(status, 1, output)
        self.assertIn("FAIL: 1 of each were required, but there were 0 jammed\n", output)

    def test_a_required_kind_must_occur_often_enough(self) -> None:
        harm = f"{remark('distributed guarded')} && {remark('distributed')}"
        required = ["--require", "distributed", "guard*", "--at-least", "2"]
        status, output = self.fuzz("--generator", "loop", *required, harm=harm)
        self.assertEqual(status, 1, output)
        self.assertIn("FAIL: 2 of each were required, but there were 1 guarded\n", output)

    def test_a_new_warning_or_symbol_is_a_failure_and_can_be_reproduced(self) -> None:
        for added, cause in [
            ("if (n == 9999) observe(1 << 40);", "a warning"),
            ("if (n == 9999) __builtin_puts((char *)a);", "the symbol puts"),
        ]:
            with self.subTest(cause):
                harm = f"sed -i '/^void moving_bound_1_1.*{{$/a {added}' harmed.c"
                status, output = self.fuzz("--generator", "moving_bound", harm=harm)
                self.assertEqual(status, 1, output)
                self.assertIn(f"FAIL: seed 1, moving_bound_1_1: the plugin adds {cause}", output)
                self.assertIn("1 failed", output)
                script = self.directory / "found" / "moving_bound_1_1" / "reproduce"
                self.assertEqual(subprocess.run(script, capture_output=True).returncode, 1)

    def test_bad_arguments_are_explained(self) -> None:
        for arguments, message in [
            (["--plugin", "absent.so"], "there is no plugin absent.so"),
            (["--generator", "nests"], "checked_nest"),
            (["--require", "tilted"], "matches none of distributed, "),
            (["--batches", "0"], "at least 1"),
            (["--board", "m0"], "cortex-m0"),
            (["--cc", "absent-cc"], "absent-cc"),
            (["--flags=-fabsent"], "-fabsent"),
        ]:
            with self.subTest(arguments):
                status, output = self.fuzz(*arguments)
                self.assertEqual(status, 2, output)
                self.assertIn(message, output)
                self.assertNotIn("Traceback", output)
