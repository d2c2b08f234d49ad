"""support/remarks.py must name the kind of every remark of the three passes, and nothing else."""

import unittest
from collections import Counter

from cleave_scripts.support import remarks

OUTPUT = """\
a b.c:3:21: optimized: cleave: tiled, to judge by its English
cleave-ids: peeled distributed guarded
a b.c:9:5: optimized:  cleave: removed 2 checks\r
cleave-ids: unchecked tiled\r
a b.c:12:5: optimized: loop vectorized using 16 byte vectors
a b.c:14:5: missed: cleave: loop left alone: distributed into 2 loops it would be slower
cleave-ids: no-faster-order
c.f90:20:7: optimized: cleave: removed a test
cleave-ids: folded
c.f90:31:2: optimized: cleave: shared a base
cleave-ids: rebased
optimized: cleave: did something new
cleave-ids: never-heard-of
"""
RELEASED = """\
a.c:3:21: optimized: cleave: peeled 1 iteration, distributed into 2 loops, behind 3 run-time tests
a.c:20:7: optimized: cleave: removed a test: tiled < by always holds, given tiled < 3
"""


class RemarksTest(unittest.TestCase):
    def test_each_id_counts_and_the_english_does_not(self) -> None:
        kinds = ["peeled", "distributed", "unchecked", "tiled", "folded", "rebased", "other"]
        self.assertEqual(remarks.count_kinds(OUTPUT), Counter(kinds))

    def test_details_are_apart_from_kinds(self) -> None:
        self.assertEqual(next(remarks.find_remarks(OUTPUT)).details, ["guarded"])

    def test_refusals_are_apart_from_changes(self) -> None:
        (refusal,) = remarks.find_remarks(OUTPUT, changed=False)
        self.assertEqual(refusal.ids, ("no-faster-order",))

    def test_the_first_release_is_read_by_its_wordings(self) -> None:
        kinds = ["peeled", "distributed", "folded"]
        self.assertEqual(remarks.count_kinds(RELEASED), Counter(kinds))

    def test_a_remark_knows_its_file(self) -> None:
        files = [remark.file for remark in remarks.find_remarks(OUTPUT)]
        self.assertEqual(files, ["a b.c", "a b.c", "c.f90", "c.f90", ""])

    def test_kinds_add_up_to_passes(self) -> None:
        totals = remarks.count_passes(remarks.count_kinds(OUTPUT))
        self.assertEqual(totals, {"distribute": 3, "fold": 2, "address": 1})

    def test_a_kind_that_never_occurred_is_shown(self) -> None:
        self.assertRegex(
            remarks.describe(Counter(split=2)), r"^0 distributed, .*2 split.*, 0 rebased"
        )
