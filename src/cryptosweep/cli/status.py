"""`cryptosweep status`: what a store holds, and what its run is doing."""

import contextlib
import shlex
from collections import Counter

from ..environments import ROOT
from . import files, slurm
from .contents import Contents
from .errors import BadInput
from .families import Json, experiments
from .integrity import FINE
from .points import assignments, beyond_defaults
from .quantities import plural
from .reading import machine_notice
from .staleness import is_stale
from .store import Store
from .workspace import Workspace

#: As the user calls it: from a checkout, or installed.
PROGRAM = "./cryptosweep" if (ROOT / ".git").exists() else "cryptosweep"


def words_of(record: Json) -> list[str]:
    """The arguments of `one` for this record."""
    experiment = experiments().get(record["experiment"])
    params = beyond_defaults(experiment, record["params"]) if experiment else record["params"]
    return [record["experiment"], *assignments(params)]


def print_troubles(store: Store, contents: Contents, records: list[Json], most: int | None = None) -> None:
    failed = [record for record in records if record["status"] not in FINE]
    for record in failed[:most]:
        print(f"\n{record['status']}: {shlex.join(words_of(record))[:200]}\n  reason: {record['reason']}")
        if (log := store.log_of(record["experiment"], record["id"])).exists():
            print(f"  log:    {log}")
        print(f"  again:  {PROGRAM} one --like {shlex.quote(str(contents.place_of(record)))}")
    skipped = [record for record in records if record["status"] == "skipped"]
    for record in skipped[: most or 20]:
        print(f"skipped: {shlex.join(words_of(record))[:200]}: {record['reason']}")
    if most and max(len(failed), len(skipped)) > most:
        print(f"More: {PROGRAM} status {shlex.quote(str(store.directory))}")
    elif len(skipped) > 20:
        print(f"and {len(skipped) - 20:,} more skipped; measurements.csv has their reasons")


def _unfinished(work: Workspace, contents: Contents, has_controller: bool, jobs: list[str]) -> dict[str, str]:
    """'running' or 'waiting', for each point that the latest run has not dealt with."""
    if not (work.folder / "request.json").exists():
        return {}
    states = {
        point["id"]: "waiting"
        for point in files.read_json(work.folder / "points.json")
        if not contents.of_run(point["id"], work.request.run)
        and (has_controller or point["id"] not in contents.records)
    }
    for batch in work.started_batches():
        for event in work.events(batch)[-1:]:
            is_alive = event.detail in jobs if work.request.profile.uses_slurm else has_controller
            if event.kind == "start" and is_alive and event.point in states:
                states[event.point] = "running"
    return states


def show_status(store: Store) -> int:
    contents = store.read()
    work = Workspace(store)
    holder = store.holder()
    jobs: list[str] = []
    if work.may_have_jobs:
        with contextlib.suppress(BadInput):
            jobs = slurm.jobs_of(store.directory)
    unfinished = _unfinished(work, contents, holder is not None, jobs)
    records = [record for record in contents.outcomes() if record["id"] not in unfinished]
    counts = Counter(unfinished.values())
    counts.update({"ok": "done", "skipped": "skipped"}.get(record["status"], "failed") for record in records)

    print(f"{store.directory}: " + (f"a run is in progress ({holder})" if holder else "no run is in progress"))
    if jobs:
        print(f"{plural(len(jobs), 'Slurm job')} in the queue" + ("" if holder else ", without a controller"))
    for name in ("done", "running", "waiting", "failed", "skipped"):
        print(f"  {name:<8}{counts[name]:>9,}")
    if stale := sum(map(is_stale, records)):
        print(f"{plural(stale, 'record')} from another build of the drivers; the next run measures them again")
    if earlier := sum(each.in_history for each in contents.everything()):
        print(f"{plural(earlier, 'record')} in {store.history}")
    if retried := sum(record["status"] == "ok" and bool(contents.later_attempt(record["id"])) for record in records):
        print(f"A later attempt did not finish for {retried:,} of the points that are done")
    if notice := machine_notice(contents):
        print(notice)
    if counts["waiting"] and not holder:
        print("The same run command goes on with the waiting points")
    for place, damage in contents.damaged.items():
        print(f"damaged: {place} ({damage}); the next run sets it aside and measures it again")
    print_troubles(store, contents, records)
    return 1 if counts["failed"] or contents.damaged else 0
