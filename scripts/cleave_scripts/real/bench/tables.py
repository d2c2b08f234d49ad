"""The measurements as Markdown."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import geometric_mean, mean

from .hot_loops import NO_LOOP, HotPlace
from .measure import HARDENED, NATIVE, OWN, PROFILE, CheckCost, Measurement
from .speed import Outcome

TITLES = {
    OWN: "At the packages' own flags",
    NATIVE: "With `-O3 -march=native`",
    PROFILE: "With a profile",
    HARDENED: "Hardened",
}
Row = Sequence[str]


def table(headings: Row, rows: Sequence[Row]) -> str:
    """Columns with nothing in them are left out."""
    kept = [index for index in range(len(headings)) if any(row[index] for row in rows)]
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        "| " + " | ".join(line[index].replace("|", "\\|") for index in kept) + " |\n"
        for line in lines
    )


def growth(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio - 1:+.0%}"


def speed(outcome: Outcome | None) -> str:
    if outcome is None:
        return ""
    if outcome.same_code:
        return "same code"
    return f"{outcome.speed_up:.2f}" + (", differs" if outcome.differs else "")


def package_rows(result: Measurement) -> Iterator[Row]:
    costs = [growth(result.code), growth(result.compile_time)]
    timed = next(filter(None, result.speeds.values()), None)
    if not timed:
        yield [result.package, "", "", *("" for _ in result.speeds), *costs]
        return
    for name in result.workloads:
        ours, *peers = (speed(column.get(name)) for column in result.speeds.values())
        note = ", regrouped" if name in result.regrouped else ""
        seconds = f"{timed[name].stock_seconds:.2f}"
        yield [result.package, name, seconds, ours + note, *peers, *costs]
        costs = ["", ""]


def mean_row(results: Sequence[Measurement], title: str = "geometric mean") -> Row:
    def cell(values: list[float], show: Callable[[float], str] = "{:.2f}".format) -> str:
        return show(geometric_mean(values)) if values else ""

    return [
        title,
        "",
        "",
        *(
            cell([outcome.speed_up for it in results for outcome in it.speeds[name].values()])
            for name in results[0].speeds
        ),
        cell([it.code for it in results if it.code], growth),
        cell([it.compile_time for it in results if it.compile_time], growth),
    ]


def results_table(results: Sequence[Measurement]) -> str:
    """RESULTS are of one set of flags."""
    headings = ["Package", "Workload", "Stock seconds", *results[0].speeds, "Code", "Compile time"]
    rows = [row for result in results for row in package_rows(result)]
    rows.append(mean_row(results))
    # Compilers can be compared only over the packages that they all build.
    shared = [it for it in results if it.clang or it.polly]
    if 0 < len(shared) < len(results):
        rows.append(mean_row(shared, f"of the {len(shared)} that Clang builds"))
    return f"### {TITLES[results[0].flag_set]}\n\n{table(headings, rows)}"


def checks_table(results: Sequence[Measurement]) -> str:
    """Empty unless RESULTS have timings of hardened programs."""
    costs = {(it.package, name): cost for it in results for name, cost in it.check_costs.items()}
    if not costs:
        return ""
    costs["mean", ""] = CheckCost(
        mean(each.stock for each in costs.values()),
        mean(each.cleave for each in costs.values()),
        geometric_mean(each.speed_up for each in costs.values()),
    )
    headings = ["Package", "Workload", "Stock", "cleave", "Hardened cleave against unchecked stock"]
    rows = [
        [*names, f"{cost.stock:+.0%}", f"{cost.cleave:+.0%}", f"{cost.speed_up:.2f}"]
        for names, cost in costs.items()
    ]
    (package, name), worst = max(costs.items(), key=lambda pair: pair[1].cleave)
    return (
        f"#### What the checks cost\n\n{table(headings, rows)}\n"
        f"Most is left in {package}, {name}: {worst.cleave:.0%}, of {worst.stock:.0%}.\n"
    )


def reasons_table(places: Sequence[HotPlace]) -> str:
    """Each workload weighs the same."""
    workloads = len({each.workload for each in places})
    rows = []
    for reason in {each.place.reason for each in places}:
        shares: Counter[str] = Counter()
        for each in places:
            if each.place.reason == reason:
                shares[each.workload] += round(1000 * each.share)
        most = ", ".join(name for name, share in shares.most_common(3) if share >= 50)
        rows.append((shares.total() / workloads / 10, reason, most))
    shown = [[f"{it[0]:.1f}%", f"`{it[1]}`", it[2]] for it in sorted(rows)[::-1] if it[0] >= 0.5]
    return f"#### Time by reason\n\n{table(['Time', 'Reason', 'Most of all in'], shown)}"


def loops_table(places: Sequence[HotPlace], shown: int) -> str:
    loops = sorted((it for it in places if it.place.reason != NO_LOOP), key=lambda it: -it.share)
    rows = [
        [
            f"{each.share:.0%}",
            each.workload,
            f"`{each.place.name}`",
            f"`{each.place.reason}`",
            each.place.remark and f"`{each.place.remark.removeprefix('loop left alone: ')}`",
        ]
        for each in loops[:shown]
    ]
    headings = ["Time", "Workload", "Loop", "Reason", "The remark says"]
    return f"#### The hottest loops\n\n{table(headings, rows)}"


def section(results: Sequence[Measurement], loops_shown: int) -> str:
    """All the tables of one set of flags."""
    parts = [results_table(results), checks_table(results)]
    if places := [place for each in results for place in each.hot_places]:
        parts += [reasons_table(places), loops_table(places, loops_shown)]
    return "\n".join(filter(None, parts))
