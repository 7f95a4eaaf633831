"""What a comparison needs of a record, in a fifth of a Record's memory."""

import functools
import pickle
import sys
from array import array
from typing import TypeVar

from msgspec import Struct

from ...families import with_defaults, without_defaults
from ...model.experiment import SETTINGS, Params, Value
from ...model.record import Record, Status
from ...store.labels import metrics_of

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
    units: tuple[tuple[str, str], ...]  #: each metric's name and unit
    exact: bytes  #: see `exact_values`
    times: tuple[tuple[str, bool, int], ...]  #: each time's name, whether it was measured, and its number of samples
    seconds: bytes  #: doubles: each time's value, followed by its samples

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


def result_of(record: Record) -> Result:
    metrics, origin = metrics_of(record), record.provenance
    params = with_defaults(record.experiment, record.params)
    given = without_defaults(record.experiment, record.params)
    times = []
    seconds: list[float] = []
    for name, metric in metrics.items():
        if metric.unit == "s" and metric.value > 0 and record.is_ok:
            samples = [sample for sample in metric.samples if sample > 0]
            times.append((name, metric.basis == "measured", len(samples)))
            seconds += (metric.value, *samples)
    return Result(
        record.id,
        sys.intern(record.experiment),
        record.status,
        record.reason,
        given,
        _shared(tuple(map(params.get, SETTINGS))),
        _work(record, given),
        _shared((origin.host, origin.cpu, origin.gpu, origin.backend, origin.commit, origin.build)),
        _shared(tuple([(name, metric.unit) for name, metric in metrics.items()])),
        pickle.dumps((record.output, record.digests, [metric.value for metric in metrics.values()])),
        _shared(tuple(times)),
        array("d", seconds).tobytes(),
    )
