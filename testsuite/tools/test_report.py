"""cleave-report in the terminal: on fresh records, on those of release 0.1, and on bad input."""

import gzip
import json
import os
import re
import shutil
from typing import Any

from tool_case import CC, HERE, RECORD, WITH_PLUGIN, ToolCase, needs_host

SEARCH = """int find(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (a[i]) return i;
  return n;
}
"""
TWO_SWEEPS = """float in[99], out[99][99], work[99];
void f(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      work[j] = in[j] * i;
    for (int j = 0; j < n; j++)
      OUT = work[j] + work[n - 1 - j];
  }
}
"""


def in_order(text: str, *parts: str) -> bool:
    places = [text.index(part) for part in parts]
    return places == sorted(places)


@needs_host
class FreshRecordTest(ToolCase):
    def test_an_out_of_tree_build(self) -> None:
        shutil.copytree(HERE / "sample", self.directory / "my tree")
        (self.directory / "out" / "objects").mkdir(parents=True)
        for name in ("filter.c", "device.c", "main.c"):
            source, target = f"../my tree/src/{name}", f"objects/{name}.o"
            flags = [RECORD, "-I../my tree/include", "-fopt-info-all", "-c", source, "-o", target]
            self.assertNotIn("cleave-data", self.execute(*WITH_PLUGIN, *flags, cwd="out").stderr)
        done = self.report("out/")
        self.assertEqual(done.stderr, "")
        self.assertIn("my tree/src/filter.c:6:21: in shape\n      distributed into 2", done.stdout)
        self.assertIn("in checksum\n      removed a test", done.stdout)
        self.assertIn("in start_timer\n      shared base 0x40012c", done.stdout)
        self.assertRegex(
            done.stdout, r"my tree/include/kernels.h:19:21: in first_above, inlined .* 1 other"
        )
        self.assertNotIn("Other", done.stdout)

    def test_every_remark_has_a_function_a_place_and_a_count(self) -> None:
        sample = HERE / "sample"
        flags = [RECORD, f"-I{sample / 'include'}", "-c", str(sample / "src" / "device.c")]
        starts = set()
        for steps in (100000, 1):
            limit = f"-fplugin-arg-cleave-max-address-steps={steps}"
            shown = self.execute(*WITH_PLUGIN, *flags, limit, "-fopt-info-optimized-missed").stderr
            saved = gzip.decompress((self.directory / "device.c.opt-record.json.gz").read_bytes())
            ours = [it for it in json.loads(saved)[2] if "'cleave: " in str(it["message"])]
            self.assertEqual(len(ours), shown.count(" cleave: "))
            for item in ours:
                self.assertLessEqual({"pass", "function", "location", "count"}, item.keys())
                starts.add(item["message"][0][:20])
        self.assertIn("cleave: stopped look", starts)

    def test_link_time_optimization(self) -> None:
        self.write("find.c", SEARCH)
        self.execute(*WITH_PLUGIN, RECORD, "-flto", "-fPIC", "-c", "find.c")
        self.assertIn("when linking too", self.report(".", status=1).stderr)
        self.execute(*WITH_PLUGIN, RECORD, "-flto", "-shared", "find.o", "-o", "find.so")
        self.assertIn("find.c:2:21: in find", self.report(".").stdout)

    def test_a_loop_that_gcc_vectorizes_needs_no_advice(self) -> None:
        self.write("a.c", "void f(int n, int *a) { for (int i = 0; i < n; i++) a[i] += 3; }\n")
        self.execute(*WITH_PLUGIN, RECORD, "-O3", "-c", "a.c")
        self.assertRegex(self.report(".").stdout, "(?s)GCC optimizes it without.*Nothing to gain")

    def test_gccs_own_reason_is_that_of_its_first_try(self) -> None:
        self.compile("a.c", "void f(int n, float *a) { while (n--) a[n] = a[n + 1] + a[n + 2]; }")
        self.assertIn("GCC did not vectorize it: bad data dependence\n", self.report(".").stdout)

    def test_output_has_nothing_to_gain_but_another_call_has_advice(self) -> None:
        loop = "void f(int n) { while (n--) CALL; }\n"
        self.compile("a.c", "#include <stdio.h>\n" + loop.replace("CALL", 'printf("%d", n)'))
        self.assertRegex(self.report(".").stdout, "(?s)1. It does input, .*Nothing to gain")
        self.compile("a.c", "void reader(int);\n" + loop.replace("CALL", "reader(n)"))
        self.assertRegex(self.report(".").stdout, "(?s)1. A call may .*What to do")

    def test_a_scratch_array_has_advice_but_a_time_step_has_none(self) -> None:
        self.compile("a.c", TWO_SWEEPS.replace("OUT", "out[i][j]"))
        self.assertRegex(self.report(".").stdout, "A scratch array ties the nest .*1 place")
        self.compile("a.c", TWO_SWEEPS.replace("OUT", "in[j]"))
        self.assertNotIn("scratch", self.report(".").stdout)

    def test_a_name_with_control_characters_and_latin_1(self) -> None:
        name = os.fsdecode(b"caf\xe9\x1b[31m.c")
        self.write(name, SEARCH)
        self.execute(*WITH_PLUGIN, RECORD, "-c", name)
        self.assertIn("  caf\\xe9\\x1b[31m.c:2:21: in find", self.report(".").stdout)

    def test_records_made_without_the_plugin(self) -> None:
        self.write("find.c", SEARCH)
        self.execute(*CC, "-O2", RECORD, "-c", "find.c")
        self.assertIn("Rebuild with -fplugin=cleave", self.report(".", status=1).stderr)


class StoredRecordTest(ToolCase):
    """These records are never made again: every later release must read them."""

    def setUp(self) -> None:
        super().setUp()
        self.build = self.unpack_release()
        self.filter = self.build / "filter.c.opt-record.json.gz"

    def rewrite(self, old: bytes, new: bytes) -> None:
        text = gzip.decompress(self.filter.read_bytes())
        self.assertIn(old, text)
        self.filter.write_bytes(gzip.compress(text.replace(old, new)))

    def test_changes_by_pass(self) -> None:
        done = self.report("build")
        self.assertEqual(done.stderr, "")
        self.assertIn("5 changes and 7 refusals in 5 source files, from 4 records", done.stdout)
        for line in (
            "distribute: 3 changes\n    3 distributed, 1 interchanged, 1 unrolled and jammed\n",
            "  src/filter.c:6:21: in shape, run 163,800 times\n",
            "  src/matrix.cc:6:21: in linear::multiply<float>, run 32,768 times\n",
            "\n3 of 9 loops changed\n",
            "kernels.h:19:21: in first_above, inlined into ",
            "fold: 1 change\n",
            "address: 1 change\n",
        ):
            self.assertIn(line, done.stdout)

    def test_refusals_are_ranked_by_hotness(self) -> None:
        text = self.report("build").stdout
        titles = ("1. A recurrence", "2. Accesses may", "3. More than one exit", "4. A call may")
        self.assertTrue(in_order(text, *titles, "static inline", "Hottest places"))

    def test_without_a_profile_they_are_ranked_by_number(self) -> None:
        for record in self.build.iterdir():
            text = gzip.decompress(record.read_bytes())
            for quality in (b'"precise"', b'"adjusted"', b'"guessed"'):
                text = text.replace(quality, b'"guessed_local"')
            record.write_bytes(gzip.compress(text))
        shown = self.report("build").stdout
        self.assertIn("1. A call may have effects (distribute): 2 places\n", shown)
        self.assertIn("-fprofile-use", shown)

    def test_a_file_compiled_twice_counts_once(self) -> None:
        once = self.report("build").stdout
        shutil.copytree(self.build, self.directory / "again")
        self.assertEqual(
            self.report("build", "again").stdout.replace("8 records", "4 records"), once
        )

    def test_top(self) -> None:
        self.assertIn("and 2 more", self.report("build", "--top", "1").stdout)
        self.assertNotIn("more (--top", self.report("build", "--top", "0").stdout)
        self.assertIn("whole number", self.report("build", "--top", "-1", status=2).stderr)

    def test_damaged_records_are_named_and_the_rest_is_reported(self) -> None:
        whole = self.filter.read_bytes()
        layouts: list[Any] = [None, {}, [], [{"format": "1"}, [], [3]], [{"format": "2"}, [], []]]
        contents = [b"", whole[:-9], b"text", gzip.compress(b"[{"), gzip.compress(b"[" * 9999)]
        contents += [gzip.compress(json.dumps(it).encode()) for it in layouts]
        for number, content in enumerate(contents):
            self.write(f"build/bad{number}.c.opt-record.json.gz", content)
        done = self.report("build", "gone.c.opt-record.json.gz", status=1)
        self.assertIn("5 changes", done.stdout)
        self.assertIn("build/bad0.c.opt-record.json.gz is empty", done.stderr)
        for number in range(1, 9):
            self.assertIn(f"build/bad{number}.c.opt-record.json.gz is damaged", done.stderr)
        self.assertIn("build/bad9.c.opt-record.json.gz has format 2", done.stderr)
        self.assertIn("gone.c.opt-record.json.gz is missing", done.stderr)

    def test_minor_refusals_are_listed_on_request(self) -> None:
        brief, whole = (self.report("build", "--top", top).stdout for top in "50")
        self.assertIn("Not listed: 1 minor refusal ", brief)
        self.assertNotIn("not sharing base", brief)
        self.assertIn("not sharing base", whole)

    def test_a_record_past_the_size_limit(self) -> None:
        self.write("build/huge.c.opt-record.json.gz", gzip.compress(b" " * (1 << 24)) * 192)
        done = self.report("build", status=1)
        self.assertIn(
            "huge.c.opt-record.json.gz unpacks to more than the limit of 1 GiB", done.stderr
        )
        self.assertIn("5 changes", done.stdout)

    def test_any_number_of_a_note_may_be_wild(self) -> None:
        text = gzip.decompress(self.filter.read_bytes())
        cases = [(member, 2**70) for member in (b"to", b"line", b"width", b"distance")]
        for member, number in [*cases, (b"to", 2**40), (b"from", -1), (b"loop", 7)]:
            with self.subTest((member, number)):
                wild = re.sub(rb'(\\"%b\\":)\d+' % member, rb"\g<1>%d" % number, text)
                self.filter.write_bytes(gzip.compress(wild, 1))
                done = self.report(self.filter, "--html", status=1)
                self.assertIn("is damaged (the loop at line ", done.stderr)

    def test_an_object_without_a_record(self) -> None:
        self.write("build/filter.o", "")
        self.write("build/other.o", "")
        self.assertRegex(self.report("build").stderr, "missing for build/other.o$")

    def test_a_directory_without_records(self) -> None:
        self.assertIn(f"-fplugin=cleave {RECORD}", self.report("src", status=1).stderr)

    def test_a_damaged_model_costs_only_its_picture(self) -> None:
        self.rewrite(b"inputs", b"output")
        done = self.report("build", "--html", status=1)
        self.assertIn("build/filter.c.opt-record.json.gz is damaged", done.stderr)
        self.assertIn("Wrote cleave-report.html, with 12 remarks", done.stdout)

    def test_the_remarks_and_notes_of_a_later_release(self) -> None:
        self.rewrite(b'\\"version\\":1', b'\\"version\\":2')
        self.rewrite(b"may use memory", b"is new")
        done = self.report("build")
        self.assertRegex(done.stdout, "(?s)Other.*the call to 'sqrtf' at line 36 is new")
        self.assertIn("a later cleave wrote build/filter.c", done.stderr)

    def test_sources_that_have_moved_or_changed(self) -> None:
        (self.directory / "elsewhere").mkdir()
        moved = (self.directory / "src").rename(self.directory / "elsewhere" / "src")
        self.assertRegex(self.report("build").stderr, "cannot find .*src/device.c.*--source")
        self.assertEqual(self.report("build", "--source", "elsewhere").stderr, "")
        os.utime(moved / "main.c", (0, self.filter.stat().st_mtime + 60))
        done = self.report("build", "--source", "elsewhere")
        self.assertRegex(done.stderr, "changed since the build.*elsewhere/src/main.c")

    def test_where_the_page_goes(self) -> None:
        whole = self.filter.read_bytes()
        self.assertIn("Wrote cleave-report.html", self.report("--html", "build").stdout)
        self.assertIn("Wrote cleave-report.html", self.report("--html", self.filter).stdout)
        self.assertEqual(self.filter.read_bytes(), whole)
        self.assertIn("Wrote a.html", self.report("--html", "a.html", "build").stdout)
        self.assertIn("cannot write no/a", self.report("build", "--html", "no/a", status=1).stderr)
