"""The few DejaGnu directives that say how to build a test.

Requirements are not read: a test that does not apply here fails without the plugin too.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

Word = str | list["Word"]

DIRECTIVE = re.compile(r"\{\s+dg-(?:do|options|additional-options|additional-sources)\s.*\}")
TOKEN = re.compile(r'[{}]|"(?:\\.|[^"\\])*"|[^\s{}]+')
# The keywords that hold on any 64-bit host. Those for one processor's extensions do not.
TRUE_KEYWORDS = re.compile(r"lp64|int32(plus)?|int128|fpic|native|mmap|c99_runtime|vect_.*")
# These write what only the test's own scans would read.
IDLE_OPTION = re.compile(r"-fdump-|-fopt-info|-?-save-temps|-fplugin-arg-cleave-dump")


@dataclass
class Directives:
    action: str | None = None
    options: list[str] | None = None  # In place of the directory's own.
    additional_options: list[str] = field(default_factory=list)
    additional_sources: list[Path] = field(default_factory=list)

    def flags(self, default: Sequence[str]) -> list[str]:
        flags = [*(default if self.options is None else self.options), *self.additional_options]
        return [flag for flag in flags if not IDLE_OPTION.match(flag)]


def parse_list(tokens: Iterator[str]) -> list[Word]:
    """A Tcl list, up to its closing brace."""
    words: list[Word] = []
    for token in tokens:
        if token == "}":
            break
        words.append(parse_list(tokens) if token == "{" else re.sub(r'\\?"', "", token))
    return words


def flatten(word: Word) -> list[str]:
    return word.split() if isinstance(word, str) else [s for part in word for s in flatten(part)]


def holds(selector: Word, triplet: str) -> bool:
    if isinstance(selector, str):
        return any(
            fnmatchcase(triplet, word) or TRUE_KEYWORDS.fullmatch(word) for word in selector.split()
        )
    if selector[:1] == ["!"]:
        return not holds(selector[1:], triplet)
    if "&&" in selector:
        return all(holds(part, triplet) for part in selector if part != "&&")
    return any(holds(part, triplet) for part in selector)


def read_directives(test: Path, machine: str) -> Directives:
    """MACHINE is what gcc -dumpmachine prints."""
    triplet = machine.replace("-linux", "-pc-linux") if machine.count("-") == 2 else machine
    found = Directives()
    for text in DIRECTIVE.findall(test.read_text(errors="replace")):
        name, value, *selectors = parse_list(iter(TOKEN.findall(text)[1:]))
        targets = [selector[1:] for selector in selectors if selector[:1] == ["target"]]
        if not all(holds(target, triplet) for target in targets):
            continue
        if name == "dg-do":
            found.action = flatten(value)[0]
        elif name == "dg-options":
            found.options = flatten(value)
        elif name == "dg-additional-options":
            found.additional_options += flatten(value)
        else:
            found.additional_sources += [test.parent / source for source in flatten(value)]
    return found
