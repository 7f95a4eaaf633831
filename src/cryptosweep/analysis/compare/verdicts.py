"""Which ratios are beyond chance: of each time, and of each point, metric, experiment and the whole store."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from statistics import fmean

from .noise import Noise, Yardstick
from .statistics import critical_t, two_sided_p
from .times import Time

#: The chance of any false verdict in one comparison. The scopes share it equally.
LEVEL = 0.01
SCOPES: dict[str, Callable[[Time], Hashable]] = {
    "store": lambda time: None,
    "experiment": lambda time: time.pair.experiment,
    "metric": lambda time: (time.pair.experiment, time.metric),
    "point": lambda time: time.pair,
    "time": lambda time: time,
}


@dataclass(frozen=True)
class Finding:
    scope: str
    times: list[Time]
    ratio: float  #: B/A, the geometric mean over the times
    low: float | None = None
    high: float | None = None
    p: float | None = None  #: corrected for the number of tests

    @property
    def verdict(self) -> str:
        if self.p is None:
            return "untested"
        return "unclear" if self.p >= LEVEL else "slower" if self.ratio > 1 else "faster"

    @property
    def is_change(self) -> bool:
        return self.verdict in ("slower", "faster")


def _by_yardstick(log_ratio: float, stick: Yardstick, tests: int) -> tuple[float, float, float]:
    """The interval and p. The shift may be the machine's doing or the code's, so the interval covers both."""
    least, most = sorted((log_ratio, log_ratio - stick.shift))
    margin = critical_t(LEVEL / tests, stick.freedom) * stick.deviation
    p = tests * two_sided_p(max(least, -most, 0) / stick.deviation, stick.freedom)
    return least - margin, most + margin, min(p, 1.0)


def _judged(scope: str, times: list[Time], peers: int, noise: Noise, is_shift_real: bool) -> Finding:
    tested = [time for time in times if time.variance is not None]
    log_ratio = fmean(time.log_ratio for time in tested or times)
    if not tested:
        return Finding(scope, times, math.exp(log_ratio))
    sticks = noise.yardsticks(tested)
    if is_shift_real:
        sticks[0] = replace(sticks[0], shift=0)
    # By Bonferroni all intervals hold at once, so each end may come from the yardstick that is sharpest there.
    tests = len(SCOPES) * peers * len(sticks)
    lows, highs, ps = zip(*(_by_yardstick(log_ratio, stick, tests) for stick in sticks), strict=True)
    return Finding(scope, tested, math.exp(log_ratio), math.exp(max(lows)), math.exp(min(highs)), min(ps))


def judge(times: list[Time], least_noise: float) -> list[Finding]:
    """The whole store's finding comes first."""
    noise = Noise([time for time in times if time.variance is not None], math.log1p(least_noise))
    findings: list[Finding] = []
    for scope, key in SCOPES.items():
        groups: dict[Hashable, list[Time]] = defaultdict(list)
        for time in times:
            groups[key(time)].append(time)
        peers = sum(any(time.variance is not None for time in group) for group in groups.values())
        is_shift_real = bool(findings) and findings[0].is_change
        findings += [_judged(scope, group, peers, noise, is_shift_real) for group in groups.values()]
    return findings
