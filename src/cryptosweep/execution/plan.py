"""Decides which points to measure, and packs them into batches by their estimated cost."""

from collections.abc import Iterator
from dataclasses import dataclass

from .driver import Driver
from .families import Json
from .integrity import FINE
from .machines import Machines
from .points import Point
from .profile import Profile
from .staleness import is_stale

#: Starting a driver and storing its record.
_SECONDS_PER_POINT = 0.02
_SECONDS_PER_MPI_POINT = 1.5
#: A shorter batch would be mostly the cost of starting its job.
_SHORTEST_BATCH = {"local": 2, "slurm": 120}


@dataclass(frozen=True)
class Task:
    point: Point
    estimate: Json

    @property
    def seconds(self) -> float:
        start = _SECONDS_PER_POINT if self.point.count("ranks") == 1 else _SECONDS_PER_MPI_POINT
        return float(self.estimate["seconds"] + start)


@dataclass(frozen=True)
class Shape:
    """What the points of one batch have in common, and so what its job asks for."""

    family: str
    cores_per_rank: int
    ranks: int
    gpu: bool


@dataclass(frozen=True)
class Plan:
    batches: list[tuple[Shape, list[Task]]]
    skipped: list[tuple[Point, str]]


def needs_measuring(point: Point, record: Json | None, build: str, rerun: list[str], keep_stale: bool = False) -> bool:
    if record is None or record["status"] == "skipped" or "all" in rerun:
        return True
    provenance = record["provenance"]
    if provenance.get("disk_full") or ("failed" in rerun and record["status"] not in FINE):
        return True
    if not keep_stale and is_stale(record, build):
        return True
    limit = {"timeout": "seconds", "out-of-memory": "memory"}.get(record["status"])
    return limit is not None and vars(point.budget)[limit] > provenance.get("budget", {}).get(limit, 0)


def _pack(tasks: list[Task], seconds: float) -> Iterator[list[Task]]:
    """Neighbours in memory go together, so that small points do not hold a large request."""
    batch: list[Task] = []
    total = 0.0
    for task in sorted(tasks, key=lambda task: -task.estimate["memory"]):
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


def make_plan(points: list[Point], drivers: dict[str, Driver], profile: Profile, machines: Machines) -> Plan:
    groups: dict[Shape, list[Task]] = {}
    skipped = []
    for family, driver in drivers.items():
        own = [point for point in points if point.experiment.family == family]
        for point, estimate in zip(own, driver.estimate(own), strict=True):
            if reason := machines.reason_to_skip(point, estimate):
                skipped.append((point, reason))
            else:
                shape = Shape(family, machines.cores_per_rank(point), point.count("ranks"), point.needs_gpu)
                groups.setdefault(shape, []).append(Task(point, estimate))
    # Enough batches to keep every core or job slot busy to the end, but none longer than the profile says.
    slots = profile.jobs if profile.uses_slurm else min(4 * machines.most_cores, 100)
    total = sum(task.seconds for tasks in groups.values() for task in tasks)
    seconds = min(max(total / slots, _SHORTEST_BATCH[profile.executor]), profile.batch_time, machines.longest_job / 2)
    batches = [(shape, batch) for shape, tasks in groups.items() for batch in _pack(tasks, seconds)]
    batches.sort(key=lambda batch: -sum(task.seconds for task in batch[1]))
    return Plan(batches, skipped)
