"""A table as a file: LaTeX, Markdown, or CSV with every digit."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from pathlib import Path

from .. import files
from ..analysis.cells import Cell
from ..model.views import DEFAULT_PAGE, Page
from .latex_tables import latex
from .tables import Column, Footnotes, Table, with_unit
from .text_tables import markdown

TABLE_SUFFIXES = (".tex", ".csv", ".md")
#: How each part of a column in the CSV file is read from a cell.
_CSV_PARTS: dict[str, Callable[[Cell], object]] = {
    **{part: attrgetter(part) for part in ("value", "published", "ratio", "basis", "quality")},
    "ours": attrgetter("value"),
    "low": lambda cell: cell.interval and cell.interval[0],
    "high": lambda cell: cell.interval and cell.interval[1],
    "record": lambda cell: " ".join(record.id for record in cell.records),
}
_NO_CELL = Cell("")


def _csv_parts(table: Table, column: Column) -> list[str]:
    cells = table.cells_of(column.title)
    if table.has_peers:
        return ["value", *["basis", "quality", "record"] * any(cell.is_time for cell in cells)]
    has_quality = any(cell.quality for cell in cells)
    has_interval = table.has_intervals and any(cell.interval for cell in cells)
    basis = ["basis"] * ("ours" in column.parts)
    return [*column.parts, *basis, *["quality"] * has_quality, *["low", "high"] * has_interval]


def _csv_rows(table: Table) -> Iterator[list[object]]:
    """The keys, the headings and the notes are people's text, and the rest is ours."""
    footnotes = Footnotes(table)
    fields = [(column, part) for column in table.columns() for part in _csv_parts(table, column)]
    headings = [f"{with_unit(column.title, column.unit)} {part}" for column, part in fields]
    yield [*map(files.escape_formula, [*table.keys, *headings]), "notes"]
    readers = [(column.title, _CSV_PARTS[part]) for column, part in fields]
    for key, cells in table.rows.items():
        values = [read(cells.get(title, _NO_CELL)) for title, read in readers]
        remarks = {remark: None for cell in cells.values() for remark in footnotes.remarks(cell) or [cell.missing]}
        yield [*map(files.escape_formula, key), *values, files.escape_formula(" ".join(filter(None, remarks)))]


def write_table_file(table: Table, path: Path, page: Page = DEFAULT_PAGE) -> None:
    """In the format that its suffix names, which is one of TABLE_SUFFIXES in either case."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        files.write_csv(path, _csv_rows(table.source or table))
    else:
        files.write_text(path, markdown(table) if suffix == ".md" else latex(table, page))


def write_table_files(table: Table, folder: Path, name: str, page: Page = DEFAULT_PAGE) -> None:
    for suffix in (".csv", ".tex"):
        write_table_file(table, folder / f"{name}{suffix}", page)
