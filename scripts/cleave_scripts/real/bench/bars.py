"""What the measurements must show."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean, mean

from cleave_scripts.real.cost import BENCHMARK_TIME_BAR

from .measure import HARDENED, PROFILE, SLOWEST, CheckCost, Measurement

MEAN_COMPILE_TIME = 1 + BENCHMARK_TIME_BAR
MEAN_CODE = 1.20
MEAN_CODE_WITH_PROFILE = 1.05
# A package may grow by more than MOST_CODE only if one of its workloads gains WORTHY_SPEED_UP.
MOST_CODE = 1.60
WORTHY_SPEED_UP = 1.5
# Of the time that checks cost without cleave.
MOST_CHECK_COST_LEFT = 0.5


def wrong_results(results: Sequence[Measurement]) -> Iterator[str]:
    for result in results:
        for name, outcome in result.cleave.items():
            if outcome.differs:
                yield f"{result.package}: {name} ({result.flag_set}) prints other results"


def missed_by_package(result: Measurement) -> Iterator[str]:
    speed_ups = {name: outcome.speed_up for name, outcome in result.cleave.items()}
    for name, speed_up in speed_ups.items():
        if round(speed_up, 2) < SLOWEST:
            yield f"{result.package}: {name} runs at {speed_up:.2f}, below {SLOWEST}"
    grows = result.flag_set != HARDENED and result.code and result.code > MOST_CODE
    if grows and speed_ups and max(speed_ups.values()) < WORTHY_SPEED_UP:
        yield (
            f"{result.package} grows by more than {MOST_CODE - 1:.0%}, "
            f"and no workload gains {WORTHY_SPEED_UP} times"
        )


def missed_by_means(results: Sequence[Measurement]) -> Iterator[str]:
    code_bar = MEAN_CODE_WITH_PROFILE if results[0].flag_set == PROFILE else MEAN_CODE
    codes = [each.code for each in results if each.code]
    times = [each.compile_time for each in results if each.compile_time]
    for what, ratios, bar in ("code", codes, code_bar), ("compile time", times, MEAN_COMPILE_TIME):
        if ratios and (growth := geometric_mean(ratios)) > bar:
            yield f"{what} grows by {growth - 1:.1%} on average, more than {bar - 1:.0%}"


def missed_by_checks(costs: Sequence[CheckCost]) -> Iterator[str]:
    before, after = mean(it.stock for it in costs), mean(it.cleave for it in costs)
    if after > MOST_CHECK_COST_LEFT * before:
        yield f"the checks cost {after:.1%} with cleave, more than half of their {before:.1%}"
    if round(speed_up := geometric_mean(it.speed_up for it in costs), 2) < 1:
        yield f"hardened programs run at {speed_up:.2f} of the speed of unchecked stock ones"


def missed_bars(results: Sequence[Measurement], is_whole: bool) -> Iterator[str]:
    """RESULTS are of one set of flags. The bars on means hold only for the whole benchmark."""
    for result in results:
        yield from missed_by_package(result)
    if is_whole and results[0].flag_set != HARDENED:
        yield from missed_by_means(results)
    if is_whole and (costs := [it for each in results for it in each.check_costs.values()]):
        yield from missed_by_checks(costs)
