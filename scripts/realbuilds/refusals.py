"""Counts cleave's refusals under the titles that cleave-report and docs/remarks.md give them."""

import re
from collections import Counter

from cleave_tools.report import advice

REFUSAL = re.compile(r"missed: +cleave: (.*)")


def title_of(text: str) -> str:
    """The pass and the title. A remark as text does not name its pass, so each is asked."""
    passes = ("distribute",) if text.startswith("loop left alone") else ("fold", "address")
    for name in passes:
        reason = advice.classify(name, False, advice.released_ids(name, False, text), False)[0]
        if reason is not advice.unknown(name, False):
            return f"{name}: {reason.title}"
    return text


def count_refusals(output: str) -> Counter[str]:
    return Counter(map(title_of, REFUSAL.findall(output)))
