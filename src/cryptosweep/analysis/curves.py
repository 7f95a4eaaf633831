"""Parts records into curves along one key, so that a curve has one record at each place and compares like with like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model.record import Record
from ..model.views import ORIGIN_KEYS
from .selection import (
    HISTORY_KEYS,
    INPUTS,
    grouped,
    grouped_by,
    is_number,
    value_of,
    varies,
    varying_parameters,
)

#: Any parameter that has one value at each of their values was chosen by them.
_CHOOSING_KEYS = ("experiment", "security", "security_bits")


@dataclass(frozen=True)
class Curve:
    records: list[Record]
    #: The keys by which it was parted from the others.
    keys: tuple[str, ...]
    #: 0 for the latest record at each place, 1 for those before them, and so on.
    age: int = 0


def _follows(records: list[Record], key: str, x: str) -> bool:
    """The key has one value at each x and changes along with it, as one size may follow another."""
    places, values = ({value_of(record, name) for record in records} for name in (x, key))
    if x in ORIGIN_KEYS or len(grouped_by(records, [x, key])) > len(places):
        return False
    if x in _CHOOSING_KEYS:
        return True
    if all(map(is_number, values)):
        return len(values) > len(places) / 2
    # Every point has its own value of a metric, so there a choice would always seem to follow.
    return len(values) == len(places) and not any(x in record.metrics for record in records)


def _parting_key(records: list[Record], x: str, history: bool) -> str:
    """The next key that these records must be parted by, if there is one."""
    placed = [record for record in records if value_of(record, x) is not None] or records
    differing = [name for name in varying_parameters(records) if name != x and varies(records, name)]
    if own := [name for name in differing if not (varies(placed, name) and _follows(placed, name, x))]:

        def fineness(name: str) -> tuple[bool, bool, int]:
            """A level of security comes first, since other parameters follow from it."""
            values = {value_of(record, name) for record in records}
            return name not in _CHOOSING_KEYS, all(map(is_number, values)), len(values)

        return min(own, key=fineness)
    if x not in ("machine", "host") and varies(records, "machine"):
        return "machine"
    for key in () if x in HISTORY_KEYS else ("commit", "build")[not history :]:
        # Where no line joins the places, each may have a build of its own.
        parts = grouped_by(records, [x]) if x in ("machine", "host", "experiment") else [records]
        if any(varies(part, key) for part in parts):
            return key
    return INPUTS if any(varies(part, INPUTS) for part in grouped_by(placed, [x])) else ""


def _parted(records: list[Record], keys: tuple[str, ...], x: str, history: bool) -> Iterator[Curve]:
    if key := _parting_key(records, x, history):
        for part in grouped_by(records, [key]):
            yield from _parted(part, (*keys, key), x, history)
        return
    latest_first = sorted(records, key=lambda record: record.provenance.started, reverse=True)
    repeats = grouped(latest_first, lambda record: record.id if (place := value_of(record, x)) is None else place)
    for age in range(max(map(len, repeats))):
        yield Curve([alike[age] for alike in repeats if age < len(alike)], keys, age)


def curves_of(records: list[Record], x: str, series: Sequence[str], history: bool) -> list[Curve]:
    """One for each experiment and each choice of `series`, and more where records differ in anything else."""
    keys = tuple(key for key in dict.fromkeys(["experiment", *series]) if key != x)
    return [curve for part in grouped_by(records, keys) for curve in _parted(part, keys, x, history)]
