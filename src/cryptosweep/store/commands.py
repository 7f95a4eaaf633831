"""Names records by the commands that measure them again."""

import shlex
from collections.abc import Iterable

from ..families import experiments
from ..locations import PROGRAM
from ..model.experiment import assignments, level_in
from ..model.quantities import plural
from ..model.record import Record
from .contents import Contents
from .store import Store

_MAX_SKIPS = 20
#: An accepted curve's label is within this many bits of its level.
_ACCEPTED_GAP_BITS = 5


def words_of(record: Record) -> list[str]:
    """The arguments of `one` for this record."""
    known = experiments().get(record.experiment)
    return [record.experiment, *assignments(known.as_given(record.params) if known else record.params)]


def disturbed_notice(count: int) -> str:
    points = plural(count, "point")
    return f"Disturbed: other work slowed some times of {points}; run with --rerun disturbed to measure them again"


def _is_far_below_level(record: Record) -> bool:
    """Its driver let it run, since the field accepts its parameters, and yet our estimate is much lower."""
    bits = record.security.bits
    if not record.is_ok or bits is None or bits >= level_in(record.params) - _ACCEPTED_GAP_BITS:
        return False
    return (known := experiments().get(record.experiment)) is not None and known.is_scheme


def _level_notice(records: list[Record]) -> str:
    weakest = min(records, key=lambda record: (record.security.bits or 0) - level_in(record.params))
    return (
        f"Below the level: {plural(len(records), 'point')} ran with fewer bits than `security` asks. "
        f"{shlex.join(words_of(weakest))[:200]} has {weakest.security.level}; `{PROGRAM} list {weakest.experiment}` "
        "says what its level covers"
    )


def failure_lines(store: Store, contents: Contents, records: Iterable[Record], limit: int | None = None) -> list[str]:
    """Of those records that failed or were skipped, at most `limit` of each; and a line for those below their level."""
    lines: list[str] = []
    skips: list[str] = []
    weak: list[Record] = []
    failed = skipped = 0
    for record in records:
        if _is_far_below_level(record):
            weak.append(record)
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
    return lines + skips + ([_level_notice(weak)] if weak else [])
