"""Names records by the commands that measure them again."""

import math
import shlex
from collections.abc import Iterable

from ..families import as_given, outside_folder_of
from ..locations import PROGRAM
from ..model.budget import Budget
from ..model.experiment import assignments
from ..model.quantities import plural
from ..model.record import Record
from .contents import Contents
from .store import Store

_MAX_SKIPS = 20


def words_of(record: Record) -> list[str]:
    """The arguments of `one` for this record."""
    return [record.experiment, *assignments(as_given(record.experiment, record.params))]


def options_of(record: Record) -> list[str]:
    """Its family, if that is a user's, and its budget where that is larger than usual, or it might be skipped."""
    families = [word for folder in outside_folder_of(record.experiment) for word in ("--family", str(folder))]
    usual, own = Budget().as_limits(), record.provenance.budget.as_limits()
    raised = ",".join(f"{name}={math.ceil(own[name])}" for name in usual if own[name] > usual[name])
    return families + (["--budget", raised] if raised else [])


def command_of(record: Record) -> str:
    return f"{PROGRAM} one {shlex.join(words_of(record) + options_of(record))}"


def disturbed_notice(count: int) -> str:
    points = plural(count, "point")
    return f"Disturbed: other work slowed some times of {points}; run with --rerun disturbed to measure them again"


def failure_lines(store: Store, contents: Contents, records: Iterable[Record], limit: int | None = None) -> list[str]:
    """Of those records that failed or were skipped, at most `limit` of each."""
    lines: list[str] = []
    skips: list[str] = []
    failed = skipped = 0
    for record in records:
        if record.status == "skipped" and (skipped := skipped + 1) <= (limit or _MAX_SKIPS):
            skips.append(f"skipped: {shlex.join(words_of(record))[:200]}: {record.reason}")
        elif record.is_failure and (failed := failed + 1) <= (limit or failed):
            lines += ["", f"{record.status}: {shlex.join(words_of(record))[:200]}", f"  reason: {record.reason}"]
            if (log := store.log_of(record.experiment, record.id)).exists():
                lines.append(f"  log:    {log}")
            lines.append(f"  again:  {PROGRAM} one --like {shlex.quote(str(contents.place_of(record)))}")
    if limit and max(failed, skipped) > limit:
        skips.append(f"More: {PROGRAM} status {shlex.quote(str(store.directory))}")
    elif skipped > len(skips):
        skips.append(f"and {skipped - len(skips):,} more skipped; measurements.csv has their reasons")
    return lines + skips
