"""Decides which points to measure, and packs them into batches by their estimated cost."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from ..model.point import Estimate, Point
from ..model.record import Record
from ..store.staleness import is_stale
from ..toolchain.driver import Driver
from .machines import Machines, Shape
from .profile import Profile

#: Starting a driver and storing its record.
_SECONDS_PER_POINT = 0.02
_SECONDS_PER_MPI_POINT = 1.5
#: A shorter batch would be mostly the cost of starting its job.
_MIN_LOCAL_BATCH_SECONDS = 2
_MIN_REMOTE_BATCH_SECONDS = 120


class Task(Struct, frozen=True):
    point: Point
    estimate: Estimate

    @property
    def seconds(self) -> float:
        return self.estimate.seconds + (_SECONDS_PER_POINT if self.point.ranks == 1 else _SECONDS_PER_MPI_POINT)


class Plan(NamedTuple):
    batches: list[tuple[Shape, list[Task]]]
    skipped: list[tuple[Point, str]]


def needs_measuring(point: Point, record: Record | None, build: str, rerun: Collection[str], keep_stale: bool) -> bool:
    if record is None or record.status == "skipped" or "all" in rerun:
        return True
    if record.provenance.disk_full or ("failed" in rerun and record.is_failure):
        return True
    if not keep_stale and is_stale(record, build):
        return True
    if record.status == "timeout":
        return point.budget.seconds > record.provenance.budget.seconds
    return record.status == "out-of-memory" and point.budget.memory > record.provenance.budget.memory


def _pack(tasks: list[Task], seconds: float) -> Iterator[list[Task]]:
    """Points of like memory go together, so that small points do not hold a large request."""
    batch: list[Task] = []
    total = 0.0
    for task in sorted(tasks, key=lambda task: -task.estimate.memory):
        if task.seconds >= seconds:
            yield [task]
            continue
        if total + task.seconds > seconds:
            yield batch
            batch, total = [], 0.0
        batch.append(task)
        total += task.seconds
    if batch:
        yield batch


def make_plan(points: list[Point], drivers: Mapping[str, Driver], profile: Profile, machines: Machines) -> Plan:
    groups: dict[Shape, list[Task]] = {}
    skipped = []
    for family in sorted({point.experiment.family for point in points}):
        own = [point for point in points if point.experiment.family == family]
        for point, estimate in zip(own, drivers[family].estimate(own), strict=True):
            if reason := machines.reason_to_skip(point, estimate):
                skipped.append((point, reason))
            else:
                groups.setdefault(machines.shape_of(point), []).append(Task(point, estimate))
    # Enough batches to keep every core or job slot busy to the end, but none longer than the profile says.
    slots = profile.max_jobs if profile.is_remote else min(4 * machines.max_cores, 100)
    shortest = _MIN_REMOTE_BATCH_SECONDS if profile.is_remote else _MIN_LOCAL_BATCH_SECONDS
    total = sum(task.seconds for tasks in groups.values() for task in tasks)
    seconds = min(max(total / slots, shortest), profile.batch_time, machines.time_limit / 2)
    batches = [(shape, batch) for shape, tasks in groups.items() for batch in _pack(tasks, seconds)]
    batches.sort(key=lambda batch: -sum(task.seconds for task in batch[1]))
    return Plan(batches, skipped)
