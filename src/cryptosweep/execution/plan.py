"""Decides which points to measure, and packs them into batches by their estimated cost."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct

from ..model.point import Estimate, Point
from ..model.record import Record
from ..store.contents import Contents
from ..store.staleness import is_stale
from ..toolchain.driver import Driver
from ..toolchain.estimating import NoEstimate
from . import estimates
from .machines import Machines, Shape
from .profile import Profile
from .skips import reason_to_skip

#: Starting a driver and storing its record.
_SECONDS_PER_POINT = 0.02
_SECONDS_PER_MPI_POINT = 1.5
#: A shorter batch would be mostly the cost of starting its job.
_MIN_LOCAL_BATCH_SECONDS = 2
_MIN_REMOTE_BATCH_SECONDS = 120
#: Points with less memory than this are all alike to a job's request.
_SMALL_BYTES = 2**28
_GOLDEN_RATIO = (1 + 5**0.5) / 2


class Task(Struct, frozen=True):
    point: Point
    estimate: Estimate

    @property
    def seconds(self) -> float:
        return self.estimate.seconds + (_SECONDS_PER_POINT if self.point.ranks == 1 else _SECONDS_PER_MPI_POINT)

    @property
    def reserved_seconds(self) -> float:
        """What the plan goes by; a job asks for twice this. Sampling to a precision may take the whole budget."""
        return max(self.seconds, self.point.budget.seconds / 2 if "precision" in self.point.given else 0)


class Plan(NamedTuple):
    batches: list[tuple[Shape, list[Task]]]
    skipped: list[tuple[Point, str]]


def _has_other_defaults(record: Record, point: Point) -> bool:
    """An id leaves defaults out, so once a prototype changes one, the same id stands for another point."""
    defaults = point.experiment.defaults.items()
    return any(record.params.get(name, value) != value for name, value in defaults if name not in point.given)


def needs_measuring(point: Point, record: Record | None, build: str, rerun: Collection[str], keep_stale: bool) -> bool:
    if record is None or record.status == "skipped" or "all" in rerun:
        return True
    if record.provenance.disk_full or ("failed" in rerun and record.is_failure):
        return True
    if "disturbed" in rerun and record.is_disturbed:
        return True
    if is_stale(record, build) and (not keep_stale or _has_other_defaults(record, point)):
        return True
    if record.status == "timeout":
        return point.budget.seconds > record.provenance.budget.seconds
    return record.status == "out-of-memory" and point.budget.memory > record.provenance.budget.memory


def side_by_side(tasks: Iterable[Task]) -> list[list[Task]]:
    """The points of each grid cell that several experiments share, and every other point by itself."""
    cells: dict[object, list[Task]] = {}
    for index, task in enumerate(tasks):
        cells.setdefault(task.point.group or index, []).append(task)
    return list(cells.values())


def _in_measuring_order(cells: list[list[Task]]) -> list[list[Task]]:
    """Points of like memory go together, so that small ones do not hold a large request, and then an experiment's.

    Any stretch of those is spread over its whole grid, so that a drift of the machine cannot pass for a trend.
    """
    seen: Counter[str] = Counter()

    def place(cell: list[Task]) -> tuple[int, str, float]:
        name = cell[0].point.experiment.name
        seen[name] += 1
        doublings = math.ceil(math.log2(max(_SMALL_BYTES, *(task.estimate.memory for task in cell))))
        return -doublings, name, (seen[name] - 1) * _GOLDEN_RATIO % 1

    return sorted(cells, key=place)


def _seconds_of(cell: list[Task]) -> float:
    return sum(task.reserved_seconds for task in cell)


def _pack(tasks: list[Task], seconds: float, longest: float) -> Iterator[list[Task]]:
    """A batch aims at `seconds`. To keep a grid cell whole it may be longer, up to `longest`."""
    cells: list[list[Task]] = []
    for cell in side_by_side(tasks):
        cells += [cell] if _seconds_of(cell) <= longest else [[task] for task in cell]
    batch: list[Task] = []
    total = 0.0
    for cell in _in_measuring_order(cells):
        if (length := _seconds_of(cell)) >= seconds:
            yield cell
            continue
        if total + length > seconds:
            yield batch
            batch, total = [], 0.0
        batch += cell
        total += length
    if batch:
        yield batch


def _task_or_skip(point: Point, declared: Estimate, corrected: Estimate, machines: Machines) -> Task | str:
    """The store may let a point run, but never skips one: it would get no record to put a wrong correction right."""
    least = Estimate(min(declared.seconds, corrected.seconds), min(declared.memory, corrected.memory), declared.disk)
    if reason := reason_to_skip(machines, point, least):
        return reason_to_skip(machines, point, declared) or reason  # in the driver's figures, which do not drift
    if corrected == least:
        return Task(point, corrected)
    budget, scratch = machines.budget_of(point), machines.memory_of(corrected) - corrected.memory
    seconds, memory = min(corrected.seconds, budget.seconds), min(corrected.memory, budget.memory - scratch)
    return Task(point, Estimate(seconds, memory, declared.disk))


def _tasks_or_skips(
    points: list[Point], driver: Driver, machines: Machines, contents: Contents
) -> Iterator[tuple[Point, Task | str]]:
    estimated, declared = [], []
    for point, answer in zip(points, driver.estimate(points), strict=True):
        if isinstance(answer, NoEstimate):
            yield point, answer.reason
        else:
            estimated.append(point)
            declared.append(answer)
    corrections = estimates.corrected(estimated, declared, driver, contents)
    for point, own, corrected in zip(estimated, declared, corrections, strict=True):
        yield point, _task_or_skip(point, own, corrected, machines)


def make_plan(
    points: list[Point], drivers: Mapping[str, Driver], profile: Profile, machines: Machines, contents: Contents
) -> Plan:
    """The records in `contents` correct the drivers' estimates."""
    groups: dict[Shape, list[Task]] = {}
    skipped = []
    for family in sorted({point.experiment.family for point in points}):
        own = [point for point in points if point.experiment.family == family]
        for point, outcome in _tasks_or_skips(own, drivers[family], machines, contents):
            if isinstance(outcome, Task):
                groups.setdefault(machines.shape_of(point), []).append(outcome)
            else:
                skipped.append((point, outcome))
    # Enough batches to keep every core or job slot busy to the end, but none longer than the profile says.
    slots = profile.max_jobs if profile.is_remote else min(4 * machines.max_cores, 100)
    shortest = _MIN_REMOTE_BATCH_SECONDS if profile.is_remote else _MIN_LOCAL_BATCH_SECONDS
    total = sum(task.reserved_seconds for tasks in groups.values() for task in tasks)
    longest = min(profile.batch_time, machines.time_limit / 2)
    seconds = min(max(total / slots, shortest), longest)
    batches = [(shape, batch) for shape, tasks in groups.items() for batch in _pack(tasks, seconds, longest)]
    batches.sort(key=lambda batch: -sum(task.seconds for task in batch[1]))
    return Plan(batches, skipped)
