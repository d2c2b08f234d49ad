"""The line with which every test run ends: `N passed, N failed`, and `N skipped` if any were."""

import re
from collections import Counter

_SUMMARY = re.compile(r"(\d+) passed, (\d+) failed(?:, (\d+) skipped)?")


def summary(counts: Counter[str]) -> str:
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    return f"{counts['passed']} passed, {counts['failed']} failed{skipped}"


def read_summary(line: str) -> Counter[str] | None:
    match = _SUMMARY.fullmatch(line.strip())
    if not match:
        return None
    passed, failed, skipped = map(int, match.groups("0"))
    return Counter(passed=passed, failed=failed, skipped=skipped)
