"""What a run says when it ends."""

from collections import Counter

from .integrity import FINE
from .quantities import plural
from .reading import tell_of_machines
from .staleness import is_stale
from .status import print_troubles
from .workflow import Sweep
from .workspace import Workspace


def summarize(work: Workspace, sweep: Sweep) -> bool:
    """Whether every point is ok or skipped. This run's attempt counts, even if an older record stays."""
    contents = work.store.read()
    fresh = {point.id: record for point in sweep.points if (record := contents.of_run(point.id, work.request.run))}
    stored = [record for point in sweep.points if (record := fresh.get(point.id) or contents.outcome(point.id))]
    statuses = Counter(record["status"] for record in stored)
    statuses["unfinished"] = len(sweep.points) - len(stored)
    tally = ", ".join(f"{count:,} {name}" for name, count in statuses.most_common() if count)
    print(f"{plural(len(sweep.points), 'point')}: {tally} ({len(stored) - len(fresh):,} already stored)")

    good = [(point, contents.records[point.id]) for point in sweep.points if point.id in contents.records]
    good = [(point, record) for point, record in good if record["status"] == "ok"]
    if kept := sum(fresh.get(point.id, record)["status"] != "ok" for point, record in good):
        print(f"The earlier good record stays for {plural(kept, 'point')}; this run's is in {work.store.history}")
    if stale := sum(is_stale(record, sweep.drivers[point.experiment.family].build) for point, record in good):
        print(f"Stale: the numbers of {plural(stale, 'point')} are from another build than today's")
    tell_of_machines(contents)
    print_troubles(work.store, contents, stored, most=5)
    return all(name in FINE for name, count in statuses.items() if count)
