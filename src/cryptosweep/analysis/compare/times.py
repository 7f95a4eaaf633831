"""Every time that both sides of a pair have, and what its own samples say about its noise."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ...model.experiment import SETTINGS
from .pairing import Pair
from .results import Result
from .statistics import Floats, Integers, variance_of_median

_REPEATS = SETTINGS.index("repeats")
_COLUMNS = np.dtype(
    [
        ("pair", np.intp),  # an index into the pairs
        ("experiment", np.intp),  # the same number for the same experiment
        ("metric", np.intp),  # an index into the metrics
        ("a", float),
        ("b", float),
        ("log_ratio", float),
        ("is_measured", bool),
        ("variance", float),  # of the log ratio; NaN where a side has under two samples
        ("freedom", np.intp),
    ]
)


@dataclass(frozen=True)
class Times:
    pairs: list[Pair]
    metrics: list[tuple[str, str]]  #: an experiment and a metric's name
    table: np.ndarray  #: with a row a time, in the order of the pairs and of their metrics
    #: For each pair, the variance of the machine's speed from repeat to repeat, as all its times felt it together.
    unsteadiness: Floats


def _columns(results: list[Result]) -> dict[str, tuple[bool, Floats, Floats]]:
    """Of results that have the same times: whether each was measured, its values, and the logs of its samples."""
    seconds = np.frombuffer(b"".join([result.seconds for result in results])).reshape(len(results), -1)
    columns, start = {}, 0
    for name, is_measured, samples in results[0].times:
        columns[name] = is_measured, seconds[:, start], np.log(seconds[:, start + 1 : start + 1 + samples])
        start += 1 + samples
    return columns


def _variance(a: Floats, b: Floats, is_paired: bool) -> tuple[Floats, int]:
    """Of the log ratio of the medians, with its degrees of freedom."""
    # Interference only adds time, so a real change moves the fastest sample as it moves the median.
    disagreement = (np.median(b, axis=1) - np.median(a, axis=1)) - (b.min(axis=1) - a.min(axis=1))
    if is_paired:
        return variance_of_median(b - a) + disagreement**2, a.shape[1] - 1
    return variance_of_median(a) + variance_of_median(b) + disagreement**2, a.shape[1] + b.shape[1] - 2


def _alike(pairs: list[Pair]) -> list[Integers]:
    """The indices of the pairs whose samples have one shape, and so fit in the same arrays."""
    groups = defaultdict(list)
    for index, pair in enumerate(pairs):
        a, b = pair.a, pair.b
        if a.times and b.times:
            groups[a.experiment, a.times, b.times, a.settings[_REPEATS], "seed" in pair.settings].append(index)
    return [np.array(indices) for indices in groups.values()]


def times_of(pairs: list[Pair]) -> Times:
    experiments: dict[str, int] = {}
    metrics: dict[tuple[str, str], int] = {}
    parts, unsteadiness = [np.zeros(0, _COLUMNS)], np.zeros(len(pairs))
    for indices in _alike(pairs):
        first = pairs[indices[0]]
        in_a, in_b = _columns([pairs[index].a for index in indices]), _columns([pairs[index].b for index in indices])
        by_repeat = []
        for name in (name for name in in_a if name in in_b):
            (is_measured_a, value_a, a), (is_measured_b, value_b, b) = in_a[name], in_b[name]
            part = np.zeros(len(indices), _COLUMNS)
            part["pair"], part["a"], part["b"], part["variance"] = indices, value_a, value_b, math.nan
            part["experiment"] = experiments.setdefault(first.a.experiment, len(experiments))
            part["metric"] = metrics.setdefault((first.a.experiment, name), len(metrics))
            part["log_ratio"], part["is_measured"] = np.log(value_b) - np.log(value_a), is_measured_a and is_measured_b
            if min(a.shape[1], b.shape[1]) >= 2:
                # With one seed, a repeat does the same work on both sides, and what depends on its inputs cancels.
                is_paired = a.shape == b.shape and "seed" not in first.settings
                part["variance"], part["freedom"] = _variance(a, b, is_paired)
                if is_paired and a.shape[1] == first.a.settings[_REPEATS]:
                    by_repeat.append(b - a)
            parts.append(part)
        if len(by_repeat) >= 3:
            unsteadiness[indices] = np.median(by_repeat, axis=0).var(axis=1, ddof=1)
    table = np.concatenate(parts)
    del parts
    return Times(pairs, list(metrics), table[np.argsort(table["pair"], kind="stable")], unsteadiness)
