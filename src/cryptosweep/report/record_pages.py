"""Where a number leads: its record, and the command that repeats it."""

import itertools
import json
import shlex
import sys
from typing import Any

from markupsafe import Markup

from ..locations import PROGRAM
from ..model.record import RankCores, Record
from ..store.commands import command_of, options_of
from ..store.contents import Contents, Entry
from ..store.integrity import to_json
from ..store.labels import renames_of
from .site import link_to_anchor

#: Of any one text on a page, in characters.
MAX_TEXT_LENGTH = 10_000
_ABRIDGED_LENGTH = 8
_CHARACTERS_OF_AN_ENTRY = 40


def _ranges(numbers: list[int]) -> str:
    """Such as 0-3, 8."""
    runs = itertools.groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    ends = [[number for _, number in run] for _, run in runs]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in ends)


def _text_of_rank(own: RankCores) -> str:
    groups: dict[tuple[int, str], list[int]] = {}
    for cpu, socket, kind in zip(own.cpus, own.sockets, own.kinds or itertools.repeat(""), strict=False):
        groups.setdefault((socket, kind), []).append(cpu)
    places = [
        f"{kind} {'CPU' if len(cpus) == 1 else 'CPUs'} {_ranges(cpus)} of socket {socket}".strip()
        for (socket, kind), cpus in groups.items()
    ]
    return f"on {own.node}, {'pinned to' if own.pinned else 'not pinned, sharing'} {' and '.join(places)}"


def lines_of_cores(record: Record) -> list[str]:
    """A sentence for each rank."""
    ranks = record.provenance.cores
    return [f"{f'Rank {i} ran' if len(ranks) > 1 else 'Ran'} {_text_of_rank(own)}." for i, own in enumerate(ranks)]


def lines_of_times(record: Record) -> list[str]:
    """What a reader should know before trusting its times."""
    disturbed = [name for name, metric in record.metrics.items() if record.quality_of(metric) == "disturbed"]
    lines = [f"Disturbed: {', '.join(disturbed)}."] if disturbed else []
    renamed = [f"{new} as {old}" for old, new in renames_of(record).items() if new in record.metrics]
    return lines + [f"Its times have today's names here. It stores {', '.join(renamed)}."] * bool(renamed)


def _abridged(value: object, length: int) -> object:
    """With at most that many entries in each list, and texts in proportion."""
    if isinstance(value, dict):
        return {name: _abridged(each, length) for name, each in value.items()}
    if isinstance(value, list | tuple):
        rest = [f"... and {len(value) - length:,} more"] if len(value) > length else []
        return [_abridged(each, length) for each in value[:length]] + rest
    if isinstance(value, str) and len(value) > (kept := _CHARACTERS_OF_AN_ENTRY * length):
        return f"{value[:kept]}... and {len(value) - kept:,} more characters"
    return value


def _as_lines(fields: dict[str, Any], length: int) -> str:
    """JSON, with a line for each field and each metric."""
    texts = {name: json.dumps(_abridged(value, length)) for name, value in fields.items()}
    if metrics := fields["metrics"]:
        lines = (f"  {json.dumps(name)}: {json.dumps(_abridged(each, length))}" for name, each in metrics.items())
        texts["metrics"] = "{\n" + ",\n".join(lines) + "}"
    return "{" + ",\n".join(f'"{name}": {text}' for name, text in texts.items()) + "}"


def text_of_record(record: Record) -> tuple[str, bool]:
    """And whether that is all of it. The checksum is of the stored form, and so is left out."""
    fields = json.loads(to_json(record))
    fields.pop("checksum", None)
    text = _as_lines(fields, sys.maxsize)
    if len(text) <= MAX_TEXT_LENGTH:
        return text, True
    return _as_lines(fields, _ABRIDGED_LENGTH), False


class RecordLinks:
    """Remembers the records that the pages link to, since each of those needs an entry.

    A point may have several: a figure over the history shows earlier ones, and a failure may follow a good record.
    """

    def __init__(self, current: dict[str, Record], contents: Contents) -> None:
        self._current, self._contents = current, contents
        self.linked: dict[str, Record] = {}  #: by their anchors

    def _entry_of(self, record: Record) -> tuple[int, Entry]:
        """With its place among its point's records, of which the current one is the first."""
        own = self._contents.entries[record.id]
        if len(own) == 1 or record is self._current.get(record.id):
            return 0, own[0]
        alike = (pair for pair in enumerate(own) if pair[1].started == record.provenance.started)
        return next(pair for pair in alike if pair[1].record.checksum == record.checksum)

    def link_to(self, record: Record) -> Markup:
        place, _ = self._entry_of(record)
        anchor = f"record-{record.id}-{place}" if place else f"record-{record.id}"
        self.linked.setdefault(anchor, self._current.get(record.id, record) if place == 0 else record)
        return link_to_anchor(anchor)

    def place_of(self, record: Record) -> str:
        return str(self._entry_of(record)[1].place)

    def command_of(self, record: Record) -> str:
        """One that reads the parameters from the store, if they are too long to show."""
        command = command_of(record)
        if len(command) <= MAX_TEXT_LENGTH:
            return command
        return f"{PROGRAM} one {shlex.join(['--like', self.place_of(record), *options_of(record)])}"
