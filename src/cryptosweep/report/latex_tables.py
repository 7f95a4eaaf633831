"""A table as LaTeX for booktabs, which fits its page."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from ..model.views import Page
from .grid import Entry, Grid, grid_of
from .latex_layout import FLOAT_SHARE, MARK_SIZE, Column, Layout, Style, Tabular, heading_lines, layout_of
from .latex_text import breakable, clipped, escaped, width, wrapped
from .page_formats import PAGE_FORMATS, PageFormat
from .tables import Table

MAX_ROWS = 1000
#: In ems, which keeps a note lower than a page.
_MAX_NOTE = 600
#: A page of a table is a tabular of one cell, so it can stand wherever any can, as in \resizebox or threeparttable.
#: In a paragraph it is centred, and the line may break before and after it.
_OPENING = r"\ifvmode\noindent\else\hfil\allowbreak\fi\hspace*{\fill}{\tabular{@{}c@{}}\shortstack{%"
_CLOSING = r"}\endtabular}\hspace*{\fill}\allowbreak%"
#: Defined within the box that holds a table of several pages where no page can break, as in \resizebox.
_IS_BOXED = r"\cryptosweepboxed"
_HANGING_MARKS = (
    rf"\def\textsuperscript#1{{\rlap{{\raisebox{{.8ex}}[0pt]{{\fontsize{{{MARK_SIZE}}}{{7}}\selectfont#1}}}}}}%"
)
#: An older LaTeX can keep only 18 floats waiting.
_MAX_WAITING_FLOATS = 12


class _Piece(NamedTuple):
    """A tabular or a note. A page may break after it."""

    text: str
    height: float
    gap: float  #: below it, beyond the 3 points that \shortstack leaves


def _font(style: Style) -> str:
    return rf"\fontsize{{{style.size}}}{{{style.leading:g}}}\selectfont\frenchspacing"


def _page_break(number: int) -> str:
    """A float cannot break across pages. Only a float has a caption type, and its own group is a vbox's."""
    name = r"{\csname @currenvir\endcsname}"
    flush = r"\noexpand\clearpage" if number % _MAX_WAITING_FLOATS == 0 else ""
    next_float = rf"\ifnum\currentgrouptype=4 \expanded{{\noexpand\end{name}{flush}\noexpand\begin{name}}}\relax\fi"
    return "\n".join(
        [
            "% A page is full. Inside a float, the table goes on in another.",
            rf"\ifdefined{_IS_BOXED}\quad\else\par\ifcsname @captype\endcsname",
            r"\expandafter\ifx\csname\csname @currenvir\endcsname\endcsname\center",
            rf"\end{{center}}{next_float}\begin{{center}}%",
            rf"\else{next_float}\fi\fi\fi",
        ]
    )


def _specification(column: Column, style: Style, is_last: bool) -> str:
    kind = f"p{{{column.wraps_at * style.em:.1f}pt}}" if column.wraps_at else "r" if column.is_number else "l"
    if is_last:
        return kind + (rf"@{{\hspace{{{column.marks_width:.1f}pt}}}}" if column.marks_width else "@{}")
    return kind + (rf"@{{\hspace{{{column.gap(style):.1f}pt}}}}" if column.gap(style) > 2 * style.padding else "")


def _cell(column: Column, entry: Entry) -> str:
    text = breakable(entry.text, column.wraps_at) if column.wraps_at else escaped(entry.text)
    if text and entry.is_published:
        text = rf"\textit{{{text}}}"
    if text and column.wraps_at:
        text = (r"\raggedleft " if column.is_number else r"\raggedright ") + text
    return text + (rf"\textsuperscript{{{entry.marks}}}" if entry.marks else "")


def _line(cells: Iterable[str], tabular: Tabular) -> str:
    """In a ragged paragraph, a double backslash would only end the line."""
    return " & ".join(cells) + (r" \tabularnewline" if tabular.columns[-1].wraps_at else r" \\")


def _bottom_aligned(stacks: list[list[str]]) -> list[tuple[str, ...]]:
    return [*zip_longest(*(stack[::-1] for stack in stacks), fillvalue="")][::-1]


def _block_headings(tabular: Tabular, style: Style) -> Iterator[str]:
    for texts in _bottom_aligned([block.heading_lines(style, tabular.heading_ems) for block in tabular.blocks]):
        cells = [
            rf"\multicolumn{{{len(block.columns)}}}{{{'c@{}' if block is tabular.blocks[-1] else 'c'}}}"
            + f"{{{escaped(text)}}}"
            if block.heading
            else ""
            for block, text in zip(tabular.blocks, texts, strict=True)
        ]
        yield _line(cells, tabular)
    rules, end = "", 0
    for block in tabular.blocks:
        start, end = end + 1, end + len(block.columns)
        if block.heading:
            rules += rf"\cmidrule({'l' if block is tabular.blocks[-1] else 'lr'}){{{start}-{end}}}"
    yield rules


def _header(tabular: Tabular, style: Style) -> Iterator[str]:
    if any(block.heading for block in tabular.blocks):
        yield from _block_headings(tabular, style)
    columns = tabular.columns
    for texts in _bottom_aligned([heading_lines(column, tabular.heading_ems) for column in columns]):
        yield _line(map(_cell, columns, map(Entry, texts)), tabular)


def _tabular(tabular: Tabular, grid: Grid, layout: Layout) -> _Piece:
    """The tabulars of a table that is split are stretched to one width."""
    style, columns, is_split = layout.style, tabular.columns, len(layout.tabulars) > 1
    name = "tabular*" if is_split else "tabular"
    start = rf"{{{layout.width:.1f}pt}}{{@{{\extracolsep{{\fill}}}}" if is_split else "{@{}"
    specification = "".join(_specification(each, style, each is columns[-1]) for each in columns)
    lines = [rf"{{{_font(style)}\tabcolsep={style.padding:g}pt"]
    if any(column.marks_width for column in columns):
        lines.append(_HANGING_MARKS)
    lines += [rf"\begin{{{name}}}{start}{specification}}}", r"\toprule", *_header(tabular, style), r"\midrule"]
    for row in tabular.rows:
        if tabular.row_gap and row != tabular.rows[0]:
            lines.append(rf"\addlinespace[{tabular.row_gap}pt]")
        ids = escaped(" ".join(grid.rows[row].records))
        cells = (_cell(column, column.entries[row]) for column in columns)
        lines.append(_line(cells, tabular) + (ids and f" % records {ids}"))
    lines += [r"\bottomrule", rf"\end{{{name}}}}}"]
    return _Piece("\n".join(lines), tabular.height, 1 if tabular is layout.tabulars[-1] else 7)


def _notes(grid: Grid, layout: Layout, page: PageFormat) -> Iterator[_Piece]:
    """A paragraph for each, as wide as the table where that is enough."""
    style = replace(layout.style, size=page.table_sizes[-1])
    notes = [("", remark) for remark in grid.remarks] + list(grid.notes.items())
    notes = [(mark, clipped(note, _MAX_NOTE)) for mark, note in notes]
    room = min(max([layout.width, *(width(mark + note) * style.em for mark, note in notes)]), page.width)
    for mark, note in notes:
        ems = page.width / style.em - width(mark)
        text = (rf"\textsuperscript{{{mark}}}" if mark else " ") + breakable(note, ems)
        paragraph = rf"\parbox{{{room:.1f}pt}}{{{_font(style)}\raggedright\strut{text}\strut}}"
        yield _Piece(paragraph, len(wrapped(note, ems)) * style.leading + 1, -3)


def _boxes(pieces: list[_Piece], page: PageFormat) -> Iterator[str]:
    """One for each page."""
    pages, used = [[pieces[0]]], pieces[0].height
    for piece in pieces[1:]:
        if used + piece.height > FLOAT_SHARE * page.height:
            pages.append([])
            used = 0
        pages[-1].append(piece)
        used += piece.height
    for *upper, last in pages:
        yield "\n".join([_OPENING, *(rf"{each.text}\\[{each.gap:g}pt]" for each in upper), last.text + "%", _CLOSING])


def latex(table: Table, page_name: Page) -> str:
    page, grid = PAGE_FORMATS[page_name], grid_of(table, MAX_ROWS)
    layout = layout_of(grid, page)
    pieces = [*(_tabular(each, grid, layout) for each in layout.tabulars), *_notes(grid, layout, page)]
    first, *further = _boxes(pieces, page)
    lines = [first]
    for number, box in enumerate(further, start=2):
        lines += [_page_break(number), box]
    if further:  # As a square of pages, \resizebox brings them all onto one.
        side = math.ceil(math.sqrt(1 + len(further))) * (page.width + 20)
        opening = rf"\ifhmode\ifinner\vbox\bgroup\def{_IS_BOXED}{{}}\hsize={side:g}pt\lineskip=10pt\fi\fi"
        lines = [opening, *lines, rf"\ifdefined{_IS_BOXED}\egroup\fi"]
    return "\n".join([rf"% Needs \usepackage{{booktabs}} and a column of {page.width:g} pt ({page_name}).", *lines, ""])
