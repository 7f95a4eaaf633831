"""Fits a table to a page without asking TeX: it chooses the type size, the padding, what to wrap and where to split.

Lengths are in points, and are upper bounds for every font that latex_text.py knows.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, product

from .grid import Entry, Grid
from .latex_text import POINTS_PER_EM, clipped, fragments, width, wrapped
from .page_formats import PageFormat

MARK_SIZE = 6
#: Of a page's height. The rest is for a caption.
FLOAT_SHARE = 0.85
#: On each side of a column, from the usual to the tightest.
_PADDINGS = (5, 3.5, 2.5)
#: The shares of the page's width at which the keys may wrap.
_KEY_SHARES = (0.85, 0.7, 0.6, 0.5, 0.42, 0.35, 0.3, 0.25, 0.2, 0.16, 0.12)
#: In ems. Keys and headings are cut off at these, so that a row is always much lower than a page.
_MAX_KEY, _MAX_HEADING = 200, 60
#: In ems. A word up to this long is never broken.
_MAX_WORD = 7.5
_MAX_MARKS_WIDTH = 24
#: The rules of a tabular, their spacing, and the gap to the next.
_RULES_HEIGHT = 30
_NUMBER = re.compile(r"[-+]?[\d.,]*")
_UNIT = re.compile(r" (?=\([^ ()]{1,7}\)$)")


@dataclass(frozen=True)
class Style:
    size: int
    padding: float

    @property
    def em(self) -> float:
        return POINTS_PER_EM[self.size]

    @property
    def leading(self) -> float:
        return self.size + 1.5


@dataclass(frozen=True)
class Column:
    heading: str
    entries: list[Entry]
    is_number: bool
    #: In ems, where its entries are paragraphs.
    wraps_at: float | None = None

    @cached_property
    def natural_ems(self) -> float:
        # Italics are a little wider, and lean out at their end.
        return max((width(each.text) * (1.08 if each.is_published else 1) for each in self.entries), default=0)

    @cached_property
    def _longest_word(self) -> float:
        return _longest_word(" ".join({entry.text for entry in self.entries}))

    @cached_property
    def marks_width(self) -> float:
        """Marks hang into the gap after the column, so that its digits line up."""
        return max((_marks_width(entry) for entry in self.entries), default=0)

    @cached_property
    def ems(self) -> float:
        """With its heading wrapped as far as it can be."""
        return max(self.wraps_at or self.natural_ems, _longest_word(self.heading))

    @cached_property
    def lines(self) -> list[int]:
        """Of each entry."""
        return [len(wrapped(entry.text, self.wraps_at)) if self.wraps_at else 1 for entry in self.entries]

    def narrowed(self, ems: float) -> "Column":
        ems = max(ems, self._longest_word, _longest_word(self.heading))
        return self if self.natural_ems <= ems else replace(self, wraps_at=ems)

    def gap(self, style: Style) -> float:
        return max(2 * style.padding, self.marks_width + 2)


@dataclass(frozen=True)
class Block:
    """Columns that stay together: a metric's, under its heading, or a lone one under none."""

    heading: str
    columns: list[Column]

    def span(self, style: Style, heading_ems: float = 0) -> float:
        """With the gap after it, and its columns' headings wrapped at that width."""
        spans = (
            max(column.ems, *map(width, heading_lines(column, heading_ems))) * style.em + column.gap(style)
            for column in self.columns
        )
        return max(sum(spans), _longest_word(self.heading) * style.em + 3 * style.padding)

    def heading_lines(self, style: Style, heading_ems: float) -> list[str]:
        room = (self.span(style, heading_ems) - 3 * style.padding) / style.em
        return _heading_lines(self.heading, max(room, _longest_word(self.heading)))


@dataclass(frozen=True)
class Tabular:
    """Some of the columns, after the keys, in some of the rows. It is lower than a page."""

    blocks: list[Block]
    heading_ems: float  #: where the columns' headings wrap
    rows: list[int]
    row_gap: float  #: which tells rows apart where they have several lines
    height: float

    @property
    def columns(self) -> list[Column]:
        return [column for block in self.blocks for column in block.columns]


@dataclass(frozen=True)
class Layout:
    style: Style
    tabulars: list[Tabular]
    width: float  #: of the widest


@dataclass(frozen=True)
class _Plan:
    style: Style
    keys: list[Block]
    groups: list[list[Block]]  #: the blocks of each tabular, after the keys
    cost: float


def heading_lines(column: Column, ems: float) -> list[str]:
    return _heading_lines(column.heading, max(column.ems, ems), keeps_unit=ems == math.inf)


def _heading_lines(heading: str, ems: float, keeps_unit: bool = True) -> list[str]:
    """Where anything wraps, the unit has a line of its own."""
    if keeps_unit and width(heading) <= ems:
        return [heading]
    return [line for part in _UNIT.split(heading) for line in wrapped(part, ems)]


def _longest_word(text: str) -> float:
    return max((width(part) for word in text.split(" ") for part in fragments(word, _MAX_WORD)), default=0)


def _marks_width(entry: Entry) -> float:
    return width(entry.marks) * POINTS_PER_EM[MARK_SIZE]


def _heading(text: str) -> str:
    """A ratio's stroke stays with its divisor."""
    return clipped(text.replace("_", " "), _MAX_HEADING).replace(" / ", " /\N{NO-BREAK SPACE}")


def _key_columns(grid: Grid) -> Iterator[Column]:
    for place, name in enumerate(grid.keys):
        texts = [clipped(row.keys[place], _MAX_KEY) for row in grid.rows]
        yield Column(_heading(name), [*map(Entry, texts)], is_number=all(map(_NUMBER.fullmatch, texts)))


def _value_entry(entry: Entry) -> Entry:
    """Too many marks to hang after a number follow it in brackets, where they can wrap."""
    if _marks_width(entry) > _MAX_MARKS_WIDTH:
        entry = entry._replace(text=f"{entry.text} [{entry.marks}]", marks="")
    return entry._replace(text=clipped(entry.text, _MAX_HEADING))


def _value_blocks(grid: Grid, page: PageFormat) -> Iterator[Block]:
    tightest = Style(page.table_sizes[-1], _PADDINGS[-1])
    for _, group in groupby(enumerate(grid.fields), lambda each: each[1].group):
        fields = dict(group)
        # Even the widest numbers leave room for a row's number beside their block.
        room = (page.width - 30) / max(len(fields), 2)
        columns = []
        for place, field in fields.items():
            entries = [_value_entry(row.entries[place]) for row in grid.rows]
            column = Column(_heading(field.subheading or field.heading), entries, is_number=True)
            ems = (room - column.gap(tightest)) / tightest.em
            columns.append(column if column.natural_ems <= ems else replace(column, wraps_at=ems))
        yield Block(_heading(field.heading) if field.subheading else "", columns)


def _span(blocks: Sequence[Block], style: Style, heading_ems: float = 0) -> float:
    """A tabular has no padding at its edges."""
    last = blocks[-1].columns[-1]
    return sum(block.span(style, heading_ems) for block in blocks) - last.gap(style) + last.marks_width


def _packed(keys: list[Block], blocks: list[Block], style: Style, room: float) -> list[list[Block]]:
    """Into as few tabulars as hold them in their order, or none if a block does not fit beside the keys."""
    groups: list[list[Block]] = [[]]
    for block in blocks:
        if groups[-1] and _span([*keys, *groups[-1], block], style) > room:
            groups.append([])
        groups[-1].append(block)
    return groups if all(_span([*keys, *group], style) <= room for group in groups) else []


def _row_lines(blocks: Sequence[Block]) -> list[int]:
    return [*map(max, zip(*(column.lines for block in blocks for column in block.columns), strict=True))]


def _key_choices(keys: list[Column], page_ems: float) -> list[list[Block]]:
    """All wrapped at one width, or the widest at that and the others as narrow as their words."""
    widest = max(keys, key=lambda key: key.natural_ems, default=None)
    narrowed = cache(lambda place, share: keys[place].narrowed(share * page_ems))
    choices: dict[tuple[float | None, ...], list[Block]] = {}
    for share in _KEY_SHARES:
        for others in (share, 0):
            columns = [narrowed(place, share if key is widest else others) for place, key in enumerate(keys)]
            choices.setdefault(tuple(each.wraps_at for each in columns), [Block("", [each]) for each in columns])
    return [*choices.values()]


def _plans(keys: list[Column], values: list[Block], page: PageFormat) -> Iterator[_Plan]:
    """Each way that fits. Its cost is its lines, weighed by what it gives up. Only the smallest type is split."""
    count = len((keys or values[0].columns)[0].entries)
    row_numbers = Block("", [Column("row", [Entry(str(row + 1)) for row in range(count)], is_number=True)])
    for shrinking, size in enumerate(page.table_sizes):
        is_smallest = size == page.table_sizes[-1]
        for blocks, (tightening, padding) in product(
            _key_choices(keys, page.width / POINTS_PER_EM[size]), enumerate(_PADDINGS)
        ):
            style = Style(size, padding)
            ways = [(blocks, values, 1.0)]
            if is_smallest:  # Keys that leave too little room are listed once, and the rows' numbers stand for them.
                ways.append(([row_numbers], blocks + values, 2.5))
            for repeated, rest, penalty in ways:
                groups = _packed(repeated, rest, style, page.width)
                if not groups or (groups[1:] and not is_smallest):
                    continue
                lines = [_row_lines([*repeated, *group]) for group in groups]
                if max(max(each, default=0) for each in lines) * style.leading < page.height / 2:
                    weight = penalty * (1 + 0.12 * shrinking + 0.05 * tightening) * (1.3 if groups[1:] else 1)
                    yield _Plan(style, repeated, groups, weight * sum(sum(each) + 4 for each in lines))


def _balanced(plan: _Plan, page: PageFormat) -> list[list[Block]]:
    """As many tabulars, as even in width as they can be."""
    groups, blocks = plan.groups, [block for group in plan.groups for block in group]
    for room in range(int(page.width), 0, -5) if groups[1:] else ():
        narrower = _packed(plan.keys, blocks, plan.style, room)
        if len(narrower) != len(groups):
            break
        groups = narrower
    return groups


def _parts(heights: dict[int, float], header: float, page: PageFormat) -> list[list[int]]:
    """The rows of each of the fewest pieces that fit a page, of about one height."""
    total, room = sum(heights.values()), FLOAT_SHARE * page.height - header
    if total <= room:
        return [list(heights)]
    even = total / math.ceil(total / room)
    parts: list[list[int]] = []
    used = math.inf
    for row, height in heights.items():
        if used >= even or used + height > room:
            parts.append([])
            used = 0
        parts[-1].append(row)
        used += height
    return parts


def layout_of(grid: Grid, page: PageFormat) -> Layout:
    """Of a table with at least one column."""
    plan = min(_plans([*_key_columns(grid)], [*_value_blocks(grid, page)], page), key=lambda plan: plan.cost)
    style, groups = plan.style, _balanced(plan, page)
    tabulars, widest = [], 0.0
    for group in groups:
        blocks = [*plan.keys, *group]
        ems = next(ems for ems in (math.inf, 14, 10, 7, 0) if _span(blocks, style, ems) <= page.width)
        header_lines = max(len(heading_lines(column, ems)) for block in blocks for column in block.columns)
        header_lines += max(len(block.heading_lines(style, ems)) if block.heading else 0 for block in blocks)
        header = header_lines * style.leading + _RULES_HEIGHT
        lines = _row_lines(blocks)
        row_gap = 2 if max(lines, default=1) > 1 else 0
        heights = {row: count * style.leading + row_gap for row, count in enumerate(lines)}
        if groups[1:]:
            filled = [column.entries for block in group for column in block.columns]
            heights = {row: heights[row] for row in heights if any(each[row].text for each in filled)} or heights
        for rows in _parts(heights, header, page):
            tabulars.append(Tabular(blocks, ems, rows, row_gap, header + sum(heights[row] for row in rows)))
        widest = max(widest, _span(blocks, style, ems))
    return Layout(style, tabulars, widest)
