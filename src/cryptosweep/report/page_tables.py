"""A table as a page shows it: in bands of columns that fit a sheet of paper, and in runs of rows that fit a page."""

import functools
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..analysis.cells import Cell
from .grid import MARK_NOTES
from .site import batched_by_size, size_of
from .tables import PART_HEADINGS, Column, Footnotes, Table

#: Widths are in digits of DejaVu Sans, the widest font that a browser is likely to choose. They follow style.css, in
#: which this many fill the text of an A4 sheet.
_SHEET_WIDTH = 108
_MAX_LABELS_WIDTH = 58
_PADDING = 1.5
#: A text that is wider than the first may wrap anywhere, and its column then shrinks to the second.
_MAX_UNBROKEN_WIDTH, _WRAPPED_WIDTH = 22, 18
#: A shorter text may still wrap between its words, down to this width.
_FOLDED_WIDTH = 12
#: Of a label that stands for several keys.
_JOINED_WIDTH = 34
_BOLD, _SUPERSCRIPT = 1.15, 0.8
_MAX_KEY_LENGTH = 400
#: A value such as a fitted exponent has many records, which its table shows elsewhere.
MAX_OTHER_RECORDS = 3
_MAX_RUN_BYTES = 250_000
#: Each shown row brings its records into the site, so the tables of a report share an allowance of rows.
_ROWS_OF_A_REPORT = 10_000
_ROW_LIMITS = (1000, 500, 200, 100, 50, 20)


class Entry(NamedTuple):
    """What stands in one cell of numbers."""

    cell: Cell | None
    part: str
    text: str = ""
    marks: str = ""
    tooltip: str = ""


@dataclass(frozen=True)
class Field:
    """A column of words, or one of numbers with a part for each side."""

    heading: str
    width: float  #: the least that it can be printed in
    wrapping: Literal["", "folds", "wraps", "joined"]  #: its class in style.css
    words: list[str]  #: of each row
    entries: list[list[Entry]]  #: of each row
    parts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Band:
    labels: list[Field]  #: which every band repeats
    fields: list[Field]

    @property
    def has_parts(self) -> bool:
        return any(field.parts not in ((), ("ours",)) for field in self.fields)


@dataclass(frozen=True)
class Run:
    """Rows that stay on one page."""

    bands: list[tuple[Band, list[str]]]  #: each with the HTML of its rows
    label_note: str
    notes: dict[str, str]  #: by the marks that these rows have


def row_limit(tables: Iterable[Table]) -> int:
    """How many rows each of a report's tables may show."""
    lengths = [len(table.rows) for table in tables]
    fitting = (limit for limit in _ROW_LIMITS if sum(min(limit, each) for each in lengths) <= _ROWS_OF_A_REPORT)
    return next(fitting, _ROW_LIMITS[-1])


@functools.cache
def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%":
        return 1.6
    if character in " ,.:;'|!()/-fijlrtI":
        return 0.65
    return 1 if character.isascii() and (character.islower() or character.isdigit()) else 1.3


def _width(text: str) -> float:
    return sum(map(_character_width, text))


def _heading_width(heading: str) -> float:
    """A heading wraps between its words."""
    return _BOLD * max(map(_width, heading.split()), default=0)


def _entry_width(entry: Entry) -> float:
    daggers = min(len(entry.cell.records[1:]), MAX_OTHER_RECORDS) if entry.cell and entry.part == "ours" else 0
    return _width(entry.text) + _SUPERSCRIPT * _width(entry.marks) + daggers


def _words_field(name: str, texts: Iterable[str]) -> Field:
    heading = name.replace("_", " ")
    words = [text if len(text) <= _MAX_KEY_LENGTH else text[:_MAX_KEY_LENGTH] + "..." for text in texts]
    distinct = set(words)
    widest = max([_heading_width(heading), *map(_width, distinct)])
    if widest > _MAX_UNBROKEN_WIDTH:
        return Field(heading, _PADDING + _WRAPPED_WIDTH, "wraps", words, [])
    folded = max(
        _FOLDED_WIDTH, _heading_width(heading), *(_width(word) for text in distinct for word in text.split(" "))
    )
    return Field(heading, _PADDING + min(folded, widest), "folds" if folded < widest else "", words, [])


def _tooltip(cell: Cell, column: Column) -> str:
    text = cell.missing or ", ".join(filter(None, [cell.basis, cell.quality]))
    if cell.spread:
        low, high = (column.text(replace(cell, value=end, spread=None)) for end in cell.spread)
        text += f"; {'interval' if cell.interval else 'samples'} from {low} to {high}"
    return text[:_MAX_KEY_LENGTH]


def _entries(cell: Cell | None, column: Column, footnotes: Footnotes) -> list[Entry]:
    if cell is None:
        return [Entry(None, part) for part in column.parts]
    tooltip = _tooltip(cell, column)
    return [
        Entry(cell, part, column.text(cell, part), footnotes.marks(cell, part, column), tooltip)
        for part in column.parts
    ]


def _number_fields(table: Table, footnotes: Footnotes) -> list[Field]:
    columns = table.columns()
    # Row by row, so that the footnotes are numbered in the order of reading.
    rows = [[_entries(cells.get(each.title), each, footnotes) for each in columns] for cells in table.rows.values()]
    fields = []
    for column, entries in zip(columns, zip(*rows, strict=True), strict=True):
        parts = sum(
            _PADDING + max(_heading_width(PART_HEADINGS[part]), *map(_entry_width, own))
            for part, own in zip(column.parts, zip(*entries, strict=True), strict=True)
        )
        heading = _heading_width(column.heading)
        wraps = heading > _MAX_UNBROKEN_WIDTH
        width = max(parts, _PADDING + (_WRAPPED_WIDTH if wraps else heading))
        fields.append(Field(column.heading, width, "wraps" if wraps else "", [], list(entries), column.parts))
    return fields


def _total_width(fields: Iterable[Field]) -> float:
    return sum(field.width for field in fields)


def _tell_apart(keys: list[Field], count: int) -> bool:
    return len(set(zip(*(key.words for key in keys), strict=True))) == count


def _needed(keys: list[Field], count: int) -> list[Field]:
    """Without those that the others make needless for telling the rows apart. The last go first."""
    needed = keys
    for key in reversed(keys):
        others = [each for each in needed if each is not key]
        if _total_width(needed) > _MAX_LABELS_WIDTH and _tell_apart(others, count):
            needed = others
    return needed


def _joined(keys: list[Field]) -> tuple[Field, str]:
    """One label for all these keys, which leaves out the values that most rows have, and a sentence with those."""
    usual = []
    for key in keys:
        ((value, count),) = Counter(key.words).most_common(1)
        usual.append(value if count > len(key.words) / 2 else "")

    def label(values: Sequence[str], unsaid: Sequence[str]) -> str:
        said = (each for each in zip(keys, values, unsaid, strict=True) if each[1] != each[2])
        return ", ".join(f"{key.heading}={value or 'unset'}" for key, value, _ in said)

    common = label(usual, [""] * len(keys))
    words = [label(row, usual) or common or "none set" for row in zip(*(key.words for key in keys), strict=True)]
    note = f"Unless a row says otherwise: {common}." if common else ""
    return Field("parameters", _PADDING + _JOINED_WIDTH, "joined", words, []), note


def _labels_and_rest(keys: list[Field], table: Table) -> tuple[list[Field], list[Field], str]:
    """And a note on the labels. They are the keys that tell the rows apart, in one column if they are too wide."""
    if not table.titles and _tell_apart(keys[:1], len(table.rows)):
        return keys[:1], keys[1:], ""
    needed = _needed(keys, len(table.rows))
    rest = [key for key in keys if key not in needed]
    if _total_width(needed) <= _MAX_LABELS_WIDTH:
        return needed, rest, ""
    joined, note = _joined(needed)
    return [joined], rest, note


def _bands(labels: list[Field], fields: list[Field]) -> list[Band]:
    """As few as fit, and of about one width."""

    def cut(room: int) -> list[list[Field]]:
        return list(batched_by_size(fields, lambda field: math.ceil(field.width), room))

    room = int(_SHEET_WIDTH - _total_width(labels))
    fewest = len(cut(room))
    while fewest > 1 and room > 1 and len(cut(room - 1)) == fewest:
        room -= 1
    return [Band(labels, own) for own in cut(room) or [[]]]


def runs_of(table: Table, html_of_row: Callable[[Band, int], str]) -> Iterator[Run]:
    footnotes = Footnotes(table)
    keys = [_words_field(name, (key[i] for key in table.rows)) for i, name in enumerate(table.keys)]
    labels, words, label_note = _labels_and_rest(keys, table)
    numbers = _number_fields(table, footnotes)
    bands = _bands(labels, words + numbers)
    notes = MARK_NOTES | {str(number): text for text, number in footnotes.numbers.items()}
    rows = [[html_of_row(band, place) for band in bands] for place in range(len(table.rows))]
    for places in batched_by_size(range(len(rows)), lambda place: size_of("".join(rows[place])), _MAX_RUN_BYTES):
        entries = (entry for field in numbers for place in places for entry in field.entries[place])
        used = {mark for entry in entries for mark in entry.marks.split(",")}
        yield Run(
            [(band, [rows[place][i] for place in places]) for i, band in enumerate(bands)],
            label_note,
            {mark: text for mark, text in notes.items() if mark in used},
        )
