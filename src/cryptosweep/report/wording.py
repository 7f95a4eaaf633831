"""Phrases for the sentences that a report makes of its records. Each has a bounded length."""

from collections.abc import Iterable

from ..analysis.cells import Cell
from ..model.phrases import with_and
from .tables import Table, condensed, unit_symbol

_MAX_NAME = 40


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def listed(names: Iterable[str], limit: int = 3, length: int = _MAX_NAME) -> str:
    """Such as "a, b and c", or "a, b, c and 5 more"."""
    words = [cut(name, length) for name in names]
    if len(words) > limit:
        words[limit:] = [f"{len(words) - limit:,} more"]
    return with_and(words)


def days_of(times: Iterable[str]) -> str:
    """Such as "on 2020-01-01", or "from 2020-01-01 to 2020-01-03"."""
    days = sorted({time[:10] for time in times} - {""})
    return "" if not days else f"on {days[0]}" if len(days) == 1 else f"from {days[0]} to {days[-1]}"


def amount_of(cell: Cell) -> str:
    """Its value and unit, as a table of its own would have them."""
    (column,) = condensed(Table([], {(): {"": cell}}, {"": None})).columns()
    unit = "" if column.unit in ("count", "ratio") else unit_symbol(column.unit)
    return f"{column.text(cell)}\N{NO-BREAK SPACE}{unit}".strip()
