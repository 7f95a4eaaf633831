"""What `run` is given: a sweep's name, a sweep file, or items of a paper."""

import os
from pathlib import Path

from ..families import named_folders
from ..locations import ROOT
from ..model.budget import Limits
from ..model.errors import BadInput, resolve_name
from ..model.point import Point
from . import published
from .grid import Entry, expand, with_overrides
from .sweep_file import read_sweep

SWEEPS = ROOT / "config" / "sweeps"


def _sweep_files() -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for folder in (SWEEPS, *(family / "sweeps" for family in named_folders())):
        for path in folder.glob("*.yaml"):
            found.setdefault(path.stem, []).append(path)
    return found


def sweep_names() -> list[str]:
    return sorted(_sweep_files())


def _sweep_named(name: str) -> Path:
    path, *others = _sweep_files()[resolve_name(name, sweep_names(), "sweep")]
    if others:
        raise BadInput(f"both {path} and {others[0]} are the sweep {name}; give one's path")
    return path


def _is_file(target: str, base: Path) -> bool:
    looks_like_one = "/" in target or target.lower().endswith((".yaml", ".yml"))
    return looks_like_one or (target not in sweep_names() and os.path.isfile(base / target))


def _item_entries(name: str) -> list[Entry]:
    points = [point for item in published.items_named(name) for point in published.points_of(item)]
    return [Entry(point.experiment, [(point.origin, point.given)], point.budget) for point in points]


def _entries_of(target: str, base: Path, within: tuple[Path, ...] = ()) -> list[Entry]:
    if _is_file(target, base):
        path = base / target
    elif ":" in target:
        return _item_entries(target)
    else:
        path = _sweep_named(target)
    if path.resolve() in within:
        raise BadInput(f"{path} includes itself")
    return read_sweep(path, lambda name, folder: _entries_of(name, folder, (*within, path.resolve())))


def use_families_of(targets: list[str]) -> None:
    for target in targets:
        _entries_of(target, Path())


def read_points(targets: list[str], overrides: list[str], limits: Limits) -> list[Point]:
    """`overrides` are the words of --set."""
    entries = [entry for target in targets for entry in _entries_of(target, Path())]
    return expand(with_overrides(entries, overrides), limits)


def items_to_report(targets: list[str]) -> list[str]:
    """The targets, if they are all items; else none, which stands for the whole report."""
    return targets if all(":" in each and not _is_file(each, Path()) for each in targets) else []
