"""The table and plot that any experiment gets without code of its own."""

from collections.abc import Iterable, Iterator

from ..analysis.cells import cell_of, numeric
from ..families import experiments, renamed_times, without_defaults
from ..model.experiment import SAMPLING_SETTINGS, Value, assignments, format_value
from ..model.record import TOTALS, Record
from ..store.labels import security_of
from .chapters import experiment_stem
from .figures import MAX_SERIES, Panel
from .sections import Section
from .tables import Table, with_unit

_MAX_PANELS = 3
_MAX_CATEGORIES = 12
_LEADING_METRICS = ("encrypt", "decrypt", "ciphertext")
_UNPLOTTED_METRICS = ("store", "load", "peak_memory")
_OTHERS = "other points"
_ROW = "row of the table"

Curve = tuple[str, list[tuple[float, Record]]]  #: its label, and each point with its x


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _varying(records: list[Record], names: Iterable[str]) -> list[str]:
    return [name for name in names if len({format_value(record.params.get(name)) for record in records}) > 1]


def _unit(records: list[Record], metric: str) -> str:
    unit = next(record.metrics[metric].unit for record in records if metric in record.metrics)
    return "ms" if unit == "s" else unit


def _empty_panels(records: list[Record], metrics: list[str], x_label: str) -> Iterator[tuple[str, str, Panel]]:
    """For each metric that is plotted: its name, its unit and its panel."""
    renamed = renamed_times(records[0].experiment)
    leading = [name if name in metrics else renamed.get(name) for name in _LEADING_METRICS]
    for metric in sorted(metrics, key=lambda name: name not in leading)[:_MAX_PANELS]:
        unit = _unit(records, metric)
        yield metric, unit, Panel(x_label, with_unit(metric.replace("_", " "), unit))


def _side_by_side(good: list[Record], varying: list[str], metrics: list[str]) -> list[Panel]:
    """For a few points that lie on no curve, such as a choice of ciphers."""
    names = [", ".join(format_value(record.params.get(name)) for name in varying) for record in good]
    panels = []
    for metric, unit, panel in _empty_panels(good, metrics, ", ".join(varying)[:40]):
        panel.categories = [
            name if len(name) < 30 else f"{name[:22]}... ({i})" for i, name in enumerate(names, start=1)
        ]
        for place, record in enumerate(good):
            panel.add(record.experiment, place, cell_of(record, metric, unit))
        panels.append(panel)
    return panels


def _curves(records: list[Record], xs: list[float], names: list[str]) -> list[Curve]:
    """One for each choice of the named parameters, the longest first. It may be a single point.

    Where the colours run out, the rest of the points share the last.
    """
    # A parameter that only follows x, as one size may follow another, would cut every curve into single points.
    others = [name for name in names if not _follows([record.params.get(name) for record in records], xs)]
    curves: dict[tuple[str, ...], list[tuple[float, Record]]] = {}
    for x, record in zip(xs, records, strict=True):
        choice = tuple(assignments({name: record.params.get(name) for name in others}))
        curves.setdefault(choice, []).append((x, record))
    longest = sorted(curves, key=lambda choice: -len({value for value, _ in curves[choice]}))
    named = longest if len(longest) <= MAX_SERIES else longest[: MAX_SERIES - 1]
    shared = set.intersection(*map(set, named))
    labelled = []
    for number, choice in enumerate(named, start=1):
        label = " ".join(word for word in choice if word not in shared) or records[0].experiment
        labelled.append((label if len(label) < 70 else f"{label[:60]}... ({number})", curves[choice]))
    rest = [point for choice in longest[len(named) :] for point in curves[choice]]
    return [*labelled, (_OTHERS, rest)] if rest else labelled


def _against(x: str, curves: list[Curve], metrics: list[str]) -> list[Panel]:
    values, records = zip(*(point for _, own in curves for point in own), strict=True)
    panels = []
    for metric, unit, panel in _empty_panels(list(records), metrics, x):
        panel.log_x = x != _ROW and min(values) > 0 and max(values) > 20 * min(values)
        panel.scattered = curves[0][0] if x == _ROW else _OTHERS
        for label, own in curves:
            for value, record in own:
                panel.add(label, value, cell_of(record, metric, unit))
        panels.append(panel)
    return panels


def _axes(good: list[Record], names: list[str]) -> dict[str, list[float]]:
    """The parameters that give every point a place: by a number that it was given, or else that its driver chose."""
    axes = {}
    for name in names:
        given = (record.params.get(name) for record in good)
        values = [
            value if _is_number(value) else record.derived.get(name) for value, record in zip(given, good, strict=True)
        ]
        if name != "seed" and all(map(_is_number, values)) and len(set(values)) > 1:
            axes[name] = [numeric(value) for value in values]
    return axes


def _figure(records: list[Record], varying: list[str], metrics: list[str]) -> list[Panel]:
    """With every good point: against the number that takes the most values, or else side by side."""
    rows = {number: record for number, record in enumerate(records, start=1) if record.is_ok}
    good = list(rows.values())
    if len(good) < 2 or not varying or not metrics:
        return []
    axes = _axes(good, varying)
    x = max(axes, key=lambda name: len(set(axes[name])), default="")
    curves = _curves(good, axes[x], [name for name in varying if name != x]) if x else []
    has_curve = any(len({value for value, _ in own}) > 1 for _, own in curves)
    if len(good) <= _MAX_CATEGORIES and not has_curve:
        return _side_by_side(good, varying, metrics)
    return _against(x, curves, metrics) if x else _against(_ROW, [(good[0].experiment, list(rows.items()))], metrics)


def _follows(values: list[Value], xs: list[float]) -> bool:
    """Numbers that have one value at each x, and that change at more than half of them."""
    is_function = len(set(zip(xs, values, strict=True))) == len(set(xs))
    return all(map(_is_number, values)) and is_function and len(set(values)) > len(set(xs)) / 2


def _sort_key(record: Record) -> list[tuple[bool, float, str]]:
    values = record.params.values()
    return [
        (isinstance(value, str), 0 if isinstance(value, str) else value or 0, format_value(value)) for value in values
    ]


def experiment_section(name: str, records: list[Record]) -> Section:
    records = sorted(records, key=_sort_key)
    experiment = experiments().get(name)
    varying = _varying(records, dict.fromkeys(column for record in records for column in record.params))
    fixed = {column: value for column, value in records[0].params.items() if column not in varying}
    present = {metric: None for record in records for metric in record.metrics}
    # The totals serve to compare schemes, and here they would nearly double the columns.
    shown = present.keys() - TOTALS.values() or present.keys()
    metrics = [metric for metric in (experiment.metrics if experiment else {}) | present if metric in shown]
    derived = list({key: None for record in records for key in record.derived if key not in present})

    has_security = any(security_of(record).level for record in records)
    table = Table([*varying, *(f"{key} used" for key in derived), *["security (bits)"] * has_security, "record"])
    units = {metric: _unit(records, metric) for metric in metrics}
    for record in records:
        key = [
            *(format_value(record.params.get(column)) for column in varying),
            *(format_value(record.derived.get(each)) for each in derived),
            *[security_of(record).level] * has_security,
        ]
        for metric in metrics or ["result"]:
            if metric in record.metrics or not record.is_ok:
                table.put([*key, record.id], metric.replace("_", " "), cell_of(record, metric, units.get(metric)))
    table.titles = {metric.replace("_", " "): None for metric in metrics or table.titles}

    good = [record for record in records if record.is_ok]
    # Large points often have fewer samples, which must not cut them off their curve.
    telling = _varying(good, (column for column in varying if column not in SAMPLING_SETTINGS))
    plotted = [metric for metric in metrics if metric not in _UNPLOTTED_METRICS]
    figure = _figure(records, telling, plotted)
    shared = " ".join(assignments(without_defaults(name, fixed)))
    summary = experiment.summary if experiment else "An experiment that this release does not know"
    caption = summary + (f" ({shared[:300]})." if shared else ".")
    remark = "The totals, with storing or loading, are in the records." if len(shown) < len(present) else ""
    return Section(experiment_stem(name), name, caption, table, figure, remark)
