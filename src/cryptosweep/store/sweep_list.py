"""What a store's runs were asked for, so that its report needs no sweep file. No record depends on it."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct, structs

from .. import files
from ..model.errors import warn
from ..model.quantities import plural
from ..model.views import Sweep, TableView

_NAME = ".sweeps.json"
#: A store may be anyone's, and a view's name becomes a file's.
_VIEW_NAME = re.compile(r"\w[\w.-]{0,99}", re.ASCII)


class _Entry(Struct, frozen=True):
    sweep: Sweep
    run: str
    time: float


class SweepList(Struct, frozen=True):
    entries: list[_Entry] = []  #: the latest first
    #: The runs whose records the sweeps account for, also after an edit has dropped their points.
    runs: list[str] = []

    @property
    def sweeps(self) -> list[Sweep]:
        return [entry.sweep for entry in self.entries]

    @property
    def targets(self) -> set[str]:
        """The project's sweeps and the papers' items that were named, by a run or by a sweep file."""
        named = {sweep.name for sweep in self.sweeps if not sweep.is_own}
        return named.union(*(sweep.includes for sweep in self.sweeps))

    def versions_of(self, sweep: Sweep) -> list[Sweep]:
        return [earlier for earlier in self.sweeps if _replaces(sweep, earlier)]

    def with_run(self, run: str) -> "SweepList":
        return SweepList(self.entries, sorted({*self.runs, run}))

    def with_sweeps(self, sweeps: Sequence[Sweep], run: str, keeps_points: bool = False) -> "SweepList":
        """Each replaces its earlier version. It is this very list if that changes nothing.

        `keeps_points` is for a run with --set, whose points join those that the sweep has.
        """
        latest = [sweep if has_chapter(sweep) else structs.replace(sweep, point_ids=[]) for sweep in sweeps]
        if keeps_points:
            latest = [_with_points_of([*self.versions_of(sweep), sweep], sweep) for sweep in latest]
        kept = [entry for entry in self.entries if not any(_replaces(sweep, entry.sweep) for sweep in latest)]
        if [*latest, *(entry.sweep for entry in kept)] == self.sweeps:
            return self
        now = time.time()
        return SweepList([*(_Entry(sweep, run, now) for sweep in latest), *kept], self.runs).with_run(run)


def has_chapter(sweep: Sweep) -> bool:
    return sweep.is_own or bool(sweep.views)


def _with_points_of(parts: Sequence[Sweep], sweep: Sweep) -> Sweep:
    return structs.replace(sweep, point_ids=list({point_id: None for part in parts for point_id in part.point_ids}))


def _replaces(sweep: Sweep, earlier: Sweep) -> bool:
    """Whether it is the same file: edited, copied with its folder, renamed, or moved with most of its points."""
    if not sweep.is_own or not earlier.is_own:
        return (sweep.name, sweep.is_own) == (earlier.name, earlier.is_own)
    if sweep.file == earlier.file or structs.replace(earlier, file=sweep.file) == sweep:
        return True
    if os.path.exists(earlier.file):
        return False
    if sweep.name != earlier.name:
        return structs.replace(earlier, name=sweep.name, file=sweep.file) == sweep
    return 2 * len(set(earlier.point_ids).intersection(sweep.point_ids)) > len(earlier.point_ids)


def tell_of_losses(before: SweepList, after: SweepList) -> None:
    """Of what the report showed of the sweeps that were run again, and no longer will."""
    for sweep in (each for each in after.sweeps if each not in before.sweeps):
        earlier = before.versions_of(sweep)
        points = {point_id for each in earlier for point_id in each.point_ids}.difference(sweep.point_ids)
        views = {view.name for each in earlier for view in each.views} - {view.name for view in sweep.views}
        if points:
            warn(f"the sweep {sweep.name} drops {plural(len(points), 'point')} that its file lacks; no record is lost")
        if views:
            warn(f"the sweep {sweep.name} no longer names {', '.join(sorted(views))}, so the report drops those files")


def sweep_list_file(store: Path) -> Path:
    return store / _NAME


def _read(path: Path) -> SweepList:
    found = files.read_struct(path, SweepList) if path.exists() else SweepList()
    for view in (view for sweep in found.sweeps for view in sweep.views):
        if not _VIEW_NAME.fullmatch(view.name):
            raise ValueError("a figure or table has no plain name")
        if (isinstance(view, TableView) and not view.rows) or not all(0 < size < 1e100 for size in view.extrapolate):
            raise ValueError(f"no sweep file can ask for {view.name} as it is")
    return found


def _joined(lists: Sequence[SweepList]) -> SweepList:
    """A version that another store has since replaced is dropped. Stores that shared one sweep's points join them."""
    files_of_stores = [{sweep.file for sweep in own.sweeps} for own in lists]

    def are_parts(one: Sweep, other: Sweep) -> bool:
        """Each machine may have the file in another folder, but two files of one store are two sweeps."""
        are_two = one.file != other.file and any({one.file, other.file} <= own for own in files_of_stores)
        return not are_two and structs.replace(one, file=other.file, point_ids=other.point_ids) == other

    def is_replaced(entry: _Entry, other: SweepList) -> bool:
        later = (each.sweep for each in other.entries if each.run != entry.run and each.time > entry.time)
        edits = (sweep for sweep in later if not are_parts(sweep, entry.sweep))
        return entry.run in other.runs and any(_replaces(sweep, entry.sweep) for sweep in edits)

    entries = [entry for own in lists for entry in own.entries if not any(is_replaced(entry, each) for each in lists)]
    found: list[_Entry] = []
    for entry in sorted(entries, key=lambda entry: -entry.time):
        for place, later in enumerate(found):
            if are_parts(entry.sweep, later.sweep):
                found[place] = structs.replace(later, sweep=_with_points_of([later.sweep, entry.sweep], later.sweep))
                break
        else:
            found.append(entry)
    return SweepList(found, sorted({run for own in lists for run in own.runs}))


def read_sweep_list(stores: Iterable[Path]) -> SweepList:
    """Of these stores together. A damaged list is passed over."""
    lists = []
    for path in map(sweep_list_file, stores):
        try:
            lists.append(_read(path))
        except (OSError, ValueError, RecursionError) as error:
            warn(f"{path} cannot be read ({error}). No record is lost; run a sweep again to get its figures and tables")
    return lists[0] if len(lists) == 1 else _joined(lists)


def write_sweep_list(store: Path, sweep_list: SweepList) -> None:
    """Needs the lock. An unchanged list keeps its date, which the rules go by, and a damaged one is set aside."""
    path = sweep_list_file(store)
    try:
        if _read(path) == sweep_list:
            return
    except (ValueError, RecursionError):
        (store / "damaged").mkdir(exist_ok=True)
        path.replace(store / "damaged" / f"sweeps.json.{time.time_ns()}")
    files.write_struct(path, sweep_list, durable=True)
