"""The table of advice, docs/remarks.md and the ids and texts in plugin/ must say the same."""

import re
import tomllib
import unittest
from collections.abc import Iterator
from typing import Any

from cleave_scripts.support.process import run
from tool_case import ROOT

REPORT = ROOT / "tools/cleave_tools/report"
TABLE = tomllib.loads((REPORT / "advice.toml").read_text("utf-8"))
ROWS: list[dict[str, Any]] = [row for side in TABLE.values() for it in side.values() for row in it]
CURRENT = [row for row in ROWS if not row.get("retired")]
WORDINGS: list[str] = [wording for row in CURRENT for wording in row.get("says", ())]

LITERAL = r'"(?:[^"\\\n]|\\.)*"'
# Where the plugin gives an id: in the value that carries it, or in the call that makes the remark.
GIVEN_ID = re.compile(
    r'(?:\b(?:Refusal|Change|Reason)\{|\bremark_(?:optimized|missed|change)\([^";]*?)\s*"([a-z0-9-]+)"'
    r'|"(vector-[a-z0-9-]+)"'
)


def sources() -> Iterator[str]:
    for path in sorted((ROOT / "plugin").rglob("*.[ch]*")):
        code = re.sub(r"^\s*//.*", "", path.read_text("utf-8"), flags=re.M)
        # Literals that stand side by side are one.
        yield re.sub(r'"\s*\n\s*"', "", code)


def literals(code: str) -> list[str]:
    return [it[1:-1].strip() for it in re.findall(LITERAL, code)]


class AdviceTest(unittest.TestCase):
    def test_the_plugin_has_every_wording(self) -> None:
        texts = "\n".join(text for code in sources() for text in literals(code))
        pieces = {piece.strip() for wording in WORDINGS for piece in wording.split("…")}
        self.assertEqual([piece for piece in sorted(pieces) if piece not in texts], [])

    def test_ids_are_distinct_words(self) -> None:
        ids = [row["id"] for row in ROWS]
        self.assertEqual(sorted(ids), sorted(set(ids)))
        for id_ in ids:
            self.assertRegex(id_, r"^[a-z0-9]+(-[a-z0-9]+)*$")

    def test_the_table_has_every_id_of_the_plugin(self) -> None:
        given = {"".join(match) for code in sources() for match in GIVEN_ID.findall(code)}
        self.assertIn("rebased", given)
        missing = given - {row["id"] for row in CURRENT}
        self.assertEqual(missing, set(), "add these to advice.toml, and run `make docs-remarks`")

    def test_the_plugin_has_every_id_of_the_table(self) -> None:
        texts = {text for code in sources() for text in literals(code)}
        ids = {row["id"] for row in CURRENT if "handles" not in row}
        if "guarded" not in texts:  # The planner gives no ids yet.
            ids -= {row["id"] for side in TABLE.values() for row in side["distribute"]}
        self.assertEqual(ids - texts, set(), "mark these `retired`, and run `make docs-remarks`")

    def test_the_table_has_every_id_that_is_referred_to(self) -> None:
        released = tomllib.loads((REPORT / "wordings-0.1.toml").read_text("utf-8"))
        ids = {id_ for side in released.values() for it in side.values() for id_ in it}
        ids |= {id_ for row in ROWS for id_ in row.get("handles", ())}
        self.assertEqual(ids - {row["id"] for row in ROWS}, set())

    def test_advice_names_real_arguments(self) -> None:
        options = (ROOT / "plugin/gcc/options.cc").read_text("utf-8")
        advice = " ".join(row.get("advice", "") for row in ROWS)
        for name in re.findall(r"-fplugin-arg-cleave-([a-z-]+)", advice):
            self.assertIn(f'"{name}"', options)

    def test_the_page_is_current(self) -> None:
        page = run([ROOT / "scripts" / "remarks-page"]).stdout
        self.assertTrue(page == (ROOT / "docs/remarks.md").read_text(), "run `make docs-remarks`")
