"""The picture of a loop must show the source's statements whole, and keep its arrows apart."""

import re

from cleave_scripts.support.browser import resize
from page_case import PageCase
from tool_case import needs_host

WRITTEN = "figure:first-child .drawing code"
MEANS = """void means(int n, float mean[restrict], float data[restrict][500]) {
  for (int j = 0; j < 500; j++) {
    mean[j] = 0; // Starts it.
    for (int i = 0; i < n; i++)
      mean[j] +=
          data[i][j];
    if (n > j) mean[j] /= n;
  }
}
"""
STATEMENTS = ["for (int j = 0; j < 500; j++)", "mean[j] = 0;", "for (int i = 0; i < n; i++)"]
STATEMENTS += ["mean[j] += data[i][j];", "if (n > j) mean[j] /= n;"]
ROWS = "\n".join(
    f"a_long_name[{k}][i] = a_long_name[{(k + 1) % 14}][i - 1] * another_long_name[i + {k} * n];"
    for k in range(14)
)
CROWDED = f"""float a_long_name[14][999], another_long_name[9999];
void f(int n, int *restrict bins, int *restrict index) {{
  for (int i = 1; i < n; i++) {{
{ROWS}
  }}
}}
"""
# Gives the text that leaves its box or frame, and the letters that another arrow runs through.
FAULTS = """(() => {
  const faults = [];
  const edge = document.getElementById("detail").getBoundingClientRect().right;
  for (const it of document.querySelectorAll(".drawing :is(code, small, path)")) {
    const holder = it.closest(".box, .frame, .drawing").getBoundingClientRect().right;
    if (it.getBoundingClientRect().right > Math.min(holder, edge) ||
        it.scrollWidth > it.clientWidth + 1 && it.clientWidth) faults.push(it.outerHTML);
  }
  for (const shaft of document.querySelectorAll(".shaft")) {
    const others = [...document.querySelectorAll("circle")]
      .filter((it) => it.parentNode !== shaft.parentNode)
      .map((it) => [it.cx, it.cy, it.r].map((length) => length.baseVal.value));
    for (let at = 0, end = shaft.getTotalLength(); at < end; at += 5) {
      const { x, y } = shaft.getPointAtLength(at);
      if (others.some(([cx, cy, r]) => Math.hypot(x - cx, y - cy) <= r)) faults.push([x, y]);
    }
  }
  return faults;
})()"""


class ReleasedPictureTest(PageCase):
    def setUp(self) -> None:
        super().setUp()
        self.use_release()

    def test_a_cut_and_a_cycle(self) -> None:
        self.open()
        first, second = "out[i] = in[i] * level[i - 1] + 0.25f;", "level[i] = gain - in[i] * in[i];"
        self.assertEqual(self.texts(".box code, .cut"), [first, second, second, "cut", first])
        arrow = "2 → 1: 'level' is written, then read 1 iteration later"
        self.assertEqual(self.texts(".legend span"), [arrow])
        self.search("smooth")
        self.assertEqual(self.texts("figcaption"), ["As written"])
        cycle = ["float error = in[i] - state;", "state += error * 0.125f;"]
        self.assertEqual(self.texts(".box.cycle code"), cycle)

    def test_a_nest_is_shown_as_its_source_has_it(self) -> None:
        self.open()
        self.search("interchanged")
        source = (self.directory / "src" / "matrix.cc").read_text().splitlines()[5:11]
        self.assertEqual(self.texts(WRITTEN), [line.strip(" {") for line in source])
        self.assertEqual(len(self.texts(".cut")), 2)
        self.assertIn("for (int k = 0; k < n; k++) 4 copies", self.texts(".label"))

    def test_pseudo_code_and_lanes(self) -> None:
        self.rewrite(b'\\"schedule\\"', b'\\"code\\":[\\"for i < n\\",\\"  <b>\\"],\\"schedule\\"')
        self.rewrite(b'\\"vector\\":true', b'\\"lanes\\":8')
        self.open()
        self.assertEqual(self.texts(".pseudo"), ["for i < n\n  <b>"])
        self.assertEqual(self.texts(".vector > .label small"), ["8 lanes"] * 2)

    def test_a_version_for_large_sizes_and_an_estimate(self) -> None:
        large = rb"\"when_large\":{\"kind\":\"loop\",\"loop\":0,\"body\":[0]},"
        self.rewrite(rb"\"schedule\":{", rb"\"estimate\":250,\"schedule\":{" + large)
        self.open()
        self.assertEqual(
            self.texts(".drawing > .frame > .label small"), ["for small sizes", "for large sizes"]
        )
        self.assertIn("The cost model expects 2.5 times the speed.", self.texts("figure p"))


@needs_host
class FreshPictureTest(PageCase):
    def test_a_sum_that_gcc_keeps_in_a_register_shows_once(self) -> None:
        self.compile("a.c", MEANS)
        self.open()
        self.assertEqual(self.texts(WRITTEN), STATEMENTS)

    def test_a_nest_on_one_line(self) -> None:
        self.compile("a.c", " ".join(MEANS.replace("// Starts it.", "").split()))
        self.open()
        self.assertEqual(" ".join(self.texts(WRITTEN)), " ".join(STATEMENTS))

    def test_nothing_is_cut_off_or_crossed_at_any_width(self) -> None:
        self.compile("a.c", CROWDED)
        self.open()
        self.assertEqual(self.texts(WRITTEN)[1:], ROWS.split("\n"))
        self.assertEqual(len(self.texts(".arrow")), 12)
        for width in (390, 900, 1280):
            resize(self.browser, width, 900)
            self.assertEqual(self.evaluate(FAULTS), [])
            self.assertEqual(self.evaluate("document.documentElement.scrollWidth"), width)

    def test_the_dependence_that_is_blamed_comes_first(self) -> None:
        self.compile("a.c", CROWDED.replace(ROWS, f"bins[index[i]]++;\n{ROWS}"))
        self.open()
        (heading,) = self.texts("#detail h2")
        lines = [int(line) for line in re.findall(r"at line (\d+)", heading)]
        boxes = re.findall(r"\d+", self.texts(".legend span")[0])[:2]
        self.assertCountEqual([int(box) + 3 for box in boxes], lines, heading)
