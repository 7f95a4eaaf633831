"""DIR/measurements.csv: parameters as columns, a row a metric."""

import re
from collections.abc import Iterator
from pathlib import Path

from . import files, security
from .contents import Contents
from .errors import BadInput
from .families import Json
from .points import format_value
from .reading import as_shown
from .staleness import is_stale
from .store import Store

_PROVENANCE = ("cpu", "host", "build", "commit", "started")
#: Also as a spreadsheet saves it again.
_OWN_HEADER = re.compile(rb"\W*experiment\W+id\W")
_NO_METRIC: Json = {"": {"value": "", "unit": "", "basis": ""}}


def _rows(current: list[Json], others: list[Json]) -> Iterator[list[object]]:
    records = [as_shown(record) for record in current + others]
    parameters = list({name: None for record in records for name in record["params"]})
    derived = list({name: None for record in records for name in record["derived"]})
    header = ["experiment", "id", *parameters, *(f"derived_{name}" for name in derived)]
    header += ["status", "reason", "metric", "value", "unit", "basis", "samples", "least", "most"]
    header += ["backend_used", *_PROVENANCE, "current", "stale", *(f"security_{name}" for name in security.FIELDS)]
    yield [files.inert(name) for name in header]
    for number, record in enumerate(records):
        point = [record["experiment"], record["id"], *map(record["params"].get, parameters)]
        point += [*map(record["derived"].get, derived), record["status"], record["reason"]]
        origin = [*map(record["provenance"].get, ("backend", *_PROVENANCE)), number < len(current), is_stale(record)]
        before = [files.inert(format_value(cell)) for cell in point]
        after = [files.inert(format_value(cell)) for cell in (*origin, *map(record["security"].get, security.FIELDS))]
        # A point without numbers keeps a row, so that nothing vanishes from the table.
        for name, metric in (record["metrics"] or _NO_METRIC).items():
            samples = metric.get("samples")
            spread = (len(samples), min(samples), max(samples)) if samples else ("", "", "")
            measured = (name, metric["value"], metric["unit"], metric["basis"])
            yield [*before, *map(files.inert, measured), *spread, *after]


def _path(store: Store) -> Path:
    return store.directory / "measurements.csv"


def require_room_for_store(store: Store) -> None:
    """The folder may hold the user's own files under the names that a store takes."""
    taken = None
    if not store.points.exists() and any(store.history.glob("*")) and not store.read().stored:
        taken = store.history
    if _path(store).exists():
        with _path(store).open("rb") as file:
            if not _OWN_HEADER.match(file.readline()):
                taken = _path(store)
    if taken:
        raise BadInput(f"{taken} was not made by cryptosweep; move it, or choose another folder")


def write_measurements(store: Store, contents: Contents) -> None:
    failures = [record for record in contents.outcomes() if record is not contents.records[record["id"]]]
    files.write_csv(_path(store), _rows(list(contents.records.values()), failures + contents.of_other_machines()))
