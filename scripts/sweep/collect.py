"""DIR/measurements.csv: parameters as columns, a row a metric."""

from collections.abc import Iterator

from . import files
from .families import Json
from .points import text_of
from .store import Store

_PROVENANCE = ("cpu", "host", "build", "commit", "started")
_NO_METRIC: Json = {"": {"value": "", "unit": "", "basis": ""}}


def _rows(records: list[Json]) -> Iterator[list[object]]:
    parameters = list({name: None for record in records for name in record["params"]})
    derived = list({name: None for record in records for name in record["derived"]})
    header = ["experiment", "id", *parameters, *(f"derived_{name}" for name in derived)]
    header += ["status", "reason", "metric", "value", "unit", "basis", "samples", "least", "most"]
    yield [files.inert(name) for name in (*header, "backend_used", *_PROVENANCE)]
    for record in records:
        point = [record["experiment"], record["id"], *map(record["params"].get, parameters)]
        point += [*map(record["derived"].get, derived), record["status"], record["reason"]]
        before = [files.inert(text_of(cell)) for cell in point]
        after = [files.inert(record["provenance"].get(name)) for name in ("backend", *_PROVENANCE)]
        # A point without numbers keeps a row, so that nothing vanishes from the table.
        for name, metric in (record["metrics"] or _NO_METRIC).items():
            samples = metric.get("samples")
            spread = (len(samples), min(samples), max(samples)) if samples else ("", "", "")
            measured = (name, metric["value"], metric["unit"], metric["basis"])
            yield [*before, *map(files.inert, measured), *spread, *after]


def write_measurements(store: Store, records: list[Json]) -> None:
    files.write_csv(store.directory / "measurements.csv", _rows(records))
