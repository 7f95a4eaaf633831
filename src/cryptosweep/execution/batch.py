"""A batch: the points of one job, in a file that holds all that the job needs to know."""

from pathlib import Path

import msgspec

from .. import files
from ..families import experiments
from ..model.budget import Budget
from ..model.experiment import Params
from ..model.point import Estimate, Point
from ..store.store import Store
from ..toolchain.driver import Driver
from .plan import Shape, Task
from .profile import Profile


class Entry(msgspec.Struct, frozen=True, array_like=True):
    """A task, with its experiment given by name."""

    experiment: str
    given: Params
    inputs: dict[str, str]
    id: str
    budget: Budget
    estimate: Estimate

    @classmethod
    def of(cls, task: Task) -> "Entry":
        point = task.point
        return cls(point.experiment.name, point.given, point.inputs, point.id, point.budget, task.estimate)


class Batch(msgspec.Struct, frozen=True):
    run: str  #: in the provenance of every record that the run writes
    commit: str | None
    profile: Profile
    driver: Driver
    scratch: str | None
    cpu_models: list[str]  #: the only ones to measure on; any, if empty
    time_limit: float | None  #: of a job on these machines
    node_memory: float
    shape: Shape
    entries: list[Entry]

    @classmethod
    def read(cls, path: str | Path) -> "Batch":
        return msgspec.json.decode(Path(path).read_bytes(), type=cls)

    def write(self, path: Path) -> None:
        files.write_text(path, msgspec.json.encode(self).decode())

    @property
    def tasks(self) -> list[Task]:
        return [
            Task(Point(experiments()[each.experiment], each.given, each.inputs, each.id, each.budget), each.estimate)
            for each in self.entries
        ]

    def unfinished(self, store: Store) -> list[Task]:
        """What an earlier attempt at the job left to do."""
        return [
            task for task in self.tasks if not store.record_of_run(task.point.experiment.name, task.point.id, self.run)
        ]
