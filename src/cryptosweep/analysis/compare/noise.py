"""How far two runs differ by chance, as far as the two stores themselves show it. All is in log ratios."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean, median, variance

import numpy as np

from .pairing import Pair
from .statistics import MAD_TO_DEVIATION, combined
from .times import Time

#: The deviation of a machine whose speed swings by a factor of two. A wider spread is taken to be real.
WORST_DRIFT = 0.25
#: A few points that are far out count as drift only up to this multiple of the jitter within points:
#: a machine that drifts also jitters, and changes to the code must not hide each other.
_DRIFT_PER_JITTER = 10
_TAIL_PER_JITTER = 5
#: As in a moderated t: the store's jitter already covers a time whose few samples agree by luck.
_BORROWED_FREEDOM = 8
_FEWEST_CONTRASTS = 3


@dataclass(frozen=True)
class Yardstick:
    """What chance may have done to a log ratio: a shift that others share, and a scatter about that."""

    shift: float
    deviation: float
    freedom: float


def _unsteadiness(times: list[Time]) -> float:
    """The variance of the machine's speed from repeat to repeat, as all times of one point felt it together."""
    rows = [time.by_repeat for time in times if len(time.by_repeat) == time.pair.a["params"].get("repeats")]
    return variance([median(repeat) for repeat in zip(*rows, strict=True)]) if len(rows) >= 3 else 0.0


def _lower_median(values: np.ndarray) -> float:
    """Not between two values, so that it stays with one half when the other half has changed."""
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle]) if len(values) else 0.0


def _root_mean_square(values: np.ndarray) -> float:
    return math.sqrt(float(np.sum(values**2)) / max(1, len(values)))


def _variance_both_ways(levels: dict[Pair, float]) -> float:
    """Drift sends the points of one experiment both up and down, where a change to the code sends them one way."""
    by_experiment: dict[str, list[float]] = defaultdict(list)
    for pair, level in levels.items():
        by_experiment[pair.experiment].append(level)
    total = 0.0
    for own in by_experiment.values():
        residuals = np.array(own) - _lower_median(np.array(own))
        total += 2 * min(float(np.sum(tail**2)) for tail in (residuals[residuals > 0], residuals[residuals < 0]))
    return total / max(1, len(levels))


class Noise:
    def __init__(self, tested: list[Time], least: float) -> None:
        self._least = least
        self._times: dict[Pair, list[Time]] = defaultdict(list)
        for time in tested:
            self._times[time.pair].append(time)
        self._index = {pair: index for index, pair in enumerate(self._times)}
        level = {pair: median(time.log_ratio for time in times) for pair, times in self._times.items()}
        self._levels = np.array(list(level.values()))
        # The time that is its point's median is no evidence: its residual is zero by construction.
        within = [sorted(abs(time.log_ratio - level[pair]) for time in times) for pair, times in self._times.items()]
        residuals = np.array([each for point in within for each in point[len(point) % 2 :]])
        self._jitter = MAD_TO_DEVIATION * _lower_median(residuals)
        # Where its memory happens to lie can slow one operation for a whole process, so this tail is heavy.
        self._lone_jitter = max(self._jitter, min(2 * _root_mean_square(residuals), _TAIL_PER_JITTER * self._jitter))
        unsteadiness = fmean([_unsteadiness(times) for times in self._times.values()] or [0])
        self._least_drift_variance = max(unsteadiness, _variance_both_ways(level))
        self._drifts: dict[frozenset[Pair], tuple[float, float, int]] = {}

    def _drift(self, pairs: frozenset[Pair]) -> tuple[float, float, int]:
        """The other points' shift, and the variance and freedom of drift. These points' own shift is kept out."""
        if pairs not in self._drifts:
            indices = [self._index[pair] for pair in pairs]
            groups = [np.delete(self._levels, indices), self._levels[indices]]
            residuals = np.concatenate([np.sort(abs(group - _lower_median(group)))[1:] for group in groups])
            usual = MAD_TO_DEVIATION * _lower_median(residuals)
            drift = max(usual, min(_root_mean_square(residuals), _DRIFT_PER_JITTER * self._jitter))
            shift = float(np.median(groups[0])) if len(groups[0]) else 0.0
            self._drifts[pairs] = shift, max(drift**2, self._least_drift_variance), max(len(residuals), 2)
        return self._drifts[pairs]

    def _contrasts(self, times: Collection[Time]) -> list[tuple[float, float]]:
        """Each time's log ratio, and that of the other times of its point, which ran through the same drift."""
        others = [[each.log_ratio for each in self._times[time.pair] if each is not time] for time in times]
        return [(time.log_ratio, median(rest)) for time, rest in zip(times, others, strict=True) if rest]

    def yardsticks(self, times: Collection[Time]) -> list[Yardstick]:
        """For the mean log ratio of these times. Drift does not shrink with their number: neighbours share it."""
        pairs = frozenset(time.pair for time in times)
        sampling_freedom = _BORROWED_FREEDOM + sum(time.freedom for time in times)
        sampling = fmean(time.variance or 0 for time in times) / len(pairs), sampling_freedom
        always = sampling, (self._least**2, math.inf)
        jitter = self._lone_jitter**2 / len(times), math.inf
        shift, drift, freedom = self._drift(pairs)
        found = [
            Yardstick(shift, *combined(*always, jitter, (drift, freedom))),
            Yardstick(0, *combined(*always, (WORST_DRIFT**2, math.inf))),
        ]
        if len(times) == len(pairs) >= _FEWEST_CONTRASTS and len(both := self._contrasts(times)) == len(times):
            scatter = variance(own - rest for own, rest in both), len(both) - 1
            jitter = self._jitter**2 / len(times), math.inf  # the scatter has its tail
            found.append(Yardstick(fmean(rest for _, rest in both), *combined(*always, jitter, scatter)))
        return found
