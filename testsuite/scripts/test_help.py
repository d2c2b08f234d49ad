"""`make help` must name only targets that exist."""

import re
from pathlib import Path

from cleave_scripts.support.process import attempt, run

ROOT = Path(__file__).resolve().parents[2]
PLAIN = {"MAKEFLAGS": "", "MAKELEVEL": ""}


def test_each_target_in_the_help_exists() -> None:
    rows = run(["make", "-s", "help"], ROOT, environment=PLAIN).stdout.splitlines()
    listed = {row.split()[0] for row in rows}
    database = attempt(["make", "--print-data-base", "-n", "help"], ROOT, environment=PLAIN).stdout
    phony = re.findall(r"^\.PHONY: (.*)", database, re.MULTILINE)[0].split()
    assert {"all", "check", "install", "lint"} <= listed <= set(phony)
