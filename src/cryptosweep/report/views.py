"""Turns a user's figure or table into a section: its panels, its table, and what the reader must be told."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ..analysis.cells import numeric
from ..analysis.growth import TOO_FEW
from ..analysis.selection import HISTORY_KEYS, grouped, value_of
from ..model.errors import BadInput
from ..model.experiment import Value, format_value
from ..model.quantities import format_duration, three_digits
from ..model.record import TOTALS
from ..model.views import FigureView, Sweep, TableView
from ..store.contents import Contents
from .figures import MAX_SERIES, FittedLine, Panel
from .grid import shortened
from .sections import Section
from .tables import Table, with_unit
from .view_content import Series, ViewContent
from .view_tables import table_of
from .wording import listed

#: An axis whose ends are further apart than this factor is logarithmic.
_LOG_SPAN = 8
_MAX_GAPS, _MAX_FITS = 12, 100
_MAX_PLACES_LENGTH = 80


def _words(name: str) -> str:
    return name.replace("_", " ")


def _legend_label(series: Series, content: ViewContent) -> str:
    """With the points and metrics that a reader would look for in vain."""
    records = series.curve.records
    lost = grouped((record.status for record in records if not record.is_ok), str)
    marks = [same[0] if len(same) == len(records) else f"{len(same)} {same[0]}" for same in lost]
    good = [record for record in records if record.is_ok]
    absent = [name for name in content.quantities if all(content.cell(each, name).value is None for each in good)]
    marks += [f"no {_words(name)}" for name in absent if good]
    marks += [TOO_FEW] * bool(series.growth and not any(growth.law for growth in series.growth.values()))
    return series.label + (f" ({', '.join(marks)})" if marks else "")


def _fitted_line(series: Series, name: str) -> FittedLine | None:
    growth = series.growth.get(name)
    if not growth or not growth.law:
        return None
    xs = sorted(x for x, _ in growth.points)
    return FittedLine(growth.label, [(x, growth.law.at(x)) for x in xs], list(series.predictions[name].items()))


def _panels(content: ViewContent) -> list[Panel]:
    """One for each metric that has a value."""
    xs = {x for series in content.series for x, _ in content.placed(series.curve)}
    categories: list[Value] = (
        [] if content.has_numbers_on_x else sorted(xs, key=lambda x: content.order.of(content.x, x))
    )
    places = {x: float(place) for place, x in enumerate(categories)} or {x: numeric(x) for x in xs}
    least, largest = min(places.values(), default=0), max(places.values(), default=0)
    x_title = ", ".join(filter(None, [_words(content.x), content.x_basis]))
    labels = [_legend_label(series, content) for series in content.series]
    panels = []
    for name in content.quantities:
        panel = Panel(
            with_unit(x_title, content.x_unit),
            with_unit(_words(name), content.units.get(name, "")),
            log_x=not categories and least > 0 and (content.is_fitted or largest > _LOG_SPAN * least),
            x_unit=content.x_unit,
            categories=list(map(format_value, categories)),
            joins_categories=content.x in HISTORY_KEYS,
            names_origins=True,
        )
        for series, label in zip(content.series, labels, strict=True):
            for x, record in content.placed(series.curve):
                panel.add(label, places[x], content.cell(record, name))
            if line := _fitted_line(series, name):
                panel.fits[label] = line
        if any(cell.value is not None for points in panel.series.values() for _, cell in points):
            panels.append(panel)
    return panels


def _amount(value: float, unit: str) -> str:
    return format_duration(value) if unit == "s" else f"{three_digits(float(f'{value:.3g}'))} {unit}".strip()


def _fits(content: ViewContent) -> Iterator[str]:
    if not content.is_fitted:
        yield f"There is no fit, since not every {content.x} is a number."
        return
    for series in content.series:
        for alike in grouped(series.growth.items(), lambda each: str(each[1])):
            yield f"{series.label}: {listed(dict(alike), len(alike))} against {content.x}: {alike[0][1]}."
        for name, predictions in series.predictions.items():
            for size, cell in predictions.items():
                if cell.value is not None and cell.spread:
                    value, low, high = (_amount(each, cell.unit) for each in (cell.value, *cell.spread))
                    yield (
                        f"{series.label}: {name} at {content.x}={size}, extrapolated: {value} "
                        f"(95% prediction interval {low} to {high})."
                    )


def _gaps(content: ViewContent) -> Iterator[str]:
    """Each point that the figure lacks, with the reason. A table has that in its cells."""
    for series in content.series:
        lacking: dict[str, list[str]] = {}
        for record in sorted(series.curve.records, key=partial(content.order.of_record, [content.x])):
            x = value_of(record, content.x)
            if not record.is_ok:
                reasons = [f"{record.status}: {record.reason}"]
            elif x is None:
                reasons = [f"no {content.x}, so it is only in the table"]
            else:
                cells = {name: content.cell(record, name) for name in content.quantities}
                reasons = [f"no {name} ({cell.missing})" for name, cell in cells.items() if cell.value is None]
            for reason in reasons:
                lacking.setdefault(reason, []).append(content.text(content.x, x))
        for reason, places in lacking.items():
            is_partial = all(places) and len(places) < len(series.curve.records)
            at = f" at {content.x}={shortened(','.join(places), _MAX_PLACES_LENGTH)}" if is_partial else ""
            yield f"{series.label}{at}: {reason}."


def _unlike_work(content: ViewContent) -> Iterator[str]:
    for name in filter(TOTALS.__contains__, content.quantities):
        timed = {(each.experiment, each.metrics[name].includes) for each in content.records if name in each.metrics}
        if len({includes for _, includes in timed}) > 1:
            streamed = sorted({experiment for experiment, includes in timed if includes})
            more = " and ".join(sorted({each for _, includes in timed for each in includes}))
            yield f"Only for {', '.join(streamed)} does {name} include {more}; {TOTALS[name]} is the same work for all."


def _at_most(count: int, lines: list[str]) -> list[str]:
    return lines if len(lines) <= count else [*lines[:count], f"The table has {len(lines) - count:,} more like these."]


def _findings(content: ViewContent) -> list[str]:
    """What the figure or the table alone would not tell."""
    found = [*content.remarks, *_unlike_work(content)]
    if content.is_figure:
        found += _at_most(_MAX_GAPS, list(_gaps(content)))
        if len(content.series) > MAX_SERIES:
            keys = ", ".join({key: None for series in content.series for key in series.curve.keys})
            found.append(
                f"{len(content.series):,} curves are too many to tell apart. They differ in {keys}; use where."
            )
    return found + _at_most(_MAX_FITS, list(_fits(content) if content.view.fit else ()))


def section_of(view: FigureView | TableView, contents: Contents, point_ids: Sequence[str] | None = None) -> Section:
    """Of these points, or of all. Its remark has a sentence a line. A view that no record suits is BadInput."""
    content = ViewContent(view, contents, point_ids)
    shown = ", ".join(map(_words, content.quantities))
    if isinstance(view, FigureView):
        caption, panels = f"{shown} against {_words(view.x)}", _panels(content)
    else:
        caption, panels = f"{shown} by {', '.join(map(_words, view.rows))}", []
    conditions = "; ".join(f"{key}={','.join(values)}" for key, values in view.where.items())
    caption = caption[0].upper() + caption[1:] + (f" ({conditions})." if conditions else ".")
    remark = "\n".join(_findings(content))
    return Section(view.name, view.name, caption, table_of(content), panels, remark, page=view.page)


def _section_or_reason(view: FigureView | TableView, contents: Contents, point_ids: Sequence[str]) -> Section:
    """A view that shows nothing must not cost a finished run its report."""
    try:
        return section_of(view, contents, point_ids)
    except BadInput as error:
        return Section(
            view.name, view.name, "", Table([]), remark=f"There is nothing to show: {error}.", page=view.page
        )


def sections_of(sweep: Sweep, contents: Contents) -> list[Section]:
    """One for each name. A table takes the place of the numbers of the figure that has its name."""
    sections: dict[str, Section] = {}
    for view in sorted(sweep.views, key=lambda view: isinstance(view, TableView)):
        section = _section_or_reason(view, contents, sweep.point_ids)
        if (figure := sections.get(view.name)) and section.table.rows:
            remark = "\n".join(dict.fromkeys([*figure.remark.splitlines(), *section.remark.splitlines()]))
            section = replace(
                section, caption=f"{figure.caption} {section.caption}", figure=figure.figure, remark=remark
            )
        elif figure:
            section = replace(figure, remark=f"{figure.remark}\nIts table: {section.remark}")
        sections[view.name] = section
    return list(sections.values())
