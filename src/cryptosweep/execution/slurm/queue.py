"""The user's jobs in Slurm's queue, and what their states mean."""

import contextlib
import getpass
import re
import time
from collections.abc import Collection
from typing import NamedTuple

from ...model.errors import BadInput
from .commands import SECONDS_FOR_RESTART, SlurmError, ask

_SECONDS_TO_CANCEL = 180
#: The job did nothing wrong.
LOST = {"PREEMPTED", "NODE_FAIL", "BOOT_FAIL", "LAUNCH_FAILED", "REVOKED"}
_ENDED = LOST | {"COMPLETED", "CANCELLED", "DEADLINE", "FAILED", "OUT_OF_MEMORY", "TIMEOUT"}
#: A site that does not refuse such a job leaves it pending for ever. InvalidAccount is no such reason: without
#: accounting, Slurm 23.11 gives it to jobs that only wait.
_NEVER_STARTS = re.compile(
    r"(QOS|Assoc)Max\w*Per(Job|Node)|QOSMin|MaxMemPerLimit|Partition(TimeLimit|NodeLimit|Config|M(in|ax)Nodes)"
    r"|BadConstraints|DependencyNeverSatisfied|InvalidQOS|(Account|QOS)NotAllowed|ReservationDeleted"
)
#: Only a person can end these waits.
_NEEDS_SOMEONE = re.compile(r"[Hh]eld|Partition(Down|Inactive)|Grp\w*(?<!Run)Minutes|GrpWall|UsageThreshold")
#: Slurm also says this to a job that merely queues beside a drained node.
_NODES_UNAVAILABLE = re.compile(
    r"ReqNodeNotAvail(?!, (Reserved|May be reserved))|Nodes required for job are DOWN|NodeDown"
)


class QueuedJob(NamedTuple):
    id: str
    state: str
    nodes: str
    partition: str
    reason: str
    name: str

    def __str__(self) -> str:
        return self.state + (f" ({self.reason})" if self.reason not in ("", "None") else "")

    @property
    def has_ended(self) -> bool:
        return self.state in _ENDED

    @property
    def never_starts(self) -> bool:
        """Of several partitions, the reason is only one's."""
        is_shared = "," in self.partition and not self.reason.startswith("Dependency")
        return self.state == "PENDING" and bool(_NEVER_STARTS.match(self.reason)) and not is_shared

    @property
    def lacks_nodes(self) -> bool:
        return self.state == "PENDING" and bool(_NODES_UNAVAILABLE.match(self.reason))

    @property
    def is_moving(self) -> bool:
        """It runs, or waits its turn. A state that is not known here does not count."""
        is_shared = "," in self.partition and self.reason.startswith("Partition")
        is_blocked = self.never_starts or (bool(_NEEDS_SOMEONE.search(self.reason)) and not is_shared)
        return self.state == "RUNNING" or (self.state == "PENDING" and not is_blocked)


def own_jobs(cluster: str, patience: float = 0) -> list[QueuedJob]:
    """Also those that have ended, for the few minutes that the controller remembers them."""
    arguments = ("--all", "--noheader", "--states=all", f"--user={getpass.getuser()}", "--format=%i|%T|%D|%P|%r|%j")
    rows = (line.split("|", 5) for line in ask("squeue", *arguments, cluster=cluster, patience=patience))
    return [QueuedJob(*row) for row in rows if len(row) == len(QueuedJob._fields)]


def final_state(job: str, cluster: str) -> str:
    """Of one that the controller has forgotten. Empty where the site keeps no accounts."""
    with contextlib.suppress(BadInput):
        arguments = ("--allocations", "--noheader", "--parsable2", "--format=State", f"--jobs={job}")
        for line in ask("sacct", *arguments, cluster=cluster):
            if (state := line.partition(" ")[0]) in _ENDED:  # as in "CANCELLED by 0"
                return state
    return ""


def was_preempted(job: str, cluster: str) -> bool:
    """A job that ends within its grace time does not get that state."""
    with contextlib.suppress(SlurmError):
        return any(
            re.search(r"\bPreemptTime=\d", line) for line in ask("scontrol", "show", "job", job, cluster=cluster)
        )
    return False


def jobs_of(run: str, cluster: str, patience: float = 0) -> list[QueuedJob]:
    """Those that are queued, running or still ending. A job's name holds its run."""
    return [job for job in own_jobs(cluster, patience) if not job.has_ended and run in job.name]


def cancel(jobs: Collection[str], cluster: str) -> None:
    with contextlib.suppress(SlurmError):  # one may have just ended
        ask("scancel", *jobs, cluster=cluster)


def cancel_run(run: str, cluster: str, patience: float = SECONDS_FOR_RESTART) -> int:
    """Returns how many jobs there were, once none can write to the store any more."""
    cancelled: set[str] = set()
    deadline = time.monotonic() + _SECONDS_TO_CANCEL
    while jobs := [job.id for job in jobs_of(run, cluster, patience)]:
        if time.monotonic() > deadline:
            raise BadInput(f"Slurm jobs {', '.join(jobs)} are still ending; try again when they have")
        if fresh := set(jobs) - cancelled:
            cancel(fresh, cluster)
            cancelled |= fresh
        time.sleep(1)
    return len(cancelled)
