"""What a figure shows. drawing.py draws it, so that only the jobs that draw import matplotlib."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..analysis.cells import Cell
from ..families import experiments
from ..model.quantities import plural
from ..model.record import Record
from ..model.security import Security
from ..store.labels import security_of

MAX_SERIES = 24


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
    #: Each series' label tells its machine and build, so no line style does.
    names_origins: bool = False
    #: The x axis has its ticks at the points, as for counts of threads.
    ticks_at_points: bool = False
    #: The series whose points no line joins.
    scattered: str = ""
    #: The legend has no more entries for series. Any further series share one grey marker.
    max_series: int = MAX_SERIES
    #: Draws y = x, under this name.
    diagonal: str = ""
    #: In place of series: rows of values from the bottom up, drawn as coloured squares, and what their colour counts.
    shades: list[list[float]] = field(default_factory=list)
    shade_label: str = ""

    def add(self, label: str, x: float, cell: Cell) -> None:
        self.series.setdefault(label, []).append((x, cell))

    def cells(self) -> list[Cell]:
        return [cell for points in self.series.values() for _, cell in points]

    def is_joined(self, label: str) -> bool:
        return label != self.scattered and (self.joins_categories or not self.categories)

    @property
    def y_unit(self) -> str:
        return next((cell.unit for points in self.series.values() for _, cell in points if cell.unit), "")

    @property
    def y_title(self) -> str:
        return self.y_label.replace(f" ({self.y_unit})", "")


def collusion_bound(records: Iterable[Record]) -> str:
    """Such as "at most 2 keys". It is empty where any number of keys may collude, or there are no keys."""
    return _collusion_bound(_labels_of(records))


def caveats(records: Iterable[Record]) -> list[str]:
    """What a reader must know before comparing their scheme with another, such as "toy" and "at most 2 keys"."""
    labels = _labels_of(records)
    words = [
        standing if all(label.standing == standing for label in labels) else f"some {standing}"
        for standing in sorted({label.standing for label in labels if label.standing} - {"sound"})
    ]
    if any(label.bits is None and label.standing is None for label in labels):
        words.append("security unstated")
        labels = {label for label in labels if label.collusion is not None}
    return [*words, *filter(None, [_collusion_bound(labels)])]


def _labels_of(records: Iterable[Record]) -> set[Security]:
    """Of the schemes among them. A computation about sets has bits too, but no keys."""
    classes = {name for name, experiment in experiments().items() if experiment.function_class}
    labels = ((record.experiment, security_of(record)) for record in records if record.is_ok)
    return {label for name, label in labels if label.keys or label.collusion or name in classes}


def _collusion_bound(labels: set[Security]) -> str:
    limits = {label.collusion for label in labels}
    bounds = sorted(limit for limit in limits if isinstance(limit, int))
    if not bounds:
        return "collusion unstated" if any(label.collusion is None and not label.keys for label in labels) else ""
    keys = f"{bounds[0]:,} to " * (len(bounds) > 1) + plural(bounds[-1], "key")
    return f"{'some ' * ('unbounded' in limits)}at most {keys}"
