"""What a store holds, and the one rule that picks a point's current record among all that it has."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from ..model.record import Record, Status
from .integrity import Place, from_json
from .labels import corrected
from .staleness import is_other_build, names_program


class Facts(Struct, frozen=True, gc=False, cache_hash=True):
    """What many records of a sweep have in common. They share one such object, which keeps a large store small."""

    experiment: str
    status: Status
    is_complete: bool
    is_timed: bool
    is_disturbed: bool
    has_program: bool
    build: str | None
    run: str | None
    host: str | None
    machine: str

    @property
    def is_stale(self) -> bool:
        return self.status != "skipped" and is_other_build(self.build, self.experiment, self.has_program)


_shared_facts = functools.lru_cache(maxsize=1000)(Facts)


class Entry(Struct, gc=False):
    """A stored record that has passed its checks. It stays text until it is needed."""

    id: str
    started: str
    fingerprint: str  #: the checksum, or else a hash of the metrics' values, which is the same in every process
    facts: Facts
    file: str
    line: int | None
    in_history: bool
    text: bytes  #: empty if the reader was told to keep an excerpt instead, and then there is no `record`
    excerpt: object = None

    @classmethod
    def of(cls, record: Record, text: bytes, file: str, line: int | None = None, in_history: bool = False) -> "Entry":
        origin = record.provenance
        facts = _shared_facts(
            *(record.experiment, record.status, record.is_complete, record.is_timed, record.is_disturbed),
            *(names_program(record), origin.build, origin.run, origin.host, origin.machine),
        )
        fingerprint = record.checksum or str(hash(frozenset([each.value for each in record.metrics.values()])))
        return cls(record.id, origin.started, fingerprint, facts, file, line, in_history, text)

    @property
    def record(self) -> Record:
        return from_json(self.text)

    @property
    def place(self) -> Place:
        return Place(Path(self.file), self.line)

    def precedence(self) -> tuple[bool, str, bool, str, bool]:
        """The fingerprint breaks ties, so that the order in which stores are joined never matters."""
        return self.facts.is_complete, self.started, self.facts.status == "wrong", self.fingerprint, not self.in_history


def cpu_models(records: Iterable[Record]) -> set[str]:
    """Those that a time was measured on."""
    return {str(record.provenance.cpu) for record in records if record.is_timed}


class Contents:
    """A snapshot. A point that is only in the history has no current record: it was deleted, or set aside."""

    def __init__(self, entries: Iterable[Entry] = (), damaged: dict[Place, str] | None = None) -> None:
        self.damaged = damaged or {}
        self.entries: dict[str, list[Entry]] = {}  #: all of a point's, the current first
        for entry in entries:
            self.entries.setdefault(entry.id, []).append(entry)
        self.current: dict[str, Entry] = {}
        for point_id, own in self.entries.items():
            if len(own) > 1:
                own.sort(key=Entry.precedence, reverse=True)
            if not own[0].in_history or not all(entry.in_history for entry in own):
                self.current[point_id] = own[0]
        self._shown: dict[str, Record] = {}

    def shown(self, entry: Entry) -> Record:
        """Its corrected record. A current one is decoded once, so that a report's figures and tables share it."""
        if entry is not self.current.get(entry.id):
            return corrected(entry.record)
        if entry.id not in self._shown:
            self._shown[entry.id] = corrected(entry.record)
        return self._shown[entry.id]

    @functools.cached_property
    def records(self) -> dict[str, Record]:
        """The current one of each point. This decodes them all; `current[id].record` decodes one."""
        return {point_id: entry.record for point_id, entry in self.current.items()}

    def everything(self) -> Iterator[Entry]:
        return (entry for own in self.entries.values() for entry in own)

    def place_of(self, record: Record) -> Place:
        return next(entry.place for entry in self.entries[record.id] if entry.text and entry.record == record)

    def of_run(self, point_id: str, run: str) -> Record | None:
        """What that run found, whether or not it became the current record."""
        return next((entry.record for entry in self.entries.get(point_id, ()) if entry.facts.run == run), None)

    def later_attempt(self, point_id: str, with_skips: bool = False) -> Entry | None:
        """The last one that gave no answer, if it came after the current record."""
        own = self.entries[point_id]
        if len(own) == 1:
            return None
        later = (entry for entry in own if entry.started > own[0].started)
        later = (entry for entry in later if with_skips or entry.facts.status != "skipped")
        return max(later, key=lambda entry: entry.started, default=None)

    def outcome_entry(self, point_id: str, with_skips: bool = False) -> Entry:
        """How the point stands. A stale good record must not vouch for a later build that gave no answer."""
        current, later = self.current[point_id], self.later_attempt(point_id, with_skips)
        return later if later and later.facts.build != current.facts.build and current.facts.is_stale else current

    def outcome(self, point_id: str) -> Record | None:
        return self.outcome_entry(point_id).record if point_id in self.current else None

    def outcomes(self) -> list[Record]:
        return [self.outcome_entry(point_id).record for point_id in self.current]

    def of_other_machines(self) -> list[Entry]:
        """For each point, the latest times or wrong answer of every machine but its current record's."""
        found = []
        for point_id, own in self.entries.items():
            if len(own) > 1 and point_id in self.current:
                measured = [entry for entry in own if entry.facts.is_timed or entry.facts.status == "wrong"]
                latest = {entry.facts.machine: entry for entry in reversed(measured)}
                found += [entry for machine, entry in latest.items() if machine != own[0].facts.machine]
        return found
