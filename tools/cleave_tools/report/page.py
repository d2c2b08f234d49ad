"""The report as one page that needs nothing else.

Whatever comes from the user's files is in JSON, which the page's script shows only as text. Each
source has an element of its own, which is parsed when it is first shown.
"""

import base64
import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from string import Template

from ..text import printable, shown_path
from .advice import NOTHING_TO_GAIN, by_id
from .build import Build, Remark
from .model import Json
from .picture import Picture
from .sources import Source

SCRIPTS = ("elements", "picture", "detail", "overview", "address", "page")
MOST_COPIES = 5
MOST_FUNCTIONS = 20


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _element(name: str, data: object) -> str:
    """No text can end the element, or start a comment in it, without a less-than sign."""
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{text}</script>\n'


def _copies(build: Build, remark: Remark) -> Iterator[str]:
    for symbol, calls in remark.hottest_copies()[:MOST_COPIES]:
        text = build.names[symbol]
        if calls:
            source, line = calls[-1]
            text = f"{remark.function}, inlined into {text} at {shown_path(source.path)}:{line}"
        yield printable(text)


def _picture(remark: Remark) -> Json | None:
    if not remark.model:
        return None
    picture = Picture(remark.model, remark.source.outline, remark.line, remark.column)
    return picture.data("" if remark.changed else remark.text)


def _source_elements(build: Build) -> Iterator[str]:
    pictures: dict[Source, dict[int, Json]] = defaultdict(dict)
    for index, remark in enumerate(build.remarks):
        if picture := _picture(remark):
            pictures[remark.source][index] = picture
    for index, source in enumerate(build.sources):
        yield _element(f"source-{index}", {"lines": source.lines(), "pictures": pictures[source]})


def _summary(build: Build, title: str) -> Json:
    reasons = [reason for changed in (True, False) for reason, _ in build.ranking(changed)]
    reason_numbers = {reason: index for index, reason in enumerate(reasons)}
    source_numbers = {source: index for index, source in enumerate(build.sources)}
    return {
        "title": printable(title),
        "records": build.records,
        "profile": build.has_profile,
        "samples": build.samples,
        "otherSamples": [
            {"name": printable(name), "samples": count}
            for name, count in build.other_samples.most_common(MOST_FUNCTIONS)
        ],
        "loopsChanged": build.loops_changed(),
        "problems": [printable(text) for text in build.errors + build.warnings],
        "nothingToGain": NOTHING_TO_GAIN,
        "reasons": [
            {
                "id": it.id if it.id in by_id() else f"other-{it.pass_name}-{it.changed:d}",
                "pass": it.pass_name,
                "minor": it.minor,
                "changed": it.changed,
                "aside": it.aside,
                "title": it.title,
                "meaning": it.meaning,
                "advice": it.advice,
            }
            for it in reasons
        ],
        "sources": [
            {"path": printable(shown_path(it.path)), "changed": it.is_changed}
            for it in build.sources
        ],
        "remarks": [
            {
                "source": source_numbers[it.source],
                "line": it.line,
                "column": it.column,
                "holder": printable(it.function or build.names[it.hottest_copies()[0][0]]),
                "whyScalar": printable(it.why_scalar),
                "samples": it.samples,
                "text": printable(it.text),
                "reasons": [reason_numbers[reason] for reason in it.reasons],
                "count": it.count,
                "in": list(_copies(build, it)),
                "copies": len(it.copies),
            }
            for it in build.remarks
        ],
    }


def render(build: Build, paths: list[Path]) -> str:
    title = os.path.basename(os.path.commonpath([os.path.abspath(path) for path in paths]))
    script = "\n".join(_asset(f"{name}.js") for name in SCRIPTS)
    sources = "".join(_source_elements(build))
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        data=sources + _element("summary", _summary(build, title)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
