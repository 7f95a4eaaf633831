"""What a store's runs were asked for, so that its report needs no sweep file. No record depends on it."""

import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct, structs

from .. import files
from ..model.errors import warn
from ..model.views import Sweep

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

    def with_run(self, run: str) -> "SweepList":
        return SweepList(self.entries, sorted({*self.runs, run}))

    def with_sweeps(self, sweeps: Sequence[Sweep], run: str) -> "SweepList":
        """Each replaces its earlier version. It is this very list if that changes nothing."""
        latest = [sweep if has_chapter(sweep) else structs.replace(sweep, point_ids=[]) for sweep in sweeps]
        kept = [entry for entry in self.entries if not any(_replaces(sweep, entry.sweep) for sweep in latest)]
        if [*latest, *(entry.sweep for entry in kept)] == self.sweeps:
            return self
        now = time.time()
        return SweepList([*(_Entry(sweep, run, now) for sweep in latest), *kept], self.runs).with_run(run)


def has_chapter(sweep: Sweep) -> bool:
    return sweep.is_own or bool(sweep.views)


def _replaces(sweep: Sweep, earlier: Sweep) -> bool:
    """It is the same file, perhaps edited, or else only renamed."""
    is_renamed = sweep.is_own and structs.replace(earlier, name=sweep.name) == sweep
    return is_renamed or (sweep.name, sweep.is_own) == (earlier.name, earlier.is_own)


def sweep_list_file(store: Path) -> Path:
    return store / _NAME


def _read(path: Path) -> SweepList:
    found = files.read_struct(path, SweepList) if path.exists() else SweepList()
    if not all(_VIEW_NAME.fullmatch(view.name) for sweep in found.sweeps for view in sweep.views):
        raise ValueError("a figure or table has no plain name")
    return found


def _joined(lists: Sequence[SweepList]) -> SweepList:
    """A version that another store has since replaced is dropped. Stores that shared one sweep's points join them."""

    def is_replaced(entry: _Entry, other: SweepList) -> bool:
        later = (each.sweep for each in other.entries if each.run != entry.run and each.time > entry.time)
        return entry.run in other.runs and any(_replaces(sweep, entry.sweep) for sweep in later)

    entries = [entry for own in lists for entry in own.entries if not any(is_replaced(entry, each) for each in lists)]
    found: list[_Entry] = []
    for entry in sorted(entries, key=lambda entry: -entry.time):
        for place, later in enumerate(found):
            if structs.replace(entry.sweep, point_ids=later.sweep.point_ids) == later.sweep:
                point_ids = list(dict.fromkeys([*later.sweep.point_ids, *entry.sweep.point_ids]))
                found[place] = structs.replace(later, sweep=structs.replace(later.sweep, point_ids=point_ids))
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
    files.write_struct(path, sweep_list)
