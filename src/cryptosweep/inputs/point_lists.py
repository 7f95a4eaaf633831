"""Points from a CSV file, as a spreadsheet saves it: a column a parameter, a row a point."""

import difflib
import re
from pathlib import Path

from ..families import experiments
from ..model.errors import BadInput, error_context, quoted, warn
from ..model.experiment import Experiment, Params, Value
from .csv_tables import Row, Table, read_table
from .values import parse_value

#: Columns that are for people, however much they resemble a parameter.
_ANNOTATION = re.compile(r"#|id|no\.?|nr\.?|row|index|name|label|date|(remark|note|comment|description)s?")
_TOTALS = r"(grand |sub-? ?)?totals?|sum|summe|gesamt(summe|ergebnis)?|total général|totale|totaal"
_STATISTICS = r"average|avg|mean|median|count|min(imum)?|max(imum)?|overall|mittelwert|anzahl"
_SUMMARY = re.compile(rf"(?P<total>{_TOTALS})(:? \(?\d.*|:)?|({_STATISTICS}):?", re.IGNORECASE)
#: What R, pandas, databases and people put for a missing value.
_MISSING = re.compile(r"n/?a|nan|null|-+|[\N{EN DASH}\N{EM DASH}]", re.IGNORECASE)


def _as_key(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading)


def _may_be_a_parameter(heading: str, unused: set[str]) -> bool:
    """Misspelt, cut short, with a unit or another word, or another experiment's. `unused` have no column."""
    key = _as_key(heading[:100]).casefold()
    if _ANNOTATION.fullmatch(key):
        return False
    names = {name.casefold() for name in unused}
    parts = {part for name in names for part in name.split("_")}
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:100]).casefold())
    return (
        sum(map(len, words)) <= 2
        or any(key == name.casefold() for each in experiments().values() for name in each.parameters)
        or bool(difflib.get_close_matches(key, names, cutoff=0.75))
        or any(difflib.get_close_matches(word, parts, cutoff=0.8) for word in words)
        or any(part.startswith(word) for word in words if len(word) >= 3 for part in parts)
    )


def _parameters(header: list[str], experiment: Experiment) -> dict[int, str]:
    """By column. The other columns are left out."""
    known = {name.casefold() for name in experiment.parameters}
    columns: dict[int, str] = {}
    for column, key in enumerate(map(_as_key, header)):
        if key.casefold() in known:
            if (name := experiment.parameter_named(key)) in columns.values():
                raise BadInput(f"the column '{name}' is repeated")
            columns[column] = name
    unused = experiment.parameters.keys() - columns.values()
    for column, heading in enumerate(header):
        if heading and column not in columns and (not columns or _may_be_a_parameter(heading, unused)):
            experiment.parameter_named(heading)  # refuses it, with the nearest name
    return columns


class _PointList:
    def __init__(self, path: Path, table: Table, experiment: Experiment) -> None:
        self.path, self.table, self.experiment = path, table, experiment
        self.header = table.header.cells
        with error_context(f"{path}:{table.header.line}"):
            self.columns = _parameters(self.header, experiment)
        self.texts = {column for column, name in self.columns.items() if experiment.parameters[name].type == "text"}
        #: Before the first heading stand the row numbers of R and pandas.
        self.first_named = next(column for column, heading in enumerate(self.header) if heading)
        self.left_out = [
            column
            for column, heading in enumerate(self.header)
            if column not in self.columns and (heading or column < self.first_named)
        ]

    def value(self, column: int, cell: str) -> Value:
        if column in self.texts and _MISSING.fullmatch(cell):
            raise BadInput(f"{self.columns[column]}: {quoted(cell)} could be a text or a missing value; leave it out")
        return parse_value(self.experiment, self.columns[column], cell, self.path.parent, decimal_comma=True)

    def is_value(self, column: int, cell: str) -> bool:
        try:
            self.value(column, cell)
        except BadInput:
            return False
        return True

    def summary_label(self, row: Row) -> str | None:
        """Such as Total. A row that could be either a summary or a point is refused."""
        filled = [(column, cell) for column, cell in enumerate(row.cells) if cell]
        for column, cell in filled:
            if not (label := _SUMMARY.fullmatch(cell)):
                continue
            if column in self.columns and not self.is_value(column, cell):
                return cell
            # A remark such as "average" beside a point is no label.
            if column in self.texts or (column in self.left_out and label["total"]):
                is_label = column == filled[0][0] or label["total"]
            else:
                is_label = column in self.left_out and column == filled[0][0] and row is self.table.rows[-1]
            if is_label:
                fix = f"write ({cell})" if column in self.texts else "reword it"
                raise BadInput(
                    f"{quoted(cell)} looks like the label of a summary; delete the row, or {fix} if it is not"
                )
        return None

    def values(self, row: Row) -> Params:
        if any("\n" in cell for column, cell in enumerate(row.cells) if column not in self.left_out):
            raise BadInput("a cell runs over several lines; is a quote left open?")
        if len(row.cells) <= max(self.columns):
            raise BadInput(f"the row has {len(row.cells)} cells, and the header {max(self.columns) + 1}")
        values = {}
        for column, cell in enumerate(row.cells):
            if cell and column not in self.columns and column not in self.left_out:
                raise BadInput("a cell has no column name; quote values that hold the separator")
            if cell and column in self.columns:
                values[self.columns[column]] = self.value(column, cell)
        for column in sorted(row.quoted_empty & self.texts):
            if self.table.quotes_everything:
                raise BadInput(
                    f'{self.columns[column]}: in a file that quotes every text, "" could be the empty text or a blank'
                    " cell; take the quotes from the header for the first, or from the cell for the second"
                )
            values[self.columns[column]] = ""
        return values

    def refuse_lost_differences(self, points: list[tuple[Row, Params]]) -> None:
        """Rows that differ only in a column that is left out suggest that it was meant as a parameter."""
        doubtful = [
            at for at in self.left_out if self.header[at] and not _ANNOTATION.fullmatch(self.header[at].lower())
        ]
        first_rows: dict[frozenset[tuple[str, Value]], Row] = {}
        for row, values in points if doubtful else []:
            first = first_rows.setdefault(frozenset(values.items()), row)
            for column in doubtful:
                if row.cell(column) != first.cell(column):
                    where = f"{self.path}:{row.line}"
                    with error_context(f"{where}: only this column tells the row from line {first.line}"):
                        self.experiment.parameter_named(self.header[column])

    def read(self) -> list[tuple[str, Params]]:
        points, omissions = [], []
        for row in self.table.rows:
            with error_context(f"{self.path}:{row.line}"):
                if label := self.summary_label(row):
                    omissions.append(f"{self.path}:{row.line}: left out the summary row {quoted(label)}")
                elif values := self.values(row):
                    points.append((row, values))
                elif any(row.cells):
                    omissions.append(f"{self.path}:{row.line}: left out a row that gives no parameter")
        self.refuse_lost_differences(points)
        for column in self.left_out:
            if any(row.cell(column) for row in self.table.rows):
                name = quoted(self.header[column]) if self.header[column] else column + 1
                warn(f"{self.path}: left out the column {name}, which is no parameter of {self.experiment.name}")
        for omission in omissions:
            warn(omission)
        return [(f"{self.path}:{row.line}", values) for row, values in points]


def read_point_list(path: Path, experiment: Experiment) -> list[tuple[str, Params]]:
    """Each with its file and line. A blank cell leaves the parameter as it would be, and "" is the empty text."""
    names = {name.casefold() for name in experiment.parameters}
    table = read_table(path, lambda heading: _as_key(heading).casefold() in names)
    if table is None or not (points := _PointList(path, table, experiment).read()):
        raise BadInput(f"{path} needs a row of parameter names and then a row for each point")
    return points
