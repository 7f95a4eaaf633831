"""What `cryptosweep run --dry-run` prints."""

from collections import defaultdict

from ..execution.plan import Plan, Task
from ..model.point import Point
from ..model.quantities import format_duration, format_size, three_digits
from ..store.contents import Contents
from ..workflow.run import Run
from ..workflow.summary import stale_records, time_taken

_MAX_SKIPS_LISTED = 20


def _print_experiments(tasks: dict[str, list[Task]], core_seconds: dict[str, float]) -> None:
    rows = [("experiment", "points", "core time", "longest point", "largest memory")]
    for name in sorted(tasks, key=lambda name: (-core_seconds[name], name)):
        longest = format_duration(max(task.seconds for task in tasks[name]))
        memory = format_size(max(task.estimate.memory for task in tasks[name]))
        rows.append((name, f"{len(tasks[name]):,}", format_duration(core_seconds[name]), longest, memory))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print("\nEstimated cost of each experiment")
    for name, *cells in rows:
        print("", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")


def _print_disturbed(run: Run, pending: list[Point], contents: Contents) -> None:
    stored = (contents.current[point.id] for point in run.points if point.id in contents.current)
    if disturbed := {entry.id for entry in stored if entry.facts.is_disturbed}:
        kept = disturbed.difference(point.id for point in pending)
        fate = f"{len(kept):,} kept; --rerun disturbed measures them again" if kept else "measured again"
        print(f"disturbed       {len(disturbed):,} ({fate})")


def print_plan(run: Run, pending: list[Point], contents: Contents, plan: Plan) -> None:
    tasks: dict[str, list[Task]] = defaultdict(list)
    core_seconds: dict[str, float] = defaultdict(float)
    for shape, batch in plan.batches:
        for task in batch:
            tasks[task.point.experiment.name].append(task)
            core_seconds[task.point.experiment.name] += task.seconds * shape.cores
    memory = max((task.estimate.memory for own in tasks.values() for task in own), default=0)
    stored, planned = len(run.points) - len(pending), sum(map(len, tasks.values()))
    print(f"points          {len(run.points):,} ({stored:,} already stored, {planned:,} to measure)")
    if stale := stale_records(run, pending, contents):
        print(f"stale           {len(stale):,} (measured again; {time_taken(stale)} last time)")
    _print_disturbed(run, pending, contents)
    print(f"jobs            {len(plan.batches):,}")
    print(f"core-hours      {three_digits(sum(core_seconds.values()) / 3600)} (estimated)")
    print(f"largest memory  {format_size(memory)} (estimated)")
    print(f"skipped         {len(plan.skipped):,}")
    for point, reason in plan.skipped[:_MAX_SKIPS_LISTED]:
        print(f"  {point}: {reason}")
    if len(plan.skipped) > _MAX_SKIPS_LISTED:
        print(f"  and {len(plan.skipped) - _MAX_SKIPS_LISTED:,} more")
    if tasks:
        _print_experiments(tasks, core_seconds)
