"""Counts cleave's refusals under the titles that cleave-report and docs/remarks.md give them."""

from collections import Counter

from cleave_tools.report import advice

from cleave_scripts.support.remarks import Remark, find_remarks


def title_of(remark: Remark) -> str:
    reason = advice.by_id().get(remark.ids[0])
    return f"{reason.pass_name}: {reason.title}" if reason else remark.text


def count_refusals(output: str) -> Counter[str]:
    return Counter(map(title_of, find_remarks(output, changed=False)))
