"""What a run says before it measures, and when it ends."""

import sys
from collections import Counter

from ..analysis.cells import NOT_RUN
from ..analysis.ratios import comparisons_for, ratios
from ..model.point import Point
from ..model.quantities import format_duration, plural
from ..model.record import Record
from ..report.peers import peer_table
from ..report.text_tables import terminal_lines
from ..store.commands import disturbed_notice, failure_lines
from ..store.contents import Contents
from ..store.reading import machine_notice
from ..store.staleness import is_stale
from .run import Run


def stale_records(run: Run, pending: list[Point], contents: Contents) -> list[Record]:
    stored = ((point, contents.outcome(point.id)) for point in pending)
    return [record for point, record in stored if record and is_stale(record, run.build_of(point))]


def time_taken(records: list[Record]) -> str:
    """By these points, one after another, when they were last measured."""
    return format_duration(sum(record.provenance.wall_seconds or 0 for record in records))


def announce_stale(stale: list[Record], option: str) -> None:
    if stale:
        print(
            f"{plural(len(stale), 'stale point')} will be measured again, which took {time_taken(stale)} last time."
            f" The history keeps the old records; {option} leaves them",
            file=sys.stderr,
        )


def _print_ratios(stored: list[Record], contents: Contents) -> None:
    """Of the peers among this run's points, where the store has our side too."""
    ours = {comparison.ours for comparison in comparisons_for({record.experiment for record in stored})}
    if not ours:
        return
    ids = {record.id for record in stored}
    earlier = (each for each in contents.current.values() if each.facts.experiment in ours and each.id not in ids)
    rows = ratios([*stored, *(entry.record for entry in earlier)])
    if found := [row for row in rows if row.ours.missing != NOT_RUN]:
        print("", *terminal_lines(peer_table(found)), "", sep="\n")


def summarize(run: Run) -> bool:
    """Whether every point is ok or skipped. This run's attempt counts, even if an older record stays."""
    store, points = run.store, run.points
    contents = store.read()
    fresh = {point.id: record for point in points if (record := contents.of_run(point.id, run.id))}
    stored = [record for point in points if (record := fresh.get(point.id) or contents.outcome(point.id))]
    statuses = Counter[str](record.status for record in stored)
    statuses["unfinished"] = len(points) - len(stored)
    reused = sum(record.id not in fresh and record.status != "skipped" for record in stored)  # skips are decided afresh
    if points:
        tally = ", ".join(f"{count:,} {name}" for name, count in statuses.most_common() if count)
        print(f"{plural(len(points), 'point')}: {tally} ({reused:,} already stored)")

    current = ((point, contents.current[point.id].record) for point in points if point.id in contents.current)
    good = [(point, record) for point, record in current if record.is_ok]
    if kept := sum(not fresh.get(point.id, record).is_ok for point, record in good):
        print(f"The earlier good record stays for {plural(kept, 'point')}; this run's is in {store.history}")
    if stale := sum(is_stale(record, run.build_of(point)) for point, record in good):
        print(f"Stale: the numbers of {plural(stale, 'point')} are from another build than today's")
    if disturbed := sum(record.is_disturbed for _, record in good):
        print(disturbed_notice(disturbed))
    if notice := machine_notice(contents):
        print(notice, file=sys.stderr)
    for line in failure_lines(store, contents, stored, limit=5):
        print(line)
    _print_ratios(stored, contents)
    return len(stored) == len(points) and not any(record.is_failure for record in stored)
