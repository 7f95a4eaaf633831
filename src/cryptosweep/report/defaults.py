"""The table and figure that any experiment gets without code of its own."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ..analysis.cells import Cell, cell_of, numeric
from ..analysis.selection import is_number
from ..families import experiments, without_defaults
from ..model.experiment import SAMPLING_SETTINGS, Params, Value, assignments, format_value
from ..model.record import TOTALS, Record
from ..store.labels import security_of
from ..store.scan import collector_paused
from .chapters import experiment_stem
from .default_metrics import plotted, ranked, tabulated, title_of, titles_of
from .figures import Panel, collusion_bound
from .sections import Section
from .tables import Table, condensed, with_unit

_MAX_CATEGORIES = 16
#: More curves than the first are a tangle. Then only the second number of them get a colour.
_MAX_CURVES, _CURVES_OF_A_TANGLE = 16, 8
_ROW = "row of the table"
_RECORD = "record"

#: For each good point, in their order: its series and its place on the x axis.
Places = list[tuple[str, float]]


def _varying(records: list[Record], names: Iterable[str]) -> list[str]:
    return [name for name in names if len({record.params.get(name) for record in records}) > 1]


def _shortened(text: str, length: int, number: int) -> str:
    """The number keeps it apart from others that begin alike."""
    return text if len(text) <= length else f"{text[: length - 8]}... [{number}]"


def _axes(good: list[Record], names: list[str]) -> dict[str, list[float]]:
    """The parameters that give every point a place: by a number that it was given, or else that its driver chose."""
    axes = {}
    for name in names:
        given = (record.params.get(name) for record in good)
        values = [
            value if is_number(value) else record.derived.get(name) for value, record in zip(given, good, strict=True)
        ]
        if name != "seed" and all(map(is_number, values)) and len(set(values)) > 1:
            axes[name] = [numeric(value) for value in values]
    return axes


def _follows(values: list[Value], xs: list[float], is_chosen: bool) -> bool:
    """They have one value at each x, and were chosen for a security level or are numbers that change with most x."""
    is_function = len(set(zip(xs, values, strict=True))) == len(set(xs))
    return is_function and all(map(is_number, values)) and (is_chosen or len(set(values)) > len(set(xs)) / 2)


def _on_curves(good: list[Record], xs: list[float], names: list[str]) -> Places:
    """One curve for each choice of the named parameters. It may be a single point."""
    # A parameter that only follows x, as one size may follow another, would cut every curve into single points.
    is_chosen = "security" not in names and all(record.params.get("security") for record in good)
    others = [name for name in names if not _follows([record.params.get(name) for record in good], xs, is_chosen)]
    choices = [tuple([record.params.get(name) for name in others]) for record in good]
    labels = {
        choice: _shortened(_label(good[0].experiment, dict(zip(others, choice, strict=True))), 90, number)
        for number, choice in enumerate(dict.fromkeys(choices), start=1)
    }
    return [(labels[choice], x) for choice, x in zip(choices, xs, strict=True)]


def _label(experiment: str, params: Params) -> str:
    """Of many parameters, only those that are not at their defaults."""
    given = {name: value for name, value in params.items() if value is not None}
    words = assignments(without_defaults(experiment, params) if len(params) > 2 else given)
    return " ".join(words) or ("the defaults" if params else experiment)


def _frame(records: list[Record], varying: list[str]) -> tuple[Panel, Places]:
    """An empty panel with a place for every good point: against the number that varies most, or else side by side."""
    good = [record for record in records if record.is_ok]
    name = good[0].experiment
    axes = _axes(good, varying)
    x = max(axes, key=lambda each: len(set(axes[each])), default="")
    places = _on_curves(good, axes[x], [each for each in varying if each != x]) if x else []
    has_curve = len(set(places)) > len(dict(places))
    if len(good) <= _MAX_CATEGORIES and not has_curve:
        names = [
            ", ".join(filter(None, (format_value(record.params.get(each)) for each in varying))) for record in good
        ]
        categories = [_shortened(each or "default", 30, number) for number, each in enumerate(names, start=1)]
        return Panel(", ".join(varying), "", categories=categories), [(name, place) for place in range(len(good))]
    if x:
        return Panel(x, "", log_x=min(axes[x]) > 0 and max(axes[x]) > 20 * min(axes[x])), places
    rows = [(name, float(number)) for number, record in enumerate(records, start=1) if record.is_ok]
    return Panel(_ROW, "", scattered=name), rows


def _figure(records: list[Record], table: Table, varying: list[str], metrics: list[str]) -> tuple[list[Panel], str]:
    """And a remark on what it leaves out. It shares the table's cells."""
    good = [record for record in records if record.is_ok]
    # Large points often have fewer samples, which must not cut them off their curve.
    telling = _varying(good, (name for name in varying if name not in SAMPLING_SETTINGS))
    if not telling:
        return [], ""
    rows = [row for row, record in zip(table.rows.values(), records, strict=True) if record.is_ok]
    frame, places = _frame(records, telling)
    # The legend has room for only so many curves, so the longest come first.
    labels = [label for label, _ in Counter(label for label, _ in places).most_common()]
    frame.max_series = _MAX_CURVES if len(labels) <= _MAX_CURVES else _CURVES_OF_A_TANGLE
    # A size that the driver chose can be both the x axis and a metric.
    others = [metric for metric in metrics if metric != frame.x_label]
    titles = {metric: title_of(metric) for metric in others or metrics}
    shown, remark = plotted({metric: [row.get(title) for row in rows] for metric, title in titles.items()})
    panels = []
    for title in map(title_of, shown):
        series: dict[str, list[tuple[float, Cell]]] = {label: [] for label in labels}
        for (label, x), row in zip(places, rows, strict=True):
            if title in row:
                series[label].append((x, row[title]))
        panel = replace(frame, series={label: points for label, points in series.items() if points})
        panels.append(replace(panel, y_label=with_unit(title, panel.y_unit)))
    return panels, remark


def _sort_key(record: Record, names: list[str]) -> list[tuple[bool, float, str]]:
    values = map(record.params.get, names)
    return [(True, 0, value) if isinstance(value, str) else (False, value or 0, "") for value in values]


def _table(records: list[Record], varying: list[str], metrics: list[str]) -> Table:
    """Whole, as the CSV file has it: a row for each record, in their order."""
    units = {name: each.unit for record in records for name, each in record.metrics.items()}
    columns = [(name, title_of(name), "ms" if units[name] == "s" else units[name]) for name in metrics]
    derived = list({key: None for record in records for key in record.derived if key not in units})
    labels = [security_of(record) for record in records]
    has_security = any(label.level for label in labels)
    examples = {label.collusion: record for label, record in zip(labels, records, strict=True) if record.is_ok}
    bounds = {limit: collusion_bound([record]) or str(limit or "") for limit, record in examples.items()}
    has_bound = any(isinstance(limit, int) for limit in bounds)
    used = [f"{key} used" for key in derived]
    table = Table([*varying, *used, *["security (bits)"] * has_security, *["collusion"] * has_bound, _RECORD])
    for record, label in zip(records, labels, strict=True):
        key = (
            *[format_value(record.params.get(name)) for name in varying],
            *[format_value(record.derived.get(name)) for name in derived],
            *[label.level] * has_security,
            *[bounds.get(label.collusion, "")] * has_bound,
            record.id,
        )
        table.rows[key] = {
            title: cell_of(record, name, unit)
            for name, title, unit in columns or [("result", "result", "")]
            if name in record.metrics or not record.is_ok
        }
    table.titles = dict.fromkeys([title for _, title, _ in columns] or ["result"])
    table.csv_only = {_RECORD, *used}
    return table


@collector_paused()
def experiment_section(name: str, records: list[Record]) -> Section:
    experiment = experiments().get(name)
    varying = _varying(records, dict.fromkeys(column for record in records for column in record.params))
    records = sorted(records, key=lambda record: _sort_key(record, varying))
    present = {metric: None for record in records for metric in record.metrics}
    # The totals serve to compare schemes, and here they would nearly double the columns.
    kept = present.keys() - TOTALS.values() or present.keys()
    metrics = [metric for metric in (experiment.metrics if experiment else {}) | present if metric in kept]
    table = _table(records, varying, metrics)

    metrics = ranked(metrics, name)
    figure, left_out = _figure(records, table, varying, metrics)
    columns = tabulated(metrics)
    # One that has a parameter's name stays, or the parameter's column would go with it.
    secondary = [metric for metric in metrics if metric not in columns and title_of(metric) not in varying]
    table.csv_only |= set(map(title_of, secondary))
    if figure and not all(is_number(record.params.get(figure[0].x_label)) for record in records):
        table.csv_only.discard(f"{figure[0].x_label} used")  # the axis has numbers that the driver chose
    shown = condensed(table, keep_columns=False)
    shown.titles = {title: None for title in [*map(title_of, columns), *shown.titles] if title in shown.titles}

    fixed = {column: value for column, value in records[0].params.items() if column not in varying}
    shared = " ".join(assignments(without_defaults(name, fixed)))
    summary = experiment.summary if experiment else "An experiment that this release does not know"
    caption = summary + (f" ({shared[:300]})." if shared else ".")
    described = experiment.metrics if experiment else {}
    ratios = [each for each in columns if "ratio" in each.split("_") and each in described]
    remarks = [
        *(f"The {title_of(each)}: {described[each].help}." for each in ratios),
        left_out,
        f"The table's CSV file also has {titles_of(secondary)}." if secondary else "",
        "The totals, with storing or loading, are in the records." if len(kept) < len(present) else "",
    ]
    return Section(experiment_stem(name), name, caption, shown, figure, " ".join(filter(None, remarks)))
