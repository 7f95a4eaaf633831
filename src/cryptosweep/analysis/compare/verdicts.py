"""Which ratios are beyond chance: of each time, and of each point, metric, experiment and the whole store.

docs/compare.md explains the test. All of it is in logarithms.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec import Struct
from numpy.typing import NDArray
from scipy import stats

from .pairing import Pair
from .times import Floats, Integers, Times

SCOPES = ("store", "experiment", "metric", "point", "time")
#: The chance of any false verdict in a scope.
LEVEL = 0.01
#: A median of fewer times does not outvote one outlier.
_MIN_TIMES = 3
#: Among fewer points, real changes would be taken for spread.
_MIN_POINTS = 8
#: A core's speed swings by up to two times, so more spread than explains that is real, as between a CPU and a GPU.
MAX_SWING = 2.0
#: A record's interval, and the quartiles, in standard deviations on each side.
_INTERVAL, _QUARTILE = stats.norm.isf(0.025), stats.norm.isf(0.25)
#: The degrees of freedom of a point's intervals, which usually rest on five samples a side.
_POINT_FREEDOM = 8
#: Beyond this, Student's t is as good as normal.
_MAX_FREEDOM = 1000
_BLOCK = 10_000


class Finding(Struct, frozen=True, gc=False):
    scope: str
    pair: Pair  #: this and the next three are of the first of its times
    metric: str
    a: float
    b: float
    times: int  #: that the ratio is the median of
    disturbed: int  #: how many of all its times are disturbed on a side
    ratio: float  #: B/A
    low: float | None = None
    high: float | None = None
    p: float | None = None  #: corrected for the number of tests in the scope

    @property
    def experiment(self) -> str:
        return self.pair.a.experiment

    @property
    def verdict(self) -> str:
        if self.p is None:
            return "untested"
        return "unclear" if self.p >= LEVEL else "slower" if self.ratio > 1 else "faster"


@dataclass(frozen=True)
class Findings:
    """Those of one scope, as columns, since there may be millions. Without a test, low, high and p are NaN."""

    scope: str
    times: Times
    first: Integers  #: a row of the times' table
    size: Integers
    disturbed: Integers
    ratio: Floats
    low: Floats
    high: Floats
    p: Floats

    def __len__(self) -> int:
        return len(self.ratio)

    def __iter__(self) -> Iterator[Finding]:
        return self.at(np.arange(len(self)))

    @property
    def is_tested(self) -> NDArray[np.bool_]:
        return np.isfinite(self.p)

    def have(self, verdict: str) -> NDArray[np.bool_]:
        """Which are 'slower', or which are 'faster'."""
        return (self.p < LEVEL) & (self.ratio > 1 if verdict == "slower" else self.ratio <= 1)

    @property
    def has_change(self) -> bool:
        return bool((self.p < LEVEL).any())

    def at(self, indices: Integers) -> Iterator[Finding]:
        pairs, metrics = self.times.pairs, self.times.metrics
        own = (self.size, self.disturbed, self.ratio, self.low, self.high, self.p)
        for start in range(0, len(indices), _BLOCK):
            block = indices[start : start + _BLOCK]
            firsts = self.times.table[["pair", "metric", "a", "b"]][self.first[block]].tolist()
            columns = (column[block].tolist() for column in own)
            for (pair, metric, a, b), size, disturbed, ratio, *test in zip(firsts, *columns, strict=True):
                test = [] if math.isnan(test[-1]) else test
                yield Finding(self.scope, pairs[pair], metrics[metric][1], a, b, size, disturbed, ratio, *test)


def _single_times(table: np.ndarray) -> pd.DataFrame:
    """Each time as a group of its own."""
    log_ratio = np.log(table["b"]) - np.log(table["a"])
    is_sampled = table["is_measured"] | np.isfinite(table["sampling"])
    one = np.ones(len(table), np.int32)
    columns = {
        "first": np.arange(len(table), dtype=np.int32),
        "times": one,
        "points": one,
        "disturbed": (table["disturbance"] > 0).astype(np.int32),
        "median": log_ratio,
        "deviation": np.zeros(len(table)),
        "sampling": table["sampling"] / _INTERVAL,
        "disturbance": table["disturbance"],
        "is_derived": table["is_derived"],
        "lacks_quality": table["lacks_quality"],
        "is_sampled": is_sampled,
    }
    return pd.DataFrame(columns, copy=False)


def _grouped(singles: pd.DataFrame, table: np.ndarray, scope: str) -> pd.DataFrame:
    """A row a group, from its best times: the undisturbed ones, else the disturbed ones, else those only computed."""
    keys = np.zeros(len(table), np.int32) if scope == "store" else table["pair" if scope == "point" else scope]
    numbers = pd.factorize(keys)[0]  # in the order of the groups' first times
    rank = singles["disturbed"].where(singles["is_sampled"], 2)
    is_best = rank == rank.groupby(numbers).transform("min")
    columns = singles.assign(pair=table["pair"], weight=singles["sampling"] ** -2)
    best = columns.groupby(np.where(is_best, numbers, np.nan))  # a key of NaN leaves a row out
    summary = {
        "first": best["first"].min(),
        "times": best.size(),
        "points": best["pair"].nunique(),
        "disturbed": np.bincount(numbers, singles["disturbed"]).astype(int),
        "median": best["median"].median(),
        "deviation": (best["median"].quantile(0.75) - best["median"].quantile(0.25)) / 2 / _QUARTILE,
        "sampling": best["weight"].sum(min_count=1) ** -0.5,  # pooled by inverse variance
        "disturbance": best["disturbance"].median(),
        "is_derived": best["is_derived"].mean() > 0.5,
        "lacks_quality": best["lacks_quality"].max(),
        "is_sampled": best["is_sampled"].max(),
    }
    return pd.DataFrame(summary)


def _spread(points: pd.DataFrame, noise: float) -> float:
    """The deviation of a point's median between runs.

    It is taken from the steps between successive points, which a change to a whole experiment leaves alone.
    """
    medians = points["median"][points["is_sampled"] & (points["disturbance"] == 0)].to_numpy()
    if len(medians) < _MIN_POINTS:
        return noise
    return float(stats.median_abs_deviation(np.diff(medians), scale="normal")) / math.sqrt(2)


def _standard_errors(scope: str, groups: pd.DataFrame, noise: float, spread: float) -> tuple[Floats, Floats]:
    """Of each group's median, with their degrees of freedom by Welch's formula."""
    scatter = groups["deviation"] * np.sqrt(math.pi / 2 / groups["times"])
    within = np.fmax(groups["sampling"], scatter) ** 2
    # One process or one operation may be off as a whole, and an older record may hide a disturbance.
    is_narrow = (scope not in ("store", "experiment")) | (groups["times"] < _MIN_TIMES) | groups["lacks_quality"]
    is_narrow |= groups["is_derived"]  # the many times of a trace are those of one operation
    variance = within + spread**2 / groups["points"] + is_narrow * noise**2
    freedom_within = np.where(groups["sampling"].isna(), groups["times"] - 1, _POINT_FREEDOM * groups["points"])
    return np.asarray(np.sqrt(variance)), np.asarray((variance / within) ** 2 * freedom_within)


def _test(scope: str, groups: pd.DataFrame, noise: float, spread: float, points: int) -> tuple[Floats, Floats, Floats]:
    """Each group's interval and p, or NaN."""
    can_test = groups["sampling"].notna() | (groups["is_sampled"] & (groups["times"] >= _MIN_TIMES))
    median, disturbance = np.where(can_test, groups["median"], math.nan), groups["disturbance"].to_numpy()
    tests = max(1, can_test.sum())
    most = min(points - 1, _MAX_FREEDOM) if points >= _MIN_POINTS else _MAX_FREEDOM  # by how well the spread is known
    critical = stats.t.isf(LEVEL / tests / 2, np.arange(most + 1))  # by degrees of freedom
    error, welch = _standard_errors(scope, groups, noise, min(spread, math.log(MAX_SWING) / critical[most]))
    freedom = np.fmin(welch, most).astype(np.int16)
    margin = np.maximum(critical[freedom] * error, noise) + disturbance

    distance = abs(median) - disturbance
    p, is_beyond = np.where(can_test, 1, math.nan), distance > noise
    with np.errstate(divide="ignore"):
        chance = stats.t.sf(distance[is_beyond] / error[is_beyond], freedom[is_beyond])
    p[is_beyond] = np.minimum(1, 2 * tests * chance)
    return median - margin, median + margin, p


def judge(times: Times, noise: float) -> dict[str, Findings]:
    singles, noise = _single_times(times.table), math.log1p(noise)
    by_scope = {scope: singles if scope == "time" else _grouped(singles, times.table, scope) for scope in SCOPES}
    spread = _spread(by_scope["point"], noise)
    findings = {}
    for scope, groups in by_scope.items():
        low, high, p = _test(scope, groups, noise, spread, len(by_scope["point"]))
        first, size, disturbed, median = (groups[name].to_numpy() for name in ("first", "times", "disturbed", "median"))
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp(median), np.exp(low), np.exp(high)
        findings[scope] = Findings(scope, times, first, size, disturbed, ratio, low, high, p)
    return findings
