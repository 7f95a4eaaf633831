"""A user's table, or the numbers of a user's figure."""

from dataclasses import dataclass, replace

from ..analysis.cells import Cell
from ..analysis.selection import INPUTS, grouped_by, is_number, value_of, varies, varying_parameters
from ..families import without_defaults
from ..model.experiment import SAMPLING_SETTINGS, SETTINGS, Value, assignments
from ..model.record import Record
from .figures import caveats
from .grid import shortened
from .tables import Table, condensed, with_unit
from .view_content import Series, ViewContent

_CAVEATS = "caveats"
_MAX_VALUE_LENGTH = 60
_FIT_REMARK = "An exponent is the slope against {x} on logarithmic axes. Brackets hold 95% intervals."


@dataclass
class _Row:
    values: list[Value]  #: of the headings
    records: list[Record]  #: its own, or those that it was extrapolated from
    cells: dict[str, Cell]


def _further_keys(content: ViewContent, named: list[str]) -> list[str]:
    """All that varies within an experiment, and then whatever else it takes to give each record a row."""
    records = content.records
    keys = [name for own in grouped_by(records, ["experiment"]) for name in varying_parameters(own)]
    keys += content.origin_keys if content.view.history else []
    if content.is_figure or content.is_fitted:
        keys += [key for series in content.series for key in series.curve.keys]
    keys = [key for key in dict.fromkeys(keys) if key not in named]
    crowded = grouped_by(records, [*named, *keys])
    for key in ("machine", "build", INPUTS, "started"):
        if any(varies(part, key) for part in crowded):
            keys.append(key)
            crowded = [part for whole in crowded for part in grouped_by(whole, [key])]
    return keys


def _headings(content: ViewContent) -> list[str]:
    named = [*content.series_keys, content.x]
    if "experiment" not in named:
        named.insert(0, "experiment")
    extra = [key for key in content.key_columns if key not in named]
    further = _further_keys(content, [*named, *extra])
    if content.x != "experiment" and (content.is_figure or content.is_fitted):  # so that a curve's rows stand together
        parting = {key for series in content.series for key in series.curve.keys}
        last = [key for key in further if key not in parting]
        return [*named[:-1], *(key for key in further if key not in last), content.x, *last, *extra]
    return [*named, *further, *extra]


def _add_fits(series: Series, content: ViewContent, keys: list[str], row_of: dict[int, _Row]) -> list[_Row]:
    """Returns new rows: one for the curve's exponents, and one for each size that it has no record of."""
    records = series.curve.records
    shared = {key: value_of(records[0], key) for key in keys if not varies(records, key)}

    def row_at(x: Value, cells: dict[str, Cell]) -> _Row:
        return _Row([x if key == content.x else shared.get(key) for key in keys], records, cells)

    exponents = {f"{name} exponent": growth.exponent() for name, growth in series.growth.items()}
    added = [row_at("all", exponents)] if exponents else []
    placed = {x: row_of[id(record)] for x, record in content.placed(series.curve)}
    for name, predictions in series.predictions.items():
        for size, cell in predictions.items():
            if size not in placed:
                placed[size] = row_at(size, {})
                added.append(placed[size])
            if not (own := placed[size].cells.get(name)):
                placed[size].cells[name] = cell
            elif cell.value is not None:
                placed[size].cells[name] = replace(cell, notes=(*cell.notes, f"Not measured ({own.missing})."))
    return added


def _fixed_parameters(content: ViewContent, keys: list[str]) -> str:
    """Those without a heading that are sizes, were chosen by the user, or differ between the experiments."""
    told = {*varying_parameters(content.records), *content.view.where}
    firsts = [own[0] for own in grouped_by(content.records, ["experiment"])]
    told.update(name for first in firsts for name in without_defaults(first.experiment, first.params))
    fixed = {}
    for first in firsts:
        sizes = [name for name, value in first.params.items() if is_number(value) and name not in SETTINGS]
        shown = told.union(sizes).difference(keys, SAMPLING_SETTINGS)
        values = {name: value_of(first, name) for name in first.params if name in shown}
        words = assignments({name: value for name, value in values.items() if value is not None})
        fixed[first.experiment] = [shortened(word, _MAX_VALUE_LENGTH) for word in words]
    common = [word for word in next(iter(fixed.values())) if all(word in own for own in fixed.values())]
    parts = [", ".join(common)] if common else []
    for name, own in fixed.items():
        if rest := [word for word in own if word not in common]:
            parts.append(f"{name} has {', '.join(rest)}")
    return f"Parameters: {'; '.join(parts)}." if parts else ""


def _remarks(content: ViewContent, keys: list[str]) -> list[str]:
    machines = {record.provenance.machine for record in content.records if record.is_ok}
    is_of_one_machine = len(machines) == 1 and "" not in machines and "machine" not in keys
    remarks = [
        _fixed_parameters(content, keys),
        f"Times are medians, on {min(machines)}." if is_of_one_machine and "s" in content.units.values() else "",
        f"{content.x} is {content.x_basis}, not measured." if content.x_basis else "",
        _FIT_REMARK.format(x=content.x) if content.is_fitted else "",
    ]
    return [*filter(None, remarks)]


def table_of(content: ViewContent) -> Table:
    keys = _headings(content)
    titles = [*[content.x] * bool(content.x_unit and content.x not in content.quantities), *content.quantities]
    row_of = {
        id(record): _Row(
            [value_of(record, key) for key in keys], [record], {name: content.cell(record, name) for name in titles}
        )
        for record in content.records
    }
    rows = list(row_of.values())
    for series in content.series if content.is_fitted else ():
        rows += _add_fits(series, content, keys, row_of)
    rows.sort(key=lambda row: content.order.of_all(keys, row.values))

    headings = [with_unit(key, content.x_unit) if key == content.x else key for key in keys]
    table = Table([*headings, _CAVEATS, "id"], has_intervals=True, remarks=_remarks(content, keys))
    table.names_origins = set(content.origin_keys).issubset(keys)
    # A heading is rounded and has no basis, so the CSV file has a metric on the x axis once more.
    table.csv_only = {"id", *set(titles).difference(content.quantities)}
    for row in rows:
        ids = " ".join(sorted(record.id for record in row.records))
        key = (*map(content.text, keys, row.values), "; ".join(caveats(row.records)), ids)
        while key in table.rows:  # one point, measured twice within a second
            key = (*key[:-1], key[-1] + " again")
        for title, cell in row.cells.items():
            table.put(key, title, cell)
    table.titles = dict.fromkeys(titles) | table.titles
    table.headings = {title: title.replace("_", " ") for title in table.titles}
    return condensed(table)
