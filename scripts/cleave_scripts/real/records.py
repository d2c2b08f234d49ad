"""What record-compiler saw of a build: each compile command, and cleave's remarks on it."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from cleave_scripts.support.remarks import SHOW_ALL

COMPILERS = ("cc", "c++", "gcc", "g++", "gfortran")
SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".f", ".f90")


@dataclass(frozen=True)
class Compilation:
    """One entry of a compile_commands.json."""

    directory: str
    file: str
    arguments: list[str]

    def writing_to(self, output: Path) -> list[str]:
        """The command, changed to leave the build's own object file alone."""
        arguments = list(self.arguments)
        if "-o" in arguments:
            at = arguments.index("-o")
            del arguments[at : at + 2]
        return [*arguments, "-o", str(output)]


def link_recorder(folder: Path, cross_compiler: str) -> None:
    """Gives the recorder each compiler's name in FOLDER/bin. A build may outlive our sources."""
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    for name in {*COMPILERS, cross_compiler}:
        if not (link := folder / "bin" / name).exists():
            link.unlink(missing_ok=True)
            link.symlink_to(Path(__file__).with_name("record-compiler"))


def recording_environment(folder: Path, cross_compiler: str, remarks: bool) -> dict[str, str]:
    """Variables under which each compiler on PATH leaves its records in FOLDER."""
    link_recorder(folder, cross_compiler)
    return {
        "PATH": f"{folder}/bin:{os.environ['PATH']}",
        "COMPILER_SEARCH_PATH": os.environ["PATH"],
        "RECORDS": str(folder),
        "REMARKS": SHOW_ALL if remarks else "",
    }


def discard_records(folder: Path) -> None:
    for record in folder.glob("*.*"):
        record.unlink()


def read_record(record: Path) -> Compilation | None:
    """None for assembly, and for a probe of the compiler, whose source is not there any more."""
    directory, *arguments = os.fsdecode(record.read_bytes()).split("\0")[:-1]
    for argument in reversed(arguments):
        if argument.endswith(SOURCE_SUFFIXES) and Path(directory, argument).is_file():
            return Compilation(directory, argument, arguments)
    return None


def collect_records(folder: Path) -> tuple[list[Compilation], str]:
    """The compilations in a fixed order, and the lines of their remarks that are cleave's."""
    recorded = [(each, path) for path in folder.glob("*.command") if (each := read_record(path))]
    recorded.sort(key=lambda pair: (pair[0].directory, pair[0].file, pair[0].arguments))
    remarks: list[str] = []
    for _, record in recorded:
        with record.with_suffix(".remarks").open(errors="replace") as lines:
            remarks += (line for line in lines if " cleave: " in line or "cleave-ids: " in line)
    discard_records(folder)
    return [compilation for compilation, _ in recorded], "".join(remarks)


def save_compilations(path: Path, compilations: list[Compilation]) -> None:
    path.write_text(json.dumps([asdict(each) for each in compilations], indent=1))


def load_compilations(path: Path) -> list[Compilation]:
    return [Compilation(**entry) for entry in json.loads(path.read_text())]
