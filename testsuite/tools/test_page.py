"""The page of cleave-report, used in headless Chromium as a reader would use it."""

import gzip
import json
import os
import shutil
import sys
import unittest
from typing import Any

from tool_case import ROOT, ToolCase

sys.path.insert(0, str(ROOT / "scripts"))

from support.browser import CHROMIUM, Browser, start_browser  # noqa: E402

MARKUP = "</script><!--<script><img src=x onerror=alert(1)> &lt; $data"


@unittest.skipUnless(shutil.which(CHROMIUM), "needs Chromium")
class PageTest(ToolCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(start_browser())

    def setUp(self) -> None:
        super().setUp()
        self.record = self.unpack_release() / "filter.c.opt-record.json.gz"

    def tearDown(self) -> None:
        self.browser.evaluate("0")
        self.assertEqual(self.browser.heard("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.heard("Log.entryAdded"), [])
        self.assertEqual(len(self.browser.heard("Network.requestWillBeSent")), 1)

    def open(self, **settings: Any) -> None:
        self.report("build", "--html", "page.html")
        self.browser.open(self.directory / "page.html", **settings)

    def texts(self, selector: str) -> list[str]:
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.browser.evaluate(f"{nodes}.map(node => node.textContent)"))

    def search(self, text: str) -> None:
        self.browser.press("/")
        self.browser.evaluate("document.activeElement.select()")
        self.browser.call("Input.insertText", text=text)

    def test_the_chart_and_the_filters_by_keyboard(self) -> None:
        self.open()
        self.assertEqual(self.texts("#passes .pass span")[0], "3 of 9 changed")
        self.assertEqual(self.texts("#changes button")[0], "Distributed3")
        self.assertEqual(len(self.texts("#list li")), 12)
        self.browser.press("Tab", "Tab", "Enter")
        self.assertEqual(self.texts("#list b"), ["Distributed"] * 3)
        self.browser.press("Enter", "/", *"call", "ArrowDown")
        self.assertEqual(self.texts("#matches"), ["2 of 12 remarks"])
        self.assertIn("the call to 'shape'", self.texts("#detail h2")[0])
        self.assertIn("-fno-math-errno", self.texts(".advice code"))
        self.search("no such thing")
        self.assertEqual(self.texts("#detail"), ["No remark matches the filters."])

    def test_the_source_has_each_remark_at_its_line(self) -> None:
        self.open()
        lines = "[...document.querySelectorAll('.note')].map(it => it.previousSibling.firstChild)"
        numbers = self.browser.evaluate(f"{lines}.map(it => Number(it.textContent))")
        self.assertEqual(numbers, [6, 14, 22, 29, 35])
        self.browser.evaluate("document.querySelectorAll('.note')[1].click()")
        self.assertEqual(self.texts("[aria-selected=true] b"), ["A recurrence sets the pace"])

    def test_the_pictures(self) -> None:
        self.open()
        first, second = "out[i] = in[i] * level[i - 1] + 0.25f;", "level[i] = gain - in[i] * in[i];"
        self.assertEqual(self.texts("svg .code, svg .cut"), [first, second, second, "cut", first])
        arrow = "2 → 1: 'level' is written, then read 1 iteration later"
        self.assertEqual(self.texts(".legend span"), [arrow])
        self.search("smooth")
        self.assertEqual(self.texts("figcaption"), ["As written"])
        cycle = ["float error = in[i] - state;", "state += error * 0.125f;"]
        self.assertEqual(self.texts(".box.cycle .code"), cycle)
        self.search("interchanged")
        self.assertEqual(len(self.texts("svg .cut")), 2)
        self.assertIn("4 copies of the loop at line 9", self.texts(".frame"))

    def test_text_stays_text_however_it_was_saved(self) -> None:
        source = self.directory / "src" / "filter.c"
        lines = source.read_bytes().split(b"\n")
        lines[1] = b"/* caf\xe9 \x0c */"
        lines[6] = MARKUP.encode()
        name = "<img src=x>&\"'.c"
        self.write(f"src/{name}", b"\xef\xbb\xbf" + b"\r\n".join(lines))
        text = gzip.decompress(self.record.read_bytes()).replace(b"sqrtf", MARKUP.encode())
        self.record.write_bytes(
            gzip.compress(text.replace(b"filter.c", json.dumps(name)[1:-1].encode()))
        )
        self.open()
        shown = self.texts(".line code")
        self.assertEqual(shown[:2], ["#include <math.h>", "/* caf\ufffd \x0c */"])
        self.assertEqual(shown[5:7], ["  for (int i = 1; i < n; i++) {", MARKUP])
        self.assertIn(MARKUP, self.texts("svg .box title")[0])
        self.assertIn(MARKUP, self.texts(".note")[-1])
        self.assertEqual(self.texts(".place b"), [f"src/{name}:6"])
        self.assertEqual(self.texts("img"), [])

    def test_a_source_that_is_missing_or_has_changed(self) -> None:
        os.utime(self.write("src/filter.c", "int x;\n"), (0, self.record.stat().st_mtime + 60))
        (self.directory / "src" / "matrix.cc").unlink()
        self.open()
        self.assertIn("has changed", self.texts("#detail .notice")[0])
        self.assertEqual(len(self.texts(".note")), 5)
        self.search("interchanged")
        self.assertIn("not found", self.texts("#detail .notice")[0])
        self.assertIn("line 10", self.texts("svg .code"))

    def test_dark_and_narrow(self) -> None:
        self.open(width=360, scheme="dark")
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
        picture = "document.querySelector('svg').getBoundingClientRect().right"
        self.assertLess(self.browser.evaluate(picture), 360)
        background = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)"
        self.assertLess(max(self.browser.evaluate(background)), 64)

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
        self.browser.evaluate("document.getElementById('list').focus()")
        self.browser.press("End", "ArrowUp")
        self.assertEqual(self.texts("#matches"), ["20,000 of 20,007 remarks"])
        self.assertEqual(self.texts(".line.chosen span"), ["19999"])
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), 3000)
