"""A store on disk. docs/results.md gives the layout: points/ has each point's current record, and history/ the rest."""

import contextlib
import errno
import fcntl
import json
import os
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from . import files
from .contents import Contents, Stored
from .errors import BadInput
from .families import Json
from .integrity import Damaged, Place, checksum_of, parse_record


def _raw_records(folder: Path) -> Iterator[tuple[Place, bytes]]:
    """A run that is going on may move a file between the listing and the reading."""
    for pack in sorted(folder.glob("[!.]*.jsonl")):
        with contextlib.suppress(FileNotFoundError):
            for number, line in enumerate(pack.read_bytes().split(b"\n"), start=1):
                if line.strip():
                    yield Place(pack, number), line
    for path in sorted(folder.glob("*/[!.]*.json"), key=str):
        with contextlib.suppress(FileNotFoundError):
            yield Place(path), path.read_bytes()


def _lines_by_file(places: Iterable[Place]) -> dict[Path, set[int | None]]:
    lines: dict[Path, set[int | None]] = defaultdict(set)
    for place in places:
        lines[place.file].add(place.line)
    return lines


def _remove(places: Iterable[Place]) -> None:
    for path, numbers in _lines_by_file(places).items():
        lines = [] if None in numbers else path.read_bytes().split(b"\n")
        rest = b"\n".join(line for number, line in enumerate(lines, start=1) if number not in numbers)
        if rest.strip():
            files.write_text(path, rest.decode(), durable=True)
        else:
            path.unlink()


def _pack(folder: Path, stored: Iterable[Stored]) -> None:
    """The files that records came from go only once every pack is safely written."""
    packs: dict[Path, dict[tuple[str, str], Json]] = defaultdict(dict)
    sources = set()
    for each in stored:
        # A pack keeps its records, so that rewriting it loses none before another pack has them.
        pack = each.place.file if each.place.line else folder / f"{each.record['experiment']}.jsonl"
        packs[pack][each.record["id"], checksum_of(each.record)] = each.record
        sources.add(each.place.file)
    for pack, records in packs.items():
        lines = (json.dumps(records[key], separators=(",", ":")) + "\n" for key in sorted(records))
        files.write_text(pack, "".join(lines), durable=True)
    for path in sources.difference(packs):
        path.unlink()
    for emptied in folder.glob("*/"):
        with contextlib.suppress(OSError):
            emptied.rmdir()


def _is_the_same_skip(old: Json, new: Json) -> bool:
    """Every run decides its skips afresh, and one that is said again adds nothing to the history."""
    return bool(old["status"] == new["status"] == "skipped" and old["reason"] == new["reason"])


class Store:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.points = directory / "points"
        self.history = directory / "history"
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
        """Into points/. What it replaces is safe in the history first."""
        path = self.file_of(record["experiment"], record["id"])
        if old := self.loose_record(record["experiment"], record["id"]):
            if old != record and not _is_the_same_skip(old, record):
                self.archive(old)
        elif path.exists():
            self._set_aside([Place(path)])
        files.write_text(path, json.dumps(record) + "\n", durable=True)

    def archive(self, record: Json) -> None:
        """Into history/, under a name that no other record has, so that jobs and copies never collide."""
        path = self.history / record["experiment"] / f"{record['id']}.{checksum_of(record)[:16]}.json"
        files.write_text(path, json.dumps(record) + "\n", durable=True)

    def loose_record(self, experiment: str, point_id: str) -> Json | None:
        path = self.file_of(experiment, point_id)
        with contextlib.suppress(FileNotFoundError, Damaged):
            return parse_record(path.read_bytes(), Place(path))
        return None

    def read(self) -> Contents:
        found, damaged = [], {}
        for folder in (self.points, self.history):
            for place, raw in _raw_records(folder):
                try:
                    record = parse_record(raw, place)
                    if place.line is None and not place.file.name.startswith(record["id"]):
                        raise Damaged("its id is not its file's name")
                except Damaged as damage:
                    damaged[place] = str(damage)
                else:
                    found.append(Stored(record, place, in_history=folder is self.history))
        return Contents.of(found, damaged)

    def read_and_repair(self) -> Contents:
        """Needs the lock. Sets damaged records aside, and leaves in points/ just the current ones."""
        contents = self.read()
        for folder in (self.points, self.history):
            for path in folder.glob(f"**/.*{files.PARTIAL}"):  # left by a killed writer
                path.unlink()
        if contents.damaged:
            folder = self._set_aside(contents.damaged)
            for place, damage in contents.damaged.items():
                print(f"{place} is damaged ({damage}); set aside in {folder}", file=sys.stderr)
            contents = self.read()
        return self.read() if self._retire_replaced(contents) else contents

    def _retire_replaced(self, contents: Contents) -> bool:
        """Whether anything moved. Each record has its new place before it loses the old one."""
        vacated = set()
        for point_id in contents.records:
            current, *rest = contents.stored[point_id]
            for each in (each for each in rest if not each.in_history):
                if each.record != current.record and not _is_the_same_skip(each.record, current.record):
                    self.archive(each.record)
                vacated.add(each.place)
            if current.in_history:
                self.write(current.record)
                vacated.discard(Place(self.file_of(current.record["experiment"], point_id)))
                vacated.add(current.place)
        _remove(vacated)
        return bool(vacated)

    def _set_aside(self, places: Collection[Place]) -> Path:
        folder = self.directory / "damaged"
        folder.mkdir(exist_ok=True)
        for path, numbers in _lines_by_file(places).items():
            lines = enumerate(path.read_bytes().split(b"\n"), start=1)
            bad = b"\n".join(line for number, line in lines if None in numbers or number in numbers)
            (folder / f"{path.name}.{time.time_ns()}").write_bytes(bad)
        _remove(places)
        return folder

    def pack(self, contents: Contents) -> None:
        """Needs the lock, and what `read_and_repair` returned."""
        _pack(self.points, (each for each in contents.everything() if not each.in_history))
        _pack(self.history, (each for each in contents.everything() if each.in_history))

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
