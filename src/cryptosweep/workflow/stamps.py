"""What the table and the report were last made from.

Snakemake goes by dates, which miss records that were copied in, a new build, and a report that something else wrote.
"""

import hashlib
import time
from collections.abc import Sequence
from pathlib import Path

from .. import files
from ..families import experiments
from ..store.contents import Contents
from ..store.staleness import current_build
from ..store.store import Store
from ..store.sweep_list import SweepList
from ..toolchain import programs


def collected_stamp(store: Store) -> Path:
    return store.work / "collected.txt"


def listing(store: Store, chapter: str) -> Path:
    return store.work / "chapters" / f"{chapter}.txt"


def page_listing(store: Store) -> Path:
    return store.work / "page.txt"


def write_listing(path: Path, written: list[str], items: Sequence[str] = ()) -> None:
    """A line with the items of a page that shows only those, and then a line for each file that the job wrote."""
    files.write_text(path, "".join(f"{line}\n" for line in (" ".join(items), *written)))


def _state_of(store: Store, contents: Contents, sweep_list: SweepList) -> str:
    """A hash of the records, of the builds that make them stale, and of the targets that decide the papers."""
    records = sorted((each.id, each.started, each.fingerprint, each.facts.status) for each in contents.everything())
    stored = {each.facts.experiment for each in contents.current.values()} & experiments().keys()
    builds = [programs.compiler_id(), *map(current_build, sorted({experiments()[name].family for name in stored}))]
    folder = store.work.stat().st_ino  # tells a copy of the store, whose dates mean nothing
    state = folder, builds, records, sorted(contents.current), sorted(sweep_list.targets)
    return hashlib.sha256(repr(state).encode()).hexdigest()


def mark_collected(store: Store, contents: Contents, sweep_list: SweepList) -> None:
    """With the time, because Snakemake passes over a small input that was written again with the same bytes."""
    files.write_text(collected_stamp(store), f"{_state_of(store, contents, sweep_list)}\n{time.time_ns()}\n")


def _lines(path: Path) -> list[str] | None:
    return path.read_text().splitlines() if path.exists() else None


def is_collected(store: Store, contents: Contents, sweep_list: SweepList) -> bool:
    stamp = _lines(collected_stamp(store))
    return stamp is not None and stamp[:1] == [_state_of(store, contents, sweep_list)]


def is_whole(store: Store, path: Path, items: Sequence[str] = ()) -> bool:
    """Whether the listing's job was done for these items, and all its files are still there."""
    lines, report = _lines(path) or [], store.directory / "report"
    return lines[:1] == [" ".join(items)] and all((report / name).exists() for name in lines[1:])


def outdate(store: Store) -> None:
    """Has the next run make the table and the report again."""
    collected_stamp(store).unlink(missing_ok=True)
