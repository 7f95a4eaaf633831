"""A table, as the page, the terminal and the files all show it."""

import decimal
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

from ..analysis.cells import NOT_RUN, SCALES, Cell, is_mixed
from ..model.quantities import three_digits, with_decimals
from ..model.record import Record
from ..model.security import TOY_BELOW_BITS

#: After a value, so that no kind can be taken for another even in plain print.
BASIS_MARKS = {"measured": "", "computed": "c", "extrapolated": "x"}
DISTURBED_MARK = "d"
DISTURBED_NOTE = "Disturbed: other work slowed this time, or one that went into this value."
#: A ratio's heading says of what it is.
PUBLISHED_RATIO, PEER_RATIO = "published / ours", "peer / ours"
PART_HEADINGS = {"ours": "ours", "published": "published", "ratio": PUBLISHED_RATIO}
PEERS_LEGEND = "A ratio is the peer's time over ours, so above 1 ours is faster. Low and high are its 95% interval."
_TIME_UNITS = ("ns", "us", "ms", "s", "min", "h")
_SIZE_UNITS = ("B", "KB", "MB", "GB")
#: A count is of none of these kinds, and stays exact.
_ROUNDED_KINDS = (_TIME_UNITS, _SIZE_UNITS, ("bits",), ("ratio",))
_ROUNDING_DOWN = decimal.Context(prec=3, rounding=decimal.ROUND_DOWN)


def with_unit(title: str, unit: str) -> str:
    return title if unit in ("", "count", "ratio") or unit in title.split() else f"{title} ({unit})"


def unit_symbol(unit: str) -> str:
    """As it is printed for people. Programs read `us`."""
    return "\N{MICRO SIGN}s" if unit == "us" else unit


@dataclass(frozen=True)
class Column:
    title: str  #: in the table's rows and in the CSV file
    heading: str  #: for people, with the unit
    unit: str
    parts: tuple[str, ...]  #: some of ours, published and ratio
    #: Its cells are shown in the column's unit and to three digits, whatever their own unit is.
    is_rounded: bool = False
    has_intervals: bool = False

    def text(self, cell: Cell, part: str = "ours") -> str:
        if part != "ours" or cell.value is None:
            return TEXT[part](cell)
        text = self._number(cell, cell.value)
        if self.has_intervals and cell.spread and cell.basis != "measured":
            return f"{text} ({self._number(cell, cell.spread[0])} to {self._number(cell, cell.spread[1])})"
        return text

    def _number(self, cell: Cell, value: float) -> str:
        return _rounded(_in_base_unit(value, cell.unit), self.unit) if self.is_rounded else _number(value, cell.unit)


@dataclass
class Table:
    """Rows and columns stand in the order in which they are first filled."""

    keys: list[str]
    rows: dict[tuple[str, ...], dict[str, Cell]] = field(default_factory=dict)
    titles: dict[str, None] = field(default_factory=dict)
    #: Some of what was measured here is a peer's work, so nothing may be called ours but by its column's title.
    has_peers: bool = False
    #: What people read in place of a title that the CSV file has to keep, such as of what a ratio is.
    headings: dict[str, str] = field(default_factory=dict)
    #: Sentences on the whole table, which stand under it.
    remarks: list[str] = field(default_factory=list)
    #: The CSV file has each value's interval, and people see that of a value that was not measured.
    has_intervals: bool = False
    #: The headings tell each row's machine and build, so no footnote does.
    names_origins: bool = False
    #: The keys and titles that `condensed` leaves out.
    csv_only: set[str] = field(default_factory=set)
    #: What is the same in every row, and has no column.
    constants: dict[str, str] = field(default_factory=dict)
    #: By title, the units that `condensed` chose.
    units: dict[str, str] = field(default_factory=dict)
    #: The table that this one was condensed from, which is what the CSV file holds.
    source: "Table | None" = None

    def put(self, row: Iterable[str], title: str, cell: Cell) -> None:
        cells = self.rows.setdefault(tuple(row), {})
        if title in cells:
            raise ValueError(f"two cells for {title} in one row")
        cells[title] = cell
        self.titles[title] = None

    def cells(self) -> list[Cell]:
        return [cell for row in self.rows.values() for title, cell in row.items() if title in self.titles]

    def cells_of(self, title: str) -> list[Cell]:
        return [row[title] for row in self.rows.values() if title in row]

    def head(self, count: int) -> "Table":
        """Its first rows. Whoever shows only those saves a pass over the rest."""
        return replace(self, rows=dict(islice(self.rows.items(), count)))

    @property
    def constants_note(self) -> str:
        listed = "; ".join(f"{name} = {value}" for name, value in self.constants.items())
        return listed and f"In every row: {listed}."

    def columns(self) -> list[Column]:
        columns = []
        for title in self.titles:
            if not (cells := self.cells_of(title)):
                continue
            parts: tuple[str, ...] = ("ours", "published", "ratio")
            if not any(cell.published for cell in cells):
                parts = ("ours",)
            elif all(cell.is_quoted for cell in cells):
                parts = ("published",)
            unit = self.units.get(title) or max((cell.unit for cell in cells), key=len)
            heading = with_unit(self.headings.get(title, title), unit if unit in title.split() else unit_symbol(unit))
            columns.append(Column(title, heading, unit, parts, title in self.units, self.has_intervals))
        return columns


def condensed(table: Table, keep_columns: bool = True) -> Table:
    """With a fitting unit for each column of times or sizes, and a note in place of the keys that never change.

    Without `keep_columns`, which is for columns that nobody asked for, a size or count that never changes joins that
    note too. The cells keep their own units, so show them through `Column.text`. Fill and order the table first.
    """
    titles = {title: None for title in table.titles if title not in table.csv_only}
    units = {title: unit for title in titles if (unit := _fitting_unit(title, table.cells_of(title)))}
    shown = replace(table, titles=titles, units=units, constants=dict(table.constants), source=table.source or table)
    _drop_keys(shown)
    if not keep_columns and len(table.rows) > 1:
        _drop_constant_columns(shown)
    return shown


def _drop_keys(table: Table) -> None:
    """Those for the CSV file, unless only they tell two rows apart, and the constant ones. A lone row keeps those."""
    first = next(iter(table.rows), ())
    kept = [i for i, name in enumerate(table.keys) if name not in table.csv_only]
    if len(table.rows) > 1:
        constant = [i for i in range(len(first)) if all(key[i] == first[i] for key in table.rows)]
        table.constants |= {table.keys[i]: first[i] for i in kept if i in constant and first[i]}
        choices = [[i for i in places if i not in constant] for places in (kept, range(len(first)))]
    else:
        choices = [kept]
    for places in choices:
        rows = {tuple([key[i] for i in places]): cells for key, cells in table.rows.items()}
        if len(rows) == len(table.rows):
            table.keys, table.rows = [table.keys[i] for i in places], rows
            return


def _drop_constant_columns(table: Table) -> None:
    columns = table.columns()
    constant = [column for column in columns if _is_constant(table, column.title)]
    if len(constant) < len(columns):
        for column in constant:
            cell = next(iter(table.rows.values()))[column.title]
            basis = "" if cell.basis == "measured" else f" ({cell.basis})"
            table.constants[column.heading] = column.text(cell) + basis
            del table.titles[column.title]


def _is_constant(table: Table, title: str) -> bool:
    """And plain enough for a note: no time, which has an interval, and nothing that needs a footnote."""
    cells = table.cells_of(title)
    first = cells[0]
    is_plain = first.value is not None and not (first.is_time or first.quality or first.published or first.notes)
    return is_plain and len(cells) == len(table.rows) and all(cell == first for cell in cells)


def _in_base_unit(value: float, unit: str) -> float:
    return value * SCALES.get(unit, 1)


def _rounded(amount: float, unit: str) -> str:
    """In the unit, to three significant digits. Neither bits of security nor a rate just under 1 is rounded up."""
    if unit == "bits":
        is_whole = float(amount).is_integer()
        return f"{amount:,.0f}" if is_whole else three_digits(float(_ROUNDING_DOWN.create_decimal(str(amount))))
    if unit == "ratio" and 0 < amount < 1:
        return with_decimals(amount, 3)
    value = float(f"{amount / SCALES.get(unit, 1):.3g}")
    return f"{value:,.0f}" if unit == "B" and value.is_integer() else three_digits(value)


def _fitting_unit(title: str, cells: list[Cell]) -> str:
    """The one in which the column is narrowest. Beside a published number the paper's unit stays."""
    own = {cell.unit for cell in cells if cell.value is not None}
    units = next((units for units in _ROUNDED_KINDS if own.issubset(units)), None)
    if not own or not units or any(cell.published for cell in cells):
        return ""
    amounts = [abs(_in_base_unit(cell.value, cell.unit)) for cell in cells if cell.value]
    if not amounts or own.intersection(title.split()):  # a title may name its unit
        return min(own)
    ends = min(amounts), max(amounts)
    return min(units, key=lambda unit: max(len(_rounded(amount, unit)) for amount in ends))


class Footnotes:
    """Numbers each distinct remark on a table's cells."""

    def __init__(self, table: Table) -> None:
        self.numbers: dict[str, int] = {}
        self._has_peers = table.has_peers
        cells = table.cells()
        # A large table has few origins, and one cell stands for each.
        origins = {
            (cell.is_time, record.experiment, record.provenance.build, record.provenance.cpu): cell
            for cell in ([] if table.names_origins else cells)
            for record in cell.records[:1]
        }
        self._is_mixed = {
            is_time: is_mixed(cell for cell in origins.values() if cell.is_time == is_time) for is_time in (True, False)
        }
        self._last_toy: tuple[tuple[Record, ...], bool] = ((), False)
        # A condensed table may hold anyone's schemes, and may go into its user's own paper.
        is_ours = not table.has_peers and (table.source is None or any(cell.published for cell in cells))
        self._pronouns = ("Our", "Ours") if is_ours else ("Its", "This")

    def remarks(self, cell: Cell) -> list[str]:
        our, ours = self._pronouns
        remarks = [*cell.notes]
        if cell.includes:
            remarks += [f"{our} {each}, which the scheme cannot keep off the clock." for each in cell.includes]
        if self._is_toy(cell) and not self._is_ratio(cell):
            remarks.append(f"{ours} has toy parameters, with under {TOY_BELOW_BITS} bits of security.")
        if cell.missing and cell.missing != NOT_RUN:
            remarks.append(cell.missing[0].upper() + cell.missing[1:] + ".")
        if cell.records and self._is_mixed[cell.is_time] and not self._is_ratio(cell):
            remarks.append(f"{ours} is from {cell.origin}.")
        return remarks

    def _is_toy(self, cell: Cell) -> bool:
        """Reading a label is slow, and a row's cells mostly have one record."""
        if cell.records != self._last_toy[0]:
            self._last_toy = cell.records, cell.is_toy
        return self._last_toy[1]

    def _is_ratio(self, cell: Cell) -> bool:
        """To a peer. It is plainly computed, and the two times beside it say where it is from."""
        return self._has_peers and not cell.is_time

    def marks(self, cell: Cell, part: str, column: Column) -> str:
        """A remark on the published value stands beside that, and any other beside ours."""

        def belongs(remark: str) -> bool:
            return len(column.parts) == 1 or part == ("published" if remark.startswith("Published") else "ours")

        numbers = [self.numbers.setdefault(each, len(self.numbers) + 1) for each in self.remarks(cell) if belongs(each)]
        has_basis = part == "ours" and cell.value is not None and not self._is_ratio(cell)
        basis = BASIS_MARKS.get(cell.basis, "?") if has_basis else ""
        is_marked = cell.is_disturbed and (part == "ours" or (part == "ratio" and cell.ratio is not None))
        return ",".join(filter(None, [basis, DISTURBED_MARK * is_marked, *map(str, sorted(numbers))]))


def _number(value: float, unit: str) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    decimals = {"bits": 4, "ratio": 3}.get(unit)
    return three_digits(value) if decimals is None else with_decimals(value, decimals)


def _ours(cell: Cell) -> str:
    if cell.value is None:
        return NOT_RUN if cell.missing == NOT_RUN else "none"
    return _number(cell.value, cell.unit)


def _published(cell: Cell) -> str:
    if not cell.published:
        return ""
    if cell.unit == "bits" and len(cell.published.partition(".")[2]) > 4:
        return with_decimals(float(cell.published), 4)
    whole, point, fraction = cell.published.partition(".")
    return f"{int(whole):,}{point}{fraction}"


TEXT: dict[str, Callable[[Cell], str]] = {
    "ours": _ours,
    "published": _published,
    "ratio": lambda cell: "" if cell.ratio is None else three_digits(cell.ratio),
}
