"""Where a workload spends its time, by perf's clock, which needs no counters in the processor."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from cleave_scripts.real.race import Runner
from cleave_scripts.support.process import output_of

from .source_loops import Line, line_at

SAMPLES_PER_SECOND = 4000


@dataclass(frozen=True)
class Spot:
    """An instruction, or a whole library that is not the program's."""

    function: str  # The symbol that holds the instruction, or the library's name.
    lines: tuple[Line, ...] = ()  # Its own, then those of the calls that were inlined around it.


def spots_at(executable: Path, addresses: list[str]) -> list[Spot]:
    options = ["--addresses", "--functions", "--inlines", "--exe", str(executable)]
    spots = []
    for text in re.split(r"(?m)^0x\w+\n", output_of(["addr2line", *options, *addresses]))[1:]:
        frames = text.splitlines()
        places = filter(None, (re.match(r"(.*):(\d+)", each) for each in frames[1::2]))
        lines = (line_at("", place[1], place[2]) for place in places)
        spots.append(Spot(frames[-2], tuple(lines)))
    return spots


def sample(runner: Runner, executable: Path) -> dict[Spot, float]:
    """The share of RUNNER's time in user mode at each spot. EXECUTABLE has fixed addresses."""
    data = str(runner.folder / "perf.data")
    perf = ["perf", "record", "--no-buildid", "--no-buildid-cache", "--event=cpu-clock:u"]
    perf += [f"--freq={SAMPLES_PER_SECOND}", f"--output={data}"]
    runner.under(*perf).run()
    script = output_of(["perf", "script", f"--input={data}", "--fields=ip,dso"])
    hits = re.findall(r"(\w+) \((.*)\)", script)
    ours = Counter(address for address, file in hits if file == str(executable))
    counts = Counter(Spot(Path(file).name) for _, file in hits if file != str(executable))
    for spot, count in zip(spots_at(executable, list(ours)), ours.values(), strict=True):
        counts[spot] += count
    return {spot: count / len(hits) for spot, count in counts.items()}
