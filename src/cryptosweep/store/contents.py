"""What a store holds, and the one rule that picks a point's current record among all that it has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .families import Json
from .integrity import Place, checksum_of
from .staleness import is_stale

#: The scheme ran to its end and was checked. Only a later one of these replaces such a record.
ANSWERED = ("ok", "wrong")


@dataclass(frozen=True)
class Stored:
    record: Json
    place: Place
    in_history: bool = False


def _started(record: Json) -> str:
    """In UTC and of fixed width, so the order of the texts is that of the times."""
    return str(record["provenance"].get("started") or "")


def _precedence(stored: Stored) -> tuple[bool, str, bool, str, bool]:
    """The checksum breaks ties, so that the order in which stores are joined never matters."""
    record = stored.record
    checksum = record.get("checksum") or checksum_of(record)
    return record["status"] in ANSWERED, _started(record), record["status"] == "wrong", checksum, not stored.in_history


def machine_of(record: Json) -> str:
    """Its hardware and not its host, because a cluster's nodes are alike. Empty if the driver never answered."""
    return " with ".join(str(record["provenance"][part]) for part in ("cpu", "gpu") if record["provenance"].get(part))


def is_timed(record: Json) -> bool:
    return any(metric["unit"] == "s" for metric in record["metrics"].values())


def cpu_models(records: Iterable[Json]) -> set[str]:
    """Those that a time was measured on."""
    return {str(record["provenance"].get("cpu")) for record in records if is_timed(record)}


@dataclass
class Contents:
    records: dict[str, Json] = field(default_factory=dict)  #: the current one of each point
    damaged: dict[Place, str] = field(default_factory=dict)
    stored: dict[str, list[Stored]] = field(default_factory=dict)  #: all of a point's records, the current first

    @classmethod
    def of(cls, found: Iterable[Stored], damaged: dict[Place, str]) -> "Contents":
        """A point that is only in the history has no current record: it was deleted, or set aside as damaged."""
        stored: dict[str, list[Stored]] = defaultdict(list)
        for each in found:
            stored[each.record["id"]].append(each)
        for rivals in stored.values():
            if len(rivals) > 1:
                rivals.sort(key=_precedence, reverse=True)
        current = {key: own[0].record for key, own in stored.items() if not all(each.in_history for each in own)}
        return cls(current, damaged, dict(stored))

    def everything(self) -> Iterator[Stored]:
        return (each for own in self.stored.values() for each in own)

    def records_of(self, point_id: str) -> list[Json]:
        return [each.record for each in self.stored.get(point_id, ())]

    def place_of(self, record: Json) -> Place:
        return next(each.place for each in self.stored[record["id"]] if each.record is record)

    def of_run(self, point_id: str, run: str) -> Json | None:
        """What that run found, whether or not it became the current record."""
        return next((each for each in self.records_of(point_id) if each["provenance"].get("run") == run), None)

    def later_attempt(self, point_id: str, with_skips: bool = False) -> Json | None:
        """The last one that gave no answer, if it came after the current record."""
        current = self.records[point_id]
        later = (each for each in self.records_of(point_id) if _started(each) > _started(current))
        return max((each for each in later if with_skips or each["status"] != "skipped"), key=_started, default=None)

    def outcome(self, point_id: str, with_skips: bool = False) -> Json | None:
        """How the point stands. A stale good record must not vouch for a later build that gave no answer."""
        current = self.records.get(point_id)
        later = current and self.later_attempt(point_id, with_skips)
        if (
            current
            and later
            and later["provenance"].get("build") != current["provenance"].get("build")
            and is_stale(current)
        ):
            return later
        return current

    def outcomes(self, with_skips: bool = False) -> list[Json]:
        return [self.outcome(point_id, with_skips) or record for point_id, record in self.records.items()]

    def of_other_machines(self) -> list[Json]:
        """For each point, the latest times or wrong answer of every machine but its current record's."""
        found = []
        for point_id, current in self.records.items():
            telling = [each for each in self.records_of(point_id) if is_timed(each) or each["status"] == "wrong"]
            latest = {machine_of(each): each for each in reversed(telling)}
            found += [record for machine, record in latest.items() if machine != machine_of(current)]
        return found
