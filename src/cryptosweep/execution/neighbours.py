"""Finds the stored points whose parameters are nearest to a point's."""

import math

import numpy as np
from numpy.typing import NDArray

from ..model.experiment import Experiment, Params, Value

#: Distance is in doublings, summed over the parameters. Another cipher or policy counts as this many.
_OTHER_CHOICE = 3
#: Points at a time, whose distances to all that are stored fit the processor's cache.
_CHUNK = 128


def cost_parameters(experiment: Experiment) -> list[str]:
    """A vector's length is a parameter of its own, and an input file goes by its hash."""
    kinds = {name: parameter.type for name, parameter in experiment.parameters.items()}
    return [name for name, kind in kinds.items() if name != "seed" and kind not in ("vector", "file")]


def _coordinates(values: list[Value]) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    """The logarithm of each positive number, which is of kind 0. Any other value is a kind of its own."""
    places: dict[Value, tuple[float, int]] = {}
    for value in dict.fromkeys(values):
        if isinstance(value, int | float) and not isinstance(value, bool) and value > 0:
            places[value] = (math.log2(value), 0)
        else:
            places[value] = (0, len(places) + 1)
    logarithms, kinds = zip(*map(places.__getitem__, values), strict=True)
    return np.array(logarithms, np.float32), np.array(kinds, np.int32)


def nearest(
    experiment: Experiment, points: list[Params], stored: list[Params], count: int
) -> list[list[tuple[int, float]]]:
    """For each point, the index and the distance of up to `count` of `stored`. Ties go to the first."""
    names, defaults = cost_parameters(experiment), experiment.defaults
    rows = [tuple(params.get(name, defaults[name]) for name in names) for params in (*stored, *points)]
    distinct = list(dict.fromkeys(rows[len(stored) :]))
    columns = [list(column) for column in zip(*rows[: len(stored)], *distinct, strict=True)]
    axes = [_coordinates(column) for column in columns if len(set(column)) > 1]
    found: dict[tuple[Value, ...], list[tuple[int, float]]] = {}
    for start in range(0, len(distinct), _CHUNK):
        chunk = distinct[start : start + _CHUNK]
        own, others = slice(len(stored) + start, len(stored) + start + len(chunk)), slice(len(stored))
        distances = np.zeros((len(chunk), len(stored)), np.float32)
        for logarithms, kinds in axes:
            apart = np.abs(logarithms[own, None] - logarithms[others])
            distances += np.where(kinds[own, None] == kinds[others], apart, np.float32(_OTHER_CHOICE))
        ranked = []
        for _ in range(min(count, len(stored))):
            places = (np.arange(len(chunk)), distances.argmin(axis=1))
            ranked.append(zip(places[1].tolist(), distances[places].tolist(), strict=True))
            distances[places] = np.inf
        found.update(zip(chunk, map(list, zip(*ranked, strict=True)), strict=True))
    return [found[row] for row in rows[len(stored) :]]
