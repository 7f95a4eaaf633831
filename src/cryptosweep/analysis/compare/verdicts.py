"""Which ratios are beyond chance: of each time, and of each point, metric, experiment and the whole store."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from .noise import Noise, NullDistribution
from .pairing import Pair
from .statistics import Floats, Integers, critical_t, rows_of_groups, two_sided_p
from .times import Times

#: The chance of any false verdict in one comparison. The scopes share it equally.
LEVEL = 0.01
SCOPES = ("store", "experiment", "metric", "point", "time")
_BLOCK = 10_000


class Finding(Struct, frozen=True, gc=False):
    scope: str
    pair: Pair  #: this and the next three are of the first of its times
    metric: str
    a: float
    b: float
    times: int
    ratio: float  #: B/A, the geometric mean over the times
    low: float | None = None
    high: float | None = None
    p: float | None = None  #: corrected for the number of tests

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
        for start in range(0, len(indices), _BLOCK):
            block = indices[start : start + _BLOCK]
            firsts = self.times.table[["pair", "metric", "a", "b"]][self.first[block]].tolist()
            columns = (column[block].tolist() for column in (self.size, self.ratio, self.low, self.high, self.p))
            for (pair, metric, a, b), size, ratio, *test in zip(firsts, *columns, strict=True):
                test = [] if math.isnan(test[-1]) else test
                yield Finding(self.scope, pairs[pair], metrics[metric][1], a, b, size, ratio, *test)


def _test(log_ratio: Floats, null: NullDistribution, tests: Integers) -> tuple[Floats, Floats, Floats]:
    """The interval and p. The shift may be the machine's doing or the code's, so the interval covers both."""
    lower, upper = np.minimum(log_ratio, log_ratio - null.shift), np.maximum(log_ratio, log_ratio - null.shift)
    critical = np.zeros(len(tests))
    for count in np.unique(tests):  # a table by freedom, since the inverse is slow
        table = critical_t(LEVEL / count, np.arange(1, null.freedom.max() + 1))
        critical[tests == count] = table[null.freedom[tests == count].astype(int) - 1]
    p = tests * two_sided_p(np.maximum(np.maximum(lower, -upper), 0) / null.deviation, null.freedom)
    return lower - critical * null.deviation, upper + critical * null.deviation, np.minimum(p, 1)


def _groups(times: Times, scope: str) -> Integers:
    """Each time's group. They are numbered in the order of their first times."""
    if scope in ("store", "time"):
        return np.arange(len(times.table)) * (scope == "time")
    keys = times.table["pair" if scope == "point" else scope]
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[groups]


def _judged(scope: str, times: Times, noise: Noise | None, is_shift_real: bool) -> Findings:
    groups, is_tested = _groups(times, scope), ~np.isnan(times.table["variance"])
    has_test = np.bincount(groups, is_tested) > 0
    counted = np.flatnonzero(is_tested | ~has_test[groups])  # untested times are left out of a mean that has others
    size = np.bincount(groups[counted])
    first, log_ratio = np.zeros(len(size), np.intp), np.zeros(len(size))
    for rows in rows_of_groups(groups[counted]):
        members = counted[rows]
        own, logs = groups[members[:, 0]], times.table["log_ratio"][members]
        # An exact sum, so that equal ratios stay equal in any order.
        first[own], log_ratio[own] = members[:, 0], logs[:, 0] if rows.shape[1] == 1 else list(map(math.fsum, logs))
    log_ratio /= size
    low, high, p = np.full((3, len(size)), math.nan)
    if noise:
        nulls = noise.null_distributions((np.cumsum(has_test) - 1)[groups[is_tested]])
        if is_shift_real:
            nulls[0] = nulls[0]._replace(shift=0)
        tests = len(SCOPES) * has_test.sum() * np.sum([np.isfinite(null.shift + null.freedom) for null in nulls], 0)
        for null in nulls:
            # By Bonferroni all intervals hold at once, so each end may come from the test that is sharpest there.
            ends = _test(log_ratio[has_test], null, tests)
            for column, sharper, end in zip((low, high, p), (np.fmax, np.fmin, np.fmin), ends, strict=True):
                column[has_test] = sharper(column[has_test], end)
    with np.errstate(over="ignore"):
        return Findings(scope, times, first, size, np.exp(log_ratio), np.exp(low), np.exp(high), p.copy())


def judge(times: Times, min_noise: float) -> dict[str, Findings]:
    tested = np.flatnonzero(~np.isnan(times.table["variance"]))
    noise = Noise(times, tested, math.log1p(min_noise)) if len(tested) else None
    findings: dict[str, Findings] = {}
    for scope in SCOPES:
        findings[scope] = _judged(scope, times, noise, is_shift_real=scope != "store" and findings["store"].has_change)
    return findings
