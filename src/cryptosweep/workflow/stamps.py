"""What the table and the report were last made from.

Snakemake goes by dates, which miss records that were copied in, a new build, and a report that something else wrote.
"""

import hashlib
import time
from pathlib import Path

from .. import files
from ..families import experiments
from ..store.contents import Contents
from ..store.staleness import current_build
from ..store.store import Store
from ..toolchain import programs


def collected_stamp(store: Store) -> Path:
    return store.work / "collected.txt"


def listing(store: Store, chapter: str) -> Path:
    """The files that the chapter's job wrote, one a line."""
    return store.work / "chapters" / f"{chapter}.txt"


def page_stamp(store: Store) -> Path:
    """The items that the page shows, one a line; none for the whole report."""
    return store.work / "page.txt"


def _state_of(store: Store, contents: Contents) -> str:
    """A hash of the records, and of the builds that make them stale."""
    records = sorted((each.id, each.started, each.fingerprint, each.facts.status) for each in contents.everything())
    stored = {each.facts.experiment for each in contents.current.values()} & experiments().keys()
    builds = [programs.compiler_id(), *map(current_build, sorted({experiments()[name].family for name in stored}))]
    folder = store.work.stat().st_ino  # tells a copy of the store, whose dates mean nothing
    return hashlib.sha256(repr((folder, builds, records, sorted(contents.current))).encode()).hexdigest()


def mark_collected(store: Store, contents: Contents) -> None:
    """With the time, because Snakemake passes over a small input that was written again with the same bytes."""
    files.write_text(collected_stamp(store), f"{_state_of(store, contents)}\n{time.time_ns()}\n")


def _lines(path: Path) -> list[str] | None:
    return path.read_text().splitlines() if path.exists() else None


def is_collected(store: Store, contents: Contents) -> bool:
    stamp = _lines(collected_stamp(store))
    return stamp is not None and stamp[:1] == [_state_of(store, contents)]


def is_chapter_whole(store: Store, chapter: str) -> bool:
    return all((store.directory / "report" / file).exists() for file in _lines(listing(store, chapter)) or ())


def page_shows(store: Store, items: list[str]) -> bool:
    return _lines(page_stamp(store)) == items


def outdate(store: Store) -> None:
    """Has the next run make the table and the report again."""
    collected_stamp(store).unlink(missing_ok=True)
