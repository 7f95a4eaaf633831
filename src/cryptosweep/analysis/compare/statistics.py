"""Student's t, and robust summaries of samples."""

import functools
import math
from collections.abc import Sequence
from statistics import median

#: Of a normal distribution: its deviation over its median absolute deviation.
MAD_TO_DEVIATION = 1.4826
#: Beyond this, t is as good as normal.
_MOST_FREEDOM = 300


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    fraction = d
    for m in range(1, 1000):
        for term in (m * (b - m) / (a + 2 * m - 1), -(a + m) * (a + b + m) / (a + 2 * m + 1)):
            step = term * x / (a + 2 * m)
            c, d = 1 + step / c, 1 / (1 + step * d)
            fraction *= c * d
        if abs(c * d - 1) < 1e-13:
            break
    return fraction


def two_sided_p(t: float, freedom: float) -> float:
    """The chance that Student's t is as far from zero as this."""
    a, b, x = freedom / 2, 0.5, freedom / (freedom + t * t)
    if x in (0, 1):
        return x
    front = math.exp(math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x))
    if x < (a + 1) / (a + b + 2):
        return front * _beta_fraction(a, b, x) / a
    return 1 - front * _beta_fraction(b, a, 1 - x) / b


@functools.cache
def critical_t(p: float, freedom: float) -> float:
    """The inverse of `two_sided_p`."""
    low, high = 1e-6, 1e15
    for _ in range(50):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if two_sided_p(middle, freedom) > p else (low, middle)
    return high


def robust_deviation(values: Sequence[float]) -> float:
    """From the median absolute deviation, so that a first sample that touches fresh memory does not count."""
    centre = median(values)
    return MAD_TO_DEVIATION * median(abs(each - centre) for each in values)


def variance_of_median(values: Sequence[float]) -> float:
    return math.pi / 2 * robust_deviation(values) ** 2 / len(values)


def combined(*parts: tuple[float, float]) -> tuple[float, float]:
    """The deviation and degrees of freedom of a sum of (variance, freedom), by Welch and Satterthwaite."""
    total = sum(variance for variance, _ in parts)
    doubt = sum((variance / total) ** 2 / freedom for variance, freedom in parts)
    return math.sqrt(total), max(1, round(1 / max(doubt, 1 / _MOST_FREEDOM)))
