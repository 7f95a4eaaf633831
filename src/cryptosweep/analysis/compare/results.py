"""What a comparison needs of a record, in a fifth of a Record's memory."""

import functools
import math
import pickle
import sys
from array import array
from typing import TypeVar

from msgspec import Struct
from scipy import stats

from ...families import with_defaults, without_defaults
from ...model.experiment import SETTINGS, Params, Value
from ...model.record import Metric, Record, Status
from ...store.labels import metrics_of
from . import max_stretch

#: The fields of the provenance that a comparison shows.
ORIGIN = ("host", "cpu", "gpu", "backend", "commit", "build")

_T = TypeVar("_T")


class Result(Struct, frozen=True, gc=False):
    id: str
    experiment: str
    status: Status
    reason: str | None
    given: Params  #: the parameters that differ from their defaults
    settings: tuple[Value, ...]  #: in the order of SETTINGS
    work: str  #: names what is run, whatever the settings
    origin: tuple[str | None, ...]  #: in the order of ORIGIN
    probe_seconds: float | None
    units: tuple[tuple[str, str], ...]  #: each metric's name and unit; a time's unit also says what it includes
    exact: bytes  #: see `exact_values`
    #: Each time's name and unit, whether it was measured, and whether it was worked out from another, as in a trace.
    times: tuple[tuple[str, str, bool, bool], ...]
    readings: bytes  #: three doubles a time: its value, `_half_width` and the logarithm of `max_stretch`
    disturbed: tuple[str, ...]  #: the names of such times
    lacks_quality: bool  #: its times are from before records judged them

    @property
    def params(self) -> Params:
        return with_defaults(self.experiment, self.given)

    def exact_values(self) -> tuple[Value, dict[str, str], list[int | float]]:
        """The output, the digests, and the value of each metric in `units`."""
        return pickle.loads(self.exact)  # type: ignore[no-any-return]


@functools.lru_cache(maxsize=1000)
def _first_equal(value: object) -> object:
    return value


def _shared(value: _T) -> _T:
    """One object for the equal values of many records."""
    return _first_equal(value)  # type: ignore[return-value]


def _work(record: Record, given: Params) -> str:
    """Defaults are left out, so that a record from before a parameter was added still pairs."""
    values = [
        (name, int(value) if isinstance(value, float) and value.is_integer() else value)
        for name, value in (given | record.provenance.inputs).items()
        if name not in SETTINGS and value is not None
    ]
    return repr((record.experiment, sorted(values)))


@functools.cache
def _outside(count: int) -> int:
    """How many samples lie below the 95% interval of their median, by order statistics."""
    return max(0, int(stats.binom.ppf(0.025, count, 0.5)) - 1)


def _half_width(time: Metric) -> float:
    """Of the interval, in logarithms. An older record's comes from its samples; one sample gives NaN."""
    if time.interval:
        low, high = time.interval
    elif len(time.samples) > 1:
        ordered, outside = sorted(time.samples), _outside(len(time.samples))
        low, high = ordered[outside], ordered[-1 - outside]
    else:
        return math.nan
    return (math.log(high) - math.log(low)) / 2 if 0 < low <= high else math.nan


def _unit(metric: Metric) -> str:
    return f"{metric.unit} with {' and '.join(sorted(metric.includes))}" if metric.includes else metric.unit


def result_of(record: Record) -> Result:
    metrics, origin = metrics_of(record), record.provenance
    params = with_defaults(record.experiment, record.params)
    given = without_defaults(record.experiment, record.params)
    cores = (origin.threads or 1) * (origin.ranks or 1)
    times, disturbed = [], []
    readings: list[float] = []
    for name, metric in metrics.items():
        if metric.is_time and metric.value > 0 and record.is_ok:
            times.append((name, _unit(metric), metric.basis == "measured", metric.cpu is None))
            is_disturbed = record.quality_of(metric) == "disturbed"
            readings += (metric.value, _half_width(metric), math.log(max_stretch(metric, cores)) if is_disturbed else 0)
            if is_disturbed:
                disturbed.append(name)
    return Result(
        record.id,
        sys.intern(record.experiment),
        record.status,
        record.reason,
        given,
        _shared(tuple(map(params.get, SETTINGS))),
        _work(record, given),
        _shared((origin.host, origin.cpu, origin.gpu, origin.backend, origin.commit, origin.build)),
        origin.probe_seconds,
        _shared(tuple([(name, _unit(metric)) for name, metric in metrics.items()])),
        pickle.dumps((record.output, record.digests, [metric.value for metric in metrics.values()])),
        _shared(tuple(times)),
        array("d", readings).tobytes(),
        tuple(disturbed),
        bool(times) and record.has_older_times,
    )
