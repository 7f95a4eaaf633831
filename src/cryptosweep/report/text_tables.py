"""A table as plain text for the terminal, and as Markdown."""

import re
import textwrap
from collections.abc import Iterator

from rich.cells import cell_len

from .grid import Entry, Field, grid_of, shortened
from .tables import Table

_WIDTH = 120
_MAX_KEY_LENGTH = 60
#: An underscore within a word, as in a metric's name, is no markup.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _printable(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))


def _heading(field: Field) -> str:
    return f"{field.heading}, {field.subheading}" if field.subheading else field.heading


def _aligned(rows: list[list[str]], is_right: list[bool]) -> Iterator[list[str]]:
    widths = [max(map(cell_len, texts)) for texts in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)]
        yield [gap + text if right else text + gap for text, gap, right in zip(row, gaps, is_right, strict=True)]


def terminal_lines(table: Table) -> Iterator[str]:
    """With a cell's marks in brackets after it."""
    grid = grid_of(table)
    count = len(grid.keys)
    rows = [[*map(_printable, grid.keys), *(text for each in grid.fields for text in (_printable(_heading(each)), ""))]]
    for row in grid.rows:
        keys = [_printable(shortened(text, _MAX_KEY_LENGTH) if grid.fields else text) for text in row.keys]
        rows.append([*keys, *(text for each in row.entries for text in (each.text, each.marks and f" [{each.marks}]"))])
    for texts in _aligned(rows, [False] * count + [True, False] * len(grid.fields)):
        yield "  ".join(texts[:count] + [texts[i] + texts[i + 1] for i in range(count, len(texts), 2)]).rstrip()
    for note in (*grid.remarks, *(f"[{mark}] {note}" for mark, note in grid.notes.items())):
        yield from textwrap.wrap(_printable(note), _WIDTH, subsequent_indent="    ")


def _markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _printable(text))


def _markdown_entry(entry: Entry) -> str:
    text = f"*{entry.text}*" if entry.is_published and entry.text else entry.text
    return text + (f"<sup>{entry.marks}</sup>" if entry.marks else "")


def markdown(table: Table) -> str:
    """A pipe table, as GitHub and pandoc read it, with its notes below."""
    grid = grid_of(table)
    is_right = [False] * len(grid.keys) + [True] * len(grid.fields)
    rows = [[*map(_markdown_text, [*grid.keys, *map(_heading, grid.fields)])], ["---"] * len(is_right)]
    rows += [[*map(_markdown_text, row.keys), *map(_markdown_entry, row.entries)] for row in grid.rows]
    lines = list(_aligned(rows, is_right))
    lines[1] = ["-" * (len(text) - right) + ":" * right for text, right in zip(lines[1], is_right, strict=True)]
    blocks = ["\n".join(f"| {' | '.join(texts)} |" for texts in lines), *map(_markdown_text, grid.remarks)]
    blocks += [f"<sup>{mark}</sup> {_markdown_text(note)}" for mark, note in grid.notes.items()]
    return "\n\n".join(blocks) + "\n"
