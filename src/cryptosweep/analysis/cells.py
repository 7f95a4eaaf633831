"""A number of ours beside the published one, and where each came from."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..families import experiments, families, retired_name, without_defaults
from ..inputs.published import Row, Source
from ..model.experiment import SETTINGS, Params, Value, assignments
from ..model.record import TOTALS, Record
from ..store.labels import renames_of, security_of
from ..store.staleness import driver_build_of
from .formulas import formula_of, formula_value

#: What one of a paper's units is in a record's.
SCALES = {"us": 1e-6, "ms": 1e-3, "min": 60, "h": 3600, "KB": 1e3, "MB": 1e6, "GB": 1e9, "percent": 0.01}
SCALES |= {"ns": 1e-9, "MiB": 2**20, "GiB": 2**30}
NOT_RUN, DOES_NOT_APPLY = "not run", "does not apply"


@dataclass(slots=True, unsafe_hash=True)
class Cell:
    """Never changed once it is made. It is not frozen, which would make the millions of a large store slow to make."""

    unit: str
    value: float | None = None
    basis: str = ""
    spread: tuple[float, float] | None = None  #: a time's interval, or an older one's smallest and largest sample
    missing: str = ""  #: why there is no value
    published: str = ""  #: as printed
    is_quoted: bool = False
    is_unlike: bool = False  #: the published number is of other work
    is_time: bool = False
    quality: str = ""  #: of a time, or of the times that went into the value
    includes: tuple[str, ...] = ()  #: such as "encrypt includes storing"
    notes: tuple[str, ...] = ()
    records: tuple[Record, ...] = field(default=(), compare=False)

    @property
    def ratio(self) -> float | None:
        """Published over ours, so that above 1 ours is faster or smaller."""
        return float(self.published) / self.value if self.published and self.value and not self.is_unlike else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval. The spread of an older time is none."""
        return None if self.basis == "measured" and not self.quality else self.spread

    @property
    def is_disturbed(self) -> bool:
        return self.quality == "disturbed"

    @property
    def is_toy(self) -> bool:
        """Only a scheme can be a toy. A computation about sets has bits too, but no keys."""
        labels = map(security_of, self.records)
        return any(label.standing == "toy" and label.keys for label in labels)

    @property
    def origin(self) -> str:
        """The build, and for a time the CPU too. One curve or column should have only one."""
        provenance = self.records[0].provenance
        return f"build {provenance.build}" + (f" on {provenance.cpu}" if self.is_time else "")


def computed_from(parts: Sequence[Cell], value: float, spread: tuple[float, float] | None = None) -> Cell:
    """In the first part's unit. What is said against any part is said against the value."""
    qualities = {part.quality for part in parts}
    return replace(
        parts[0],
        value=value,
        basis="computed",
        spread=spread,
        quality="disturbed" if "disturbed" in qualities else "steady" if qualities == {"steady"} else "",
        includes=tuple(dict.fromkeys(each for part in parts for each in part.includes)),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        records=tuple({record.id: record for part in parts for record in part.records}.values()),
    )


def sampling_rank(record: Record) -> tuple[bool, int]:
    """Higher for the record to prefer, of several that are nearly the same point."""
    return not record.has_older_times, record.samples_taken


def is_on_one_core(record: Record) -> bool:
    """And with the default back end, so that it can stand beside another scheme's record."""
    return [record.params[name] for name in ("threads", "ranks", "backend")] == [1, 1, "auto"]


def comparable_metric(record: Record, metric: str) -> str:
    """The metric to set beside another experiment's. An older record has no totals, so keep its times apart."""
    return metric if record.has_older_times else TOTALS.get(metric, metric)


def family_of(record: Record) -> str:
    known = experiments().get(record.experiment)
    return known.family if known else record.experiment


def is_mixed(cells: Iterable[Cell]) -> bool:
    """Times from several CPU models, or several builds of one family. Each family has a build of its own."""
    sourced = [(cell, cell.records[0]) for cell in cells if cell.records]
    cpus = {record.provenance.cpu for cell, record in sourced if cell.is_time}
    builds = {(family_of(record), driver_build_of(record)) for _, record in sourced}
    return len(cpus) > 1 or len(builds) > len(dict(builds))


def is_measured_by_paper(row: Row) -> bool:
    return not row.implementation.startswith(("formula", "estimate"))


def subject_of(experiment: str, params: Params) -> Params:
    """The parameters beyond the defaults that say what was run, and not how."""
    return {name: value for name, value in without_defaults(experiment, params).items() if name not in SETTINGS}


def numeric(value: Value) -> float:
    """A parameter or derived value that is known to be a number. A whole one stays an int."""
    if not isinstance(value, int | float):
        raise TypeError(f"{value!r} is not a number")
    return value


def _time_caveats(record: Record) -> tuple[str, ...]:
    family = families().get(family_of(record))
    if not family or not family.time_caveats:
        return ()
    return tuple(note for name, note in family.time_caveats.items() if record.derived.get(name))


def cell_of(record: Record, metric: str, unit: str | None = None) -> Cell:
    """In `unit`, or else the record's own."""
    found = record.metrics.get(metric)
    if not record.is_ok:
        return Cell(unit or "", missing=f"{record.status}: {record.reason}")
    if found is None:
        renamed = renames_of(record).get(metric)
        return Cell(unit or "", missing=f"an older record, which has only {renamed}" if renamed else DOES_NOT_APPLY)
    scale = SCALES.get(unit or "", 1)
    spread = found.interval
    if found.samples and not found.quality:
        spread = min(found.samples), max(found.samples)
    return Cell(
        unit or found.unit,
        found.value if scale == 1 else found.value / scale,
        found.basis,
        spread and (spread[0] / scale, spread[1] / scale),
        is_time=found.is_time,
        quality=record.quality_of(found) or "",
        includes=(f"{metric} includes {' and '.join(found.includes)}",) if found.includes else (),
        notes=_time_caveats(record) if found.is_time else (),
        records=(record,),
    )


class Records:
    """Finds the record behind a published row."""

    def __init__(self, records: dict[str, Record]) -> None:
        self.by_id = records
        self.used: set[str] = set()
        self._by_subject: dict[str, Record] = {}
        for record in sorted(
            records.values(), key=lambda record: (-len(self._settings(record)), sampling_rank(record))
        ):
            if record.is_ok:
                self._by_subject[self._key(record.experiment, record.params)] = record

    def good(self, *experiment_names: str) -> list[Record]:
        """The records that are ok: of these experiments, or of any."""
        good = (record for record in self.by_id.values() if record.is_ok)
        return [record for record in good if not experiment_names or record.experiment in experiment_names]

    @staticmethod
    def _key(experiment: str, params: Params) -> str:
        return repr((experiment, sorted(subject_of(experiment, params).items())))

    @staticmethod
    def _settings(record: Record) -> list[str]:
        """The settings beyond the defaults that can change a time."""
        usual = {"threads": 1, "ranks": 1, "backend": "auto", "oversubscribe": False}
        return assignments(
            {name: record.params[name] for name in usual if record.params.get(name, usual[name]) != usual[name]}
        )

    @functools.cached_property
    def _families_timed_today(self) -> set[str]:
        return {family_of(each) for each in self.good() if each.is_timed and not each.has_older_times}

    def _cell_or_older(self, record: Record, metric: str, unit: str | None) -> Cell:
        """A retired time stands in for today's only where its whole family is as old, so that the two never meet."""
        if retired_name(metric) not in record.metrics or family_of(record) in self._families_timed_today:
            return cell_of(record, metric, unit)
        cell = cell_of(record, retired_name(metric), unit)
        return replace(cell, notes=(*cell.notes, f"Ours is an older {metric}, which was sampled otherwise than today."))

    def cell(self, source: Source, unit: str | None) -> Cell:
        """From the very point, or else from one that was run with other settings, which is then noted."""
        point = source.point
        record = self.by_id.get(point.id)
        if not source.is_exact and (record is None or record.status == "skipped"):
            record = self._by_subject.get(self._key(point.experiment.name, point.given), record)
        if record is None:
            return Cell(unit or "", missing=NOT_RUN)
        self.used.add(record.id)
        cell = self._cell_or_older(record, source.metric, unit)
        if cell.is_time and not source.is_exact and (settings := self._settings(record)):
            return replace(cell, notes=(*cell.notes, f"Ours was run with {' '.join(settings)}."))
        return cell

    def beside(self, row: Row) -> Cell:
        if row.quoted:
            ours = Cell(row.unit, missing=f"quoted only: {row.quoted}", is_quoted=True)
        else:
            ours = self._ours(row)
        formula = formula_of(row)
        note = row.note.partition("formula: ")[0].rstrip("; ") if formula else row.note
        if row.relation == "<" and "upper bound" not in note:
            note = f"upper bound; {note}".strip("; ")
        return replace(
            ours,
            unit=row.unit,
            is_unlike=row.unlike,
            published=str(formula_value(formula, row.variables)) if formula else row.value,
            notes=(*ours.notes, *filter(None, [row.our_note, note and f"Published value: {note}."])),
        )

    def _ours(self, row: Row) -> Cell:
        parts = [self.cell(source, row.unit) for source in row.sources]
        values = [part.value for part in parts if part.value is not None]
        if len(values) < len(parts) or (len(parts) == 1 and row.times == 1):
            return next((part for part in parts if part.value is None), parts[0])
        cell = computed_from(parts, row.times * values[0] / (values[1] if len(values) > 1 else 1))
        return replace(cell, basis="extrapolated") if row.extrapolated else cell
