"""Points from a CSV file, as a spreadsheet saves it: a column a parameter, a row a point."""

import csv
import io
import re
from pathlib import Path

from .documents import LARGEST_FILE, read_text
from .errors import BadInput, located
from .families import Experiment, Value
from .values import parse_value

DELIMITERS = ",;\t|"
#: Not a spreadsheet's error, such as #DIV/0!, #NAME? or #N/A, nor the #### of a narrow column.
_COMMENT = re.compile(r"(?!(#[A-ZÄÖÜ/0.]+[!?]|#N/?[A-Z]|#{3,})$)#")
type Rows = list[tuple[int, list[str]]]


def _rows(text: str, delimiter: str) -> Rows:
    """Those that hold anything but a comment, with their line numbers."""
    csv.field_size_limit(LARGEST_FILE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(line, row) for line, row in rows if any(row) and not _COMMENT.match(row[0])]


def _find_header(text: str, names: set[str]) -> tuple[str, int]:
    """The delimiter and the line that give the most parameter names; titles may come before."""
    opening = "\n".join(text.split("\n", 50)[:50])
    scores = [
        (sum(cell.casefold() in names for cell in row), -line, -order)
        for order, delimiter in enumerate(DELIMITERS)
        for line, row in _rows(opening, delimiter)
    ]
    found, line, order = max(scores, default=(0, 0, 0))
    return DELIMITERS[-order], -line if found else 0


def read_points(path: Path, experiment: Experiment) -> list[tuple[str, dict[str, Value]]]:
    """Each with its file and line. An empty cell leaves the parameter as it would be."""
    text = read_text(path)
    delimiter, header_line = _find_header(text, {name.casefold() for name in experiment.parameters})
    rows = [(line, row) for line, row in _rows(text, delimiter) if line >= header_line]
    for line, row in rows:
        if any("\n" in cell for cell in row):
            raise BadInput(f"{path}:{line}: a cell runs over several lines; is a quote left open?")
    if len(rows) < 2:
        raise BadInput(f"{path} needs a row of parameter names and then a row for each point")
    with located(f"{path}:{rows[0][0]}"):
        header = [cell and experiment.parameter_named(cell) for cell in rows[0][1]]
        for name in header:
            if name and header.count(name) > 1:
                raise BadInput(f"the column '{name}' is repeated")
    width = max(column for column, name in enumerate(header) if name) + 1
    points = []
    for line, row in rows[1:]:
        with located(f"{path}:{line}"):
            if len(row) < width:
                raise BadInput(f"the row has {len(row)} cells, and the header {width}")
            values = {}
            for name, cell in zip(header + [""] * len(row), row, strict=False):
                if cell and not name:
                    raise BadInput("a cell has no column name; quote values that hold the separator")
                if cell:
                    values[name] = parse_value(experiment, name, cell, path.parent, decimal_comma=True)
        points.append((f"{path}:{line}", values))
    return points
