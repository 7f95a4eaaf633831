"""What a figure shows. drawing.py draws it, so that only the jobs that draw import matplotlib."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..analysis.cells import Cell
from ..model.quantities import plural
from ..model.record import Record
from ..store.labels import security_of

#: Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MAX_SERIES = len(COLOURS)


@dataclass(frozen=True)
class FittedLine:
    """Its y values are in the unit of its series' cells."""

    label: str  #: for the legend, such as "exponent 1.02 (0.99 to 1.05)"
    points: list[tuple[float, float]]  #: along the line, over the sizes that were run
    #: At sizes that were not run, each with its prediction interval as its spread.
    predictions: list[tuple[float, Cell]] = field(default_factory=list)


@dataclass
class Panel:
    """An axis of times or bytes gets the unit that suits its values, in place of any that ends its label."""

    x_label: str
    y_label: str
    title: str = ""
    log_x: bool = False
    may_log_y: bool = True
    series: dict[str, list[tuple[float, Cell]]] = field(default_factory=dict)
    #: For a series: the value on the x axis at which it has a dotted line.
    marks: dict[str, Cell] = field(default_factory=dict)
    #: For a series: the line that stands in place of the one through its points.
    fits: dict[str, FittedLine] = field(default_factory=dict)
    #: Of a metric on the x axis.
    x_unit: str = ""
    #: Names for the x values 0, 1, 2 and so on.
    categories: list[str] = field(default_factory=list)
    #: The categories are in order, as commits are, so a line joins their points, even across builds.
    joins_categories: bool = False
    #: The x axis has its ticks at the points, as for counts of threads.
    ticks_at_points: bool = False
    #: The series whose points no line joins.
    scattered: str = ""
    #: Draws y = x, under this name.
    diagonal: str = ""
    #: In place of series: rows of values from the bottom up, drawn as coloured squares, and what their colour counts.
    shades: list[list[float]] = field(default_factory=list)
    shade_label: str = ""

    def add(self, label: str, x: float, cell: Cell) -> None:
        self.series.setdefault(label, []).append((x, cell))


def collusion_bound(records: Iterable[Record]) -> str:
    """Such as "at most 2 keys". It is empty where any number of keys may collude, or there are no keys."""
    limits = {security_of(record).collusion for record in records}
    bounds = sorted(limit for limit in limits if isinstance(limit, int))
    if not bounds:
        return ""
    keys = f"{bounds[0]:,} to " * (len(bounds) > 1) + plural(bounds[-1], "key")
    return f"{'some ' * ('unbounded' in limits)}at most {keys}"
