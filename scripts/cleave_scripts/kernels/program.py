"""What the driver needs to know about a source file in order to time it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from cleave_scripts.support.builds import Build

from .timing import Executable


class Program(Protocol):
    """A source file that holds one or more cases, each a row of the table."""

    @property
    def name(self) -> str: ...

    @property
    def language(self) -> str: ...

    def heeds(self, macro: str) -> bool:
        """Whether MACRO selects another version, such as one that is transformed in the source."""

    def cases(self) -> Mapping[str, Sequence[str]]:
        """The name of each case, and the arguments that run it."""

    def compile(self, build: Build, flags: Sequence[str], folder: Path) -> Executable:
        """Compile and link in FOLDER, which is empty."""

    def machine_code(self, executable: Executable) -> Mapping[str, bytes]:
        """For each case, bytes that are equal for two builds only if the timed code is."""
