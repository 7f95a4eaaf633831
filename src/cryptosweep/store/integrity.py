"""A record as JSON, and how it is told from damaged bytes: by its form, and by its checksum, id and medians."""

import hashlib
import json
import math
import re
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import structs

from ..families import experiments
from ..model.errors import BadInput
from ..model.point import point_id
from ..model.record import FORMAT, Record

_RECORD = msgspec.json.Decoder(Record)
_WHOLE_FLOAT = re.compile(rb"\.0(?=[,}\]])")
_FILE_NAMES = re.compile(r"[^./\0][^/\0]*/[^./\0][^/\0]*")
_LEFT_OUT_IF_EMPTY = ("aes_register_bits", "cores", "governor", "probe_seconds", "cpu_seconds", "signal", "disk_full")


class Damaged(Exception):
    """These bytes are not a record as it was written."""


class NewerFormat(BadInput):
    """Its argument is the format's number. The reader adds where it was found."""

    def at(self, place: "Place") -> BadInput:
        return BadInput(
            f"{place} has record format {self}, which is newer than this release's {FORMAT}; upgrade cryptosweep. "
            "The store is untouched"
        )


class Place(NamedTuple):
    file: Path
    line: int | None = None  #: in a packed file

    def __str__(self) -> str:
        return str(self.file) if self.line is None else f"{self.file}:{self.line}"


def to_json(record: Record) -> str:
    """On one line. It has only the fields that this release knows, so a stored record is moved by its text instead."""
    fields = msgspec.to_builtins(record)
    origin = fields["provenance"]
    for owner, name in ((fields, "checksum"), *((origin, name) for name in _LEFT_OUT_IF_EMPTY)):
        if not owner[name]:
            del owner[name]
    return json.dumps(fields)


def from_json(text: bytes) -> Record:
    # msgspec would fill in a missing format, and pass over invalid UTF-8 in a field that it does not know.
    if b'"format"' in text and text.isascii():
        try:
            if (record := _RECORD.decode(text)).format <= FORMAT:
                return record
        except (ValueError, RecursionError):
            pass
    return _from_unusual_json(text)


def _from_unusual_json(text: bytes) -> Record:
    """Unlike msgspec, the json module takes a byte order mark, UTF-16, and the escapes of a path that is not UTF-8."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise Damaged("it is not valid JSON") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("format"), int):
        raise Damaged("it has no format number")
    if fields["format"] > FORMAT:
        raise NewerFormat(fields["format"])
    try:
        record = msgspec.convert(fields, Record)
    except ValueError as error:
        raise Damaged(f"it does not have a record's form: {error}") from None
    numbers = (n for each in record.metrics.values() for n in (each.value, *each.samples, *(each.interval or ())))
    if not all(abs(number) < math.inf for number in numbers):
        raise Damaged("a metric is not a finite number")
    return record


def _whole_as_integer(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number


def checksum_of(text: bytes) -> str:
    """Of all the other fields. Tools that reorder keys, or write 600.0 as 600, leave it the same."""
    fields = json.loads(text, parse_float=_whole_as_integer)
    fields.pop("checksum", None)
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def stored_form(text: bytes, compact: bool = False) -> str:
    """One line. A record with a checksum gets sorted keys, as when it is hashed, which makes it quick to check."""
    fields = json.loads(text)
    if "checksum" in fields:
        return json.dumps(fields, sort_keys=True)
    return json.dumps(fields, separators=(",", ":") if compact else None)


def _checksum_of_stored_form(text: bytes) -> str:
    """Ten times as fast as `checksum_of`. Another layout gives another hash, so only a match tells anything."""
    others = text.partition(b", ")[2].rstrip()  # the checksum is the first key
    return hashlib.sha256(b"{" + _WHOLE_FLOAT.sub(b"", others)).hexdigest()


def sealed(record: Record) -> Record:
    return structs.replace(record, checksum=checksum_of(to_json(record).encode()))


def _check_medians(record: Record) -> None:
    for name, metric in record.metrics.items():
        if metric.samples:
            ordered = sorted(metric.samples)
            middle = len(ordered) // 2
            if not math.isclose(metric.value, (ordered[middle] + ordered[-1 - middle]) / 2):
                raise Damaged(f"its {name} is not the median of its samples")


def _check_id(record: Record) -> None:
    """An id leaves the defaults out, so only a known experiment's can be worked out again."""
    if (experiment := experiments().get(record.experiment)) is None:
        return
    given = experiment.non_default(record.params)
    for name in given.keys() & experiment.real_parameters:
        if type(value := given[name]) is int:
            given[name] = float(value)
    if point_id(record.experiment, given, record.provenance.inputs) != record.id:
        raise Damaged("its parameters do not give its id")


def parse_record(text: bytes) -> Record:
    """Raises Damaged or NewerFormat."""
    record = from_json(text)
    if not _FILE_NAMES.fullmatch(f"{record.experiment}/{record.id}"):
        raise Damaged("its id or experiment cannot name a file")
    _check_medians(record)
    if record.checksum is None:
        _check_id(record)
    # The checksum covers the id, even if a family's defaults have changed.
    elif record.checksum != _checksum_of_stored_form(text) and record.checksum != checksum_of(text):
        raise Damaged("it does not match its checksum")
    return record
