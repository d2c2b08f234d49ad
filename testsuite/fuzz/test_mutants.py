"""Each mutant of scripts/mutate must still find the rule that it breaks."""

import unittest
from pathlib import Path

from cleave_scripts.mutation.mutants import MUTANTS, Mutant, StaleMutantError

ROOT = Path(__file__).resolve().parents[2]


class MutantsTest(unittest.TestCase):
    def test_each_mutant_changes_its_file(self) -> None:
        for name, mutant in MUTANTS.items():
            with self.subTest(name):
                source = (ROOT / "plugin" / mutant.file).read_text()
                self.assertNotEqual(mutant.applied_to(source), source)

    def test_a_rule_must_occur_once_however_it_is_wrapped(self) -> None:
        mutant = Mutant("example", "example.cc", "a && b", "a", ())
        self.assertEqual(mutant.applied_to("if (a &&\n    b)"), "if (a)")
        for source in ("if (a || b)", "a && b; a && b;"):
            with self.assertRaisesRegex(StaleMutantError, "example needs 'a && b' once"):
                mutant.applied_to(source)
