"""What `run` is given: a sweep's name, a sweep file, or items of a paper."""

import os
from pathlib import Path

from ..environments import ROOT
from . import published
from .errors import BadInput, resolve_name
from .grid import Entry
from .sweep_file import read_sweep

SWEEPS = ROOT / "config" / "sweeps"


def sweep_names() -> list[str]:
    return sorted(path.stem for path in SWEEPS.glob("*.yaml"))


def _is_file(target: str, base: Path) -> bool:
    looks_like_one = "/" in target or target.lower().endswith((".yaml", ".yml"))
    return looks_like_one or (target not in sweep_names() and os.path.isfile(base / target))


def _item_entries(item: published.Item) -> list[Entry]:
    paper = published.paper(item.paper)
    rows = paper.rows(item) + paper.rows_in_text(item)
    points = {source.point.id: source.point for row in rows for source in row.sources}
    return [Entry(each.experiment, [(each.origin, each.given)], each.budget) for each in points.values()]


def entries_of(target: str, base: Path, within: tuple[Path, ...] = ()) -> list[Entry]:
    if _is_file(target, base):
        path = base / target
    elif ":" in target:
        return [entry for item in published.items_named(target) for entry in _item_entries(item)]
    else:
        path = SWEEPS / f"{resolve_name(target, sweep_names(), 'sweep')}.yaml"
    if path.resolve() in within:
        raise BadInput(f"{path} includes itself")
    return read_sweep(path, lambda name, folder: entries_of(name, folder, (*within, path.resolve())))


def items_to_report(targets: list[str]) -> list[str]:
    """The targets, if they are all items; else none, which stands for the whole report."""
    return targets if all(":" in each and not _is_file(each, Path()) for each in targets) else []
