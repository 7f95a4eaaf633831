"""The table of ratios against the peers, for the report and for the terminal."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from ..analysis.cells import SCALES, Cell
from ..analysis.ratios import Ratio
from .chapters import PEER_RATIOS, PEERS
from .sections import Section
from .tables import DISTURBED_MARK, DISTURBED_NOTE, PEERS_LEGEND, TEXT, Footnotes, Table

_WIDTH = 120


def _unit_of(ratio: Ratio) -> str:
    shortest = min((cell.value for cell in (ratio.theirs, ratio.ours) if cell.value), default=1)
    return "us" if shortest < 1e-3 else "ms" if shortest < 1 else "s"


def _in_unit(cell: Cell, unit: str) -> Cell:
    if cell.value is None:
        return replace(cell, unit="")
    scale = SCALES.get(unit, 1)
    spread = cell.spread and (cell.spread[0] / scale, cell.spread[1] / scale)
    return replace(cell, unit="", value=cell.value / scale, spread=spread)


def peer_table(ratios: list[Ratio]) -> Table:
    table = Table(["work", "peer", "unit"], has_peers=True)
    for ratio in ratios:
        unit, work, repeated = _unit_of(ratio), ratio.work, 1
        while (work, ratio.peer, unit) in table.rows:  # two comparisons gave their work one name
            repeated += 1
            work = f"{ratio.work} ({repeated})"
        cells = {"theirs": _in_unit(ratio.theirs, unit), "ours": _in_unit(ratio.ours, unit), "ratio": ratio.ratio}
        if spread := ratio.ratio.spread:
            cells |= {"low": Cell("", spread[0], "computed"), "high": Cell("", spread[1], "computed")}
        for title, cell in cells.items():
            table.put([work, ratio.peer, unit], title, cell)
    return table


def peer_section(ratios: list[Ratio]) -> Section:
    return Section(PEER_RATIOS, "Ratios", PEERS_LEGEND, peer_table(ratios), command=f"run {PEERS}")


def lines_of(table: Table) -> Iterator[str]:
    """As plain text, with a cell's marks in brackets after it."""
    footnotes, columns = Footnotes(table), table.columns()
    rows = [[*table.keys, *(text for column in columns for text in (column.title, ""))]]
    for key, cells in table.rows.items():
        rows.append([textwrap.shorten(text, 60, placeholder="...") for text in key])
        for column in columns:
            cell = cells.get(column.title)
            marks = footnotes.marks(cell, "ours", column) if cell else ""
            rows[-1] += [TEXT["ours"](cell) if cell else "", marks and f" [{marks}]"]
    widths = [max(map(len, texts)) for texts in zip(*rows, strict=True)]
    count = len(table.keys)
    for row in rows:
        left = [text.ljust(width) for text, width in zip(row, widths, strict=True)]
        numbers = [row[i].rjust(widths[i]) + left[i + 1] for i in range(count, len(row), 2)]
        yield "  ".join(left[:count] + numbers).rstrip()

    yield PEERS_LEGEND
    notes = {DISTURBED_MARK: DISTURBED_NOTE} if table.is_disturbed else {}
    for mark, note in (notes | {str(number): remark for remark, number in footnotes.numbers.items()}).items():
        yield from textwrap.wrap(f"[{mark}] {note}", _WIDTH, subsequent_indent="    ")
