"""One visual language: a colour a series, ours solid and filled, published dashed and hollow. And its legend."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..analysis.cells import Cell, is_mixed
from .figures import Panel, caveats

Style = dict[str, Any]  #: keywords of matplotlib's Line2D

#: Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
#: One more than there are colours, so that a colour comes back with another marker.
_MARKERS = "os^Dv<>pX"
_OTHER_LINES = ("-", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (1, 3)), (0, (8, 2, 1, 2, 1, 2, 1, 2)))
_GREY = "#555555"
_UNNAMED: Style = {"color": "#aaaaaa", "marker": "."}
_MAX_ORIGINS = len(_OTHER_LINES)
FILLS: dict[str, Style] = {
    basis: {"fillstyle": fill, "markerfacecoloralt": "white"}
    for basis, fill in (("measured", "full"), ("computed", "left"), ("extrapolated", "bottom"))
}
PUBLISHED: Style = {"linestyle": "--", "markerfacecolor": "white"}
PREDICTED: Style = {"linestyle": ":", **FILLS["extrapolated"]}
GUIDE: Style = {"color": _GREY, "linestyle": ":", "marker": ""}
#: A ring, since a marker's fill already tells its basis.
DISTURBED: Style = {"marker": "o", "markersize": 7, "fillstyle": "none", "color": _GREY, "linestyle": ""}
#: A longer series is a cloud of dots, in which a line or bars would hide everything.
MAX_CURVE_POINTS = 1000
#: By whether a figure has intervals, and whether it has older times, which have none.
_BARS = {
    (True, False): "Bars are 95% intervals.",
    (False, True): "Bars span the samples.",
    (True, True): "Bars are 95% intervals, but span the samples of older records.",
}


@dataclass(frozen=True)
class Entry:
    text: str
    style: Style | None = None  #: of the sample beside it
    details: list[str] = field(default_factory=list)  #: further lines


class Legend:
    """The look of each series and each origin, which all panels of a figure share."""

    def __init__(self, panels: list[Panel]) -> None:
        labels = list({label: None for panel in panels for label in panel.series})
        most = min(panel.max_series for panel in panels)
        named = labels if len(labels) <= most else labels[: most - 1]
        self.styles: dict[str, Style] = {
            label: {"color": _COLOURS[i % len(_COLOURS)], "marker": _MARKERS[i % len(_MARKERS)]}
            for i, label in enumerate(named)
        }
        if len(named) < len(labels):
            others = f"{len(labels) - len(named):,} other series"
            panels = [_with_others(panel, set(named), others) for panel in panels]
            self.styles[others] = _UNNAMED
        #: With the series that have no look of their own as one.
        self.panels = panels
        self._cells = [cell for panel in panels for cell in panel.cells()]
        styled = [panel for panel in panels if not panel.joins_categories and not panel.names_origins]
        self.lines = _lines_of([cell for panel in styled for cell in panel.cells()])
        self._terms = {label: _terms(cell for _, cell in self._points(label)) for label in self.styles}
        #: What holds for each of many series, and so is said once.
        self._shared_terms = ""
        if len(self._terms) > 2 and len(set(self._terms.values())) == 1:
            self._shared_terms, self._terms = self._terms[named[0]], {}
        elif len(self._terms) == 1 and self._differs_by_category(named[0]):
            self._terms = {}

    def entries(self) -> list[Entry]:
        """The series, and then what the other signs mean."""
        cells, panels = self._cells, self.panels
        entries = [self._entry(label) for label in self.styles]
        grey: Style = {"color": _GREY, "marker": "o"}
        bases = {cell.basis for cell in cells if cell.value is not None}
        has_published = any(cell.published for cell in cells)
        if has_published or bases != {"measured"}:
            whose = "ours, " * has_published
            entries += [Entry(whose + basis, grey | fill) for basis, fill in FILLS.items() if basis in bases]
        if has_published:
            entries.append(Entry("published", grey | PUBLISHED))
        if any(fit.predictions for panel in panels for fit in panel.fits.values()):
            entries.append(Entry("extrapolated, not run", grey | PREDICTED, ["with its 95% prediction interval"]))
        if any(cell.is_disturbed for cell in (*cells, *(mark for panel in panels for mark in panel.marks.values()))):
            entries.append(Entry("disturbed by other work", DISTURBED))
        return entries + [Entry(guide, GUIDE) for guide in sorted({panel.diagonal for panel in panels} - {""})]

    def notes(self) -> list[Entry]:
        """They are long, so each has the figure's whole width."""
        notes = []
        if any(line != "-" for line in self.lines.values()):
            notes += [Entry(origin, {"color": _GREY, "linestyle": line}) for origin, line in self.lines.items()]
        if len(notes) > _MAX_ORIGINS:
            notes = [Entry(f"The points are from {len(notes)} builds or machines, and no line joins two of those.")]
        including: dict[str, list[str]] = {}
        for label in self.styles:
            if includes := "; ".join({each: None for _, cell in self._points(label) for each in cell.includes}):
                including.setdefault(includes, []).append(label)
        for includes, labels in including.items():
            whose = "Here" if len(labels) == len(self.styles) else f"For {'; '.join(labels)}:"
            notes.append(Entry(f"{whose} {includes}."))
        if any(len(points) > MAX_CURVE_POINTS for panel in self.panels for points in panel.series.values()):
            notes.append(Entry(f"A series of over {MAX_CURVE_POINTS:,} points has no line and no intervals."))
        if self._shared_terms:
            notes.append(Entry(f"Each series: {self._shared_terms}."))
        if signs := " ".join(self._bars_and_fits()):
            notes.append(Entry(signs))
        return notes

    def _bars_and_fits(self) -> Iterator[str]:
        curves = [own for panel in self.panels for own in panel.series.values() if len(own) <= MAX_CURVE_POINTS]
        if kinds := {bool(cell.interval) for points in curves for _, cell in points if cell.spread}:
            yield _BARS[True in kinds, False in kinds]
        if any(panel.fits for panel in self.panels):
            yield "An exponent is of a fitted line, with its 95% interval."

    def categories(self, panel: Panel) -> list[str]:
        """Where one series runs over several schemes, each category says what holds for its own."""
        if not panel.categories or not any(map(self._differs_by_category, panel.series)):
            return panel.categories
        cells: dict[float, list[Cell]] = {}
        for points in panel.series.values():
            for place, cell in points:
                cells.setdefault(place, []).append(cell)
        return [_with_terms(name, _terms(cells.get(place, []))) for place, name in enumerate(panel.categories)]

    def _points(self, label: str) -> list[tuple[float, Cell]]:
        return [point for panel in self.panels for point in panel.series.get(label, ())]

    def _differs_by_category(self, label: str) -> bool:
        if not all(panel.categories for panel in self.panels):
            return False
        return len({_terms([cell]) for _, cell in self._points(label) if cell.records}) > 1

    def _entry(self, label: str) -> Entry:
        drawn = [panel for panel in self.panels if label in panel.series]
        is_joined = any(panel.is_joined(label) or label in panel.fits for panel in drawn)
        style = self.styles[label] | {"linestyle": "-" if is_joined else ""}
        text = _with_terms(label, self._terms.get(label, ""))
        fits = [(panel.y_title, panel.fits[label].label) for panel in drawn if label in panel.fits]
        return Entry(text, style, [f"{title}: {fit}" if len(self.panels) > 1 else fit for title, fit in fits])


def _with_others(panel: Panel, named: set[str], others: str) -> Panel:
    series = {label: points for label, points in panel.series.items() if label in named}
    if rest := [point for label, points in panel.series.items() if label not in named for point in points]:
        series[others] = rest
    fits = {label: fit for label, fit in panel.fits.items() if label in named}
    marks = {label: mark for label, mark in panel.marks.items() if label in named}
    return replace(panel, series=series, fits=fits, marks=marks, scattered=others)


def _lines_of(cells: list[Cell]) -> dict[str, Any]:
    """The line style of each origin. They differ only where times, or sizes, are mixed."""
    sourced = ((cell, cell.records[0]) for cell in cells if cell.records)
    examples = {
        (cell.is_time, record.experiment, record.provenance.build, record.provenance.cpu): cell
        for cell, record in sourced
    }.values()
    lines: dict[str, Any] = {}
    for alike in ([cell for cell in examples if cell.is_time], [cell for cell in examples if not cell.is_time]):
        if is_mixed(alike):
            lines |= dict(zip(sorted({cell.origin for cell in alike}), itertools.cycle(_OTHER_LINES), strict=False))
    return lines


def _terms(cells: Iterable[Cell]) -> str:
    records = {id(record): record for cell in cells for record in cell.records}
    return ", ".join(caveats(records.values()))


def _with_terms(label: str, terms: str) -> str:
    if not terms:
        return label
    return f"{label[:-1]}, {terms})" if label.endswith(")") else f"{label} ({terms})"
