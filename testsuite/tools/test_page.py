"""The page of cleave-report: its charts, list, addresses and sources."""

import gzip
import json
import os

from page_case import Keys, PageCase
from tool_case import needs_host

MARKUP = "</script><!--<script><img src=x onerror=alert(1)> &lt; $data"
ON_SCREEN = (
    "it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().bottom <= innerHeight"
)


class ReleasedPageTest(PageCase):
    def setUp(self) -> None:
        super().setUp()
        self.use_release()

    def chosen(self) -> str:
        return self.texts(".place b")[0]

    def filters(self) -> list[str]:
        return self.each("#filters input, #filters select", "it.value")

    def test_the_chart_and_the_filters_by_keyboard(self) -> None:
        self.open()
        self.assertRegex(self.texts("#totals")[0], "^3 of 9 loops changed · 2 other changes")
        self.assertEqual(self.texts("#changes button")[0], "Distributed3")
        self.press(*[Keys.TAB] * 5, Keys.ENTER)
        self.assertEqual([it[:11] for it in self.texts("#list b")], ["Distributed"] * 3)
        self.press(Keys.ENTER, "/call", Keys.DOWN)
        self.assertEqual(self.texts("#matches"), ["2 of 12 remarks"])
        self.assertIn("the call to 'shape'", self.texts("#detail h2")[0])
        self.assertIn("static inline", self.texts(".advice code"))
        self.search("no such thing")
        self.press(Keys.DOWN)
        self.assertEqual(self.texts("#detail"), ["No remark matches the filters."])

    def test_each_bar_filters_the_list(self) -> None:
        self.open()
        self.click("[data-reason=interchanged]")
        self.assertEqual(self.texts("#list b"), ["Interchanged, distributed, unrolled and jammed"])
        self.click("[data-pass=fold]")
        self.assertEqual(self.texts("#list b"), ["Test removed"])
        self.assertEqual(self.texts("[aria-pressed=true] b"), ["fold"])

    def test_minor_refusals_wait_for_a_filter(self) -> None:
        self.open()
        self.assertEqual(self.texts("#matches"), ["11 of 12 remarks"])
        self.assertIn("1 minor refusal", self.texts("#minor")[0])
        self.click("[data-pass=address]")
        self.assertIn("A base beside a loop", self.texts("#list b"))

    def test_a_link_opens_its_remark_with_its_filters(self) -> None:
        self.open()
        self.click("[data-pass=distribute]")
        self.search("filter.c")
        self.click("#list li", 2)
        place, link = self.chosen(), self.browser.current_url
        self.assertIn(f"#at={place}:21&", link)
        for arrive in (self.browser.refresh, self.browser.back):
            arrive()
            self.assertEqual(self.chosen(), place)
            self.assertEqual(self.filters(), ["filter.c", "", "distribute", ""])
            self.assertEqual(self.texts("#matches"), ["6 of 12 remarks"])
            self.browser.get("about:blank")

    def test_history_has_a_step_for_each_click_and_each_run_of_keys(self) -> None:
        self.open()
        first = self.chosen()
        self.click("#list li", 1)
        second = self.chosen()
        self.press(Keys.DOWN, Keys.DOWN, Keys.DOWN)
        third = self.chosen()
        self.search("checksum")
        for place in (third, second, first):
            self.browser.back()
            self.assertEqual((self.chosen(), self.filters()), (place, [""] * 4))
        self.browser.forward()
        self.assertEqual(self.chosen(), second)

    def test_a_link_from_another_build(self) -> None:
        self.open()
        self.browser.get(f"{self.browser.current_url}#at=<b>gone.c:1:1&reason=gone&pass=%")
        self.assertEqual(
            self.texts("#detail .notice"), ["This report has no remark at <b>gone.c:1:1."]
        )
        self.assertEqual(self.filters(), [""] * 4)

    def test_an_inlined_loop_is_found_by_its_own_function(self) -> None:
        self.open()
        self.search("first_above")
        self.assertEqual(self.texts("#list .where"), ["include/kernels.h:19 · first_above"])
        self.assertIn("in first_above, inlined into ", self.texts(".place")[0])

    def test_the_row_and_the_heading_stay_on_screen(self) -> None:
        both = "#detail h2, [aria-selected=true]"
        for width in (1280, 390):
            self.open(width=width, height=640)
            self.press(Keys.TAB, Keys.ENTER)
            for key in (Keys.DOWN, Keys.END, Keys.HOME):
                self.press(key)
                self.assertEqual(self.each(both, ON_SCREEN), [True, True])
            self.search("shape")
            self.click(".note", 1)
            self.assertEqual(self.each(both, ON_SCREEN), [True, True])

    def test_the_source_has_each_remark_at_its_line(self) -> None:
        self.open()
        numbers = self.each(".note", "Number(it.previousSibling.firstChild.textContent)")
        self.assertEqual(numbers, [6, 14, 22, 29, 35])
        self.click(".note", 1)
        self.assertEqual(self.texts("[aria-selected=true] b"), ["A recurrence sets the pace"])
        self.assertEqual(self.texts(".gcc"), ["GCC did not vectorize it: unsupported use in stmt."])

    def test_text_stays_text_however_it_was_saved(self) -> None:
        source = self.directory / "src" / "filter.c"
        lines = source.read_bytes().split(b"\n")
        lines[1] = b"/* caf\xe9 \x0c */"
        lines[6] = f'f("{MARKUP}");'.encode()
        name = "<img src=x>&\"'#%.c"
        self.write(f"src/{name}", b"\xef\xbb\xbf" + b"\r\n".join(lines))
        self.rewrite(b"sqrtf", MARKUP.encode())
        self.rewrite(b"filter.c", json.dumps(name)[1:-1].encode())
        self.open()
        shown = self.texts(".line code")
        self.assertEqual(shown[:2], ["#include <math.h>", "/* caf\ufffd \x0c */"])
        self.assertEqual(shown[5:7], ["  for (int i = 1; i < n; i++) {", f'f("{MARKUP}");'])
        self.assertIn(MARKUP, self.texts(".box code")[0])
        self.assertIn(MARKUP, self.texts(".note")[-1])
        self.click(".note", 1)
        self.browser.refresh()
        self.assertEqual(self.chosen(), f"src/{name}:14")
        self.assertEqual(self.texts("img"), [])

    def test_a_source_that_is_missing_or_has_changed(self) -> None:
        os.utime(self.write("src/filter.c", "int x;\n"), (0, self.record.stat().st_mtime + 60))
        (self.directory / "src" / "matrix.cc").unlink()
        self.open()
        self.assertEqual(self.texts("#problems summary"), ["2 problems with the input"])
        self.assertIn("has changed", self.texts("#detail .notice")[0])
        self.assertEqual(len(self.texts(".note")), 5)
        self.assertEqual(self.texts(".drawing .box code"), [])
        self.search("interchanged")
        self.assertIn("not found", self.texts("#detail .notice")[0])
        self.assertIn("line 10 · loads a, b · 2 operations", self.texts(".box small"))

    def test_damaged_records_are_named_above_the_rest(self) -> None:
        self.write("build/cut.c.opt-record.json.gz", self.record.read_bytes()[:99])
        self.rewrite(b"inputs", b"output")
        self.open(status=1)
        self.click("#problems summary")
        problems = self.texts("#problems p")
        self.assertIn("cut.c.opt-record.json.gz is damaged (not a whole gzip file)", problems[0])
        self.assertIn("filter.c.opt-record.json.gz is damaged (the loop at line 6)", problems[1])
        self.assertEqual((self.chosen(), self.texts("figure")), ("src/filter.c:6", []))

    def test_counts_of_a_profile_rank_the_list(self) -> None:
        self.open()
        self.assertEqual(self.texts("#list li > :nth-child(2)")[0], "164K×")
        self.assertEqual(self.texts("#refusals-unit"), ["times run"])
        self.assertEqual(self.each("#time", "it.offsetHeight"), [0])

    def test_dark_and_narrow(self) -> None:
        self.open(width=360, scheme="dark")
        self.assertEqual(self.evaluate("document.documentElement.scrollWidth"), 360)
        background = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)"
        self.assertLess(max(self.evaluate(background)), 64)

    def test_twenty_thousand_remarks_make_few_elements(self) -> None:
        metadata, passes, items = json.loads(gzip.decompress(self.record.read_bytes()))
        item = next(it for it in items if "sqrtf' at" in str(it["message"]))
        many = [
            {**item, "location": {**item["location"], "line": line}} for line in range(1, 20001)
        ]
        self.write("src/filter.c", "for (;;) f();\n" * 20000)
        self.record.write_bytes(gzip.compress(json.dumps([metadata, passes, many]).encode(), 1))
        self.open()
        self.search("sqrtf")
        self.click("#list li")
        self.press(Keys.END, Keys.UP)
        self.assertEqual(self.texts("#matches"), ["20,000 of 20,007 remarks"])
        self.assertEqual(self.texts(".line.chosen span"), ["19999"])
        self.assertLess(self.evaluate("document.querySelectorAll('*').length"), 3000)


@needs_host
class SampledPageTest(PageCase):
    def test_where_the_time_goes(self) -> None:
        self.mock_profile()
        self.open("--perf", "perf.data")
        loops = ["smooth · hot.c:560.0%", "shift · hot.c:1625.0%", "rounds · hot.c:105.0%"]
        self.assertEqual(self.texts("#hot-loops button"), loops)
        self.assertEqual(self.texts("#hot-others .bar"), ["puts (libc.so)10.0%"])
        self.assertIn("25.0% changed", self.texts("#shares li"))
        self.assertEqual(self.texts("#list li > :nth-child(2)"), ["60.0%", "25.0%", "5.0%"])
        self.click("#hot-loops button", 1)
        self.assertRegex(self.texts(".place")[0], "changed.*hot.c:16 in shift · 25.0% of samples")
