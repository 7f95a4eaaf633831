"""A store on disk. docs/results.md gives the layout: points/ has each point's current record, and history/ the rest."""

import contextlib
import errno
import os
import socket
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from .. import files
from ..model.errors import BadInput
from ..model.record import Record
from .contents import Contents, Entry
from .integrity import Damaged, NewerFormat, Place, checksum_of, parse_record, sealed, stored_form, to_json
from .scan import Excerpt, scan

DEFAULT_STORE = Path("results/local")


def identity_of(entry: Entry) -> str:
    """The checksum that the record has, or would have. Two records are the same only if this is."""
    return entry.record.checksum or checksum_of(entry.text)


def _write(path: Path, entry: Entry) -> None:
    """From the text, so that fields which this release does not know are kept."""
    files.write_text(path, stored_form(entry.text) + "\n", durable=True)


def _read_loose(path: Path) -> Entry | None:
    try:
        text = path.read_bytes()
        return Entry.of(parse_record(text), text, str(path))
    except (FileNotFoundError, Damaged):
        return None
    except NewerFormat as error:
        raise error.at(Place(path)) from None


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


def _pack(folder: Path, entries: Iterable[Entry]) -> None:
    """The files that records came from go only once every pack is safely written."""
    packs: dict[str, dict[tuple[str, str], bytes]] = defaultdict(dict)
    sources = set()
    for entry in entries:
        # A pack keeps its records, so that rewriting it loses none before another pack has them.
        pack = entry.file if entry.line else f"{folder}/{entry.facts.experiment}.jsonl"
        packs[pack][entry.id, identity_of(entry)] = entry.text
        sources.add(entry.file)
    for pack, texts in packs.items():
        with files.replacing(Path(pack), durable=True) as file:
            file.writelines(stored_form(texts[key], compact=True) + "\n" for key in sorted(texts))
    for source in sources.difference(packs):
        os.unlink(source)
    for emptied in folder.glob("*/"):
        with contextlib.suppress(OSError):
            emptied.rmdir()


def _adds_to_history(replaced: Entry, current: Entry) -> bool:
    """Every run decides its skips afresh, and one that is said again adds nothing."""
    if replaced.facts.status == current.facts.status == "skipped":
        return replaced.record.reason != current.record.reason
    return identity_of(replaced) != identity_of(current)


class Store:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.points = directory / "points"
        self.history = directory / "history"
        self.logs = directory / "logs"
        self.work = directory / ".work"
        self.attempts = self.work / "attempts"

    @classmethod
    def existing(cls, directory: Path) -> "Store":
        store = cls(directory)
        if not (store.points.is_dir() or store.work.is_dir()):
            raise BadInput(f"{directory} is not a store: it has no points folder")
        return store

    def file_of(self, experiment: str, point_id: str) -> Path:
        return self.points / experiment / f"{point_id}.json"

    def log_of(self, experiment: str, point_id: str) -> Path:
        return self.logs / experiment / f"{point_id}.log"

    def _attempt_of(self, point_id: str) -> Path:
        """A copy of the last record that `add` sent to the history, where finding it would take a long listing."""
        return self.attempts / f"{point_id}.json"

    def add(self, record: Record) -> None:
        """Seals and stores a new record. Jobs may add different points at once, since each point has its own files.

        Packs are not read. A record that a packed one outranks is never current, and the next repair moves it.
        """
        record = sealed(record)
        path = self.file_of(record.experiment, record.id)
        new, old = Entry.of(record, to_json(record).encode(), str(path)), _read_loose(path)
        if old and old.precedence() > new.precedence():
            self.archive(new)
            _write(self._attempt_of(record.id), new)
        else:
            self.make_current(new)

    def record_of_run(self, experiment: str, point_id: str, run: str) -> Record | None:
        """What that run added, if no repair has moved it since."""
        for path in (self.file_of(experiment, point_id), self._attempt_of(point_id)):
            if (entry := _read_loose(path)) and entry.facts.run == run:
                return entry.record
        return None

    def make_current(self, entry: Entry) -> None:
        """Into points/. What it replaces is safe in the history first."""
        path = self.file_of(entry.facts.experiment, entry.id)
        if old := _read_loose(path):
            if _adds_to_history(old, entry):
                self.archive(old)
        elif path.exists():
            self._set_aside([Place(path)])
        _write(path, entry)

    def archive(self, entry: Entry) -> None:
        """Into history/, under a name that no other record has, so that jobs and copies never collide."""
        _write(self.history / entry.facts.experiment / f"{entry.id}.{identity_of(entry)[:16]}.json", entry)

    def read(self, excerpt: Excerpt | None = None) -> Contents:
        return scan([self.directory], excerpt)[0]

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
        for point_id in contents.current:
            current, *rest = contents.entries[point_id]
            for entry in rest:
                if not entry.in_history:
                    if _adds_to_history(entry, current):
                        self.archive(entry)
                    vacated.add(entry.place)
            if current.in_history:
                self.make_current(current)
                vacated.discard(Place(self.file_of(current.facts.experiment, point_id)))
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
        _pack(self.points, (entry for entry in contents.everything() if not entry.in_history))
        _pack(self.history, (entry for entry in contents.everything() if entry.in_history))

    def lock(self) -> None:
        """Held until this process ends, however it ends.

        A POSIX lock works over NFS. Unlike flock's, no child inherits it, and `holder` can test it without taking it.
        """
        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(self.directory / ".lock", os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            raise BadInput(f"cannot use {self.directory} as a store: {error.strerror}") from None
        try:
            os.lockf(descriptor, os.F_TLOCK, 0)
        except OSError as error:
            os.close(descriptor)
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise BadInput(f"{self.directory} is in use by another run ({self.holder()})") from None
            raise BadInput(f"cannot lock {self.directory} ({error.strerror}); choose another --out") from None
        os.ftruncate(descriptor, 0)
        os.write(descriptor, f"process {os.getpid()} on {socket.gethostname()}\n".encode())

    def holder(self) -> str | None:
        """Who has the lock. Not for the holder to call: closing the file would release it."""
        with contextlib.suppress(OSError), (self.directory / ".lock").open("rb") as file:
            try:
                os.lockf(file.fileno(), os.F_TEST, 0)
            except OSError:
                return file.read().decode(errors="replace").strip()
        return None
