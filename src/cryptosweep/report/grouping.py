"""Ways to choose among records that are nearly the same point."""

from collections.abc import Callable, Iterable
from typing import Any

from ..analysis.cells import sampling_rank
from ..model.experiment import Value
from ..model.record import Record


def alike_but_for(records: Iterable[Record], name: str) -> list[dict[Value, Record]]:
    """Groups that differ in this parameter alone, each by its value."""
    groups: dict[str, dict[Value, Record]] = {}
    for record in records:
        if name in record.params:
            rest = sorted((record.params | {name: None}).items())
            groups.setdefault(repr((record.experiment, rest)), {})[record.params[name]] = record
    return list(groups.values())


def best_sampled(records: Iterable[Record], key: Callable[[Record], Any]) -> list[Record]:
    """One record for each key, in the keys' order."""
    ordered = sorted(records, key=lambda record: (key(record), sampling_rank(record)))
    return list({key(record): record for record in ordered}.values())
