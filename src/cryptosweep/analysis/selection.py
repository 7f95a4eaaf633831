"""Which records a view shows, and what each of them has for a key."""

import contextlib
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from msgspec import structs

from ..families import experiments
from ..model import quantities
from ..model.errors import BadInput
from ..model.experiment import SAMPLING_SETTINGS, Value, format_value
from ..model.record import Record
from ..model.views import DERIVED_PREFIX, ORIGIN_KEYS, SECURITY_KEYS, FigureView, TableView
from ..store.contents import Contents, Entry
from ..store.staleness import driver_build_of
from .cells import sampling_rank

#: A key that no user names. It tells apart input files of one name.
INPUTS = "inputs"
#: Their values stand in the order in which they were first measured.
HISTORY_KEYS = ("commit", "build", "started")
_T = TypeVar("_T")

_OWN_KEYS: dict[str, Callable[[Record], Value]] = {
    "experiment": lambda record: record.experiment,
    "machine": lambda record: record.provenance.machine or None,
    "host": lambda record: record.provenance.host,
    "commit": lambda record: record.provenance.commit,
    "build": lambda record: record.provenance.build and driver_build_of(record),
    "started": lambda record: record.provenance.started[:19].replace("T", " "),
    INPUTS: lambda record: " ".join(digest[:8] for _, digest in sorted(record.provenance.inputs.items())) or None,
}


def is_number(value: Value) -> bool:
    return type(value) in (int, float)


def value_of(record: Record, key: str) -> Value:
    """A parameter that was left to the driver has the value that the driver chose, and a file has its name."""
    if key in record.params:
        value = record.params[key]
        if key in record.provenance.inputs and isinstance(value, str):
            return os.path.basename(value)
        return value if is_number(value) else record.derived.get(key, value)
    if key in _OWN_KEYS:
        return _OWN_KEYS[key](record)
    if key in SECURITY_KEYS:
        value = getattr(record.security, SECURITY_KEYS[key])
        return int(value) if isinstance(value, float) else value  # rounded down, as everywhere
    if (name := key.removeprefix(DERIVED_PREFIX)) in record.derived:
        return record.derived[name]
    return record.metrics[key].value if key in record.metrics else None


def grouped(items: Iterable[_T], key: Callable[[_T], object]) -> list[list[_T]]:
    groups: dict[object, list[_T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def grouped_by(records: Iterable[Record], keys: Sequence[str]) -> list[list[Record]]:
    return grouped(records, lambda record: tuple([value_of(record, key) for key in keys]))


def by_experiment(records: Iterable[Record]) -> dict[str, list[Record]]:
    """In the order of their names."""
    return dict(sorted((own[0].experiment, own) for own in grouped(records, lambda record: record.experiment)))


def varies(records: Iterable[Record], key: str) -> bool:
    return len({value_of(record, key) for record in records}) > 1


def varying_parameters(records: Sequence[Record]) -> list[str]:
    """Those that differ among the records that have them, beyond sampling."""
    seen: dict[str, set[Value]] = {}
    for record in records:
        for name, value in record.params.items():
            seen.setdefault(name, set()).add(value)
    return [name for name, values in seen.items() if len(values) > 1 and name not in SAMPLING_SETTINGS]


def _matches(key: str, text: str, value: Value) -> bool:
    if is_number(value):
        with contextlib.suppress(BadInput):
            return text == str(value) or value in (exact := quantities.number(text), float(exact))
        return False
    shown, wanted = format_value(value).casefold(), text.casefold()
    if key == "machine":
        return wanted in shown
    if key in HISTORY_KEYS:  # a whole hash matches the abbreviated one that a record has, too
        wanted = wanted.replace("t", " ") if key == "started" else wanted
        return shown.startswith(wanted) or (key == "commit" and bool(shown) and wanted.startswith(shown))
    return shown == wanted


def _meets(record: Record, key: str, texts: list[str]) -> bool:
    """A parameter may be named by what was given, by what the driver chose, or by its file's name."""
    if key in record.provenance.inputs:
        texts = [os.path.basename(text) for text in texts]
    values = {value_of(record, key), record.params.get(key)} - {None}
    return any(_matches(key, text, value) for text in texts for value in values or [None])


def experiments_with(records: Sequence[Record], name: str) -> set[str]:
    """Those that have the key or metric, even if their records failed before they gave it."""
    names = {record.experiment for record in records}
    if name in _OWN_KEYS or name in SECURITY_KEYS:
        return names
    described = {each for each in names if each in experiments() and name in experiments()[each].metrics}
    having = {record.experiment for record in records if name in record.params or value_of(record, name) is not None}
    return described | having


@dataclass
class Selection:
    records: list[Record]
    #: Sentences on what was left out.
    remarks: list[str]

    def keep(self, names: Collection[str], lacking: str) -> None:
        """Only these experiments, since the others lack something."""
        if others := sorted({record.experiment for record in self.records}.difference(names)):
            listed = ", ".join(others[:8]) + (f" and {len(others) - 8} more" if len(others) > 8 else "")
            self.remarks.append(f"Left out, for having no {lacking}: {listed}.")
            self.records = [record for record in self.records if record.experiment in names]


def _entries(contents: Contents, view: FigureView | TableView, point_ids: Iterable[str]) -> list[Entry]:
    """One record may be in several stores. A skip that was replaced tells nothing of the past."""
    own = [entry for point_id in point_ids for entry in contents.entries.get(point_id, ())]
    if view.history:
        shown = [entry for entry in own if entry.facts.status != "skipped" or entry is contents.current.get(entry.id)]
        return list({(entry.id, entry.started, entry.fingerprint): entry for entry in shown}.values())
    shown = [entry for entry in own if entry is contents.current.get(entry.id)]
    if names_machines(view):
        ids = {entry.id for entry in shown}
        shown += [entry for entry in contents.of_other_machines() if entry.id in ids]
    return shown


def _with_machines(records: list[Record]) -> list[Record]:
    """A point that gave no answer names only its host, and so goes with that host's other records."""
    known = {record.provenance.host: record.provenance for record in records if record.provenance.cpu}

    def placed(record: Record) -> Record:
        if record.provenance.cpu or not known:
            return record
        other = known.get(record.provenance.host) or next(iter(known.values()))
        return structs.replace(record, provenance=structs.replace(record.provenance, cpu=other.cpu, gpu=other.gpu))

    return list(map(placed, records))


def _best_sampled(records: list[Record], keys: Collection[str], history: bool) -> list[Record]:
    """Of the points that differ only in their sampling. No better sampled one hides a wrong answer."""
    ignored = set(SAMPLING_SETTINGS).difference(keys)
    origin = ["machine", "build", *["commit"] * history, *(key for key in ORIGIN_KEYS if key in keys)]

    def subject(record: Record) -> object:
        params = {name: value for name, value in record.params.items() if name not in ignored}
        files = record.provenance.inputs
        return record.experiment, frozenset((params | files).items()), *(value_of(record, key) for key in origin)

    def rank(record: Record) -> tuple[bool, bool, tuple[bool, int], str, str]:
        return record.status == "wrong", record.is_ok, sampling_rank(record), record.provenance.started, record.id

    chosen = []
    for alike in grouped(records, subject):
        best = max(alike, key=rank)
        chosen += [record for record in alike if record.id == best.id]
    return chosen


def _require_match(records: list[Record], key: str, texts: list[str], remarks: list[str]) -> list[Record]:
    kept = [record for record in records if _meets(record, key, texts)]
    if not kept:
        values = sorted({value_of(record, key) for record in records} - {None}, key=partial(Order(records, []).of, key))
        known = ", ".join(format_value(value)[:40] for value in values[:12]) + ", ..." * (len(values) > 12)
        raise BadInput(f"no record has {key}={','.join(texts)}" + (f"; there is {known}" if known else ""))
    if unmet := [text for text in texts if not any(_meets(record, key, [text]) for record in kept)]:
        remarks.append(f"No record has {key}={','.join(unmet)}.")
    return kept


def names_machines(view: FigureView | TableView) -> bool:
    """Such a view shows every machine's latest record of a point, and not only the current one."""
    return bool({"machine", "host"} & {*view.keys, *view.where})


def select(contents: Contents, view: FigureView | TableView, point_ids: Sequence[str] | None) -> Selection:
    """Without `point_ids` it takes from all points."""
    ids = contents.entries if point_ids is None else point_ids
    entries = _entries(contents, view, ids)
    selection = Selection(_with_machines(list(map(contents.shown, entries))), [])
    if not entries:
        raise BadInput("there are no records" if point_ids is None else "the store has none of the sweep's points")
    if absent := len(ids) - len({entry.id for entry in entries}) if point_ids else 0:
        selection.remarks.append(f"The store lacks {absent:,} of the sweep's {quantities.plural(len(ids), 'point')}.")
    named = view.where.get("experiment", [])
    for key, texts in sorted(view.where.items(), key=lambda condition: condition[0] != "experiment"):
        having = experiments_with(selection.records, key)
        if having:
            selection.keep({*having, *named}, key)
        exempt = [record for record in selection.records if record.experiment not in having]
        asked = [record for record in selection.records if record.experiment in having] or selection.records
        selection.records = _require_match(asked, key, texts, selection.remarks) + exempt
    best = _best_sampled(selection.records, view.keys, view.history)
    if passed_over := len(selection.records) - len(best):
        records = quantities.plural(passed_over, "record")
        selection.remarks.append(f"Left out, for differing from another only in repeats or precision: {records}.")
    selection.records = best
    if not view.history:
        selection.remarks += _later_failures(contents, selection.records)
        if {*view.keys, *view.where}.intersection(HISTORY_KEYS):
            selection.remarks.append("These are the current records only; the history has those that they replaced.")
    return selection


def _later_failures(contents: Contents, records: list[Record]) -> list[str]:
    """A stale good record stays current when a newer build fails at its point."""
    failed = [each.id for each in records if contents.outcome_entry(each.id) is not contents.current[each.id]]
    points = quantities.plural(len(set(failed)), "point")
    return [f"A later build failed at {points}, whose earlier records are shown; `status` says why."] * bool(failed)


class Order:
    """Of a key's values: numbers by size, commits by time, and experiments as they were listed."""

    def __init__(self, records: Sequence[Record], experiment_names: Iterable[str]) -> None:
        self._ranks: dict[str, dict[Value, int]] = {
            "experiment": {name: rank for rank, name in enumerate(dict.fromkeys(experiment_names))}
        }
        in_time = sorted(records, key=lambda record: record.provenance.started)
        for key in HISTORY_KEYS:
            values = dict.fromkeys(value_of(record, key) for record in in_time)
            self._ranks[key] = {value: rank for rank, value in enumerate(values)}

    def of(self, key: str, value: Value) -> tuple[int, float, str]:
        if value in self._ranks.get(key, ()):
            return 0, self._ranks[key][value], ""
        return (0, value, "") if isinstance(value, int | float) else (1, 0, format_value(value))

    def of_all(self, keys: Sequence[str], values: Iterable[Value]) -> list[tuple[int, float, str]]:
        return [self.of(key, value) for key, value in zip(keys, values, strict=True)]

    def of_record(self, keys: Sequence[str], record: Record) -> list[tuple[int, float, str]]:
        return [self.of(key, value_of(record, key)) for key in keys]
