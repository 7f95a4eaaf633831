"""Tells a record from damaged bytes: by its form, and by its checksum, id and medians."""

import hashlib
import json
import math
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from .errors import BadInput
from .families import Json, experiments
from .points import beyond_defaults, point_id

FORMAT = 1
FINE = ("ok", "skipped")
STATUSES = (*FINE, "wrong", "timeout", "out-of-memory", "failed")
_FIELDS = {"id": str, "experiment": str, "params": dict, "derived": dict, "metrics": dict}
_FIELDS |= {"digests": dict, "security": dict, "provenance": dict}


class Damaged(Exception):
    """These bytes are not a record as it was written."""


@dataclass(frozen=True)
class Place:
    file: Path
    line: int | None = None  #: in a packed file

    def __str__(self) -> str:
        return str(self.file) if self.line is None else f"{self.file}:{self.line}"


def _whole_as_integer(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number


def checksum_of(record: Json) -> str:
    """Of all the other fields. Tools that reorder keys, or write 600.0 as 600, leave it the same."""
    fields = json.dumps({name: value for name, value in record.items() if name != "checksum"})
    canonical = json.dumps(json.loads(fields, parse_float=_whole_as_integer), sort_keys=True)
    return hashlib.sha256(canonical.encode()).hexdigest()


def sealed(record: Json) -> Json:
    return record | {"checksum": checksum_of(record)}


def _is_number(value: object) -> bool:
    return type(value) is int or (isinstance(value, float) and math.isfinite(value))


def _check_form(record: Json) -> None:
    for name, kind in _FIELDS.items():
        if not isinstance(record.get(name), kind):
            raise Damaged(f"its {name} is missing")
    if not all(re.fullmatch(r"[^./\0][^/\0]*", record[name]) for name in ("id", "experiment")):
        raise Damaged("its id or experiment cannot name a file")
    if record.get("status") not in STATUSES or not {"reason", "output"} <= record.keys():
        raise Damaged("its status is missing")
    if any(isinstance(value, list | dict) for value in record["params"].values()):
        raise Damaged("a parameter is not a single value")
    if not isinstance(record["provenance"].get("inputs", {}), dict):
        raise Damaged("its inputs are missing")
    for name, metric in record["metrics"].items():
        is_whole = isinstance(metric, dict) and {"value", "unit", "basis"} <= metric.keys()
        samples = metric.get("samples", []) if is_whole else None
        if not isinstance(samples, list) or not all(map(_is_number, [metric["value"], *samples])):
            raise Damaged(f"its metric {name} is incomplete")


def _check_medians(record: Json) -> None:
    for name, metric in record["metrics"].items():
        if metric.get("samples") and not math.isclose(metric["value"], statistics.median(metric["samples"])):
            raise Damaged(f"its {name} is not the median of its samples")


def _check_id(record: Json) -> None:
    """An id leaves the defaults out, so only a known experiment's can be worked out again."""
    if (experiment := experiments().get(record["experiment"])) is None:
        return
    given = beyond_defaults(experiment, record["params"])
    for name, value in given.items():
        if type(value) is int and experiment.parameters.get(name, {}).get("type") == "real":
            given[name] = float(value)
    if point_id(experiment, given, record["provenance"].get("inputs", {})) != record["id"]:
        raise Damaged("its parameters do not give its id")


def parse_record(raw: bytes, place: Place) -> Json:
    try:
        record = json.loads(raw)
    except (ValueError, RecursionError):
        raise Damaged("it is not valid JSON") from None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise Damaged("it has no format number")
    if record["format"] > FORMAT:
        raise BadInput(
            f"{place} has record format {record['format']}, which is newer than this release's "
            f"{FORMAT}; upgrade cryptosweep. The store is untouched"
        )
    _check_form(record)
    _check_medians(record)
    if "checksum" not in record:
        _check_id(record)
    elif record["checksum"] != checksum_of(record):  # which covers the id, even if a family's defaults have changed
        raise Damaged("it does not match its checksum")
    return record
