"""DIR/.work: how the steps of one run talk to each other, across processes and nodes.

request.json     what the run was asked for      written when it opens
points.json      the points to measure           written when it opens
plan.json        a summary of each batch         written once, by the plan step
batches/N.json   its points and their estimates  written once, by the plan step
submits          is there if the run uses Slurm
progress/N       a line as each point starts and ends
refusal, error   why a step stopped, in one line for the user
"""

import contextlib
import functools
import json
import os
import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from . import files
from .contents import ANSWERED
from .driver import Driver
from .families import Json
from .plan import Task
from .points import Point
from .profile import Profile
from .store import Store


@dataclass(frozen=True)
class Request:
    run: str  #: in the provenance of every record that this run writes
    profile: Profile
    drivers: dict[str, Driver]
    datasets: list[str]
    programs: dict[str, str]  #: the path of each Cryptol program, by its hash
    commit: str | None
    scratch: str | None
    items: list[str]  #: to report; all, if empty
    cpu_models: list[str]  #: the only ones to measure on; any, if empty
    protected: list[str]  #: ids of points that have an answer, which only another answer replaces

    def to_json(self) -> Json:
        drivers = {family: vars(driver) for family, driver in self.drivers.items()}
        return vars(self) | {"profile": vars(self.profile), "drivers": drivers}


class Event(NamedTuple):
    kind: str  #: start, end or put-off
    point: str
    detail: str  #: the Slurm job of a start, or the status of an end
    time: float
    estimate: float


class Workspace:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.folder = store.directory / ".work"

    @classmethod
    def linked_as(cls, link: str) -> "Workspace":
        return cls(Store(Path(link).resolve().parent))

    @functools.cached_property
    def request(self) -> Request:
        fields = files.read_json(self.folder / "request.json")
        drivers = {family: Driver(**each) for family, each in fields["drivers"].items()}
        return Request(**fields | {"profile": Profile(**fields["profile"]), "drivers": drivers})

    @property
    def may_have_jobs(self) -> bool:
        """Whether the latest run used Slurm, and this machine can ask about it."""
        return (self.folder / "submits").exists() and shutil.which("squeue") is not None

    @property
    def is_planned(self) -> bool:
        return (self.folder / "plan.json").exists()

    @functools.cached_property
    def plan(self) -> Json:
        return dict(files.read_json(self.folder / "plan.json"))

    def points(self) -> list[Point]:
        return [Point.from_json(each) for each in files.read_json(self.folder / "points.json")]

    def tasks(self, batch: str) -> list[Task]:
        stored = files.read_json(self.folder / "batches" / f"{batch}.json")
        return [Task(Point.from_json(point), estimate) for point, estimate in stored]

    def record_of(self, point: Point) -> Json | None:
        """If this run has written one that became current."""
        record = self.store.loose_record(point.experiment.name, point.id)
        return record if record and record["provenance"].get("run") == self.request.run else None

    def unfinished(self, batch: str) -> list[Task]:
        ended = {event.point for event in self.events(batch) if event.kind == "end"}
        # A job may have been killed between storing a record and saying so.
        return [task for task in self.tasks(batch) if task.point.id not in ended and not self.record_of(task.point)]

    def keep(self, record: Json) -> None:
        """A new record is the latest of its point, so its status alone decides whether it becomes the current one."""
        if record["status"] in ANSWERED or record["id"] not in self._protected:
            self.store.write(record)
        else:
            self.store.archive(record)

    @functools.cached_property
    def _protected(self) -> set[str]:
        return set(self.request.protected)

    def note(self, batch: str, kind: str, task: Task, detail: str = "") -> None:
        """Only the batch's own job appends to its file, which makes appending safe on NFS."""
        with (self.folder / "progress" / batch).open("a") as file:
            print(json.dumps(Event(kind, task.point.id, detail, time.time(), task.seconds)), file=file)

    def events(self, batch: str) -> list[Event]:
        events = []
        with contextlib.suppress(FileNotFoundError):
            for line in (self.folder / "progress" / batch).read_bytes().splitlines():
                with contextlib.suppress(ValueError, TypeError):  # its writer may have died in mid-line
                    events.append(Event(*json.loads(line)))
        return events

    def started_batches(self) -> list[str]:
        return os.listdir(self.folder / "progress")
