"""A batch: the points of one job, in a file that holds all that the job needs to know."""

from pathlib import Path

import msgspec

from ..families import experiments
from ..model.budget import Budget
from ..model.experiment import Experiment, Params
from ..model.point import Estimate, Point
from ..store.store import Store
from ..toolchain.driver import Driver
from .machines import Machines, Shape
from .plan import Task
from .profile import Profile


class SavedPoint(msgspec.Struct, frozen=True, array_like=True):
    """A point in a file, where its experiment is given by name."""

    experiment: str
    given: Params
    inputs: dict[str, str]
    id: str
    budget: Budget
    origin: str
    group: str

    @classmethod
    def of(cls, point: Point) -> "SavedPoint":
        return cls(point.experiment.name, point.given, point.inputs, point.id, point.budget, point.origin, point.group)

    @property
    def point(self) -> Point:
        return self.point_of(experiments()[self.experiment])

    def point_of(self, experiment: Experiment) -> Point:
        return Point(experiment, self.given, self.inputs, self.id, self.budget, self.origin, self.group)


class Batch(msgspec.Struct, frozen=True):
    run: str  #: in the provenance of every record that the run writes
    commit: str | None
    profile: Profile
    drivers: dict[str, Driver]  #: by family
    scratch: str | None
    cpu_models: list[str]  #: the only ones to measure on; any, if empty
    machines: Machines
    shape: Shape
    entries: list[tuple[SavedPoint, Estimate]]
    #: The experiments of families from outside, as they were planned. Their folders may change while the job waits.
    outside: dict[str, Experiment] = {}

    @property
    def tasks(self) -> list[Task]:
        known = experiments() | self.outside
        return [Task(saved.point_of(known[saved.experiment]), estimate) for saved, estimate in self.entries]

    def scratch_marker(self, store: Store, attempt: int) -> Path:
        """Left by an attempt that found its node's scratch folder in memory."""
        return store.attempts / f"{self.entries[0][0].id}.{attempt}.scratch-is-memory"

    def machines_at(self, store: Store, attempt: int) -> Machines:
        """With what the earlier attempts learned."""
        is_known = any(self.scratch_marker(store, earlier).exists() for earlier in range(1, attempt))
        return msgspec.structs.replace(self.machines, scratch_is_memory=True) if is_known else self.machines

    def unfinished(self, store: Store) -> list[Task]:
        """What an earlier attempt at the job left to do."""
        return [
            task for task in self.tasks if not store.record_of_run(task.point.experiment.name, task.point.id, self.run)
        ]
