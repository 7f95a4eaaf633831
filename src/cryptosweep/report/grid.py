"""A table as the texts that stand in it, which LaTeX, Markdown and the terminal each arrange in their own way."""

from dataclasses import dataclass
from typing import NamedTuple

from .tables import (
    BASIS_MARKS,
    DISTURBED_MARK,
    DISTURBED_NOTE,
    PART_HEADINGS,
    PEERS_LEGEND,
    Footnotes,
    Table,
    unit_symbol,
)

MARK_NOTES = {
    BASIS_MARKS["computed"]: "Computed from other values, not measured.",
    BASIS_MARKS["extrapolated"]: "Extrapolated, not measured.",
    DISTURBED_MARK: DISTURBED_NOTE,
}
_MAX_KEY_LENGTH = 400


class Entry(NamedTuple):
    text: str = ""
    marks: str = ""  #: with commas between them
    is_published: bool = False


class Field(NamedTuple):
    """One column of numbers. The fields of one metric have the same group."""

    group: int
    heading: str
    subheading: str  #: none where the table has only our own numbers


class Row(NamedTuple):
    keys: list[str]
    entries: list[Entry]  #: one for each field
    records: list[str]  #: their ids, where two sides meet in one row


@dataclass(frozen=True)
class Grid:
    keys: list[str]
    fields: list[Field]
    rows: list[Row]
    remarks: list[str]  #: on the whole table
    notes: dict[str, str]  #: by the marks that are used


def shortened(text: str, length: int) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 3] + "..."


def grid_of(table: Table, max_rows: int | None = None) -> Grid:
    shown = table if max_rows is None else table.head(max_rows)
    columns, footnotes = shown.columns(), Footnotes(shown)
    has_parts = any(column.parts != ("ours",) for column in columns)
    fields = [
        Field(group, column.heading, PART_HEADINGS[part] * has_parts)
        for group, column in enumerate(columns)
        for part in column.parts
    ]
    rows = []
    for key, cells in shown.rows.items():
        entries = [
            Entry(column.text(cell, part), footnotes.marks(cell, part, column), part == "published")
            if (cell := cells.get(column.title))
            else Entry()
            for column in columns
            for part in column.parts
        ]
        keys = [
            unit_symbol(text) if name == "unit" else shortened(text, _MAX_KEY_LENGTH)
            for name, text in zip(table.keys, key, strict=True)
        ]
        ids = {record.id: None for cell in cells.values() for record in cell.records} if table.has_peers else {}
        rows.append(Row(keys, entries, list(ids)))

    remarks = [table.constants_note, *table.remarks, PEERS_LEGEND * table.has_peers]
    if len(rows) < len(table.rows):
        remarks.append(f"The first {len(rows):,} of {len(table.rows):,} rows; as CSV the table has them all.")
    used = {mark for marks in {entry.marks for row in rows for entry in row.entries} for mark in marks.split(",")}
    notes = {mark: note for mark, note in MARK_NOTES.items() if mark in used}
    notes |= {str(number): remark for remark, number in footnotes.numbers.items()}
    return Grid(table.keys, fields, rows, [*filter(None, remarks)], notes)
