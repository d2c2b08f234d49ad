"""The table of advice, docs/remarks.md and the texts in plugin/ must say the same."""

import re
import subprocess
import tomllib
import unittest
from collections.abc import Iterator
from typing import Any

from tool_case import ROOT

TABLE = tomllib.loads((ROOT / "tools/cleave_tools/report/advice.toml").read_text("utf-8"))
ROWS: list[dict[str, Any]] = [row for side in TABLE.values() for it in side.values() for row in it]
WORDINGS: list[str] = [wording for row in ROWS for wording in row["says"]]

LITERAL = r'"(?:[^"\\\n]|\\.)*"'
# A statement that makes a remark or a refusal, and the body of a function that returns a refusal.
STATEMENT = re.compile(rf"\b(?:remark_(?:optimized|missed)\(|Refusal\{{)(?:{LITERAL}|[^;])*;")
FUNCTION = re.compile(r"^( *)(?:static )?Refusal \w+\(.*?\{(?:[^\n]*\}$|.*?^\1\})", re.M | re.S)
# No entry needs these: a refused loop's prefix, a text that is never shown, and two that vary.
EXEMPT = {"loop left alone:", "distribution is turned off", "an asm", "a call"}


def sources() -> Iterator[str]:
    for path in sorted((ROOT / "plugin").rglob("*.cc")):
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

    def test_the_table_has_every_text_of_a_remark(self) -> None:
        texts = {
            text
            for code in sources()
            for match in (*STATEMENT.finditer(code), *FUNCTION.finditer(code))
            for text in literals(match[0])
            if " " in text and re.search("[a-z]{4}|^an? ", text)
        }
        self.assertGreater(len(texts), 50)
        known = "\n".join([*WORDINGS, *(row["meaning"] for row in ROWS)])
        missing = [text for text in sorted(texts - EXEMPT) if text not in known]
        self.assertEqual(missing, [], "add these to advice.toml, and run `make docs-remarks`")

    def test_advice_names_real_arguments(self) -> None:
        options = (ROOT / "plugin/gcc/options.cc").read_text("utf-8")
        advice = " ".join(row.get("advice", "") for row in ROWS)
        for name in re.findall(r"-fplugin-arg-cleave-([a-z-]+)", advice):
            self.assertIn(f'"{name}"', options)

    def test_the_page_is_current(self) -> None:
        page = subprocess.check_output([ROOT / "scripts" / "remarks-page"])
        self.assertTrue(page == (ROOT / "docs/remarks.md").read_bytes(), "run `make docs-remarks`")
