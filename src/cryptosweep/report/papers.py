"""Finds a paper's own module, which has its family's name.

Such a module has `layout_of(item)` and `own_sections(records)`. It may have `TIME_CAVEATS`: for a derived value, the
footnote that a record's times get where that value is not zero.
"""

import functools
import importlib
from types import ModuleType

from ..sweep import published
from ..sweep.families import Json, experiments


def module_of(paper: str) -> ModuleType:
    return importlib.import_module(f"{__package__}.{paper}")


@functools.cache
def _caveats_of(experiment: str) -> dict[str, str]:
    known = experiments().get(experiment)
    if known is None or known.family not in published.paper_names():
        return {}
    return getattr(module_of(known.family), "TIME_CAVEATS", {})


def time_caveats(record: Json) -> tuple[str, ...]:
    return tuple(note for name, note in _caveats_of(record["experiment"]).items() if record["derived"].get(name))
