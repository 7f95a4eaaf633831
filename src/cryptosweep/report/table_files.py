"""A table as CSV, with every digit, and as LaTeX for booktabs."""

import re
from collections.abc import Iterator
from pathlib import Path

from .. import files
from ..analysis.cells import Cell
from ..model.views import DEFAULT_PAGE, Page
from .tables import DISTURBED_MARK, DISTURBED_NOTE, PEERS_LEGEND, Column, Footnotes, Table, with_unit
from .text_tables import markdown

TABLE_SUFFIXES = (".tex", ".csv", ".md")
_LATEX = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\texttt{\char34}",
}
#: TeX cannot make a box that is larger than some five metres.
_MAX_ROWS = 1000
_MAX_TEXT_LENGTH = 120


def latex_text(text: str) -> str:
    """Characters that plain LaTeX may not know are given by number."""
    escaped = "".join(
        _LATEX.get(each, each) if " " <= each <= "~" else f"{{[}}U+{ord(each):04X}]" for each in " ".join(text.split())
    )
    return re.sub("-(?=-)", "-{}", escaped)  # or they would join into a dash


def _latex_key(text: str) -> str:
    return latex_text(text if len(text) <= _MAX_TEXT_LENGTH else text[: _MAX_TEXT_LENGTH - 3] + "...")


def _csv_parts(table: Table, column: Column) -> list[str]:
    cells = [row[column.title] for row in table.rows.values() if column.title in row]
    if table.has_peers:
        return ["value", *["basis", "quality", "record"] * any(cell.is_time for cell in cells)]
    has_quality = any(cell.quality for cell in cells)
    return [*column.parts, *["basis"] * ("ours" in column.parts), *["quality"] * has_quality]


def _csv_value(cell: Cell, part: str) -> object:
    if part == "record":
        return " ".join(record.id for record in cell.records)
    return cell.value if part == "ours" else getattr(cell, part)


def _csv_rows(table: Table) -> Iterator[list[object]]:
    columns, footnotes = table.columns(), Footnotes(table)
    fields = [(column, part) for column in columns for part in _csv_parts(table, column)]
    yield [*table.keys, *(f"{with_unit(column.title, column.unit)} {part}" for column, part in fields), "notes"]
    for key, cells in table.rows.items():
        line = [*key, *(_csv_value(cells.get(column.title, Cell("")), part) for column, part in fields)]
        remarks = (
            remark for cell in cells.values() for remark in footnotes.remarks(cell) or filter(None, [cell.missing])
        )
        yield [*line, " ".join(dict.fromkeys(remarks))]


def _latex_cell(cell: Cell | None, part: str, column: Column, footnotes: Footnotes) -> str:
    if cell is None:
        return ""
    text, marks = latex_text(column.text(cell, part)), footnotes.marks(cell, part, column)
    if part == "published" and text:
        text = rf"\textit{{{text}}}"
    return text + (rf"\textsuperscript{{{marks}}}" if marks else "")


def _latex(table: Table, page: Page) -> str:
    columns, footnotes = table.columns(), Footnotes(table)
    parts = [(column, part) for column in columns for part in column.parts]
    rules, start = "", len(table.keys) + 1
    for column in columns:
        rules += rf"\cmidrule(lr){{{start}-{start + len(column.parts) - 1}}}"
        start += len(column.parts)
    headings = [rf"\multicolumn{{{len(column.parts)}}}{{c}}{{{latex_text(column.heading)}}}" for column in columns]
    lines = [
        rf"\begin{{tabular}}{{{'l' * len(table.keys)}{'r' * len(parts)}}}",
        r"\toprule",
        *([] if table.has_peers else [" & ".join([""] * len(table.keys) + headings) + r" \\", rules]),
        " & ".join([*map(latex_text, table.keys), *(headings if table.has_peers else (part for _, part in parts))])
        + r" \\",
        r"\midrule",
    ]
    for key, cells in list(table.rows.items())[:_MAX_ROWS]:
        values = [_latex_cell(cells.get(column.title), part, column, footnotes) for column, part in parts]
        lines.append(" & ".join([*map(_latex_key, key), *values]) + r" \\")
        if table.has_peers:
            ids = dict.fromkeys(record.id for cell in cells.values() for record in cell.records)
            lines[-1] += f" % records {latex_text(' '.join(ids))}"
    legend = [PEERS_LEGEND if table.has_peers else "Ours: measured unless marked c (computed) or x (extrapolated)."]
    if any(part == "ratio" for _, part in parts):
        legend.append("Published values are italic. Ratio: published / ours.")
    if len(table.rows) > _MAX_ROWS:
        legend.append(f"The first {_MAX_ROWS} of {len(table.rows)} rows; the CSV file has them all.")
    notes = [latex_text(" ".join([*legend, table.constants_note]))]
    if table.is_disturbed:
        notes.append(rf"\textsuperscript{{{DISTURBED_MARK}}}{latex_text(DISTURBED_NOTE)}")
    notes += [rf"\textsuperscript{{{number}}}{latex_text(remark)}" for remark, number in footnotes.numbers.items()]
    lines.append(r"\bottomrule")
    lines += [rf"\multicolumn{{{start - 1}}}{{p{{9cm}}}}{{\footnotesize {note}}} \\" for note in notes]
    return "\n".join([*lines, r"\end{tabular}", ""])


def write_table_file(table: Table, path: Path, page: Page = DEFAULT_PAGE) -> None:
    """In the format that its suffix names, which is one of TABLE_SUFFIXES in either case."""
    suffix = path.suffix.lower()
    if suffix == ".csv":
        files.write_csv(
            path, ([files.escape_formula(cell) for cell in row] for row in _csv_rows(table.source or table))
        )
    else:
        files.write_text(path, markdown(table) if suffix == ".md" else _latex(table, page))


def write_table_files(table: Table, folder: Path, name: str, page: Page = DEFAULT_PAGE) -> None:
    for suffix in (".csv", ".tex"):
        write_table_file(table, folder / f"{name}{suffix}", page)
