"""What a user's figure or table holds, before it is laid out: records, their cells, curves and fits."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..analysis.cells import DOES_NOT_APPLY, Cell, cell_of, family_of, numeric
from ..analysis.curves import Curve, curves_of
from ..analysis.growth import Growth
from ..analysis.selection import (
    HISTORY_KEYS,
    Order,
    experiments_with,
    grouped,
    is_number,
    select,
    value_of,
    varies,
    varying_parameters,
)
from ..families import without_defaults
from ..model.errors import BadInput
from ..model.experiment import Value, format_value
from ..model.quantities import three_digits
from ..model.record import TOTALS, Record
from ..model.views import SECURITY_KEYS, FigureView, TableView
from ..store.contents import Contents

_OLDER_NOTE = "An older record, whose family decided what is on this clock."
_STEP_OF_TOTAL = {total: step for step, total in TOTALS.items()}


@dataclass(frozen=True)
class Series:
    label: str
    curve: Curve
    #: By metric, where the view has a fit. An earlier run of the same points gets none.
    growth: dict[str, Growth]
    #: By metric and size. A size at which the curve has a value gets none, nor does a curve with too few points.
    predictions: dict[str, dict[float, Cell]]


def _is_metric(records: Sequence[Record], name: str) -> bool:
    """A few experiments have a metric security_bits, while every record has the key."""
    if name in SECURITY_KEYS:
        return all(name in record.metrics for record in records if record.is_ok)
    is_key = any(value_of(record, name) is not None for record in records)
    return any(name in record.metrics for record in records) or not is_key


def _unit(records: Sequence[Record], metric: str) -> str:
    units = {record.metrics[metric].unit: record.experiment for record in records if metric in record.metrics}
    if len(units) > 1:
        listed = " and ".join(f"in {unit} for {name}" for unit, name in units.items())
        raise BadInput(f"{metric} is {listed}; show these experiments apart")
    return next(iter(units), "")


class ViewContent:
    """A table is taken as curves along its last row heading, which is what its fit runs along."""

    def __init__(self, view: FigureView | TableView, contents: Contents, point_ids: Sequence[str] | None) -> None:
        self.view = view
        self.is_figure = isinstance(view, FigureView)
        keys, asked = ([*view.series, view.x], view.y) if isinstance(view, FigureView) else (view.rows, view.columns)
        self.x = keys[-1]
        self.series_keys = [key for key in keys if key != self.x]
        selection = select(contents, view, point_ids)
        self._metrics = {name for name in asked if _is_metric(selection.records, name)}
        #: The keys that a table was asked to have as columns. They are headings, since they may be words.
        self.key_columns = [name for name in asked if name not in self._metrics and not self.is_figure]
        self.quantities = [name for name in asked if name not in self.key_columns]
        if not self.quantities:
            raise BadInput(f"the columns name no metric, only {', '.join(asked)}")
        for names in [[self.x]] * self.is_figure + [self.quantities]:
            if not (having := {each for name in names for each in experiments_with(selection.records, name)}):
                raise BadInput(f"none of the chosen records has {' or '.join(names)}")
            selection.keep(having, " or ".join(names))
        self.records, self.remarks = selection.records, selection.remarks
        good = [record for record in self.records if record.is_ok]
        if self.is_figure and good and all(value_of(record, self.x) is None for record in self.records):
            raise BadInput(f"none of the chosen records has a value for {self.x}")
        self.units = {name: _unit(self.records, name) for name in asked if name in self._metrics}
        self.x_unit = _unit(self.records, self.x) if self._is_only_metric(self.x) else ""
        listed = [record.experiment for record in self.records]
        self.order = Order(
            self.records, [*view.where.get("experiment", []), *(listed if point_ids else sorted(listed))]
        )
        self.records.sort(key=lambda record: self.order.of("experiment", record.experiment))
        if self.x_unit:
            self._metrics.add(self.x)
        self._has_several_experiments = varies(self.records, "experiment")
        self._has_newer_times = any(record.is_timed and not record.has_older_times for record in self.records)

    def _is_only_metric(self, name: str) -> bool:
        is_key = name in SECURITY_KEYS or any(name in each.params or name in each.derived for each in self.records)
        return not is_key and any(name in record.metrics for record in self.records)

    @functools.cached_property
    def has_numbers_on_x(self) -> bool:
        return all(is_number(value) for record in self.records if (value := value_of(record, self.x)) is not None)

    @functools.cached_property
    def x_basis(self) -> str:
        """Of a metric on the x axis, such as "partly extrapolated". It is empty if all were measured."""
        metrics = (record.metrics.get(self.x) for record in self.records if self.x_unit)
        bases = {metric.basis for metric in metrics if metric}
        return "partly " * (len(bases) > 1 and "measured" in bases) + " or ".join(sorted(bases - {"measured"}))

    @functools.cached_property
    def origin_keys(self) -> list[str]:
        """Those that it takes to say where each record is from. Every family has builds of its own."""
        good = [record for record in self.records if record.is_ok]
        keys = [key for key in ("machine", *["commit"] * self.view.history) if varies(good, key)]
        alike = grouped(good, lambda record: (family_of(record), *(value_of(record, key) for key in keys)))
        return keys + ["build"] * any(varies(records, "build") for records in alike)

    @property
    def is_fitted(self) -> bool:
        return self.view.fit and self.has_numbers_on_x

    def text(self, key: str, value: Value) -> str:
        if key == self.x and self.x_unit == "s" and isinstance(value, float):
            return three_digits(value)
        return format_value(value)

    def cell(self, record: Record, name: str) -> Cell:
        """Of the very metric that was asked for. Where that covers more than in other schemes, the cell says so."""
        if name not in self._metrics and record.is_ok:
            value = value_of(record, name)
            if not is_number(value):
                return Cell("", missing=DOES_NOT_APPLY if value is None else f"{name} is {format_value(value)}")
            return Cell("", numeric(value), "computed", records=(record,))
        cell = cell_of(record, name)
        if record.is_ok and cell.value is None and (step := _STEP_OF_TOTAL.get(name)) in record.metrics:
            cause = "an older record" if record.has_older_times else "a scheme that does not store its objects"
            return replace(cell, missing=f"{cause}, which has {step} but no total")
        if cell.missing == DOES_NOT_APPLY:  # the scheme may well have a ciphertext, whose size nobody took
            return replace(cell, missing="not reported by this implementation")
        if cell.is_time and record.has_older_times and (self._has_several_experiments or self._has_newer_times):
            return replace(cell, notes=(*cell.notes, _OLDER_NOTE))
        return cell

    def placed(self, curve: Curve) -> list[tuple[Value, Record]]:
        """The records that have an x, with it."""
        return [(x, record) for record in curve.records if (x := value_of(record, self.x)) is not None]

    @functools.cached_property
    def series(self) -> list[Series]:
        curves = curves_of(self.records, self.x, self.series_keys, self.view.history)
        curves.sort(key=lambda curve: (self.order.of_record(curve.keys, curve.records[0]), curve.age))
        origins = [key for key in self.origin_keys if key == "machine" or self.x not in HISTORY_KEYS]
        differing = [*varying_parameters(self.records), *origins]
        differing = [key for key in differing if key != self.x and varies(self.records, key)]
        return [self._series(curve, self._label(curve, differing)) for curve in curves]

    def _label(self, curve: Curve, differing: list[str]) -> str:
        """It has what parts the curve from the others, what else is not the default, and what changes along it."""
        first = curve.records[0]
        told = {*curve.keys, *without_defaults(first.experiment, first.params), *self.origin_keys}
        changing = varying_parameters(curve.records)
        words = []
        for key in dict.fromkeys([*curve.keys, *differing]):
            value = value_of(first, key)
            if varies(curve.records, key):
                words += [f"{key} varies"] * (key in changing)
            elif value is not None and key in told:
                words.append(str(value) if key in ("experiment", "machine") else f"{key}={format_value(value)}")
        if self._has_newer_times and all(record.has_older_times for record in curve.records):
            words.append("older record")
        if curve.age:
            words.append(f"{curve.age} runs before" if curve.age > 1 else "the run before")
        return ", ".join(words or [f"{key} unset" for key in curve.keys]) or "all"

    def _series(self, curve: Curve, label: str) -> Series:
        series = Series(label, curve, {}, {})
        for name in self.quantities if self.is_fitted and not curve.age else ():
            points = [(numeric(x), self.cell(record, name)) for x, record in self.placed(curve)]
            if known := {x for x, cell in points if cell.value is not None}:
                series.growth[name] = growth = Growth.of(points)
                sizes = [size for size in sorted(self.view.extrapolate) if growth.law and size not in known]
                series.predictions[name] = {int(size) if size % 1 == 0 else size: growth.at(size) for size in sizes}
        return series
