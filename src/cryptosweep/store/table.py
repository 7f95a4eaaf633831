"""A store as a tidy table, with parameters as columns and a row a metric: DIR/measurements.csv, or a DataFrame."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING

from msgspec import structs

from .. import files
from ..families import with_defaults
from ..model.errors import BadInput, warn
from ..model.experiment import Value, format_value
from ..model.record import Record
from ..model.security import Security
from .contents import Contents
from .labels import corrected
from .reading import machine_notice
from .store import Store

if TYPE_CHECKING:
    import pandas

MEASUREMENTS = "measurements.csv"

#: `cpu` is the CPU's model, and `interval` may be a parameter, so those fields' columns have longer names.
_SAMPLING_DTYPES = {"interval_low": "float64", "interval_high": "float64", "quality": "string", "retaken": "Int64"}
_SAMPLING_DTYPES |= dict.fromkeys(("first", "cpu_time", "cycles", "instructions"), "float64") | {"includes": "string"}
_METRIC_COLUMNS = ("metric", "value", "unit", "basis", "samples", "least", "most", *_SAMPLING_DTYPES)
_ORIGIN_COLUMNS = ("backend_used", "cpu", "host", "build", "commit", "started", "current", "stale")
_SECURITY_COLUMNS = tuple(f"security_{name}" for name in Security.__struct_fields__)
#: Also as a spreadsheet saves it again.
_OWN_HEADER = re.compile(rb"\W*experiment\W+id\W")
#: Where a store has no value to tell by.
_DTYPES = (
    dict.fromkeys(("value", "least", "most", "security_bits"), "float64") | {"samples": "Int64"} | _SAMPLING_DTYPES
)
_DTYPES |= dict.fromkeys(("current", "stale", "security_post_quantum", "security_hides_function"), "boolean")

Cells = Sequence[Value]


def _metric_cells(record: Record, escape: Callable[[str], Value]) -> Iterator[Cells]:
    for name, metric in record.metrics.items():
        samples = metric.samples
        yield (
            *(escape(name), metric.value, escape(metric.unit), metric.basis),
            *((len(samples), min(samples), max(samples)) if samples else (None, None, None)),
            *(metric.interval or (None, None)),
            *(record.quality_of(metric), metric.retaken, metric.first, metric.cpu, metric.cycles, metric.instructions),
            escape(" and ".join(metric.includes)) if metric.includes else None,
        )


class _Table:
    """The current records, then the failures behind stale ones, and then other machines' records."""

    def __init__(self, contents: Contents) -> None:
        self.current = contents.current
        failures = [entry for key in self.current if (entry := contents.outcome_entry(key)) is not self.current[key]]
        self.entries = [*self.current.values(), *failures, *contents.of_other_machines()]
        self.parameters: dict[str, object] = {}
        self.derived: dict[str, object] = {}
        for record in (entry.record for entry in self.entries):
            self.parameters |= with_defaults(record.experiment, record.params)
            self.derived |= record.derived

    def header(self) -> list[str]:
        """A parameter that has the name of another column is called param_NAME."""
        rest = [*(f"derived_{name}" for name in self.derived), "status", "reason"]
        rest += [*_METRIC_COLUMNS, *_ORIGIN_COLUMNS, *_SECURITY_COLUMNS]
        fixed = {"experiment", "id", "machine", "sample", "sample_value", *rest}
        parameters: list[str] = []
        for name in self.parameters:
            column = name
            while column in fixed or column in parameters or (column != name and column in self.parameters):
                column = f"param_{column}"
            parameters.append(column)
        return ["experiment", "id", *parameters, *rest]

    def blocks(self, escape: Callable[[str], Value] = str) -> Iterator[tuple[Cells, list[Cells], Cells]]:
        """For each record: the cells that start its rows, those of each metric, and those that end its rows.

        `escape` is for the texts among the metrics' cells.
        """
        for entry in self.entries:
            record = corrected(entry.record)
            point = record.experiment, record.id, *map(record.params.get, self.parameters)
            # A point without numbers keeps a row, so that nothing vanishes from the table.
            metrics = list(_metric_cells(record, escape)) or [(None,) * len(_METRIC_COLUMNS)]
            origin = record.provenance
            facts = origin.backend, origin.cpu, origin.host, origin.build, origin.commit, origin.started
            yield (
                (*point, *map(record.derived.get, self.derived), record.status, record.reason),
                metrics,
                (*facts, entry is self.current[entry.id], entry.facts.is_stale, *structs.astuple(record.security)),
            )

    def samples(self) -> list[Sequence[float]]:
        """Those of each row."""
        of_records = ([metric.samples for metric in corrected(entry.record).metrics.values()] for entry in self.entries)
        return [samples for own in of_records for samples in own or [()]]


def _csv_lines(table: _Table) -> Iterator[str]:
    """A record's own cells are quoted once, and not again for each of its metrics."""
    line_of = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow  # it returns what `write` does
    yield line_of(map(files.escape_formula, table.header()))
    for start, metrics, end in table.blocks(files.escape_formula):
        before, after = (line_of(files.escape_formula(format_value(cell)) for cell in cells) for cells in (start, end))
        for metric in metrics:
            yield f"{before[:-1]},{line_of(metric)[:-1]},{after}"


def write_measurements(path: Path, contents: Contents) -> None:
    with files.replacing(path) as file:
        file.writelines(_csv_lines(_Table(contents)))


def require_room_for_store(store: Store) -> None:
    """The folder may hold the user's own files under the names that a store takes."""
    taken = None
    if not store.points.exists() and any(store.history.glob("*")) and not store.read().entries:
        taken = store.history
    if (table := store.directory / MEASUREMENTS).exists():
        with table.open("rb") as file:
            if not _OWN_HEADER.match(file.readline()):
                taken = table
    if taken:
        raise BadInput(f"{taken} was not made by cryptosweep; move it, or choose another folder")


def _dtype(name: str, cells: Cells) -> str:
    """The usual type for these cells, or object where that would lose a digit or turn a number into text."""
    kinds = set(map(type, cells)) - {type(None)}
    largest = max((abs(cell) for cell in cells if type(cell) is int), default=0)
    if kinds == {int} and largest < 2**63 and _DTYPES.get(name) != "float64":
        return "Int64"
    if kinds and kinds <= {int, float} and largest <= 2**53:
        return "float64"
    if not kinds:
        return _DTYPES.get(name, "object")
    return "boolean" if kinds == {bool} else "string" if kinds == {str} else "object"


def _with_a_row_a_sample(table: "pandas.DataFrame", samples: list[Sequence[float]]) -> "pandas.DataFrame":
    """`samples` has each row's. A row without any stays one row."""
    import pandas

    values = pandas.Series(samples, dtype=object).explode().astype("float64")
    numbers = (values.groupby(level=0).cumcount() + 1).astype("Int64").where(values.notna())
    table, place = table.take(values.index), table.columns.get_loc("value")
    table.insert(place, "sample", numbers)
    table.insert(place + 1, "sample_value", values)
    return table.reset_index(drop=True)


def frame(directory: Path | str, samples: bool = False) -> "pandas.DataFrame":
    """The rows and columns of measurements.csv, and `machine`. It only reads, and warns of each damaged record."""
    import pandas

    contents = Store.existing(Path(directory).expanduser()).read()
    for place, damage in contents.damaged.items():
        warnings.warn(f"{place} is damaged ({damage}), and left out", stacklevel=3)
    if notice := machine_notice(contents):
        warn(notice)
    table = _Table(contents)
    header = [*table.header(), "machine"]
    records: list[Cells] = []
    metrics: list[Cells] = []
    owners: list[int] = []
    for entry, (start, own, end) in zip(table.entries, table.blocks(), strict=True):
        owners += [len(records)] * len(own)
        records.append((*start, *end, entry.facts.machine or None))
        metrics += own

    def typed(names: Sequence[str], rows: list[Cells]) -> pandas.DataFrame:
        columns = {name: [row[index] for row in rows] for index, name in enumerate(names)}
        return pandas.DataFrame({name: pandas.Series(own, dtype=_dtype(name, own)) for name, own in columns.items()})

    of_records = typed([name for name in header if name not in _METRIC_COLUMNS], records).take(owners)
    whole = of_records.reset_index(drop=True).join(typed(_METRIC_COLUMNS, metrics))[header]
    return _with_a_row_a_sample(whole, table.samples()) if samples else whole
