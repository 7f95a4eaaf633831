"""A table, as the page, the CSV file and the LaTeX file all show it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..analysis.cells import NOT_RUN, Cell, is_mixed
from ..model.quantities import three_digits, with_decimals
from ..model.security import TOY_BELOW_BITS

#: After a value, so that no kind can be taken for another even in plain print.
BASIS_MARKS = {"measured": "", "computed": "c", "extrapolated": "x"}
DISTURBED_MARK = "d"
DISTURBED_NOTE = "Disturbed: other work slowed this time, or one that went into this value."
PEERS_LEGEND = "A ratio is the peer's time over ours, so above 1 ours is faster. Low and high are its 95% interval."


def with_unit(title: str, unit: str) -> str:
    return title if unit in ("", "count", "ratio") or unit in title.split() else f"{title} ({unit})"


@dataclass(frozen=True)
class Column:
    title: str
    unit: str
    parts: tuple[str, ...]  #: some of ours, published and ratio

    @property
    def heading(self) -> str:
        return with_unit(self.title, self.unit)


@dataclass
class Table:
    """Rows and columns stand in the order in which they are first filled."""

    keys: list[str]
    rows: dict[tuple[str, ...], dict[str, Cell]] = field(default_factory=dict)
    titles: dict[str, None] = field(default_factory=dict)
    #: Some of what was measured here is a peer's work, so nothing may be called ours but by its column's title.
    has_peers: bool = False

    def put(self, row: Iterable[str], title: str, cell: Cell) -> None:
        cells = self.rows.setdefault(tuple(row), {})
        if title in cells:
            raise ValueError(f"two cells for {title} in one row")
        cells[title] = cell
        self.titles[title] = None

    def cells(self) -> list[Cell]:
        return [cell for row in self.rows.values() for cell in row.values()]

    @property
    def is_disturbed(self) -> bool:
        return any(cell.is_disturbed for cell in self.cells())

    def columns(self) -> list[Column]:
        columns = []
        for title in self.titles:
            cells = [row[title] for row in self.rows.values() if title in row]
            parts: tuple[str, ...] = ("ours", "published", "ratio")
            if not any(cell.published for cell in cells):
                parts = ("ours",)
            elif all(cell.is_quoted for cell in cells):
                parts = ("published",)
            columns.append(Column(title, max((cell.unit for cell in cells), key=len), parts))
        return columns


class Footnotes:
    """Numbers each distinct remark on a table's cells."""

    def __init__(self, table: Table) -> None:
        self.numbers: dict[str, int] = {}
        self._has_peers = table.has_peers
        self._is_mixed = {
            is_time: is_mixed(cell for cell in table.cells() if cell.is_time == is_time) for is_time in (True, False)
        }

    def remarks(self, cell: Cell) -> list[str]:
        our, ours = ("Its", "This") if self._has_peers else ("Our", "Ours")
        remarks = [*cell.notes]
        remarks += [f"{our} {each}, which the scheme cannot keep off the clock." for each in cell.includes]
        if cell.is_toy and not self._is_ratio(cell):
            remarks.append(f"{ours} has toy parameters, with under {TOY_BELOW_BITS} bits of security.")
        if cell.missing and cell.missing != NOT_RUN:
            remarks.append(cell.missing[0].upper() + cell.missing[1:] + ".")
        if cell.records and self._is_mixed[cell.is_time] and not self._is_ratio(cell):
            remarks.append(f"{ours} is from {cell.origin}.")
        return remarks

    def _is_ratio(self, cell: Cell) -> bool:
        """To a peer. It is plainly computed, and the two times beside it say where it is from."""
        return self._has_peers and not cell.is_time

    def marks(self, cell: Cell, part: str, column: Column) -> str:
        """A remark on the published value stands beside that, and any other beside ours."""

        def belongs(remark: str) -> bool:
            return len(column.parts) == 1 or part == ("published" if remark.startswith("Published") else "ours")

        numbers = [
            str(self.numbers.setdefault(each, len(self.numbers) + 1)) for each in self.remarks(cell) if belongs(each)
        ]
        has_basis = part == "ours" and cell.value is not None and not self._is_ratio(cell)
        basis = BASIS_MARKS.get(cell.basis, "?") if has_basis else ""
        is_marked = cell.is_disturbed and (part == "ours" or (part == "ratio" and cell.ratio is not None))
        return ",".join(filter(None, [basis, DISTURBED_MARK * is_marked, *numbers]))


def _ours(cell: Cell) -> str:
    if cell.value is None:
        return NOT_RUN if cell.missing == NOT_RUN else "none"
    if isinstance(cell.value, int):
        return f"{cell.value:,}"
    decimals = {"bits": 4, "ratio": 3}.get(cell.unit)
    return three_digits(cell.value) if decimals is None else with_decimals(cell.value, decimals)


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
