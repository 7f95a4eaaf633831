"""What `run` is given: a sweep's name, a sweep file, or items of a paper."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..families import named_folders
from ..locations import ROOT
from ..model.budget import Limits
from ..model.errors import BadInput, resolve_name
from ..model.point import Point
from ..model.views import DEFAULT_PAGE, Sweep
from . import published
from .grid import Entry, expand, with_overrides
from .sweep_file import SweepFile, read_sweep
from .views import require_distinct_names

SWEEPS = ROOT / "config" / "sweeps"


@dataclass(frozen=True)
class _Target:
    name: str
    path: Path | None  #: items of a paper have none
    file: SweepFile
    included: list["_Target"]

    @property
    def is_own(self) -> bool:
        return self.path is not None and self.path.parent != SWEEPS.resolve()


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
    return [
        Entry(point.experiment, [(point.origin, point.experiment.as_given(point.given))], point.budget)
        for point in points
    ]


def _read(target: str, base: Path, within: tuple[Path, ...] = ()) -> _Target:
    if _is_file(target, base):
        path = base / target
    elif ":" in target:
        return _Target(target, None, SweepFile(_item_entries(target), [], DEFAULT_PAGE), [])
    else:
        path = _sweep_named(target)
    if path.resolve() in within:
        raise BadInput(f"{path} includes itself")
    included: list[_Target] = []

    def include(name: str, folder: Path) -> list[Entry]:
        included.append(_read(name, folder, (*within, path.resolve())))
        return included[-1].file.entries

    return _Target(path.stem, path.resolve(), read_sweep(path, include), included)


def _spans(targets: list[_Target], start: int = 0) -> Iterator[tuple[_Target, range]]:
    """Each target, and each that it includes, with the places of its entries among those of all."""
    for target in targets:
        end = start + len(target.file.entries)
        yield target, range(start, end)
        yield from _spans(target.included, start)
        start = end


def use_families_of(targets: list[str]) -> None:
    for target in targets:
        _read(target, Path())


def read_sweeps(
    targets: list[str], overrides: list[str], limits: Limits, is_taken: Callable[[str], bool] = lambda _: False
) -> tuple[list[Point], list[Sweep]]:
    """All the points, each once, and a sweep for each target and for each included file that has views.

    `overrides` are the words of --set. `is_taken` tells the names that no view may have.
    """
    read = [_read(target, Path()) for target in targets]
    entries = with_overrides([entry for target in read for entry in target.file.entries], overrides)
    points = expand(entries, limits)
    shown: dict[Path | str, tuple[_Target, set[int]]] = {}
    for target, span in _spans(read):
        if target.file.views or any(target is each for each in read):
            shown.setdefault(target.path or target.name, (target, set()))[1].update(span)
    require_distinct_names([view for target, _ in shown.values() for view in target.file.views], is_taken)

    def sweep(target: _Target, places: set[int]) -> Sweep:
        own = points if len(places) == len(entries) else (p for i in sorted(places) for p in entries[i].points(limits))
        return Sweep(
            name=target.name,
            is_own=target.is_own,
            file=str(target.path) if target.is_own else "",
            point_ids=list({point.id: None for point in own}),
            includes=list({each.name: None for each, _ in _spans(target.included) if not each.is_own}),
            views=[each.view for each in target.file.views],
            page=target.file.page,
        )

    return points, [sweep(*each) for each in shown.values()]


def read_points(targets: list[str], overrides: list[str], limits: Limits) -> list[Point]:
    return read_sweeps(targets, overrides, limits)[0]


def items_to_report(targets: list[str]) -> list[str]:
    """The targets, if they are all items; else none, which stands for the whole report."""
    return targets if all(":" in each and not _is_file(each, Path()) for each in targets) else []
