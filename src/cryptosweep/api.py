"""The functions of `import cryptosweep`. Each imports what it needs, so that neither pays for the other's libraries."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from .model.record import Record

if TYPE_CHECKING:
    import pandas


def load(directory: str | os.PathLike[str], *, samples: bool = False) -> "pandas.DataFrame":
    """A store's measurements as a tidy table, with a row for each metric. The store is only read.

    With `samples`, a time has a row for each of its raw samples, in the columns `sample` and `sample_value`.
    """
    from .store.table import frame

    return frame(Path(directory), samples)


def _as_text(value: object) -> str:
    """A Python value as the command line takes it."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join({"True": "1", "False": "0"}.get(str(entry), str(entry)) for entry in value)
    return str(value)


def _words(values: Mapping[str, object]) -> list[str]:
    return [f"{name}={_as_text(value)}" for name, value in values.items() if value is not None]


def one(
    experiment: str,
    /,
    *,
    budget: Mapping[str, object] | None = None,
    family: str | os.PathLike[str] | None = None,
    **params: object,
) -> Record:
    """Measures one point, here and now, after building its driver if need be. Nothing is stored.

    `family` is the folder of a family of your own.

    Raises BadInput for a mistake in the arguments. A point that fails or is skipped says so in its record's status.
    """
    from .execution.single import measure_one
    from .families import forget_families
    from .inputs.budgets import parse_budget_flags
    from .inputs.words import point_from_words
    from .toolchain.descriptions import use_families
    from .toolchain.sources import build_id

    forget_families()  # a notebook outlives edits to a family
    build_id.cache_clear()
    use_families([Path(family)] if family else [])
    return measure_one(point_from_words([experiment, *_words(params)], parse_budget_flags(_words(budget or {}))))
