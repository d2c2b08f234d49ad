"""The manual's links must lead somewhere, and its tables of limits must be the plugin's."""

import re
import shutil
from pathlib import Path

from cleave_scripts.support.process import attempt, run

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LIMITS_TABLES = ROOT / "scripts/limits-tables"


def prose_of(page: Path) -> str:
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_each_link_has_a_target() -> None:
    broken = []
    for page in PAGES:
        prose = re.sub(r"`[^`]*`", "", prose_of(page))
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]+))?\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken


def test_each_page_that_a_source_names_exists() -> None:
    paths = [
        "Makefile",
        "cmake",
        "examples",
        "man",
        "mk",
        "plugin",
        "scripts",
        "testsuite",
        "tools",
    ]
    named = run(["grep", "-rIoh", r"\bdocs/[a-z-]*\.md", *paths], ROOT).stdout.split()
    assert not {name for name in named if not (ROOT / name).exists()}


def test_the_tables_of_limits_are_current() -> None:
    done = attempt([LIMITS_TABLES, "--check"])
    assert done.status == 0, done.stdout + done.stderr


def test_a_new_default_reaches_both_tables(tmp_path: Path) -> None:
    for folder in "docs", "man", "plugin/gcc":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = tmp_path / "plugin/gcc/options.cc"
    source.write_text(re.sub(r'"max-depth", \d+', '"max-depth", 77', source.read_text()))
    assert attempt([LIMITS_TABLES, "--tree", tmp_path, "--check"]).status == 1
    run([LIMITS_TABLES, "--tree", tmp_path])
    assert "| `max-depth=N` | 77 |" in (tmp_path / "docs/arguments.md").read_text()
    assert "Default: 77.\n" in (tmp_path / "man/cleave.7").read_text()
