"""What a campaign has done so far, and how that is printed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from cleave_scripts.support import remarks

DEFAULT, FORCE = MODES = "default", "force"


@dataclass
class Share:
    """The counts for the batches with default settings, or for those with `force`."""

    # By generator. A function is transformed if it has an `optimized` remark from cleave.
    functions: Counter[str] = field(default_factory=Counter)
    transformed: Counter[str] = field(default_factory=Counter)
    passes: Counter[str] = field(default_factory=Counter)  # The functions that each transformed.
    ids: Counter[str] = field(default_factory=Counter)  # Of changes, and of their details.


@dataclass
class Tally:
    shares: defaultdict[str, Share] = field(default_factory=lambda: defaultdict(Share))
    levels: Counter[str] = field(default_factory=Counter)  # Functions, by -O option.
    trials: int = 0
    failures: list[str] = field(default_factory=list)
    # Cases that the compiler gets wrong without the plugin too.
    stock_faults: list[str] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        for mode, share in other.shares.items():
            self.shares[mode].functions += share.functions
            self.shares[mode].transformed += share.transformed
            self.shares[mode].passes += share.passes
            self.shares[mode].ids += share.ids
        self.levels += other.levels
        self.trials += other.trials
        self.failures += other.failures
        self.stock_faults += other.stock_faults

    def counts(self, *modes: str) -> tuple[int, int]:
        """How many functions ran in MODES, and how many of them were transformed."""
        shares = [self.shares[mode] for mode in modes]
        return sum(s.functions.total() for s in shares), sum(s.transformed.total() for s in shares)

    def summary(self) -> str:
        functions, transformed = self.counts(*MODES)
        return (
            f"{functions} functions, {transformed} transformed, "
            f"{self.trials} trials, {len(self.failures)} failed"
        )

    def report(self) -> Iterator[str]:
        shares = [self.shares[mode] for mode in MODES]
        yield f"{'transformed of run':18}" + "".join(f"{mode:>18}" for mode in MODES)
        for name in sorted({name for share in shares for name in share.functions}):
            cells = (f"{share.transformed[name]} of {share.functions[name]}" for share in shares)
            yield f"{name:18}" + "".join(f"{cell:>18}" for cell in cells)
        cells = ("{1} of {0}".format(*self.counts(mode)) for mode in MODES)
        yield f"{'all':18}" + "".join(f"{cell:>18}" for cell in cells)
        for name in remarks.PASSES:
            yield f"{'  by ' + name:18}" + "".join(f"{share.passes[name]:18}" for share in shares)
        for mode in MODES:
            ids = self.shares[mode].ids
            yield f"{mode}: {remarks.describe(ids)}"
            yield "  with " + ", ".join(f"{ids[name]} {name}" for name in remarks.DETAILS)
        yield ", ".join(f"{count} at {level}" for level, count in sorted(self.levels.items()))
        if self.stock_faults:
            yield f"{len(self.stock_faults)} wrong without the plugin too"
        yield self.summary()
