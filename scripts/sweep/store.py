"""A store: DIR/points/<experiment>/<id>.json, or packed, DIR/points/<experiment>.jsonl."""

import contextlib
import errno
import fcntl
import json
import math
import os
import socket
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from . import files
from .errors import BadInput
from .families import Json

FORMAT = 1
FINE = ("ok", "skipped")
STATUSES = (*FINE, "wrong", "timeout", "out-of-memory", "failed")
_FIELDS = {"id": str, "experiment": str, "params": dict, "derived": dict, "metrics": dict}
_FIELDS |= {"digests": dict, "security": dict, "provenance": dict}


class Damaged(Exception):
    """These bytes are not a record."""


@dataclass(frozen=True)
class Place:
    file: Path
    line: int | None = None  #: in a packed file

    def __str__(self) -> str:
        return str(self.file) if self.line is None else f"{self.file}:{self.line}"


@dataclass
class Contents:
    records: dict[str, Json] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)
    damaged: dict[Place, str] = field(default_factory=dict)


def _is_number(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))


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
    for name, kind in _FIELDS.items():
        if not isinstance(record.get(name), kind):
            raise Damaged(f"its {name} is missing")
    if record.get("status") not in STATUSES or not {"reason", "output"} <= record.keys():
        raise Damaged("its status is missing")
    if any(isinstance(value, list | dict) for value in record["params"].values()):
        raise Damaged("a parameter is not a single value")
    for name, metric in record["metrics"].items():
        is_whole = isinstance(metric, dict) and {"value", "unit", "basis"} <= metric.keys()
        if not is_whole or not _is_number(metric["value"]):
            raise Damaged(f"its metric {name} is incomplete")
    return record


def cpu_models(records: list[Json]) -> set[str]:
    """Those that a time was measured on."""
    return {
        str(record["provenance"].get("cpu"))
        for record in records
        if any(metric["unit"] == "s" for metric in record["metrics"].values())
    }


class Store:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.points = directory / "points"
        self.logs = directory / "logs"

    @classmethod
    def existing(cls, directory: Path) -> "Store":
        if not any((directory / name).is_dir() for name in ("points", ".work")):
            raise BadInput(f"{directory} is not a store: it has no points folder")
        return cls(directory)

    def file_of(self, experiment: str, point_id: str) -> Path:
        return self.points / experiment / f"{point_id}.json"

    def log_of(self, experiment: str, point_id: str) -> Path:
        return self.logs / experiment / f"{point_id}.log"

    def write(self, record: Json) -> None:
        path = self.file_of(record["experiment"], record["id"])
        files.write_text(path, json.dumps(record) + "\n", durable=True)

    def loose_record(self, experiment: str, point_id: str) -> Json | None:
        path = self.file_of(experiment, point_id)
        with contextlib.suppress(FileNotFoundError, Damaged):
            return parse_record(path.read_bytes(), Place(path))
        return None

    def _stored(self) -> Iterator[tuple[Place, bytes]]:
        for pack in sorted(self.points.glob("[!.]*.jsonl")):
            for number, line in enumerate(pack.read_bytes().split(b"\n"), start=1):
                if line.strip():
                    yield Place(pack, number), line
        for path in sorted(self.points.glob("*/[!.]*.json"), key=str):
            yield Place(path), path.read_bytes()

    def read(self) -> Contents:
        """A loose record outranks a packed one, being the later."""
        contents = Contents()
        for place, raw in self._stored():
            try:
                record = parse_record(raw, place)
                if place.line is None and place.file.stem != record["id"]:
                    raise Damaged("its id is not its file's name")
            except Damaged as damage:
                contents.damaged[place] = str(damage)
            else:
                contents.records[record["id"]] = record
                contents.places[record["id"]] = place
        return contents

    def read_and_repair(self) -> Contents:
        """Sets damaged records aside, by name, and drops what killed writers left. Needs the lock."""
        contents = self.read()
        for path in self.points.glob(f"**/.*{files.PARTIAL}"):
            path.unlink()
        if contents.damaged:
            folder = self._set_aside(list(contents.damaged))
            for place, damage in contents.damaged.items():
                print(f"{place} is damaged ({damage}); set aside in {folder}", file=sys.stderr)
        return contents

    def _set_aside(self, places: list[Place]) -> Path:
        folder = self.directory / "damaged"
        folder.mkdir(exist_ok=True)
        for path in {place.file for place in places}:
            kept = folder / f"{path.name}.{time.time_ns()}"
            bad = {place.line for place in places if place.file == path}
            if bad == {None}:
                path.rename(kept)
                continue
            lines = dict(enumerate(path.read_bytes().split(b"\n"), start=1))
            kept.write_bytes(b"\n".join(line for number, line in lines.items() if number in bad))
            good = b"\n".join(line for number, line in lines.items() if number not in bad)
            files.write_text(path, good.decode(), durable=True)
        return folder

    def pack(self, contents: Contents) -> None:
        """Needs the lock. The loose files go only once their pack is safely written."""
        packs: dict[str, list[Json]] = {}
        for _, record in sorted(contents.records.items()):
            place = contents.places[record["id"]]
            packs.setdefault(place.file.stem if place.line else place.file.parent.name, []).append(record)
        for name, records in packs.items():
            lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
            files.write_text(self.points / f"{name}.jsonl", "".join(lines), durable=True)
            for record in records:
                self.file_of(name, record["id"]).unlink(missing_ok=True)
            with contextlib.suppress(OSError):
                (self.points / name).rmdir()

    def lock(self) -> None:
        """Held until this process ends, however it ends. POSIX locks also work over NFS."""
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.directory / ".lock", os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            raise BadInput(f"cannot use {self.directory} as a store: {error.strerror}") from None
        try:
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            holder = os.read(descriptor, 200).decode(errors="replace").strip()
            os.close(descriptor)
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise BadInput(f"{self.directory} is in use by another run ({holder})") from None
            raise BadInput(f"cannot lock {self.directory} ({error.strerror}); choose another --out") from None
        os.ftruncate(descriptor, 0)
        os.write(descriptor, f"process {os.getpid()} on {socket.gethostname()}\n".encode())

    def holder(self) -> str | None:
        """Who has the lock. Not for the holder to call: closing the file would release it."""
        try:
            file = (self.directory / ".lock").open("rb")
        except OSError:
            return None
        with file:
            try:
                os.lockf(file.fileno(), os.F_TEST, 0)
            except OSError:
                return file.read().decode(errors="replace").strip()
        return None
