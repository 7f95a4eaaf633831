"""What a store's latest run is doing, as its plan and its jobs' logs show."""

import contextlib
import os
import re
import shutil
import time
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..files import read_struct
from ..model.errors import BadInput
from ..store.store import Store
from .plan import Task
from .slurm import queue

#: What a step writes to its log before its last words: for bad input, and for any other error.
REFUSAL, ERROR = "Refused: ", "cryptosweep: "
#: Starts a notice of a job that will not be submitted again.
GIVEN_UP = "Given up: "
_EVENT = re.compile(r"^(\d+\.\d+) ([\w-]+) (\w+) job=(\S*) estimate=(\S+) took=(\S+) .*\n", re.MULTILINE)


class PlanSummary(msgspec.Struct, frozen=True):
    uses_slurm: bool
    points: list[str]  #: their ids
    seconds: float  #: estimated
    batches: int = 0
    cluster: str = ""  #: Slurm's name for it, unless it is the default one


class Event(NamedTuple):
    time: float
    state: str  #: started, deferred, or the status that the point ended with
    point: str
    job: str
    estimate: float
    seconds: float


class Activity(NamedTuple):
    holder: str | None  #: of the store's lock
    jobs: list[queue.QueuedJob]
    run: str | None
    planned: list[str]
    running: set[str]


def runs_folder(store: Store) -> Path:
    return store.work / "runs"


def job_logs(store: Store) -> Path:
    return store.logs / "jobs"


def slurm_logs(store: Store) -> Path:
    return store.logs / "slurm"


def notices_of(store: Store) -> Path:
    """A line for each thing that Slurm did to the run's jobs."""
    return slurm_logs(store) / "notices.log"


def read_notices(store: Store) -> list[str]:
    """Without a last line that is still being written."""
    try:
        return notices_of(store).read_text(errors="replace").split("\n")[:-1]
    except FileNotFoundError:
        return []


def log_event(state: str, task: Task, seconds: float = 0) -> None:
    """A line of the job's log."""
    job, text = os.environ.get("SLURM_JOB_ID", ""), ascii(str(task.point))
    print(
        f"{time.time():.3f} {state} {task.point.id} job={job} estimate={task.seconds:.3g} took={seconds} {text}",
        flush=True,
    )


def events_of(store: Store, run: str) -> list[list[Event]]:
    """For each batch that has started."""
    batches = []
    for log in (job_logs(store) / "measure" / run).glob("*.log"):
        with contextlib.suppress(FileNotFoundError):  # a retry removes it
            lines = _EVENT.findall(log.read_text(errors="replace"))
            batches.append(msgspec.convert(lines, list[Event], strict=False))
    return batches


def running_in(events: list[Event]) -> list[Event]:
    """The starts of a batch's points that have not ended. Several may be taking turns."""
    return [last for last in {event.point: event for event in events}.values() if last.state == "started"]


def complaint_in(log: Path) -> str:
    """The last line of a measuring job's log, unless that tells of a point."""
    with contextlib.suppress(FileNotFoundError):
        for line in log.read_text(errors="replace").splitlines()[-1:]:
            if not _EVENT.match(f"{line}\n"):
                return line.removeprefix(ERROR).removeprefix(REFUSAL)
    return ""


def plan_of(store: Store, run: str) -> PlanSummary | None:
    try:
        return read_struct(runs_folder(store) / run / "plan" / "summary.json", PlanSummary)
    except FileNotFoundError:
        return None


def _plans(store: Store) -> dict[str, PlanSummary]:
    """By run. Opening a run deletes the earlier ones, so there is at most one."""
    return {folder.name: plan for folder in runs_folder(store).glob("*") if (plan := plan_of(store, folder.name))}


def slurm_runs(store: Store) -> list[tuple[str, str]]:
    """Those that may have jobs in a queue that this machine can see, with their clusters."""
    return [(run, plan.cluster) for run, plan in _plans(store).items() if plan.uses_slurm and shutil.which("squeue")]


def activity_of(store: Store) -> Activity:
    holder = store.holder()
    jobs: list[queue.QueuedJob] = []
    with contextlib.suppress(BadInput):
        jobs = [job for run, cluster in slurm_runs(store) for job in queue.jobs_of(run, cluster)]
    numbers = {job.id for job in jobs}
    for run, plan in _plans(store).items():
        started = [event for events in events_of(store, run) for event in running_in(events)]
        running = {event.point for event in started if (event.job in numbers if plan.uses_slurm else holder)}
        return Activity(holder, jobs, run, plan.points, running)
    return Activity(holder, jobs, None, [], set())
