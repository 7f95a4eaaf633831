"""Which of the user's sweeps and which papers a report shows. A paper that nobody asked for is not even read."""

import itertools
import re
from collections import Counter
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
    #: The items that were last asked for by themselves, which a site also has on a short page.
    named_items: list[Item] = field(default_factory=list)


def unused_name(name: str, taken: Collection[str]) -> str:
    """With a number if it is taken. Some file systems ignore letter case."""
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    folded = {each.casefold() for each in taken}
    return next(each for each in itertools.chain([name], numbered) if each.casefold() not in folded)


def own_sweeps(sweep_list: SweepList) -> dict[str, Sweep]:
    """A view's name belongs to the latest sweep that uses it. An earlier one's view gets its sweep's name in front.

    Sweeps of one name get their folders' names in front.
    """
    found: dict[str, Sweep] = {}
    shown = list(filter(has_chapter, sweep_list.sweeps))
    asked = {view.name for sweep in shown for view in sweep.views}
    namesakes = Counter(sweep.name for sweep in shown)
    taken: set[str] = set()
    for sweep in shown:
        title = str(Path(Path(sweep.file).parent.name, sweep.name)) if namesakes[sweep.name] > 1 else sweep.name
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", title)[:60].strip("-") or "own"
        names = {view.name: view.name for view in sweep.views}
        for name in names:
            if unused_name(name, taken) != name or is_report_name(name):
                other = f"{stem}-{name}"
                names[name] = unused_name(other, [*taken, *asked, *filter(is_report_name, [other])])
        taken.update(names.values())
        views = [structs.replace(view, name=names[view.name]) for view in sweep.views]
        found[unused_name(SWEEP_PREFIX + stem, found)] = structs.replace(sweep, name=title, views=views)
    return found


def tell_of_renamed_views(sweep_list: SweepList) -> None:
    for asked, shown in zip(filter(has_chapter, sweep_list.sweeps), own_sweeps(sweep_list).values(), strict=True):
        if asked.name != shown.name and not asked.views:
            warn(f"several sweeps are named {asked.name}, so the report and its files call one {shown.name}")
        for old, new in {view.name: other.name for view, other in zip(asked.views, shown.views, strict=True)}.items():
            if old != new:
                warn(f"the report has another figure or table named {old}, so that of {shown.name} is {new}")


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


def _unexplained_runs(contents: Contents, sweep_list: SweepList) -> list[set[str]]:
    """The points of each run that the store does not remember. Measuring one again does not change that."""
    remembered = set(sweep_list.runs)
    found: dict[str | None, set[str]] = {}
    for entry in contents.everything():
        if entry.facts.run not in remembered and entry.id in contents.current:
            found.setdefault(entry.facts.run, set()).add(entry.id)
    return list(found.values())


def _holds_most(held: set[str], points: set[str]) -> bool:
    return 2 * len(points & held) > len(points)


def _items_held(held: set[str], runs: list[set[str]]) -> set[Item]:
    """A whole paper if most of its points are held. Else complete items, unless few points fill them by chance."""
    found: set[Item] = set()
    complete: dict[Item, set[str]] = {}
    for paper in map(published.paper, published.paper_names() if held else ()):
        points = {item: {point.id for point in published.points_of(item)} for item in paper.items.values()}
        own = {item: each for item, each in points.items() if each and each <= held}
        if _holds_most(held, set().union(*points.values())):
            found.update(points)
        elif len(set().union(*own.values())) >= _MIN_ITEM_POINTS:
            found.update(own)
        complete |= own
    of_items = set().union(*complete.values())
    run_for_items = set().union(*(points for points in runs if points <= of_items))
    return found | {item for item, points in complete.items() if points & run_for_items}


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
        asked = {item for item in items if item.paper == paper}
        every = list(published.paper(paper).items.values()) if asked else []
        if asked and asked.issuperset(every):
            found[paper] = PaperScope(every, set(), is_whole=True)
        elif (sections := _sections_asked(paper, sweeps, held)) or asked:
            found[paper] = PaperScope([item for item in every if item in asked], sections)
    return found


def site_scope(
    contents: Contents, sweep_list: SweepList, item_names: Iterable[str] = (), paper_names: Iterable[str] = ()
) -> Scope:
    """What the store was asked for, what its other records were plainly run for, and the named items and papers."""
    named = [item for name in item_names for item in published.items_named(name)]
    remembered = {name: _remembered_items(name) for name in sorted(sweep_list.targets) if ":" in name}
    items = set(named).union(*remembered.values(), *(published.items_named(f"{name}:*") for name in paper_names))
    sweeps = {name for name in sweep_list.targets if ":" not in name}
    runs = _unexplained_runs(contents, sweep_list)
    held = set().union(*runs)
    papers = _paper_scopes(items | _items_held(held, runs), sweeps, held)
    latest = itertools.takewhile(lambda sweep: not sweep.is_own and sweep.name in remembered, sweep_list.sweeps)
    named = named or [item for sweep in latest for item in remembered[sweep.name]]
    return Scope(own_sweeps(sweep_list), papers, named_items=list(dict.fromkeys(named)))


def items_scope(item_names: Iterable[str]) -> Scope:
    items = {item for name in item_names for item in published.items_named(name)}
    papers = {
        paper: PaperScope([item for item in published.paper(paper).items.values() if item in items], set())
        for paper in sorted({item.paper for item in items})
    }
    return Scope(papers=papers, is_site=False)
