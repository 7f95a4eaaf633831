"""Draws figures in one visual language: a colour a series, ours solid and filled, published dashed and hollow."""

import gc
import itertools
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ..analysis.cells import Cell, is_mixed, numeric
from ..model.views import Page
from .chapters import FIGURE_FORMATS
from .figures import COLOURS, Panel
from .sections import Section

_MARKERS = "os^Dv<>p"
_MAX_PANELS_IN_A_ROW = 3
_MAX_LOG_TICKS = 8
_OTHER_LINES = ("-", "-.", ":", (0, (6, 1, 1, 1, 1, 1)), (0, (1, 3)), (0, (8, 2, 1, 2, 1, 2, 1, 2)))
_FILLS: dict[str, Any] = {"measured": "full", "computed": "left", "extrapolated": "bottom"}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # labels may hold the user's text
    "svg.hashsalt": "cryptosweep",
    "pdf.fonttype": 42,
}
_GUIDE: dict[str, Any] = {"color": "#555555", "linestyle": ":", "linewidth": 1}
#: A ring, since a marker's fill already tells its basis.
_DISTURBED: dict[str, Any] = {"marker": "o", "markersize": 10, "fillstyle": "none", "color": "black", "linestyle": ""}
#: Two samples can give an interval so wide that showing it whole would flatten every curve.
_MAX_BAR_FACTOR = 2
_NO_DATES = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": None}


def _tick(value: float, _position: object) -> str:
    for suffix, scale in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= scale:
            return f"{value / scale:g}{suffix}"
    return f"{value:g}" if 0 < abs(value) < 1e-6 else f"{value:.9f}".rstrip("0").rstrip(".")


def _draw_bars(axes: Axes, points: list[tuple[float, float, Cell]], colour: str) -> None:
    bars = [(x, y, *cell.spread) for x, y, cell in points if cell.spread]
    segments = [[(x, low), (x, high)] for x, _, low, high in bars]
    axes.add_collection(LineCollection(segments, color=colour, linewidth=0.8), autolim=False)
    for x, y, low, high in bars:
        axes.update_datalim([(x, max(low, y / _MAX_BAR_FACTOR)), (x, min(high, y * _MAX_BAR_FACTOR))])


def _draw_series(axes: Axes, index: int, points: list[tuple[float, Cell]], lines: dict[str, Any], joined: bool) -> None:
    style: dict[str, Any] = {"color": COLOURS[index], "marker": _MARKERS[index], "markersize": 4.5, "linewidth": 1.2}
    points = sorted(points, key=lambda point: point[0])
    if printed := [(x, float(cell.published)) for x, cell in points if cell.published]:
        axes.plot(*zip(*printed, strict=True), linestyle="--", markerfacecolor="white", alpha=0.8, **style)
    for origin, line in lines.items():  # a curve never joins two machines or builds
        own = [(x, cell.value, cell) for x, cell in points if cell.value is not None and cell.origin == origin]
        if own and joined:
            axes.plot([x for x, _, _ in own], [y for _, y, _ in own], linestyle=line, **style | {"marker": ""})
        _draw_bars(axes, own, COLOURS[index])
        for basis, fill in _FILLS.items():
            if alike := [(x, y) for x, y, cell in own if cell.basis == basis]:
                axes.plot(*zip(*alike, strict=True), linestyle="", fillstyle=fill, markerfacecoloralt="white", **style)
        if disturbed := [(x, y) for x, y, cell in own if cell.is_disturbed]:
            axes.plot(*zip(*disturbed, strict=True), clip_on=False, **_DISTURBED)


def _draw_panel(axes: Axes, panel: Panel, labels: list[str], lines: dict[str, Any]) -> None:
    cells = [cell for points in panel.series.values() for _, cell in points]
    for label, points in panel.series.items():
        _draw_series(axes, labels.index(label), points, lines, joined=not panel.categories and label != panel.scattered)
    xs = sorted({x for points in panel.series.values() for x, _ in points})
    if panel.diagonal:
        axes.plot(xs, xs, **_GUIDE)
    for label, mark in panel.marks.items():
        axes.axvline(numeric(mark.value), color=COLOURS[labels.index(label)], linestyle=":", linewidth=1)
        if mark.is_disturbed:
            axes.plot([numeric(mark.value)], [0.95], transform=axes.get_xaxis_transform(), **_DISTURBED)
    values = [float(value) for cell in cells for value in (cell.value, cell.published) if value not in (None, "")]
    is_linear = not panel.may_log_y or any(cell.unit == "bits" for cell in cells)
    log_y = bool(values) and not is_linear and min(values) > 0 and max(values) > 20 * min(values)
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, title=panel.title)
    axes.set(xscale="log" if panel.log_x else "linear", yscale="log" if log_y else "linear")
    if not log_y and values and min(values) > 0:
        axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    for axis, is_log in ((axes.xaxis, panel.log_x), (axes.yaxis, log_y)):
        low, high = axis.get_view_interval()
        if is_log:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,), numticks=12))
        else:
            axis.set_major_locator(MaxNLocator(6, steps=(1, 2, 5, 10), integer=high - low > 1))
        axis.set_major_formatter(FuncFormatter(_tick))
        axis.set_minor_locator(NullLocator())  # unlabelled ticks would be a third of the drawing time
    if panel.categories:
        axes.set_xticks(range(len(panel.categories)), panel.categories, rotation=30, horizontalalignment="right")
        axes.set_xlim(-0.5, len(panel.categories) - 0.5)
    elif panel.ticks_at_points:
        axes.set_xticks(_well_apart(xs) if panel.log_x else xs)
    axes.grid(color="#e4e4e4", linewidth=0.6)


def _draw_shades(figure: Figure, axes: Axes, panel: Panel) -> None:
    squares = axes.pcolormesh(panel.shades, cmap="viridis", vmin=0)
    bar = axes.inset_axes((1.04, 0, 0.05, 1))
    figure.colorbar(squares, cax=bar, label=panel.shade_label, ticks=MaxNLocator(6, integer=True))
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label, title=panel.title, aspect="equal", xticks=[], yticks=[])


def _well_apart(xs: list[float]) -> list[float]:
    """The ticks whose labels have room on a log axis."""
    kept: list[float] = []
    for x in (each for each in xs if each > 0):
        if not kept or (x / kept[-1]) ** _MAX_LOG_TICKS >= xs[-1] / kept[0]:
            kept.append(x)
    return kept


def _lines_of(cells: list[Cell]) -> dict[str, Any]:
    """The line style of each origin. They differ only where times, or sizes, are mixed."""
    lines: dict[str, Any] = {}
    for alike in ([cell for cell in cells if cell.is_time], [cell for cell in cells if not cell.is_time]):
        styles = itertools.cycle(_OTHER_LINES if is_mixed(alike) else "-")
        lines |= dict(zip(sorted({cell.origin for cell in alike if cell.records}), styles, strict=False))
    return lines


def _with_standing(label: str, panels: list[Panel]) -> str:
    toys = [cell.is_toy for panel in panels for _, cell in panel.series.get(label, ()) if cell.records]
    if not any(toys):
        return label
    return f"{label} (toy)" if all(toys) else f"{label} (some toy)"


def _legend(panels: list[Panel], labels: list[str], cells: list[Cell], lines: dict[str, Any]) -> list[Line2D]:
    key = [
        Line2D([], [], color=COLOURS[i], marker=_MARKERS[i], markersize=4, label=_with_standing(label, panels))
        for i, label in enumerate(labels)
    ]
    grey: dict[str, Any] = {"color": "#555555", "marker": "o", "markersize": 5}
    bases = {cell.basis for cell in cells if cell.value is not None}
    has_published = any(cell.published for cell in cells)
    if has_published or bases != {"measured"}:
        key += [
            Line2D([], [], label=f"ours, {basis}", fillstyle=fill, markerfacecoloralt="white", **grey)
            for basis, fill in _FILLS.items()
            if basis in bases
        ]
    if has_published:
        key.append(Line2D([], [], label="published", linestyle="--", markerfacecolor="white", **grey))
    if any(cell.is_disturbed for cell in (*cells, *(mark for panel in panels for mark in panel.marks.values()))):
        key.append(Line2D([], [], label="disturbed by other work", **_DISTURBED))
    key += [Line2D([], [], label=guide, **_GUIDE) for guide in {panel.diagonal for panel in panels} - {""}]
    if any(line != "-" for line in lines.values()):
        key += [Line2D([], [], label=origin, linestyle=line, color="#555555") for origin, line in lines.items()]
    includes = dict.fromkeys(each for cell in cells for each in cell.includes)
    return key + [Line2D([], [], label=f"our {each}", linestyle="") for each in includes]


def write_figure(panels: list[Panel], paths: list[Path], page: Page) -> None:
    """Side by side, in two rows if there are many, under one legend."""
    labels = list({label: None for panel in panels for label in panel.series})
    cells = [cell for panel in panels for points in panel.series.values() for _, cell in points]
    lines = _lines_of(cells)
    with matplotlib.rc_context(_STYLE):
        rows = 1 if len(panels) <= _MAX_PANELS_IN_A_ROW else 2
        across = -(-len(panels) // rows)
        width = max(6.6, 3.4 * across)
        key = _legend(panels, labels, cells, lines)
        longest = max((len(str(line.get_label())) for line in key), default=0)
        columns = max(1, min(len(key), int(width * 14 // (longest + 9))))
        figure = Figure(figsize=(width, 0.9 + 2.6 * rows + 0.2 * -(-len(key) // columns)), layout="constrained")
        for place, panel in enumerate(panels, start=1):
            axes = figure.add_subplot(rows, across, place)
            if panel.shades:
                _draw_shades(figure, axes, panel)
            else:
                _draw_panel(axes, panel, labels, lines)
        if key:
            figure.legend(handles=key, loc="outside lower center", ncols=columns, frameon=False, handlelength=3)
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(path, dpi=150, metadata=_NO_DATES[path.suffix[1:].lower()])
            figure.set_layout_engine("none")  # laid out once is enough


def write_figures(sections: list[Section], folder: Path, workers: int) -> None:
    """Drawing is most of a report's time, so several processes share it."""
    # Unfrozen, each worker's collector would scan the whole inherited store again and again.
    with ProcessPoolExecutor(min(workers, len(sections)), initializer=gc.freeze) as pool:
        paths = [[folder / f"{each.name}.{suffix}" for suffix in FIGURE_FORMATS] for each in sections]
        list(pool.map(write_figure, [each.figure for each in sections], paths, [each.page for each in sections]))
