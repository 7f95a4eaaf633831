"""The header and rows of a CSV file, whatever its separator, and under whatever titles."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..files import MAX_TEXT_BYTES, read_text
from ..model.errors import BadInput

DELIMITERS = ",;\t|"
MAX_TITLE_LINES = 50
#: Not a spreadsheet's error, such as #DIV/0!, #NAME? or #N/A, nor the #### of a narrow column.
_COMMENT = re.compile(r"(?!(#[A-ZÄÖÜ/0.]+[!?]|#N/?[A-Z]|#{3,})$)#")
#: Stands for "" while the csv module reads, which takes that for a blank cell. No decoded text holds it.
_QUOTED_EMPTY = "\ud800"


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    quoted_empty: set[int]  #: the columns that hold "", and are not just blank

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]
    quotes_everything: bool  #: as it seems from the header


def _rows(text: str, delimiter: str) -> list[Row]:
    csv.field_size_limit(MAX_TEXT_BYTES)
    edge = f"{re.escape(delimiter)}\n"
    marked = re.sub(f'(?<![^{edge}]) *"" *(?![^{edge}])', _QUOTED_EMPTY, text)
    reader = csv.reader(io.StringIO(marked), delimiter=delimiter, skipinitialspace=True)
    return [
        Row(
            reader.line_num,
            ["" if cell == _QUOTED_EMPTY else cell.replace(_QUOTED_EMPTY, '"').strip() for cell in cells],
            {column for column, cell in enumerate(cells) if cell == _QUOTED_EMPTY},
        )
        for cells in reader
    ]


def _is_comment(row: Row) -> bool:
    return bool(_COMMENT.match(row.cell(0)))


def _delimiter(lines: list[str], is_heading: Callable[[str], bool]) -> str:
    """Sniffed from the header alone, because titles, decimal commas and policies mislead the sniffer."""
    candidates = [line for line in lines if line.strip() and not re.match(r' *"?#(?![\t;,|"])', line)]
    header = max(candidates, key=lambda line: sum(map(is_heading, re.findall(r"\w[\w -]*\b", line))), default="")
    sniffer = csv.Sniffer()
    # A heading such as "Remarks, if any" holds a second candidate.
    sniffer.preferred = [
        each for each in DELIMITERS if any(is_heading(cell.strip(' "')) for cell in header.split(each))
    ]
    try:
        return sniffer.sniff(header, DELIMITERS).delimiter
    except csv.Error:
        return ","  # a single column


def _check_quotes(path: Path, lines: list[str], first: int, delimiter: str) -> None:
    """The csv module would drop the quotes of `"a or b" and c`, and let an open one swallow the rows below."""
    padding = re.compile(f'(?<=") +(?![^{re.escape(delimiter)}])')
    tidy = ("" if line.startswith("#") else padding.sub("", line) for line in lines[first - 1 :])
    reader = csv.reader(tidy, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = first
    try:
        for _ in reader:
            start = first + reader.line_num
    except csv.Error:
        raise BadInput(
            f"{path}:{start}: a quote is left open, or closes before its cell ends; quote the whole cell, and double"
            " the quotes inside it"
        ) from None


def read_table(path: Path, is_heading: Callable[[str], bool]) -> Table | None:
    """Without blank rows, comments and repeats of the header. None if nothing is left."""
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")
    lines = text.split("\n")
    delimiter = _delimiter(lines[:MAX_TITLE_LINES], is_heading)
    parsed = _rows(text, delimiter)
    # A lone # heads the rows' numbers.
    top = [row for row in parsed[:MAX_TITLE_LINES] if any(row.cells) and (row.cells[0] == "#" or not _is_comment(row))]
    if not top:
        return None
    header = max(top, key=lambda row: sum(map(is_heading, row.cells)))
    _check_quotes(path, lines, header.line, delimiter)
    below = [row for row in parsed if row.line > header.line]
    quotes_everything = lines[header.line - 1].lstrip().startswith('"')
    quotes_blank_rows = quotes_everything and len(header.cells) > 1
    filled = [row for row in below if any(row.cells) or (row.quoted_empty and not quotes_blank_rows)]
    headings = [cell.casefold() for cell in header.cells]
    rows = [row for row in filled if not _is_comment(row) and [cell.casefold() for cell in row.cells] != headings]
    return Table(header, rows, quotes_everything)
