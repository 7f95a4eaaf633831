"""Every time that both sides of a pair have, as one table."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .pairing import Pair
from .results import Result

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

_COLUMNS = np.dtype(
    [
        ("pair", np.int32),  # an index into the pairs
        ("experiment", np.int32),  # the same number for the same experiment
        ("metric", np.int32),  # an index into the metrics
        ("a", float),
        ("b", float),
        ("sampling", float),  # the half width of the log ratio's interval; NaN where a side has no interval
        ("disturbance", float),  # the most that it explains of the log ratio; 0 unless a side is disturbed
        ("is_measured", bool),
        ("is_derived", bool),
        ("lacks_quality", bool),
    ]
)


@dataclass(frozen=True)
class Times:
    pairs: list[Pair]
    metrics: list[tuple[str, str]]  #: an experiment and a metric's name
    table: np.ndarray  #: with a row a time, in the order of the pairs and of their metrics


def _columns(results: list[Result], by_name: bool) -> dict[tuple[str, str], tuple[bool, bool, Floats]]:
    """Of results that have the same times: each one's two flags of `Result.times`, and its rows of `readings`."""
    readings = np.frombuffer(b"".join([result.readings for result in results])).reshape(len(results), -1, 3)
    return {
        (name, "" if by_name else unit): (is_measured, is_derived, readings[:, i].T)
        for i, (name, unit, is_measured, is_derived) in enumerate(results[0].times)
    }


def _alike(pairs: list[Pair]) -> list[list[int]]:
    """The indices of the pairs that have the same times, and so fit in the same arrays."""
    groups = defaultdict(list)
    for index, pair in enumerate(pairs):
        if pair.a.times and pair.b.times:
            groups[pair.a.experiment, pair.a.times, pair.b.times, pair.lacks_quality].append(index)
    return list(groups.values())


def times_of(pairs: list[Pair]) -> Times:
    experiments: dict[str, int] = {}
    metrics: dict[tuple[str, str], int] = {}
    parts = [np.zeros(0, _COLUMNS)]
    for indices in _alike(pairs):
        experiment = pairs[indices[0]].a.experiment
        lacks_quality = pairs[indices[0]].lacks_quality
        in_a = _columns([pairs[index].a for index in indices], by_name=lacks_quality)
        in_b = _columns([pairs[index].b for index in indices], by_name=lacks_quality)
        for name, unit in (key for key in in_a if key in in_b):
            is_measured_a, is_derived_a, (a, sampling_a, disturbance_a) = in_a[name, unit]
            is_measured_b, is_derived_b, (b, sampling_b, disturbance_b) = in_b[name, unit]
            part = np.zeros(len(indices), _COLUMNS)
            part["pair"], part["a"], part["b"] = indices, a, b
            part["experiment"] = experiments.setdefault(experiment, len(experiments))
            part["metric"] = metrics.setdefault((experiment, name), len(metrics))
            part["sampling"] = np.hypot(sampling_a, sampling_b)
            part["disturbance"] = np.maximum(disturbance_a, disturbance_b)
            part["is_measured"] = is_measured_a and is_measured_b
            part["is_derived"] = is_derived_a or is_derived_b
            part["lacks_quality"] = lacks_quality
            parts.append(part)
    table = np.concatenate(parts)
    del parts
    return Times(pairs, list(metrics), table[np.argsort(table["pair"], kind="stable")])
