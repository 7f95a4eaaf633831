"""Draws a figure at the width of a paper's column, and writes it as PDF, SVG or PNG."""

import contextlib
import gc
import math
import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import matplotlib
import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import Affine2D

from ..analysis.cells import Cell, numeric
from ..model.views import Page
from ..store.scan import collector_paused
from .chapters import FIGURE_FORMATS
from .figure_layout import (
    PDF_POINTS_PER_INCH,
    SAMPLE_ROOM,
    SAMPLE_WIDTH,
    SLANT,
    TICK_LENGTH,
    TICK_PAD,
    Arrangement,
    Plot,
    arranged,
)
from .figure_legend import DISTURBED, FILLS, GUIDE, MAX_CURVE_POINTS, PREDICTED, PUBLISHED, Legend, Style
from .figure_type import FONT_SIZE, LINE_HEIGHT, typeface_of
from .figures import FittedLine, Panel
from .sections import Section

#: A forked worker comes to hold its own copy of the records that it reads, which for more points takes gigabytes.
_MAX_SHARED_POINTS = 100_000
_SETTINGS: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "text.parse_math": False,  # labels may hold the user's text
    "text.hinting": "none",  # or a text would be wider in one format than in another
    "axes.titlesize": FONT_SIZE,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.4,
    "lines.linewidth": 0.9,
    "lines.markersize": 3.4,
    "lines.markeredgewidth": 0.6,
    "svg.hashsalt": "cryptosweep",
    "pdf.fonttype": 42,
    **{f"{axis}tick.major.size": TICK_LENGTH for axis in "xy"},
    **{f"{axis}tick.major.pad": TICK_PAD for axis in "xy"},
    **{f"{axis}tick.major.width": 0.5 for axis in "xy"},
}
#: As far apart as the layout expects. The fonts' own spacing is wider.
_LINES: dict[str, Any] = {"linespacing": LINE_HEIGHT / FONT_SIZE}
_SLANTED: dict[str, Any] = {"rotation": SLANT, "ha": "right", "va": "top", "rotation_mode": "anchor"}
#: Of a PNG file, and of the image of dense markers in the others, which gets coarser until the file is small.
_DOTS_PER_INCH = (240, 160, 110, 72)
_MAX_BYTES = 1_000_000
_SAVING: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 3}},
}
#: Beyond this a figure's markers are drawn as an image, which keeps its PDF and SVG small.
_MAX_VECTOR_POINTS = 2000
_DOT: Style = {"markersize": 1.2, "markeredgewidth": 0}
_DOTS_RING: Style = {"markersize": 2.5, "markeredgewidth": 0.2, "zorder": 1.9}  # under the dots
_DOT_SPACING = 0.3
#: Of a category's width, the share over which its series are spread so that they do not hide one another.
_DODGE = 0.5

Points = Sequence[tuple[float, float]]
#: A worker's sections. It inherits them, since sending a large store's cells would take longer than drawing them.
_inherited: list[Section] = []


def _line(axes: Axes, points: Points, style: Style) -> None:
    if len(points):
        axes.add_artist(Line2D(*numpy.array(points, dtype=float).T, **style))


def _draw_bars(axes: Axes, plot: Plot, points: list[tuple[float, Cell]], colour: str) -> None:
    """As one line with gaps. An interval that reaches zero has no end on a logarithmic axis."""
    spreads = [(x, max(cell.spread[0], plot.y.low), cell.spread[1]) for x, cell in points if cell.spread]
    ends = [end for x, low, high in spreads for end in ((x, low), (x, high), (x, math.nan))]
    _line(axes, ends, {"color": colour, "linewidth": 0.7})


def _places(points: list[tuple[float, Cell]]) -> Points:
    return [(x, cell.value) for x, cell in points if cell.value is not None]


def _without_twins(plot: Plot, points: list[tuple[float, Cell]]) -> list[tuple[float, Cell]]:
    """Of a cloud's dots that would cover one another only one, and one of the disturbed."""
    xs = numpy.array([x for x, _ in points], dtype=float)
    ys = numpy.array([cell.value for _, cell in points], dtype=float)  # NaN where there is none
    spots = numpy.array([cell.is_disturbed for _, cell in points], dtype=float)
    for values, scale, length in ((xs, plot.x, plot.width), (ys, plot.y, plot.height)):
        spaced = numpy.log if scale.is_log else numpy.asarray
        shares = (spaced(values) - spaced(scale.low)) / (spaced(scale.high) - spaced(scale.low))
        spots = spots * 2**16 + numpy.round(shares * length / _DOT_SPACING)
    return [points[index] for index in numpy.unique(spots, return_index=True)[1]]


def _draw_fit(axes: Axes, plot: Plot, fit: FittedLine, style: Style) -> None:
    line = style | {"marker": ""}
    _line(axes, fit.points, line)
    predicted = sorted(_places(fit.predictions))
    first, last = min(fit.points), max(fit.points)
    for side in (
        [each for each in predicted if each < first] + [first],
        [last] + [each for each in predicted if each > last],
    ):
        _line(axes, side, line | PREDICTED)
    _draw_bars(axes, plot, fit.predictions, style["color"])
    # Several series' intervals at one size lie on top of each other, so their ends are marked.
    ends = [(x, end) for x, cell in fit.predictions for end in cell.spread or () if end > plot.y.low]
    _line(axes, ends, style | {"marker": "_", "markersize": 5, "linestyle": ""})
    _line(axes, predicted, style | PREDICTED | {"linestyle": "", "markersize": 4.5})


def _draw_series(axes: Axes, plot: Plot, label: str, legend: Legend) -> None:
    panel, style = plot.panel, legend.styles[label]
    points = panel.series[label]
    if panel.categories and not panel.joins_categories and len(legend.styles) > 1 and _share_a_category(plot):
        shift = _DODGE * ((list(legend.styles).index(label) + 0.5) / len(legend.styles) - 0.5)
        points = [(x + shift, cell) for x, cell in points]
    printed = sorted((x, float(cell.published)) for x, cell in points if cell.published)
    _line(axes, printed, style | PUBLISHED | {"alpha": 0.8})
    if is_cloud := len(points) > MAX_CURVE_POINTS:
        points = _without_twins(plot, points)
    own = [(x, cell) for x, cell in points if cell.value is not None]
    if not is_cloud:
        own.sort(key=lambda point: point[0])
        _draw_bars(axes, plot, own, style["color"])
    if label in panel.fits:
        _draw_fit(axes, plot, panel.fits[label], style)
    elif panel.is_joined(label) and not is_cloud:
        curves: dict[str, list[tuple[float, Cell]]] = {}
        for x, cell in own:  # a curve never joins two machines or builds, unless they are what it is about
            curves.setdefault("" if panel.joins_categories or not cell.records else cell.origin, []).append((x, cell))
        for origin, curve in curves.items():
            _line(axes, _places(curve), style | {"marker": "", "linestyle": legend.lines.get(origin, "-")})
    # The axes leave room for every marker, and clipping would cut those at zero in half.
    marker = style | {"linestyle": "", "clip_on": False} | (_DOT if is_cloud else {})
    for basis, fill in FILLS.items():
        _line(axes, _places([(x, cell) for x, cell in own if cell.basis == basis]), marker | fill)
    ring = DISTURBED | {"clip_on": False} | (_DOTS_RING if is_cloud else {})
    _line(axes, _places([(x, cell) for x, cell in own if cell.is_disturbed]), ring)


def _share_a_category(plot: Plot) -> bool:
    places = [{x for x, _ in points} for points in plot.panel.series.values()]
    return sum(map(len, places)) > len(set().union(*places))


def _draw_panel(axes: Axes, plot: Plot, legend: Legend) -> None:
    panel = plot.panel
    axes.grid()
    if panel.diagonal:
        _line(axes, sorted({(x, x) for points in panel.series.values() for x, _ in points}), GUIDE)
    for label in sorted(panel.series, key=lambda label: label != panel.scattered):  # those without a name lie lowest
        _draw_series(axes, plot, label, legend)
    for label, mark in panel.marks.items():
        x = numeric(mark.value)
        _line(axes, [(x, plot.y.low), (x, plot.y.high)], GUIDE | {"color": legend.styles[label]["color"]})
        if mark.is_disturbed:
            _line(axes, [(x, 0.95)], DISTURBED | {"transform": axes.get_xaxis_transform()})


def _draw_shades(figure: Figure, axes: Axes, plot: Plot) -> None:
    squares = axes.pcolormesh(plot.panel.shades, cmap="viridis", vmin=0, rasterized=True)
    bar = axes.inset_axes((1 + 4 / plot.width, 0, 5 / plot.width, 1))
    figure.colorbar(squares, cax=bar, label=plot.panel.shade_label, ticks=MaxNLocator(5, integer=True))


def _add_axes(figure: Figure, arrangement: Arrangement, plot: Plot) -> Axes:
    width, height = arrangement.width, arrangement.height
    box = plot.left / width, 1 - (plot.top + plot.height) / height, plot.width / width, plot.height / height
    axes = figure.add_axes(box, facecolor="none")
    for name, axis, scale in (("x", axes.xaxis, plot.x), ("y", axes.yaxis, plot.y)):
        if scale.is_log:
            axes.set(**{f"{name}scale": "log"})
        axes.set(**{f"{name}lim": (scale.low, scale.high)})
        axis.set_minor_locator(NullLocator())
        look: dict[str, Any] = {"parse_math": True}
        if name == "x" and plot.panel.categories:
            look = _LINES | _SLANTED if plot.is_slanted else _LINES
        axis.set_ticks([*scale.ticks], [*scale.ticks.values()], **look)
        axis.set_label_text(scale.label, **_LINES)
    # Places that are given spare matplotlib from measuring every tick again for every format.
    axes.xaxis.set_label_coords(0.5, -plot.x_offset / plot.height)
    axes.yaxis.set_label_coords(-plot.y_offset / plot.width, 0.5)
    axes.set_title(plot.title, y=1, pad=4, **_LINES)
    return axes


def _draw_legend(figure: Figure, arrangement: Arrangement) -> None:
    points = Affine2D().scale(1 / arrangement.width, -1 / arrangement.height).translate(0, 1) + figure.transFigure
    for label in arrangement.labels:
        left, middle = label.left, label.top + LINE_HEIGHT / 2
        if style := label.entry.style:
            xs = [left, left + SAMPLE_WIDTH / 2, left + SAMPLE_WIDTH]
            figure.add_artist(Line2D(xs, [middle] * 3, markevery=[1], transform=points, **style))
            left += SAMPLE_ROOM
        for number, line in enumerate(label.lines):
            figure.text(left, middle + 0.3 * FONT_SIZE + number * LINE_HEIGHT, line, transform=points)


def _figure_of(panels: list[Panel], page: Page) -> Figure:
    legend = Legend(panels)
    arrangement = arranged(legend, page)
    figure = Figure(figsize=(arrangement.width / PDF_POINTS_PER_INCH, arrangement.height / PDF_POINTS_PER_INCH))
    is_dense = sum(len(points) for panel in panels for points in panel.series.values()) > _MAX_VECTOR_POINTS
    for plot in arrangement.plots:
        axes = _add_axes(figure, arrangement, plot)
        if plot.panel.shades:
            _draw_shades(figure, axes, plot)
        else:
            _draw_panel(axes, plot, legend)
        for line in axes.lines:
            line.set_rasterized(is_dense)
    _draw_legend(figure, arrangement)
    return figure


@contextlib.contextmanager
def drawn(panels: list[Panel], page: Page) -> Iterator[Figure]:
    """matplotlib reads its settings until a figure is saved, so use the figure within the block."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # a user's matplotlibrc could change the figure's size or fonts
        face = typeface_of(page)
        matplotlib.rcParams.update(_SETTINGS | {"font.family": face.families, "mathtext.fontset": face.math_fonts})
        yield _figure_of(panels, page)


@collector_paused()
def write_figure(panels: list[Panel], paths: list[Path], page: Page) -> None:
    """Each file's suffix is one of FIGURE_FORMATS."""
    with drawn(panels, page) as figure:
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            suffix = path.suffix[1:].lower()
            for resolution in _DOTS_PER_INCH:
                figure.savefig(path, dpi=resolution, **_SAVING[suffix])
                if suffix == "png" or path.stat().st_size < _MAX_BYTES:
                    break


def _write_section(section: Section, folder: Path) -> None:
    write_figure(section.figure, [folder / f"{section.name}.{suffix}" for suffix in FIGURE_FORMATS], section.page)


def _inherit(sections: list[Section]) -> None:
    gc.freeze()  # or the collector would scan the whole inherited store between figures
    _inherited[:] = sections


def _write_inherited(index: int, folder: Path) -> None:
    _write_section(_inherited[index], folder)


def write_figures(sections: list[Section], folder: Path, workers: int) -> None:
    """In every format. Drawing is most of a report's time, so several processes share it."""
    workers = min(workers, len(sections))
    points = sum(len(own) for section in sections for panel in section.figure for own in panel.series.values())
    if workers <= 1 or points > _MAX_SHARED_POINTS:
        for section in sections:
            _write_section(section, folder)
        return
    for section in sections:
        typeface_of(section.page)  # here, since a worker would leave its font's file behind
    largest_first = sorted(sections, key=lambda section: -len(section.figure))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _inherit, (largest_first,)) as pool:
        list(pool.map(_write_inherited, range(len(sections)), [folder] * len(sections)))
