"""cleave-report --perf must give each sample to the loop that it was taken in."""

import os
import re

from cleave_scripts.support.process import attempt
from tool_case import ToolCase, needs_host


@needs_host
class PerfTest(ToolCase):
    def test_samples_go_to_the_innermost_loop_through_inlined_calls(self) -> None:
        self.mock_profile()
        done = self.report("build", "--perf", "perf.data")
        self.assertEqual(done.stderr, "")
        section = done.stdout.partition("Where the time goes")[2].partition("\nChanged\n")[0]
        self.assertIn("25.0% are in changed loops, 65.0% in loops left alone", section)
        shares = re.findall(r"hot.c:(\d+):\d+: in (\w+).*, ([\d.]+)% of samples", section)
        expected = [("5", "smooth", "60.0"), ("16", "shift", "25.0"), ("10", "rounds", "5.0")]
        self.assertEqual(shares, expected)
        self.assertIn("10.0% puts (libc.so)", section)
        self.assertRegex(done.stdout, r"\n1\. .*: 1 place, 60.0% of samples")

    def test_the_records_may_be_left_to_find(self) -> None:
        self.mock_profile()
        self.assertIn("Of 100 samples", self.report("--perf", "perf.data").stdout)

    def test_a_real_profile(self) -> None:
        self.build_hot_program()
        record = 'perf record -q --no-buildid-cache -g -e cpu-clock:u "./hot program"'
        if attempt(["sh", "-c", record], self.directory).status:
            self.skipTest("perf cannot record here")
        shown = self.report("build", "--perf", "perf.data").stdout
        share = re.findall(r"hot.c:5:\d+: in smooth.*, ([\d.]+)% of samples", shown)[0]
        self.assertGreater(float(share), 50)

    def test_a_program_without_lines_or_built_again(self) -> None:
        self.mock_profile()
        self.build_hot_program("-g0")
        self.assertIn("has changed or gone", self.report("build", "--perf", "perf.data").stderr)
        os.utime(self.directory / "perf.data")
        self.assertIn("build it with -g", self.report("build", "--perf", "perf.data").stderr)

    def test_a_bad_profile_is_named_and_the_rest_is_reported(self) -> None:
        self.mock_profile()
        self.write("text", "not a profile\n")
        for name, message in [("gone", "there is no file gone"), ("text", "incompatible file")]:
            done = self.report("build", "--perf", name, status=1)
            self.assertIn(message, done.stderr)
            self.assertIn("1 of 3 loops changed", done.stdout)

    def test_the_profile_of_another_program(self) -> None:
        self.mock_profile()
        self.write("perf.data", "  event: 7f00 [unknown] (/bin/other)\n")
        self.assertIn("is it of this build", self.report("build", "--perf", "perf.data").stderr)
