"""Which metrics a table or figure shows when nobody has named any."""

import math
from collections.abc import Iterable, Mapping, Sequence

from ..analysis.cells import Cell
from ..families import renamed_times
from ..model.record import TOTALS

#: The steps of the harness's life cycle and the objects that they make.
_LEADING = (*TOTALS, *TOTALS.values(), "ciphertext", "function_key", "master_public_key")
#: Work that is done once and serves many calls, and the memory that it takes.
_PREPARATION = (
    *("paramgen", "precompute", "logarithm_table", "policy_tables", "key_tables"),
    *("function_key_tables", "function_key_memory"),
)
#: They tell of the harness and the process as much as of the scheme.
_INCIDENTAL = ("store", "load", "peak_memory")
_MAX_COLUMNS = 8
_MAX_PANELS = 8
#: Two runs of one point differ by about this much, whatever their own intervals say.
_NOISE = 1.05
#: One slow sample can give an interval that overlaps any other, so an interval counts only this far from its value.
_MAX_SPREAD = 1.2
#: An incidental metric that changes by more than this factor tells of the scheme after all.
_TELLING_FACTOR = 2


def ranked(metrics: Iterable[str], experiment: str = "") -> list[str]:
    """The most telling first, and otherwise in the given order."""
    renamed = {new: old for old, new in renamed_times(experiment).items()}
    names = list(metrics)

    def rank(name: str) -> tuple[int, int]:
        usual = renamed[name] if name in renamed and renamed[name] not in names else name
        if usual in _LEADING:
            return 0, _LEADING.index(usual)
        return 1 + (name in _PREPARATION) + 2 * (name in _INCIDENTAL), 0

    return sorted(names, key=rank)


def tabulated(metrics: Sequence[str]) -> list[str]:
    """Of ranked metrics, those that get a column."""
    return ([name for name in metrics if name not in _PREPARATION + _INCIDENTAL] or [*metrics])[:_MAX_COLUMNS]


def varies(cells: Iterable[Cell]) -> bool:
    """A time whose values are close and whose intervals all overlap does not."""
    highest_low, lowest_high = -math.inf, math.inf
    for cell in cells:
        if (value := cell.value) is None:
            continue
        low = high = value
        if cell.is_time:
            low, high = cell.spread or (value, value)
            low, high = max(low, value / _MAX_SPREAD), max(min(high, value * _MAX_SPREAD), value * _NOISE)
        highest_low, lowest_high = max(highest_low, low), min(lowest_high, high)
        if highest_low > lowest_high:
            return True
    return False


def _is_worth_a_panel(metric: str, cells: list[Cell]) -> bool:
    if metric not in _INCIDENTAL:
        return varies(cells)
    values = [cell.value for cell in cells if cell.value is not None]
    return max(values, default=0) > _TELLING_FACTOR * min(values, default=0)


def plotted(columns: Mapping[str, Sequence[Cell | None]]) -> tuple[list[str], str]:
    """Of ranked metrics, those that get a panel, and a remark on the rest. A column has each good point's cell.

    Every point is in some panel, so where nothing varies the first metric shows just that.
    """
    metrics = list(columns)
    varying = [name for name in metrics if _is_worth_a_panel(name, [*filter(None, columns[name])])]
    chosen = varying[:_MAX_PANELS]
    unseen = list(range(max(map(len, columns.values()), default=0)))
    for name in [*chosen, *metrics]:
        left = [point for point in unseen if (cell := columns[name][point]) is None or cell.value is None]
        if len(left) < len(unseen) and name not in chosen:
            chosen.append(name)
        unseen = left
    remark = ""
    if steady := [name for name in tabulated(metrics) if name not in (*varying, *chosen, *_INCIDENTAL)]:
        remark += f"The figure leaves out what does not vary: {titles_of(steady)}. "
    if others := [name for name in varying if name not in chosen]:
        remark += f"The figure has no room for {titles_of(others)}, which the command plot can draw."
    return [name for name in metrics if name in chosen], remark.strip()


def title_of(metric: str) -> str:
    return metric.replace("_", " ")


def titles_of(metrics: Iterable[str]) -> str:
    return ", ".join(map(title_of, metrics))
