"""An axis of a figure: its limits, the unit that suits its values, and ticks whose labels have room."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matplotlib.ticker import MaxNLocator

from ..analysis.cells import SCALES

_SECONDS = {"ns": 1e-9, "\N{MICRO SIGN}s": 1e-6, "ms": 1e-3, "s": 1.0}
_BYTES = {"B": 1.0, "KB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12, "PB": 1e15}
#: For a cell's unit, those that an axis may show. A paper's binary units stay.
_UNITS = dict.fromkeys(("us", "ms", "s", "min", "h"), _SECONDS) | dict.fromkeys(("B", "KB", "MB", "GB"), _BYTES)
#: Of an axis, left free at each end.
_MARGIN = 0.06
#: A logarithmic axis spans at least this factor, so that it has two ticks.
_MIN_LOG_SPAN = 6
_MAX_LINEAR_STEPS = 7


@dataclass(frozen=True)
class Scale:
    label: str
    low: float
    high: float
    is_log: bool = False
    ticks: dict[float, str] = field(default_factory=dict)

    def share(self, value: float) -> float:
        """How far along the axis the value is, from 0 to 1."""
        if self.is_log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Quantity:
    """What an axis has to show."""

    label: str
    unit: str
    low: float
    high: float
    is_log: bool
    #: The values at which to have ticks, in place of round ones.
    ticks: Sequence[float] = ()


def scale_of(quantity: Quantity, length: float, room_for: Callable[[str], float]) -> Scale:
    """`room_for` tells how much of the axis's length a tick's label takes."""
    low, high = _limits(quantity)
    size = _size_of(quantity.unit)
    is_whole = quantity.low % 1 == quantity.high % 1 == 0 and (high - low) * size > 1
    round_ticks = (
        _log_ticks(low * size, high * size) if quantity.is_log else _linear_ticks(low * size, high * size, is_whole)
    )
    choices = [[*quantity.ticks]] if quantity.ticks else [[each / size for each in ticks] for ticks in round_ticks]
    labellings = [_labelled(quantity, values) for values in choices]
    if quantity.is_log and not quantity.ticks and quantity.unit not in _UNITS:  # powers are narrower than 10,000
        labellings += [(quantity.label, {value: _scientific(value) for value in values}) for values in choices]
    for label, ticks in labellings:
        scale, end = Scale(label, low, high, quantity.is_log), -math.inf
        for value, text in ticks.items():
            middle, half = scale.share(value) * length, room_for(text) / 2
            if middle - half >= end:
                scale.ticks[value], end = text, middle + half
        if scale.ticks == ticks:
            break
    return scale


def _size_of(unit: str) -> float:
    return SCALES.get(unit, 1) if unit in _UNITS else 1


def _limits(quantity: Quantity) -> tuple[float, float]:
    low, high = quantity.low, quantity.high
    if quantity.is_log:
        span = high / low
        is_narrow = span == 1 or (span < _MIN_LOG_SPAN and not quantity.ticks)
        margin = max(span**_MARGIN, math.sqrt(_MIN_LOG_SPAN / span) if is_narrow else 1)
        return low / margin, high * margin
    margin = _MARGIN * (high - low) or abs(high) / 2 or 1
    return low - margin, high + margin


def _linear_ticks(low: float, high: float, is_whole: bool) -> list[list[float]]:
    """Choices of them, the densest first."""
    locators = (MaxNLocator(steps, steps=(1, 2, 5, 10), integer=is_whole) for steps in range(_MAX_LINEAR_STEPS, 0, -1))
    choices = [[float(each) for each in locator.tick_values(low, high) if low <= each <= high] for locator in locators]
    return [choice for choice in choices if len(choice) > 1] or choices[:1]


def _log_ticks(low: float, high: float) -> list[list[float]]:
    """Choices of them, the densest first."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    choices = [[digit * 10.0**power for power in powers for digit in (1, 2, 5)]] if high < 120 * low else []
    strides = sorted({1, 2, 3, *range(3, len(powers) + 3, 3)})
    choices += [[10.0**power for power in powers if power % stride == 0] for stride in strides]
    choices = [[each for each in choice if low <= each <= high] for choice in choices]
    return [choice for choice in choices if len(choice) > 1] or choices[:1]


def _labelled(quantity: Quantity, ticks: list[float]) -> tuple[str, dict[float, str]]:
    """The axis's label and the ticks'. Where no one unit suits them all, each tick has its own."""
    units = _UNITS.get(quantity.unit)
    if not units or not any(ticks):
        return quantity.label, dict(zip(ticks, _numbers(ticks), strict=True))
    amounts = [tick * _size_of(quantity.unit) for tick in ticks]
    own = [_unit_for(abs(amount), units) for amount in amounts]
    old = f" ({quantity.unit})"
    label = quantity.label if old in quantity.label else quantity.label + old
    for unit in dict.fromkeys(reversed(own)):
        numbers = [amount / units[unit] for amount in amounts]
        if not quantity.is_log or (numbers[0] > 0.099 and numbers[-1] < 1001):
            return label.replace(old, f" ({unit})"), dict(zip(ticks, _numbers(numbers), strict=True))
    texts = [f"{_numbers([amount / units[unit]])[0]} {unit}" for amount, unit in zip(amounts, own, strict=True)]
    return label.replace(old, ""), dict(zip(ticks, texts, strict=True))


def _unit_for(amount: float, units: dict[str, float]) -> str:
    return [unit for place, (unit, size) in enumerate(units.items()) if amount >= 0.999 * size or place == 0][-1]


def _numbers(values: list[float]) -> list[str]:
    """In one form: as digits, or as powers where those would be too many."""
    sizes = [abs(value) for value in values if value]
    if sizes and max(sizes) > 10_000 and all(value > 0 and math.log2(value).is_integer() for value in values):
        return [_power("2", round(math.log2(value))) for value in values]
    if not sizes or (max(sizes) < 999_999 and min(sizes) > 0.00099):
        return [f"{value + 0.0:,.10g}".replace("-", "\N{MINUS SIGN}") for value in values]
    return [_scientific(value) for value in values]


def _scientific(value: float) -> str:
    digits, _, exponent = f"{value:.2e}".partition("e")
    factor = "" if float(digits) == 1 else rf"{float(digits):g}{{\times}}"
    return _power(f"{factor}10", int(exponent)) if value else "0"


def _power(base: str, exponent: int) -> str:
    """As mathtext, since the fonts lack most raised digits."""
    return rf"$\mathregular{{{base}^{{{exponent}}}}}$"
