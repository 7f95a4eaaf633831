"""Some points in a few sentences: which schemes, over which ranges, on what, and what their main steps cost."""

from dataclasses import dataclass

from ..analysis.cells import Cell, cell_of, numeric
from ..analysis.selection import by_experiment
from ..families import experiments, without_defaults
from ..model.experiment import SAMPLING_SETTINGS, Value, format_value
from ..model.quantities import plural
from ..model.record import TOTALS, Record
from .default_metrics import ranked, title_of
from .figures import caveats
from .wording import cut, days_of, listed

_LEADING_METRICS = ("encrypt", "decrypt", "ciphertext")
_MAX_OTHER_METRICS = 2
_MAX_PHRASE = 44
_MAX_SUMMARY = 140


@dataclass(frozen=True)
class Span:
    """The least and the greatest value of a metric."""

    title: str
    is_total: bool
    low: Cell
    high: Cell


@dataclass(frozen=True)
class SchemeSummary:
    experiment: str
    summary: str  #: what it is
    parameters: str
    security: str
    #: Empty if none of its points is good.
    spans: list[Span]
    good: int


@dataclass(frozen=True)
class SweepSummary:
    points: int
    good: int
    experiments: list[str]  #: those that encrypt first, and then by their number of points
    machines: str
    days: str
    #: Of the first experiments.
    schemes: list[SchemeSummary]

    @property
    def has_totals(self) -> bool:
        return any(span.is_total for scheme in self.schemes for span in scheme.spans)

    @property
    def without_totals(self) -> list[str]:
        """The experiments that show a step's bare time, since their records are older or have no stored objects."""
        spans = ((scheme.experiment, span) for scheme in self.schemes for span in scheme.spans)
        return list({name: None for name, span in spans if span.title in TOTALS and not span.is_total})


def _text(value: Value) -> str:
    return f"{value:,}" if type(value) is int else format_value(value)


def _phrase(name: str, values: set[Value]) -> str:
    if len(values) > 2 and all(type(value) in (int, float) for value in values):
        return f"{name} from {_text(min(values, key=numeric))} to {_text(max(values, key=numeric))}"
    if len(values) > 3 or (len(values) > 1 and sum(len(_text(value)) for value in values) > _MAX_PHRASE // 2):
        return f"{len(values):,} values of {name}"
    ordered = sorted(values, key=lambda value: (len(_text(value)), _text(value)))
    return f"{name} {' or '.join(_text(value) or 'unset' for value in ordered)}"


def _parameters(records: list[Record]) -> str:
    """Those that vary, and then those that are not at their defaults."""
    first = records[0]
    names = [name for name in first.params if name not in SAMPLING_SETTINGS]
    values = {name: {record.params.get(name) for record in records} for name in names}
    given = without_defaults(first.experiment, first.params).keys() - {"security"}  # the bits stand beside these
    told = sorted((name for name in names if len(values[name]) > 1 or name in given), key=lambda n: -len(values[n]))
    phrases = [cut(_phrase(name, values[name]), _MAX_PHRASE) for name in told]
    if len(phrases) > 3:
        phrases[2:] = [plural(len(phrases) - 2, "other parameter")]
    return listed(phrases, length=_MAX_PHRASE) or "the default parameters"


def _security(good: list[Record]) -> str:
    labels = {record.security for record in good if record.security.keys or "encrypt" in record.metrics}
    bits = sorted({int(label.bits) for label in labels if label.bits is not None})
    level = [f"{bits[0]}{f' to {bits[-1]}' * (len(bits) > 1)} bits of security"] if bits else []
    return ", ".join(level + caveats(good))


def _spans(good: list[Record], as_totals: bool) -> list[Span]:
    """Older times were taken otherwise than today's, so one span never has both."""
    good = [record for record in good if not record.has_older_times] or good
    present = dict.fromkeys(name for record in good[:1] for name in record.metrics)
    described = experiments().get(good[0].experiment) if good else None
    ordered = ranked(name for name in {**(described.metrics if described else {}), **present} if name in present)
    spans = []
    for name in [name for name in _LEADING_METRICS if name in present] or ordered[:_MAX_OTHER_METRICS]:
        metric = TOTALS[name] if as_totals and TOTALS.get(name) in present else name
        values = {record.metrics[metric].value: record for record in good if metric in record.metrics}
        low, high = (cell_of(values[end(values)], metric) for end in (min, max))
        spans.append(Span(title_of(name), metric != name, low, high))
    return spans


def _summary_of(name: str) -> str:
    described = experiments().get(name)
    return cut(described.summary.rstrip("."), _MAX_SUMMARY) if described else ""


def summarize_sweep(records: list[Record], max_schemes: int) -> SweepSummary:
    """Several schemes are shown by their totals, since a reader will compare them."""
    own = by_experiment(records)
    encrypting = {record.experiment for record in records if "encrypt" in record.metrics}
    names = sorted(own, key=lambda name: (name not in encrypting, -len(own[name]), name))
    schemes = []
    for name in names[:max_schemes]:
        good = [record for record in own[name] if record.is_ok]
        spans = _spans(good, as_totals=len(names) > 1)
        parameters = _parameters(good or own[name])
        schemes.append(SchemeSummary(name, _summary_of(name), parameters, _security(good), spans, len(good)))
    origins = [record.provenance for record in records if record.is_ok]
    machines = sorted({origin.machine for origin in origins} - {""})
    return SweepSummary(
        points=len(records),
        good=len(origins),
        experiments=names,
        machines=listed(machines, length=80) if len(machines) < 3 else f"{len(machines):,} machines",
        days=days_of(origin.started for origin in origins),
        schemes=schemes,
    )
