"""Which of the user's sweeps and which papers a report shows. A paper that nobody asked for is not even read."""

import itertools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import structs

from ..analysis.cells import Records
from ..inputs import published, targets
from ..inputs.published import Item
from ..model.errors import BadInput, warn
from ..model.views import FigureView, Sweep
from ..store.contents import Contents
from ..store.sweep_list import SweepList, has_chapter
from .chapters import SWEEP_PREFIX, figure_files, is_report_name, own_sections, table_files, targets_of

#: With fewer, a user's own points could fill a small item by chance.
_MIN_ITEM_POINTS = 10


@dataclass(frozen=True)
class PaperScope:
    items: list[Item]
    sections: set[str]  #: the names of our own sections
    is_whole: bool = False  #: which brings all of those


@dataclass(frozen=True)
class Scope:
    #: By the name of their chapters, the latest first. No two have a view of one name.
    sweeps: dict[str, Sweep] = field(default_factory=dict)
    papers: dict[str, PaperScope] = field(default_factory=dict)
    #: False for a page of a few items and nothing else.
    is_site: bool = True


def unused_name(name: str, taken: Collection[str]) -> str:
    """With a number if it is taken. Some file systems ignore letter case."""
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    folded = {each.casefold() for each in taken}
    return next(each for each in itertools.chain([name], numbered) if each.casefold() not in folded)


def own_sweeps(sweep_list: SweepList) -> dict[str, Sweep]:
    """A view's name belongs to the latest sweep that uses it. An earlier one's view gets its sweep's name in front."""
    found: dict[str, Sweep] = {}
    shown = list(filter(has_chapter, sweep_list.sweeps))
    asked = {view.name for sweep in shown for view in sweep.views}
    taken: set[str] = set()
    for sweep in shown:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", sweep.name)[:60].strip("-") or "own"
        names = {view.name: view.name for view in sweep.views}
        for name in names:
            if unused_name(name, taken) != name:
                other = f"{stem}-{name}"
                names[name] = unused_name(other, [*taken, *asked, *filter(is_report_name, [other])])
        taken.update(names.values())
        views = [structs.replace(view, name=names[view.name]) for view in sweep.views]
        found[unused_name(SWEEP_PREFIX + stem, found)] = structs.replace(sweep, views=views)
    return found


def tell_of_renamed_views(sweep_list: SweepList) -> None:
    for asked, shown in zip(filter(has_chapter, sweep_list.sweeps), own_sweeps(sweep_list).values(), strict=True):
        for old, new in {view.name: other.name for view, other in zip(asked.views, shown.views, strict=True)}.items():
            if old != new:
                warn(f"a later sweep also has a figure or table named {old}, so that of {asked.name} is {new}")


def tell_of_missing_views(sweeps: Iterable[Sweep], out: Path) -> None:
    """Of a finished report, or the user would look for the file in vain."""
    for sweep in sweeps:
        for view in sweep.views:
            file, *_ = (figure_files if isinstance(view, FigureView) else table_files)(view.name)
            if not (path := out / file).exists():
                warn(f"there is nothing to show in {path.with_suffix('')}; the page of the sweep {sweep.name} says why")


def _remembered_items(name: str) -> list[Item]:
    """A copy of the store may be read without the family that brought the paper, and a paper may lose an item."""
    try:
        return published.items_named(name)
    except BadInput as error:
        warn(f"the report leaves out {name}, which the store was asked for: {error}")
        return []


def _unexplained_points(contents: Contents, sweep_list: SweepList) -> set[str]:
    """Those that a run measured which the store does not remember. Measuring one again does not change that."""
    runs = set(sweep_list.runs)
    return {entry.id for entry in contents.everything() if entry.facts.run not in runs} & contents.current.keys()


def _holds_most(held: set[str], points: set[str]) -> bool:
    return 2 * len(points & held) > len(points)


def _items_held(paper: str, held: set[str]) -> list[Item]:
    """The whole paper if most of its points are held, and else the items of which all are."""
    items = published.paper(paper).items.values()
    points = {item: {point.id for point in published.points_of(item)} for item in items}
    if _holds_most(held, set().union(*points.values())):
        return list(items)
    complete = [item for item in items if points[item] and points[item] <= held]
    return complete if len(set().union(*(points[item] for item in complete))) >= _MIN_ITEM_POINTS else []


def _is_sweep_held(name: str, held: set[str]) -> bool:
    """Only the project's own sweeps are read for this, since another's may run a family's code."""
    path = targets.SWEEPS / f"{name}.yaml"
    points = targets.read_points([str(path)], [], {}) if held and path.is_file() else []
    return _holds_most(held, {point.id for point in points})


def _sections_asked(paper: str, sweeps: set[str], held: set[str]) -> set[str]:
    if not sweeps and not held:
        return set()
    sections = own_sections(paper, Records({}))
    named = {target for section in sections for target in targets_of(section)}
    run = {target for target in named if target in sweeps or _is_sweep_held(target, held)}
    return {section.name for section in sections if run.intersection(targets_of(section))}


def _paper_scopes(items: set[Item], sweeps: set[str], held: set[str]) -> dict[str, PaperScope]:
    found = {}
    for paper in published.paper_names():
        asked = {item for item in items if item.paper == paper}.union(_items_held(paper, held) if held else ())
        every = list(published.paper(paper).items.values()) if asked else []
        if asked and asked.issuperset(every):
            found[paper] = PaperScope(every, set(), is_whole=True)
        elif (sections := _sections_asked(paper, sweeps, held)) or asked:
            found[paper] = PaperScope([item for item in every if item in asked], sections)
    return found


def site_scope(contents: Contents, sweep_list: SweepList, item_names: Iterable[str] = ()) -> Scope:
    """What the store was asked for, what its other records were plainly run for, and the named items."""
    items = {item for name in item_names for item in published.items_named(name)}
    items.update(item for name in sorted(sweep_list.targets) if ":" in name for item in _remembered_items(name))
    sweeps = {name for name in sweep_list.targets if ":" not in name}
    return Scope(own_sweeps(sweep_list), _paper_scopes(items, sweeps, _unexplained_points(contents, sweep_list)))


def items_scope(item_names: Iterable[str]) -> Scope:
    items = {item for name in item_names for item in published.items_named(name)}
    papers = {
        paper: PaperScope([item for item in published.paper(paper).items.values() if item in items], set())
        for paper in sorted({item.paper for item in items})
    }
    return Scope(papers=papers, is_site=False)
