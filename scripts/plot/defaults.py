"""The table and plot that any experiment gets without code of its own."""

from collections.abc import Iterator

import pandas as pd

from ..sweep.families import Json, experiments
from ..sweep.points import assignments, beyond_defaults, text_of
from .cells import cell_of, security_bits
from .figures import MOST_SERIES, Panel
from .record_pages import file_name
from .sections import Section
from .tables import Table, with_unit

_MOST_PANELS = 3
_MOST_CATEGORIES = 12
_LEADING_METRICS = ("encrypt", "decrypt", "ciphertext")


def _unit(records: list[Json], metric: str) -> str:
    unit = next(record["metrics"][metric]["unit"] for record in records if metric in record["metrics"])
    return "ms" if unit == "s" else str(unit)


def _empty_panels(records: list[Json], metrics: list[str], x_label: str) -> Iterator[tuple[str, str, Panel]]:
    """For each metric that is plotted: its name, its unit and its panel."""
    for metric in sorted(metrics, key=lambda name: name not in _LEADING_METRICS)[:_MOST_PANELS]:
        unit = _unit(records, metric)
        yield metric, unit, Panel(x_label, with_unit(metric.replace("_", " "), unit))


def _side_by_side(good: list[Json], varying: list[str], metrics: list[str]) -> list[Panel]:
    """For a few points that lie on no curve, such as a choice of ciphers."""
    if not 1 < len(good) <= _MOST_CATEGORIES or not varying:
        return []
    names = [", ".join(text_of(record["params"].get(name)) for name in varying) for record in good]
    panels = []
    for metric, unit, panel in _empty_panels(good, metrics, ", ".join(varying)[:40]):
        panel.categories = [
            name if len(name) < 30 else f"{name[:22]}... ({i})" for i, name in enumerate(names, start=1)
        ]
        for place, record in enumerate(good):
            panel.add(record["experiment"], place, cell_of(record, metric, unit))
        panels.append(panel)
    return panels


def _plot(records: list[Json], params: pd.DataFrame, metrics: list[str]) -> tuple[list[Panel], str]:
    """Against the number that takes the most values, with a curve for each choice of the rest."""
    numeric = [name for name in params if any(type(value) in (int, float) for value in params[name]) and name != "seed"]
    if not numeric or not metrics:
        return [], ""
    x = max(numeric, key=lambda name: params[name].nunique())
    # One that only follows x, as t follows N, would cut every curve into single points.
    known = params[params[x].map(lambda value: type(value) in (int, float))]
    others = [name for name in params if name != x and not _follows(known, name, x)]
    curves: dict[str, list[Json]] = {}
    for index, row in known.iterrows():
        rest = " ".join(f"{name}={text_of(row[name])}" for name in others)
        curves.setdefault(rest, []).append(records[int(str(index))])
    drawn = sorted(
        (each for each in curves.values() if len({record["params"][x] for record in each}) > 1),
        key=lambda each: -len(each),
    )
    if not drawn:
        return [], ""
    remark = f"The plot shows the {MOST_SERIES} longest of {len(drawn)} curves." if len(drawn) > MOST_SERIES else ""
    drawn = drawn[:MOST_SERIES]
    telling = [name for name in others if len({text_of(each[0]["params"].get(name)) for each in drawn}) > 1]
    values = [record["params"][x] for each in drawn for record in each]
    panels = []
    for metric, unit, panel in _empty_panels(records, metrics, x):
        panel.log_x = min(values) > 0 and max(values) > 20 * min(values)
        for number, each in enumerate(drawn, start=1):
            label = (
                " ".join(assignments({name: each[0]["params"].get(name) for name in telling}))
                or records[0]["experiment"]
            )
            for record in each:
                panel.add(
                    label if len(label) < 70 else f"{label[:60]}... ({number})",
                    record["params"][x],
                    cell_of(record, metric, unit),
                )
        panels.append(panel)
    return panels, remark


def _follows(params: pd.DataFrame, name: str, x: str) -> bool:
    values = params[name].map(text_of)
    is_number = all(type(value) in (int, float) for value in params[name])
    return bool(
        is_number and (values.groupby(params[x]).nunique() == 1).all() and values.nunique() > params[x].nunique() / 2
    )


def _sort_key(record: Json) -> list[tuple[bool, float, str]]:
    values = record["params"].values()
    return [(isinstance(value, str), 0 if isinstance(value, str) else value or 0, text_of(value)) for value in values]


def experiment_section(name: str, records: list[Json]) -> Section:
    records = sorted(records, key=_sort_key)
    experiment = experiments().get(name)
    everything = pd.DataFrame([record["params"] for record in records], dtype=object)
    varying = [column for column in everything if everything[column].map(text_of).nunique() > 1]
    fixed = {column: value for column, value in records[0]["params"].items() if column not in varying}
    present = {metric: None for record in records for metric in record["metrics"]}
    metrics = [metric for metric in (experiment.metrics if experiment else {}) | present if metric in present]
    derived = list({key: None for record in records for key in record["derived"] if key not in present})

    has_security = any(record["security"].get("bits") for record in records)
    table = Table([*varying, *(f"{key} used" for key in derived), *["security (bits)"] * has_security, "record"])
    units = {metric: _unit(records, metric) for metric in metrics}
    for record in records:
        key = [
            *(text_of(record["params"].get(column)) for column in varying),
            *(text_of(record["derived"].get(each)) for each in derived),
            *[security_bits(record)] * has_security,
        ]
        for metric in metrics or ["result"]:
            if metric in record["metrics"] or record["status"] != "ok":
                table.put([*key, record["id"]], metric.replace("_", " "), cell_of(record, metric, units.get(metric)))
    table.titles = {metric.replace("_", " "): None for metric in metrics or table.titles}

    good = [record for record in records if record["status"] == "ok"]
    good_params = pd.DataFrame([record["params"] for record in good], columns=varying, dtype=object)
    # Large points often have fewer repeats, which must not cut them off their curve.
    telling = [name for name in varying if name != "repeats" and good_params[name].map(text_of).nunique() > 1]
    plotted = [metric for metric in metrics if metric != "peak_memory"]
    figure, remark = _plot(good, good_params[telling], plotted)
    figure = figure or _side_by_side(good, telling, plotted)
    shared = " ".join(assignments(beyond_defaults(experiment, fixed) if experiment else fixed))
    summary = experiment.summary if experiment else "An experiment that this release does not know"
    caption = summary + (f" ({shared[:300]})." if shared else ".")
    return Section(f"experiment-{file_name(name)}", name, caption, table, figure, remark)
