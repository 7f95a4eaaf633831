"""Fits y = c * x^k by least squares on logarithmic axes, and predicts y at other sizes."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

#: A line through two points leaves nothing to estimate its error from.
MIN_SIZES = 3
_CONFIDENCE = 0.95
#: A power law fits badly if the points' standard deviation about it is above this factor,
_MAX_SCATTER = 1.1
#: or if they surely lie on a curve whose exponent changes by more than this from end to end.
_MAX_BEND = 0.05
_BEND_CONFIDENCE = 0.99
_MAX_LOGARITHM = 690  # of a float


def _t_quantile(confidence: float, freedom: int) -> float:
    from scipy.special import stdtrit  # here, because a view without a fit must not wait for scipy

    return float(stdtrit(freedom, (1 + confidence) / 2))


def _residuals(xs: Sequence[float], ys: Sequence[float]) -> list[float]:
    slope, intercept = statistics.linear_regression(xs, ys)
    return [y - intercept - slope * x for x, y in zip(xs, ys, strict=True)]


def _dot(left: Sequence[float], right: Sequence[float]) -> float:
    return math.fsum(a * b for a, b in zip(left, right, strict=True))


def _bend(xs: Sequence[float], residuals: Sequence[float]) -> float:
    """By how much a parabola's slope changes from end to end, or 0 if its square term may be chance."""
    freedom = len(xs) - 3
    squares = _residuals(xs, [x * x for x in xs])
    if freedom < 1 or not (length := _dot(squares, squares)):
        return 0
    coefficient = _dot(squares, residuals) / length
    variance = max(_dot(residuals, residuals) - coefficient**2 * length, 0) / freedom
    is_sure = abs(coefficient) > _t_quantile(_BEND_CONFIDENCE, freedom) * math.sqrt(variance / length)
    return 2 * coefficient * (max(xs) - min(xs)) if is_sure else 0


@dataclass(frozen=True)
class PowerLaw:
    """The fields after `doubt` are of the logarithms."""

    exponent: float
    count: int  #: of the points
    doubt: str  #: why it fits badly, if it does
    mean_x: float
    mean_y: float
    sum_of_squares: float  #: of x about its mean
    margin: float  #: the residuals' standard deviation, times Student's t

    @property
    def interval(self) -> tuple[float, float]:
        """The exponent's 95% confidence interval."""
        half = self.margin / math.sqrt(self.sum_of_squares)
        return self.exponent - half, self.exponent + half

    def at(self, x: float, offset: float = 0) -> float:
        return math.exp(min(self.mean_y + self.exponent * (math.log(x) - self.mean_x) + offset, _MAX_LOGARITHM))

    def prediction_interval(self, x: float) -> tuple[float, float]:
        """It holds 95% of the measurements at x, if the law goes on that far."""
        half = self.margin * math.sqrt(1 + 1 / self.count + (math.log(x) - self.mean_x) ** 2 / self.sum_of_squares)
        return self.at(x, -half), self.at(x, half)


def power_law(points: Sequence[tuple[float, float]]) -> PowerLaw | None:
    """Of points above zero. There is none with fewer than MIN_SIZES sizes."""
    xs, ys = [math.log(x) for x, _ in points], [math.log(y) for _, y in points]
    if len(set(xs)) < MIN_SIZES:
        return None
    mean_x, freedom = statistics.fmean(xs), len(xs) - 2
    centred = [x - mean_x for x in xs]
    residuals = _residuals(centred, ys)
    deviation = math.sqrt(_dot(residuals, residuals) / freedom)
    doubt = ""
    if abs(bend := _bend(centred, residuals)) > _MAX_BEND:
        doubt = f"the exponent {'rises' if bend > 0 else 'falls'} by {abs(bend):.2f} from the least size to the largest"
    elif deviation > math.log(_MAX_SCATTER):
        doubt = f"the points lie about {math.expm1(deviation):.0%} off the line"
    return PowerLaw(
        exponent=statistics.linear_regression(centred, ys).slope,
        count=len(xs),
        doubt=doubt,
        mean_x=mean_x,
        mean_y=statistics.fmean(ys),
        sum_of_squares=_dot(centred, centred),
        margin=deviation * _t_quantile(_CONFIDENCE, freedom),
    )
