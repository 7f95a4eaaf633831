"""Student's t, and robust summaries of samples. All of it works on arrays."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

#: Of a normal distribution: its deviation over its median absolute deviation.
MAD_TO_DEVIATION = 1.4826
#: Beyond this, t is as good as normal.
_MAX_FREEDOM = 300


def two_sided_p(t: ArrayLike, freedom: ArrayLike) -> Floats:
    """The chance that Student's t is as far from zero as this."""
    return np.asarray(2 * stdtr(freedom, -np.abs(t)))


def critical_t(p: ArrayLike, freedom: ArrayLike) -> Floats:
    """The inverse of `two_sided_p`."""
    return np.asarray(-stdtrit(freedom, np.divide(p, 2)))


def variance_of_median(rows: Floats) -> Floats:
    """From the median absolute deviation, so that a first sample that touches fresh memory does not count."""
    deviation = MAD_TO_DEVIATION * np.median(np.abs(rows - np.median(rows, axis=-1, keepdims=True)), axis=-1)
    return np.asarray(np.pi / 2 * deviation**2 / rows.shape[-1])


def combined(*parts: tuple[Floats | float, Floats | float]) -> tuple[Floats, Floats]:
    """The deviation and degrees of freedom of a sum of (variance, freedom), by Welch and Satterthwaite."""
    total = sum(variance for variance, _ in parts)
    inverse_freedom = sum((variance / total) ** 2 / freedom for variance, freedom in parts)
    return np.sqrt(total), np.maximum(1, np.round(1 / np.maximum(inverse_freedom, 1 / _MAX_FREEDOM)))


def rows_of_groups(groups: Integers) -> Iterator[Integers]:
    """The indices of each group's members as a row, in one matrix for each size of group."""
    order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 0]):
        yield order[starts[sizes == size, None] + np.arange(size)]
