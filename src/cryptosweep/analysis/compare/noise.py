"""How far two runs differ by chance, as far as the two stores themselves show it. All is in log ratios."""

import math
from typing import NamedTuple

import numpy as np

from .statistics import MAD_TO_DEVIATION, Floats, Integers, combined, rows_of_groups
from .times import Times

#: The deviation of a machine whose speed swings by a factor of two. A wider spread is taken to be real.
WORST_DRIFT = 0.25
#: A few points that are far out count as drift only up to this multiple of the jitter within points:
#: a machine that drifts also jitters, and changes to the code must not hide each other.
_DRIFT_PER_JITTER = 10
_TAIL_PER_JITTER = 5
#: As in a moderated t: the store's jitter already covers a time whose few samples agree by luck.
_BORROWED_FREEDOM = 8
_MIN_CONTRASTS = 3


class NullDistribution(NamedTuple):
    """What chance may have done to each group's log ratio: a shift that others share, and a scatter about that.

    The shift is NaN for a group to which this test does not apply.
    """

    shift: Floats | float
    deviation: Floats
    freedom: Floats


def _lower_median(values: Floats) -> float:
    """Not between two values, so that it stays with one half when the other half has changed."""
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle]) if len(values) else 0.0


def _root_mean_square(values: Floats) -> float:
    return math.sqrt(float(np.sum(values**2)) / max(1, len(values)))


def _rank_among_others(values: Floats, rank: int) -> Floats:
    """For each value, the one that has this rank among the others of its row."""
    ordered = np.sort(values)
    return np.where(values <= ordered[..., rank, None], ordered[..., rank + 1, None], ordered[..., rank, None])


def _median_of_others(values: Floats) -> Floats:
    others = values.shape[-1] - 1
    return (_rank_among_others(values, (others - 1) // 2) + _rank_among_others(values, others // 2)) / 2


def _variance_both_ways(levels: Floats, experiments: Integers) -> float:
    """Drift sends the points of one experiment both up and down, where a change to the code sends them one way."""
    total = 0.0
    for experiment in np.unique(experiments):
        own = levels[experiments == experiment]
        residuals = own - _lower_median(own)
        total += 2 * min(float(np.sum(tail**2)) for tail in (residuals[residuals > 0], residuals[residuals < 0]))
    return total / len(levels)


def _spread_around(levels: Floats, points: Integers) -> tuple[float, float, float, int]:
    """The other points' median; and the residuals' median, root mean square and number.

    The given points have a centre of their own, which keeps their shift out of the residuals.
    """
    groups = [np.delete(levels, points), levels[points]]
    residuals = np.concatenate([np.sort(abs(group - _lower_median(group)))[1:] for group in groups])
    shift = float(np.median(groups[0])) if len(groups[0]) else 0.0
    return shift, _lower_median(residuals), _root_mean_square(residuals), len(residuals)


def _spread_around_each(levels: Floats) -> Floats:
    """A row of `_spread_around` for each single point, without sorting the others once for every point."""
    count = len(levels) - 2
    if count < 1:
        return np.array([_spread_around(levels, np.array([point])) for point in range(len(levels))])
    spread = np.full((len(levels), 4), float(count))
    spread[:, 0] = _median_of_others(levels)
    centres = _rank_among_others(levels, count // 2)
    for centre in np.unique(centres):  # there are at most two
        chosen, distances = centres == centre, abs(levels - centre)
        spread[chosen, 1] = _rank_among_others(distances, 1 + (count - 1) // 2)[chosen]
        spread[chosen, 2] = np.sqrt((np.sum(distances**2) - distances[chosen] ** 2) / count)
    return spread


class Noise:
    """Of the times that can be tested, of which there must be some."""

    def __init__(self, times: Times, tested: Integers, floor: float) -> None:
        self._floor = floor
        self._log_ratios, self._variances, self._freedoms = (
            times.table[name][tested] for name in ("log_ratio", "variance", "freedom")
        )
        pairs, firsts, self._points = np.unique(times.table["pair"][tested], return_index=True, return_inverse=True)
        self._levels = np.zeros(len(pairs))
        #: For each time, the log ratio of its point's other times, which ran through the same drift.
        self._others = np.full(len(tested), math.nan)
        within = []
        for rows in rows_of_groups(self._points):
            own, size = self._log_ratios[rows], rows.shape[1]
            level = self._levels[self._points[rows[:, 0]]] = np.median(own, axis=1)
            # The time that is its point's median is no evidence: its residual is zero by construction.
            within.append(np.sort(abs(own - level[:, None]))[:, size % 2 :].ravel())
            if size > 1:
                self._others[rows] = _median_of_others(own)
        residuals = np.concatenate(within)
        self._jitter = MAD_TO_DEVIATION * _lower_median(residuals)
        # Where its memory happens to lie can slow one operation for a whole process, so this tail is heavy.
        self._lone_jitter = max(self._jitter, min(2 * _root_mean_square(residuals), _TAIL_PER_JITTER * self._jitter))
        both_ways = _variance_both_ways(self._levels, times.table["experiment"][tested[firsts]])
        self._min_drift_variance = max(float(times.unsteadiness[pairs].mean()), both_ways)
        self._spread_around_each = _spread_around_each(self._levels)

    def _drift(self, groups: Integers) -> tuple[Floats, Floats, Floats, Floats]:
        """For each group: its number of points, the other points' shift, and the variance and freedom of drift."""
        a_point = np.zeros(groups.max() + 1, np.intp)
        a_point[groups] = self._points
        spread, counts = self._spread_around_each[a_point], np.ones(len(a_point))
        for group in np.unique(groups[self._points != a_point[groups]]):  # the few that have several points
            points = np.unique(self._points[groups == group])
            spread[group], counts[group] = _spread_around(self._levels, points), len(points)
        shift, median, root_mean_square, residuals = spread.T
        drift = np.maximum(MAD_TO_DEVIATION * median, np.minimum(root_mean_square, _DRIFT_PER_JITTER * self._jitter))
        return counts, shift, np.maximum(drift**2, self._min_drift_variance), np.maximum(residuals, 2)

    def null_distributions(self, groups: Integers) -> list[NullDistribution]:
        """For the mean log ratio of each group. Drift does not shrink with its size: neighbours share it.

        `groups` gives each tested time the number of its group, and leaves no number out.
        """
        sizes = np.bincount(groups).astype(float)

        def mean(values: Floats) -> Floats:
            return np.asarray(np.bincount(groups, values) / sizes)

        points, shift, drift, freedom = self._drift(groups)
        sampling = mean(self._variances) / points, _BORROWED_FREEDOM + sizes * mean(self._freedoms)
        always = sampling, (self._floor**2, math.inf)
        found = [
            NullDistribution(shift, *combined(*always, (self._lone_jitter**2 / sizes, math.inf), (drift, freedom))),
            NullDistribution(0, *combined(*always, (WORST_DRIFT**2, math.inf))),
        ]
        if (applies := (sizes == points) & (sizes >= _MIN_CONTRASTS)).any():
            contrasts, freedom = np.nan_to_num(self._log_ratios - self._others), np.maximum(sizes - 1, 1)
            scatter = mean((contrasts - mean(contrasts)[groups]) ** 2) * sizes / freedom, freedom
            jitter = self._jitter**2 / sizes, math.inf  # the scatter has its tail
            shift = np.where(applies, mean(self._others), math.nan)
            found.append(NullDistribution(shift, *combined(*always, jitter, scatter)))
        return found
