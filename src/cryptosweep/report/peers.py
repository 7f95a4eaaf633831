"""The table of ratios against the peers, for the report and for the terminal."""

from dataclasses import replace

from ..analysis.cells import SCALES, Cell
from ..analysis.ratios import Ratio
from .chapters import PEER_RATIOS, PEERS
from .sections import Section
from .tables import PEER_RATIO, PEERS_LEGEND, Table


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
    table = Table(["work", "peer", "unit"], has_peers=True, headings={"ratio": PEER_RATIO})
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
    return Section(PEER_RATIOS, "Each peer's time over ours", PEERS_LEGEND, peer_table(ratios), command=f"run {PEERS}")
