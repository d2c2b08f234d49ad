"""The loops where the stock program spends its time, and what cleave says of each.

Only the files that hold hot functions are compiled again with an optimization record, since
writing one slows the compiler down.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cleave_tools.report.build import Remark, read_build
from cleave_tools.report.records import SUFFIX

from cleave_scripts.support.errors import ScriptError
from cleave_scripts.support.process import output_of

from .programs import Program
from .samples import Spot, sample
from .source_loops import Line, Loop, read_nests

# Of a workload's time. Less than this in a function, and its file is not looked into.
HOT_SHARE = 0.01
# These stand beside the ids of remarks.
CHANGED, NO_REMARK, NO_LOOP = "(changed)", "(no remark)", "(not in a loop)"


@dataclass(frozen=True)
class Place:
    """A loop, the code of a function outside its loops, or a library."""

    name: str
    reason: str
    remark: str = ""


@dataclass(frozen=True)
class HotPlace:
    workload: str
    share: float
    place: Place


class Explanations:
    """The loops of some of PROGRAM's files, with its plugin's remarks on them."""

    def __init__(self, program: Program, indices: Iterable[int]) -> None:
        self.nests: dict[Line, tuple[Loop, ...]] = {}
        self.remarks: dict[Loop, list[Remark]] = {}
        folders = [self.read_file(program, index) for index in indices]
        build = read_build([path for each in folders for path in each.glob(f"*{SUFFIX}")], [])
        if build.errors:
            raise ScriptError("\n".join(build.errors))
        for remark in build.remarks:
            line = Line(remark.source.path, remark.line)
            if remark.pass_name == "distribute" and line in self.nests:
                self.remarks.setdefault(self.nests[line][0], []).append(remark)

    def read_file(self, program: Program, index: int) -> Path:
        """Note the loops of one file, and give the folder that holds its record."""
        name = program.objects[index]
        folder = name.with_suffix(".record")
        dump, stamp = folder / "cfg", folder / "done"
        if not stamp.exists():
            folder.mkdir(parents=True, exist_ok=True)
            flags = ["-fsave-optimization-record", f"-fdump-tree-cfg-lineno={dump}"]
            program.compiling(index, folder / name.name, *flags).run()
            stamp.touch()
        directory = program.compilations[index].directory
        self.nests |= read_nests(dump.read_text(errors="replace"), directory)
        return folder

    def place_of(self, spot: Spot) -> Place:
        """A change to a loop covers those inside it. Otherwise the innermost refusal counts.

        A loop has no remark of its own if GCC unrolled it completely before cleave ran.
        """
        loops = [loop for line in spot.lines for loop in self.nests.get(line, ())]
        if not loops:
            return Place(spot.function, NO_LOOP)
        remarks = [remark for loop in loops for remark in self.remarks.get(loop, ())]
        if not remarks:
            return Place(f"{Path(loops[0].first.file).name}:{loops[0].first.number}", NO_REMARK)
        remark = max(remarks, key=lambda each: each.changed)
        reason = CHANGED if remark.changed else remark.reasons[0].id
        return Place(f"{Path(remark.source.path).name}:{remark.line}", reason, remark.text)


def hot_files(program: Program, profiles: Iterable[dict[Spot, float]]) -> list[int]:
    functions: set[str] = set()
    for profile in profiles:
        shares: dict[str, float] = {}
        for spot, share in profile.items():
            shares[spot.function] = shares.get(spot.function, 0) + share
        functions |= {name for name, share in shares.items() if share >= HOT_SHARE}

    def is_hot(path: Path) -> bool:
        symbols = output_of(["nm", "--defined-only", "--just-symbols", path]).split()
        # A clone has a suffix, as in f.constprop.0, that debug information lacks.
        return any({name, name.partition(".")[0]} & functions for name in symbols)

    return [index for index, path in enumerate(program.objects) if is_hot(path)]


def find_hot_places(stock: Program, cleave: Program, scratch: Path) -> list[HotPlace]:
    print(f"{stock}: sample", flush=True)
    project = stock.recorded.project
    executable = stock.link(scratch / "sampled", 0, "-no-pie")
    profiles = {
        f"{project.name}: {name}": sample(stock.running(executable, name, scratch), executable)
        for name in project.workloads
    }
    explanations = Explanations(cleave, hot_files(stock, profiles.values()))
    found = []
    for workload, profile in profiles.items():
        shares: dict[Place, float] = {}
        for spot, share in profile.items():
            place = explanations.place_of(spot)
            shares[place] = shares.get(place, 0) + share
        found += [HotPlace(workload, share, place) for place, share in shares.items()]
    return found
