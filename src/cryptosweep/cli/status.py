"""`cryptosweep status`: what a store holds, and what its run is doing."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..execution.activity import Activity, activity_of
from ..model.quantities import plural
from ..model.record import Record
from ..store.commands import disturbed_notice, failure_lines
from ..store.contents import Contents
from ..store.reading import machine_notice
from ..store.scan import collector_paused
from ..store.store import DEFAULT_STORE, Store


def _text_unless_ok(record: Record) -> bool | None:
    """Good records are only counted, so their text need not be kept."""
    return record.is_ok or None


def _unfinished(activity: Activity, contents: Contents) -> dict[str, str]:
    """'running' or 'waiting', for each point that the latest run has not dealt with."""
    return {
        point_id: "running" if point_id in activity.running else "waiting"
        for point_id in activity.planned
        if not any(entry.facts.run == activity.run for entry in contents.entries.get(point_id, ()))
        and (activity.holder is not None or point_id not in contents.current)
    }


@collector_paused()
def command(directory: Annotated[Path, typer.Argument(metavar="DIR")] = DEFAULT_STORE) -> int:
    """Show a store's done, running, waiting and failed points."""
    store = Store.existing(directory)
    contents = store.read(_text_unless_ok)
    activity = activity_of(store)
    holder, unfinished = activity.holder, _unfinished(activity, contents)
    outcomes = [contents.outcome_entry(point_id) for point_id in contents.current if point_id not in unfinished]
    counts = Counter(unfinished.values())
    for facts, count in Counter(entry.facts for entry in outcomes).items():
        counts[{"ok": "done", "skipped": "skipped"}.get(facts.status, "failed")] += count
        counts["stale"] += count * facts.is_stale
        counts["disturbed"] += count * facts.is_disturbed

    print(f"{store.directory}: " + (f"a run is in progress ({holder})" if holder else "no run is in progress"))
    if activity.jobs:
        states = ", ".join(f"{count:,} {state}" for state, count in Counter(map(str, activity.jobs)).most_common())
        orphaned = "" if holder else ", without a controller"
        print(f"{plural(len(activity.jobs), 'Slurm job')} in the queue{orphaned}: {states}")
    for name in ("done", "running", "waiting", "failed", "skipped"):
        print(f"  {name:<8}{counts[name]:>9,}")
    if stale := counts["stale"]:
        print(f"{plural(stale, 'record')} from another build of the drivers; the next run measures them again")
    if disturbed := counts["disturbed"]:
        print(disturbed_notice(disturbed))
    if earlier := sum(entry.in_history for entry in contents.everything()):
        print(f"{plural(earlier, 'record')} in {store.history}")
    if retried := sum(1 for entry in outcomes if entry.facts.status == "ok" and contents.later_attempt(entry.id)):
        print(f"A later attempt did not finish for {retried:,} of the points that are done")
    if notice := machine_notice(contents):
        print(notice)
    if counts["waiting"] and not holder:
        print("The same run command goes on with the waiting points")
    for place, damage in contents.damaged.items():
        print(f"damaged: {place} ({damage}); the next run sets it aside and measures it again")
    for line in failure_lines(store, contents, (entry.record for entry in outcomes if entry.text)):
        print(line)
    return 1 if counts["failed"] or contents.damaged else 0
