"""One time of one pair, and what its own samples say about its noise."""

import math
from dataclasses import dataclass
from statistics import median

from ..sweep.families import Json
from .pairing import Pair
from .statistics import variance_of_median


@dataclass(frozen=True, eq=False)
class Time:
    pair: Pair
    metric: str
    a: float
    b: float
    is_measured: bool
    variance: float | None  #: of the log ratio; None where a side has under two samples
    freedom: int
    by_repeat: list[float]  #: log ratios, where both sides' repeats had the same inputs

    @property
    def log_ratio(self) -> float:
        return math.log(self.b) - math.log(self.a)


def _log_samples(record: Json, metric: str) -> list[float]:
    return [math.log(sample) for sample in record["metrics"][metric].get("samples", []) if sample > 0]


def _time(pair: Pair, metric: str) -> Time:
    in_a, in_b = pair.a["metrics"][metric], pair.b["metrics"][metric]
    facts = pair, metric, in_a["value"], in_b["value"], in_a["basis"] == in_b["basis"] == "measured"
    a, b = _log_samples(pair.a, metric), _log_samples(pair.b, metric)
    if min(len(a), len(b)) < 2:
        return Time(*facts, None, 0, [])
    # With one seed, a repeat does the same work on both sides, and what depends on its inputs cancels.
    if len(a) == len(b) and "seed" not in pair.settings:
        by_repeat = [y - x for x, y in zip(a, b, strict=True)]
        variance, freedom = variance_of_median(by_repeat), len(a) - 1
    else:
        by_repeat = []
        variance, freedom = variance_of_median(a) + variance_of_median(b), len(a) + len(b) - 2
    # Interference only adds time, so a real change moves the fastest sample as it moves the median.
    disagreement = (median(b) - median(a)) - (min(b) - min(a))
    return Time(*facts, variance + disagreement**2, freedom, by_repeat)


def _is_timed(record: Json, metric: str) -> bool:
    found = record["metrics"].get(metric)
    return found is not None and found["unit"] == "s" and found["value"] > 0


def times_of(pair: Pair) -> list[Time]:
    names = pair.a["metrics"] if pair.is_ok else ()
    return [_time(pair, name) for name in names if _is_timed(pair.a, name) and _is_timed(pair.b, name)]
