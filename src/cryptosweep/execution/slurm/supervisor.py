"""Follows jobs from their submission to their end, so that no state of Slurm's can hang a run."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ...model.quantities import format_duration
from ..allocation import Request
from . import queue, site
from .advice import with_advice
from .commands import SlurmError, Unreachable
from .options import SbatchOptions
from .queue import QueuedJob
from .submission import QueueFull, submit

#: How often in a row a job may be taken away before it has finished a single point.
MAX_LOSSES = 10
#: Some sites answer squeue from a cache.
_SECONDS_TO_APPEAR = 120
_OUTPUT_TAIL_BYTES = 2**14
_SLURM_ERROR = re.compile(r"^(?:\[\S+\] |(?:slurmstepd|srun)\S*: )?error: (.+)", re.MULTILINE)


@dataclass
class Job:
    name: str  #: holds its run, and tells it from the run's other jobs
    request: Request
    options: SbatchOptions
    arguments: list[str]  #: of sbatch
    script: str
    logs: Path  #: the folder of Slurm's output
    is_done: Callable[[], bool] = lambda: False
    count_unfinished: Callable[[], int] = lambda: 1
    complaint: Callable[[], str] = lambda: ""  #: the last words of what it ran
    is_last_attempt: bool = True

    id: str | None = None  #: None until Slurm has taken it
    submitted: float = 0
    unfinished_at_start: int = 0
    losses: int = 0
    stalled_since: float | None = None

    @property
    def output(self) -> Path:
        return self.logs / f"{self.id}.log"


class Outcome(NamedTuple):
    #: To retry is to ask for more, in a new attempt.
    verdict: Literal["done", "retry", "give up"]
    words: str = ""


def _last_words(job: Job) -> str:
    """Slurm's error and our own, or else the end of what the job printed."""
    try:
        text = job.output.read_bytes()[-_OUTPUT_TAIL_BYTES:].decode(errors="replace")
    except FileNotFoundError:
        return f"it wrote no {job.output}; the store and the cache must be on a file system that the nodes share"
    lines = [*_SLURM_ERROR.findall(text)[:1], *filter(None, [job.complaint()])] or text.strip().splitlines()[-1:]
    return "; ".join(line.strip(" *.") for line in lines)


class Supervisor:
    def __init__(self, cluster: str, max_wait: float, tell: Callable[[str], None]) -> None:
        self._cluster, self._max_wait, self._tell = cluster, max_wait, tell
        self._told: set[str] = set()
        self._queue: dict[str, QueuedJob] = {}
        self._is_any_running = False
        self._enclosing_job = os.environ.get("SLURM_JOB_ID")
        self._silent_since: float | None = None
        #: Why Slurm takes no job just now.
        self._obstacle: SlurmError | None = None
        self._nodes_in_service: dict[tuple[str, SbatchOptions], int] = {}

    def poll(self, jobs: list[Job]) -> list[Outcome | None]:
        """Submits those that Slurm does not have yet. None stands for a job that goes on."""
        try:
            self._queue = {job.id: job for job in queue.own_jobs(self._cluster)}
        except SlurmError as error:
            self._silent_since = self._silent_since or time.monotonic()
            for job in jobs:  # or each new one would wait afresh
                job.stalled_since = self._silent_since
            return [self._stall(job, f"Slurm does not answer: {error}") for job in jobs]
        self._silent_since, self._obstacle, self._nodes_in_service = None, None, {}
        self._is_any_running = any(self._queue[job.id].state == "RUNNING" for job in jobs if job.id in self._queue)
        return [self._follow(job, job.id) if job.id else self._submit(job) for job in jobs]

    def _tell_once(self, words: str) -> None:
        if words not in self._told:
            self._told.add(words)
            self._tell(words)

    def _stall(self, job: Job, words: str, is_worth_telling: bool = True) -> Outcome | None:
        """For a wait that need not end by itself."""
        now, limit = time.monotonic(), format_duration(self._max_wait)
        if job.stalled_since is None:
            job.stalled_since = now
        if is_worth_telling:
            self._tell_once(f"{words}. The run waits up to {limit} for that to change")
        if now - job.stalled_since < self._max_wait:
            return None
        if job.id and not self._silent_since:
            queue.cancel([job.id], self._cluster)
        return Outcome("give up", f"{words}. It was so for {limit}, the profile's max_wait")

    def _submit(self, job: Job) -> Outcome | None:
        # A submission that timed out may have been taken all the same.
        job.id = next((each.id for each in self._queue.values() if each.name == job.name and not each.has_ended), None)
        if not job.id and not self._obstacle:
            job.logs.mkdir(parents=True, exist_ok=True)
            job.unfinished_at_start, job.submitted = job.count_unfinished(), time.monotonic()
            output = f"--output={str(job.logs).replace('%', '%%')}/%j.log"
            try:
                job.id = submit([*job.arguments, output, f"--job-name={job.name}"], job.script)
                self._queue[job.id] = QueuedJob(job.id, "PENDING", "1", "", "None", job.name)
            except (QueueFull, Unreachable) as error:
                self._obstacle = error
            except SlurmError as error:
                return Outcome("give up", f"Slurm refuses a job of {job.request}: {with_advice(str(error))}")
        if job.id:
            job.stalled_since = None
        elif isinstance(self._obstacle, QueueFull) and any(map(self._will_make_room, self._queue.values())):
            job.stalled_since = None
            self._tell_once(f"Further jobs are submitted as others end, since Slurm says: {self._obstacle}")
        else:
            return self._stall(job, f"Slurm takes no job: {with_advice(str(self._obstacle))}")
        return None

    def _will_make_room(self, other: QueuedJob) -> bool:
        """The job that this run is in will not, and nor will an entry of scrontab."""
        return other.is_moving and other.id != self._enclosing_job and other.reason != "BeginTime"

    def _follow(self, job: Job, number: str) -> Outcome | None:
        seen = self._queue.get(number)
        if seen is None:
            return self._missing(job, number)
        if seen.has_ended or (seen.state == "COMPLETING" and job.is_done()):
            return self._ended(job, seen.state)
        if seen.never_starts:
            queue.cancel([number], self._cluster)
            return Outcome("give up", f"Slurm will never start a job of {job.request}: {with_advice(seen.reason)}")
        if not seen.is_moving or self._has_no_nodes(job, seen):
            is_passing = seen.state in ("COMPLETING", "CONFIGURING")
            return self._stall(job, f"Slurm has a job {with_advice(str(seen))}", is_worth_telling=not is_passing)
        job.stalled_since = None
        if seen.reason != "None" and not self._is_any_running:
            self._tell_once(f"Jobs are waiting in Slurm's queue ({seen.reason})")
        return None

    def _missing(self, job: Job, number: str) -> Outcome | None:
        if (state := queue.final_state(number, self._cluster)) or job.is_done():
            return self._ended(job, state)
        if time.monotonic() - job.submitted < _SECONDS_TO_APPEAR:
            return None
        queue.cancel([number], self._cluster)  # in case it is only hidden
        return self._ended(job, "unknown to Slurm")

    def _has_no_nodes(self, job: Job, seen: QueuedJob) -> bool:
        if not seen.lacks_nodes:
            return False
        key = (seen.partition, job.options)
        if key not in self._nodes_in_service:
            try:
                self._nodes_in_service[key] = site.nodes_in_service(*key)
            except SlurmError:
                return True
        return self._nodes_in_service[key] < int(seen.nodes.partition("-")[0])

    def _ended(self, job: Job, state: str) -> Outcome | None:
        # Slurm calls a job out of memory if any process was killed for that, even one whose point has been recorded.
        if state == "COMPLETED" or job.is_done():
            return Outcome("done")
        if state == "FAILED" and queue.was_preempted(str(job.id), self._cluster):
            state = "PREEMPTED"
        said = _last_words(job) if state not in {*queue.LOST, "CANCELLED", "TIMEOUT", "DEADLINE"} else ""
        words = f"Slurm job {job.id} ended as {state}" + (f": {said}" if said else "")
        has_progressed = job.count_unfinished() < job.unfinished_at_start
        job.losses = 0 if has_progressed else job.losses + 1
        if state in queue.LOST:
            repeats_as_it_is = job.losses < MAX_LOSSES
        else:
            repeats_as_it_is = has_progressed and job.is_last_attempt
        if repeats_as_it_is:
            self._tell(f"{words}; its unfinished points are submitted again")
            job.id = job.stalled_since = None
            return self._submit(job)
        if state in queue.LOST:
            return Outcome("give up", with_advice(f"{words}, {MAX_LOSSES} times in a row"))
        if job.is_last_attempt:
            return Outcome("give up", with_advice(words) + (f"; see {job.output}" if job.output.exists() else ""))
        self._tell(f"{words}; its unfinished points are submitted again, with more time and memory")
        return Outcome("retry", words)
