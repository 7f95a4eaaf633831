"""A section of the report, and how a paper's items become sections."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from ..analysis.cells import Cell, Records
from ..inputs.published import Item, Paper, Row, Source, short_title
from ..model.views import DEFAULT_PAGE, Page
from .errata import errata_of
from .figures import Panel
from .tables import Table

#: For a section whose times are chosen by `comparable_metric`.
TOTALS_REMARK = (
    "A total includes storing the step's result, or for decrypt loading the ciphertext. "
    "Older records have no totals, so their times stand apart, under the steps' own names."
)


@dataclass
class Section:
    name: str  #: of its files, and its anchor
    title: str
    caption: str
    table: Table
    figure: list[Panel] = field(default_factory=list)
    remark: str = ""
    text_table: Table | None = None
    command: str = ""
    errata: list[str] = field(default_factory=list)
    #: Words without numbers, which the reader needs first.
    preface: Table | None = None
    #: The published rows, each with its cell, that count towards the headline ratios.
    compared: list[tuple[Row, Cell]] = field(default_factory=list)
    #: The layout that its LaTeX tables and its figure must fit.
    page: Page = DEFAULT_PAGE
    has_files: bool = True  #: or else its tables are only on its page

    @property
    def tables(self) -> dict[str, Table]:
        """By the name of their files."""
        named = {self.name: self.table, f"{self.name}-text": self.text_table, f"{self.name}-terms": self.preface}
        return {name: table for name, table in named.items() if table}


@dataclass(frozen=True)
class Chapter:
    name: str  #: its anchor
    title: str
    introduction: str
    sections: list[Section]
    warning: str = ""
    kind: Literal["sweep", "peers", "choose", "paper", "points"] = "paper"
    #: Of a user's own sweep: all its points, whatever became of them.
    point_ids: frozenset[str] = frozenset()
    #: Of a paper: False if only some of its items, or only sections of our own, were asked for.
    is_whole: bool = True


def metric_title(row: Row) -> str:
    return row.metric.replace("_", " ").replace(" count", "s")


@dataclass(frozen=True)
class Layout:
    """How a paper lays one item out."""

    #: Each row heading, from a parameter of that name unless a function is given.
    keys: dict[str, Callable[[Row], str] | None]
    column: Callable[[Row], str] = metric_title
    #: Our own metrics that the paper lacks, by their titles, with their units.
    extra: dict[str, tuple[str, str]] = field(default_factory=dict)
    #: Changes a row before it is shown, for a column that the paper prints in two units.
    adjust: Callable[[Row], Row] = lambda row: row
    shows: Callable[[Row], bool] = lambda _: True
    #: The row headings name the units, which differ within a column.
    units_in_rows: bool = False
    remark: str = ""
    #: For a figure: the parameter along its x axis, each row's curve, and the y label of each row's panel.
    #: Without them it is the catalogue's x axis and metrics, a curve for each column, and one panel.
    x: str = ""
    curve: Callable[[Row], str] | None = None
    panel: Callable[[Row], str] | None = None
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    #: False where ours and the paper's are too unlike for their ratio to be averaged.
    in_headlines: Callable[[Row], bool] = lambda _: True


def keys(*names: str) -> dict[str, Callable[[Row], str] | None]:
    return dict.fromkeys(names)


def _fixed_parameters(rows: list[Row]) -> str:
    shared = set.intersection(*(set(row.parameters.items()) for row in rows))
    return ", ".join(f"{name}={value}" for name, value in rows[0].parameters.items() if (name, value) in shared)


def _text_table(rows: list[Row], records: Records) -> Table | None:
    table = Table(["section", "scheme", "quantity", "source", "parameters"])
    for row in rows:
        quantity = f"{metric_title(row)} ({row.unit})"
        source = short_title(row.implementation)  # a paper's own program may have its name
        key = (row.item.removeprefix("text-"), row.scheme, quantity, source, _fixed_parameters([row]))
        table.put(key, "stated in the text", replace(records.beside(row), unit=""))
    # The CSV file keeps the unit "ratio", which for people says nothing.
    shown = {tuple(text.removesuffix(" (ratio)") for text in key): cells for key, cells in table.rows.items()}
    return replace(table, rows=shown, source=table) if rows else None


def item_section(paper: Paper, item: Item, layout: Layout, records: Records) -> Section:
    rows = [layout.adjust(row) for row in paper.rows(item) if layout.shows(row)]
    table = Table(list(layout.keys))
    panels: dict[str, Panel] = {}
    last_of_row: dict[tuple[str, ...], Row] = {}
    compared = []
    for row in rows:
        if item.is_figure and not layout.curve and row.metric not in item.series.split(";"):
            continue
        key = tuple(read(row) if read else row.parameters.get(name, "") for name, read in layout.keys.items())
        cell = records.beside(row)
        table.put(key, layout.column(row), replace(cell, unit="") if layout.units_in_rows else cell)
        last_of_row[key] = row
        compared.append((row, cell))
        if item.is_figure:
            y_label = layout.panel(row) if layout.panel else layout.y_label
            panel = panels.setdefault(y_label, Panel(layout.x_label, y_label, log_x=layout.log_x))
            panel.add((layout.curve or layout.column)(row), float(row.parameters[layout.x or item.x_axis]), cell)
    for key, row in last_of_row.items():
        for title, (metric, unit) in layout.extra.items():
            table.put(key, title, records.cell(Source(row.sources[0].point, metric), unit))
    fixed = _fixed_parameters(rows)
    kind, number = item.item.split("-", 1)
    return Section(
        name=item.stem,
        title=f"{kind.capitalize()} {number}",
        caption=item.shows + (f" ({fixed})." if fixed else "."),
        table=table,
        figure=list(panels.values()),
        remark=layout.remark,
        text_table=_text_table(paper.rows_in_text(item), records),
        command=f"run {item.name}",
        errata=errata_of(paper, item),
        compared=[(row, cell) for row, cell in compared if layout.in_headlines(row) and not item.is_figure],
    )
