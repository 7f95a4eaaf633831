"""Where a figure's panels and legend go on a page. Lengths are in points, and y runs down from the figure's top.

matplotlib's own layout would take as long as the drawing, and can neither wrap a label nor thin out ticks.
"""

import math
from dataclasses import dataclass, replace

from ..model.views import Page
from .figure_legend import MAX_CURVE_POINTS, Entry, Legend
from .figure_scales import Quantity, Scale, scale_of
from .figure_type import FONT_SIZE, LINE_HEIGHT, Typeface, height_of, typeface_of
from .figures import Panel
from .page_formats import PAGE_FORMATS, POINTS_PER_INCH

PDF_POINTS_PER_INCH = 72
TICK_LENGTH, TICK_PAD = 2.5, 2
SAMPLE_WIDTH = 18  #: of the line beside an entry of the legend
SAMPLE_ROOM = SAMPLE_WIDTH + 4
_COLOUR_BAR_ROOM = 40
SLANT = 45  #: degrees, of the categories' names where they cannot lie flat
_GAP, _COLUMN_GAP = 6, 9
_EDGE = 1.5
_MIN_PANEL_WIDTH, _GOOD_PANEL_WIDTH = 110, 165
_MIN_PLOT_HEIGHT, _MAX_PLOT_HEIGHT = 50, 140
#: The rest is for the caption, even where the figure is scaled to the width of a broader page.
_SHARE_OF_PAGE = 0.76
_MAX_SLANTED_WIDTH = 120
#: Two samples can give an interval so wide that showing it whole would flatten every curve.
_MAX_BAR_FACTOR = 2
_MAX_PREDICTION_FACTOR = 100
#: The span of values that makes a y axis logarithmic. Against a logarithmic x, linear growth would look exponential.
_LOG_SPAN, _LOG_SPAN_BESIDE_LOG_X = 20, 2
_MAX_TICKS_AT_POINTS = 8


@dataclass(frozen=True)
class Plot:
    """A panel in its place. The box is that of its axes."""

    panel: Panel
    title: str
    x: Scale
    y: Scale
    left: float
    top: float
    width: float
    height: float
    is_slanted: bool
    #: From the axes to their labels.
    x_offset: float
    y_offset: float

    @property
    def bottom(self) -> float:
        return self.top + self.height + self.x_offset + height_of(self.x.label)


@dataclass(frozen=True)
class Label:
    """An entry of the legend in its place."""

    entry: Entry
    lines: list[str]
    left: float
    top: float

    @property
    def bottom(self) -> float:
        return self.top + LINE_HEIGHT * len(self.lines)


@dataclass(frozen=True)
class Arrangement:
    width: float
    plots: list[Plot]
    labels: list[Label]

    @property
    def height(self) -> float:
        return max([plot.bottom for plot in self.plots] + [label.bottom for label in self.labels]) + _EDGE


def arranged(legend: Legend, page: Page) -> Arrangement:
    """As wide as a column. Panels get lower, and then narrower, until they fit its height."""
    to_pdf = PDF_POINTS_PER_INCH / POINTS_PER_INCH
    width, room = PAGE_FORMATS[page].width * to_pdf, PAGE_FORMATS[page].height * to_pdf * _SHARE_OF_PAGE
    face, count = typeface_of(page), len(legend.panels)
    panels = [replace(panel, categories=legend.categories(panel)) for panel in legend.panels]
    shown = [(panel, *_quantities(panel)) for panel in panels]
    entries, notes = legend.entries(), legend.notes()

    def arrangement(across: int, plot_height: float) -> Arrangement:
        plots = _plots(shown, across, width, plot_height, face)
        bottom = max(plot.bottom for plot in plots) + _GAP
        labels = _columns(entries, 0, bottom, width, face)
        if count % across:  # the legend may fit where the last row has no panel
            free = width * (count % across) / across + 2 * _GAP
            beside = _columns(entries, free, plots[-1].top, width - free, face)
            labels = beside if all(label.bottom <= bottom for label in beside) else labels
        for note in notes:
            labels += _column([note], _EDGE, max([bottom, *(label.bottom + 2 for label in labels)]), width, face)
        return Arrangement(width, plots, labels)

    most = min(count, int(width // _MIN_PANEL_WIDTH))
    fewest = 1 if max(len(panel.categories) for panel in panels) > 8 else min(count, int(width // _GOOD_PANEL_WIDTH))
    for across in range(fewest if count <= 3 else max(fewest, min(2, most)), most + 1):
        rows = math.ceil(count / across)
        plot_height = min(_MAX_PLOT_HEIGHT, max(80, width / across * (0.55 if rows == 1 or across > 1 else 0.38)))
        found = arrangement(across, plot_height)
        lower = plot_height - max(0, found.height - room) / rows
        if lower >= 0.65 * plot_height:
            break
    return found if lower == plot_height else arrangement(across, max(lower, _MIN_PLOT_HEIGHT))


def _quantities(panel: Panel) -> tuple[Quantity, Quantity]:
    """For its x and y axes."""
    cells = panel.cells()
    values = [cell.value for cell in cells if cell.value is not None]
    values += [float(cell.published) for cell in cells if cell.published]
    run = sorted({x for points in panel.series.values() for x, _ in points})
    xs = run + [x for fit in panel.fits.values() for x, _ in fit.predictions]
    ends = [y for fit in panel.fits.values() for _, y in fit.points] + (run if panel.diagonal else [])
    barred = [cell for points in panel.series.values() if len(points) <= MAX_CURVE_POINTS for _, cell in points]
    for cell in barred:
        if cell.value is not None and cell.spread:
            ends += [
                max(cell.spread[0], cell.value / _MAX_BAR_FACTOR),
                min(cell.spread[1], cell.value * _MAX_BAR_FACTOR),
            ]
    for cell in (cell for fit in panel.fits.values() for _, cell in fit.predictions):
        if cell.value is not None:
            low, high = cell.spread or (cell.value, cell.value)
            ends += [max(low, cell.value / _MAX_PREDICTION_FACTOR), min(high, cell.value * _MAX_PREDICTION_FACTOR)]

    is_log_x = panel.log_x and min(xs, default=0) > 0
    is_few = is_log_x and 1 < len(set(xs)) <= _MAX_TICKS_AT_POINTS and not panel.x_unit
    ticks = sorted(set(xs)) if panel.ticks_at_points or is_few else []
    xs += [mark.value for mark in panel.marks.values() if mark.value is not None]
    x = Quantity(panel.x_label, panel.x_unit, min(xs, default=0), max(xs, default=1), is_log_x, ticks)

    low, high = min(values + ends, default=0), max(values + ends, default=1)
    span = _LOG_SPAN if not is_log_x else 0 if panel.fits else _LOG_SPAN_BESIDE_LOG_X
    is_wide = max(values, default=0) > span * min(values, default=0)
    is_log_y = panel.may_log_y and panel.y_unit != "bits" and low > 0 and is_wide
    return x, Quantity(panel.y_label, panel.y_unit, low if is_log_y else min(low, 0), high, is_log_y)


def _plots(
    shown: list[tuple[Panel, Quantity, Quantity]], across: int, width: float, height: float, face: Typeface
) -> list[Plot]:
    """Row by row, with the axes of a row and of a column in line."""
    share = (width + _GAP) / across
    ys = [_y_scale(panel, y, height, face) for panel, _, y in shown]
    offsets = [max(map(face.number_width, y.ticks.values()), default=0) + TICK_LENGTH + TICK_PAD + 2 for y in ys]
    plots: list[Plot] = []
    for start in range(0, len(shown), across):
        row = range(start, min(start + across, len(shown)))
        titles = [face.wrapped(shown[i][0].title, share - 45) for i in row]
        top = max((plot.bottom + _GAP for plot in plots), default=0) + FONT_SIZE / 2 + max(map(height_of, titles))
        for column, (i, title) in enumerate(zip(row, titles, strict=True)):
            offset = max(offsets[column::across])
            margin = _EDGE + offset + max(height_of(y.label) for y in ys[column::across])
            panel, quantity, _ = shown[i]
            plot = Plot(panel, title, ys[i], ys[i], column * share + margin, top, 0, height, False, 0, offset)
            plots.append(_with_x_axis(plot, quantity, margin, share - _GAP - margin - _EDGE, face))
    return plots


def _y_scale(panel: Panel, quantity: Quantity, height: float, face: Typeface) -> Scale:
    if panel.shades:
        scale = Scale(panel.y_label, 0, len(panel.shades))
    else:
        scale = scale_of(quantity, height, lambda _: 1.25 * LINE_HEIGHT)
    starts_at_zero = quantity.low == 0 and quantity.high > 0
    return replace(
        scale, label=face.wrapped(scale.label, height + FONT_SIZE / 2), low=0 if starts_at_zero else scale.low
    )


def _with_x_axis(plot: Plot, quantity: Quantity, margin: float, room: float, face: Typeface) -> Plot:
    """`room` is from the y axis to the panel's right edge, and `margin` from its left edge to the axis."""
    panel, width, is_slanted, indent = plot.panel, room, False, 0.0
    if panel.shades:
        square = min(room - _COLOUR_BAR_ROOM, plot.height * len(panel.shades[0]) / len(panel.shades))
        indent = (room - _COLOUR_BAR_ROOM - square) / 2
        width = indent + square
        scale, tick_height = Scale(panel.x_label, 0, len(panel.shades[0])), 0.0
    elif panel.categories:
        scale, is_slanted = _category_scale(panel, room, face)
        tick_height = max(map(height_of, scale.ticks.values()))
        if is_slanted:
            slant = math.sin(math.radians(SLANT))
            reaches = {place: slant * (face.width(name) + height_of(name)) for place, name in scale.ticks.items()}
            tick_height = max(reaches.values())
            # The first names lean out to the left, so the axis may have to start later.
            needs = ((reach - margin - scale.share(at) * room) / (1 - scale.share(at)) for at, reach in reaches.items())
            indent = max(0, *needs)
    else:
        for _ in range(2):  # the last tick's label may stick out, which the first round tells
            scale = scale_of(quantity, width, lambda text: face.number_width(text) + _GAP)
            fitting = (
                (room - face.number_width(text) / 2) / max(scale.share(at), 0.5) for at, text in scale.ticks.items()
            )
            width = min([width, *fitting])
        tick_height = LINE_HEIGHT
    return replace(
        plot,
        x=replace(scale, label=face.wrapped(scale.label, width - indent)),
        left=plot.left + indent,
        width=width - indent,
        is_slanted=is_slanted,
        x_offset=TICK_LENGTH + TICK_PAD + tick_height,
    )


def _category_scale(panel: Panel, width: float, face: Typeface) -> tuple[Scale, bool]:
    """And whether the names are slanted. Of very many, only some are named."""
    count = len(panel.categories)
    scale, slot = Scale(panel.x_label, -0.5, count - 0.5), width / count
    if all(face.width(face.wrapped(word, math.inf)) < slot - 3 for name in panel.categories for word in name.split()):
        flat = {float(place): face.wrapped(name, slot - 3) for place, name in enumerate(panel.categories)}
        if max(map(height_of, flat.values())) <= 4 * LINE_HEIGHT:
            return replace(scale, ticks=flat), False
    names = [face.wrapped(name, min(_MAX_SLANTED_WIDTH, width)) for name in panel.categories]
    stride = math.ceil(1.15 * max(LINE_HEIGHT, *map(height_of, names)) / slot)
    return replace(scale, ticks={float(place): names[place] for place in range(0, count, stride)}), True


def _column(entries: list[Entry], left: float, top: float, width: float, face: Typeface) -> list[Label]:
    labels: list[Label] = []
    for entry in entries:
        room = width - 2 * _EDGE - SAMPLE_ROOM * (entry.style is not None)
        lines = [line for text in (entry.text, *entry.details) for line in face.wrapped(text, room).split("\n")]
        labels.append(Label(entry, lines, left, labels[-1].bottom + 1 if labels else top))
    return labels


def _columns(entries: list[Entry], left: float, top: float, width: float, face: Typeface) -> list[Label]:
    """Centred, and as low as leaves room for every line."""
    whole = _column(entries, left, top, width, face)
    for lines in range(1, sum(len(label.lines) for label in whole) + 1):
        columns: list[list[Label]] = []
        for label in whole:
            if not columns or sum(len(each.lines) for each in [*columns[-1], label]) > lines:
                columns.append([])
            columns[-1].append(label)
        texts = ([line for label in column for line in label.lines] for column in columns)
        needed = [SAMPLE_ROOM + max(map(face.width, own)) + _COLUMN_GAP for own in texts]
        spare = width + _COLUMN_GAP - sum(needed)
        if spare >= 2 * _EDGE or len(columns) == 1:
            return [
                replace(label, left=left + spare / 2 + sum(needed[:number]), top=top + label.top - column[0].top)
                for number, column in enumerate(columns)
                for label in column
            ]
    return []
