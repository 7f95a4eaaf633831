"""Runs each point in a process of its own, within its budget."""

import contextlib
import json
import math
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from ..files import file_hash
from ..model.budget import Budget
from ..model.point import Point
from ..model.quantities import format_duration, format_size
from ..model.record import Record
from ..processes import offer_to_oom_killer, tied_to_this_process
from ..toolchain.driver import Driver, driver_params, input_folders
from . import cgroups, cores, records
from .driver_process import DriverProcess, OverLimit
from .machines import MIN_POINT_BYTES, Machines
from .mpi import launcher
from .outcome import Measurement, outcome_of
from .profile import Profile

#: The most of its budget that a point may spend on waiting for a quiet core and on retaking samples.
_SPARE_SHARE = 0.1
#: Starting and ending ranks is in the budget too, and the driver cannot see how long it takes.
_LAUNCHER_SECONDS = 3


@dataclass(frozen=True)
class Conditions:
    profile: Profile
    machines: Machines
    disk: float  #: the estimate
    scratch: str | None = None
    keep: str | None = None
    on_waiting: Callable[[], None] | None = None
    granted_memory: float = math.inf  #: to a cluster's job, for its points
    seconds: float = 0  #: the estimate

    @property
    def scratch_folder(self) -> str:
        return self.scratch or tempfile.gettempdir()

    def budget_of(self, point: Point) -> Budget:
        budget = self.machines.budget_of(point)
        return replace(budget, memory=int(min(budget.memory, self.granted_memory)))


class Entry(NamedTuple):
    point: Point
    driver: Driver
    conditions: Conditions
    begin: Callable[[], Record]  #: gives its new record when its first turn comes


def _with_budget_passed(record: Record, point: Point, conditions: Conditions) -> Record:
    """If that was less than the point's own, the record says so, and a run that can give more measures it again."""
    budget, machines = conditions.budget_of(point), conditions.machines
    if record.status == "timeout" and budget.seconds < point.budget.seconds:
        passed = replace(point.budget, seconds=budget.seconds)
        limit = f"{machines.limits.seconds.source} allows a job {format_duration(machines.time_limit)}"
    elif record.status == "out-of-memory" and budget.memory < point.budget.memory:
        passed = replace(point.budget, memory=budget.memory)
        source = machines.max_job_memory(machines.shape_of(point)).source
        source = source if budget == machines.budget_of(point) else "its job"
        limit = f"{source} allows {format_size(budget.memory)}"
    else:
        return record
    return records.with_provenance(replace(record, reason=f"{record.reason}; {limit}"), budget=passed)


def _lack_of_disk(needed: float, folder: str, option: str) -> str | None:
    free = shutil.disk_usage(folder).free
    if needed <= free:
        return None
    return f"needs about {format_size(needed)} of disk, and {folder} has {format_size(free)} free; see {option}"


def reason_not_to_start(point: Point, conditions: Conditions) -> str | None:
    """What only the machine itself can tell, just before the start."""
    scratch = conditions.scratch_folder
    if not point.oversubscribes and (reason := cores.lack_of_cores(_cores_wanted(point, conditions.profile))):
        return reason
    for name, digest in point.inputs.items():
        path = str(driver_params(point)[name])  # a compiled program is named by its hash, and so cannot change
        if not os.path.isfile(path) or (digest not in point.programs and file_hash(path) != digest):
            return f"needs {path} as it was when the sweep was planned"
    if not os.path.isdir(scratch):
        return f"needs the scratch folder {scratch}"
    lack = _lack_of_disk(conditions.disk / (point.ranks if conditions.profile.uses_slurm else 1), scratch, "--scratch")
    if lack or not conditions.keep:
        return lack
    copies = 2 if os.stat(conditions.keep).st_dev == os.stat(scratch).st_dev else 1
    return _lack_of_disk(copies * conditions.disk, conditions.keep, "--keep")


def _spare_seconds(point: Point, budget: float, estimate: float) -> float:
    """Retaking must not make a point pass its budget, and cannot help threads that share a core."""
    return 0 if point.oversubscribes else max(0, min(_SPARE_SHARE * budget, (budget - estimate) / 4))


def request_of(point: Point, conditions: Conditions, cpus: list[int]) -> dict[str, object]:
    budget = conditions.budget_of(point)
    files_in_memory = conditions.disk if conditions.machines.scratch_is_memory else 0
    return {
        "experiment": point.experiment.name,
        "params": driver_params(point),
        "scratch": conditions.scratch_folder,
        "keep": conditions.keep or "",
        "cores": cpus,
        "leases": str(cores.lease_folder()),  # for ranks that choose their own cores, and for the host's best probe
        "memory": int(max(budget.memory - files_in_memory, min(budget.memory, MIN_POINT_BYTES))),
        "seconds": budget.seconds - (_LAUNCHER_SECONDS if point.ranks > 1 else 0),
        "spare_seconds": _spare_seconds(point, budget.seconds, conditions.seconds),
    }


class _RunningPoint:
    def __init__(self, entry: Entry, record: Record, cpus: list[int], has_company: bool) -> None:
        driver, takes_turns = entry.driver, has_company and entry.driver.takes_turns
        self.record, self.point, self.conditions = record, entry.point, entry.conditions
        point, profile, scratch = entry.point, entry.conditions.profile, entry.conditions.scratch_folder
        request = json.dumps(request_of(point, entry.conditions, cpus) | {"turns": takes_turns})
        prefix, environment = launcher(point, profile, entry.conditions.machines.cores_per_rank(point))
        folders = input_folders([point]) | {scratch}
        command = [*prefix, *driver.command(folders, point.needs_gpu), "run", str(point.ranks)]
        uses_srun = profile.uses_slurm and point.ranks > 1
        tie = tied_to_this_process(signal.SIGTERM)

        def in_child() -> None:
            os.setpgid(0, 0)
            tie()
            if not uses_srun:
                offer_to_oom_killer()
            if cpus:
                os.sched_setaffinity(0, cpus)

        self.log, self.earlier_kills = f"{shlex.join(command)}\n{request}\n", cgroups.oom_kills()
        self.driver = DriverProcess(command, environment, in_child, request, takes_turns)
        if not driver.has_harness and not uses_srun:
            self.driver.memory_limit = entry.conditions.budget_of(point).memory

    def take_turn(self) -> Measurement | None:
        """None if it has more to do."""
        driver, seconds = self.driver, self.conditions.budget_of(self.point).seconds
        try:
            if not driver.take_turn(seconds):
                return None
            status, errors = driver.process.returncode, driver.errors.decode(errors="replace")
            kills = cgroups.oom_kills() - self.earlier_kills if status else 0
            outcome = outcome_of(self.record, self.point, status, bytes(driver.output), errors, kills)
        except subprocess.TimeoutExpired:
            driver.stop()
            reason = f"passed its budget of {format_duration(seconds)}"
            outcome = Measurement(replace(self.record, status="timeout", reason=reason))
        except OverLimit as limit:
            driver.stop()
            outcome = Measurement(replace(self.record, status=limit.status, reason=limit.reason))
        record = records.with_provenance(outcome.record, wall_seconds=round(driver.seconds, 3))
        record = _with_budget_passed(record, self.point, self.conditions)
        log = f"{self.log}\n{driver.errors.decode(errors='replace')}\n{record.status}: {record.reason}\n"
        return Measurement(record, log, outcome.is_bad_input)


def _cores_wanted(point: Point, profile: Profile) -> int:
    if profile.uses_slurm and point.ranks > 1:
        return 0  # srun places the ranks
    count = point.threads * point.ranks
    return min(count, len(cores.physical_cores())) if point.oversubscribes else count


@contextlib.contextmanager
def leased_for(point: Point, conditions: Conditions) -> Iterator[list[int]]:
    """Gives the point's CPUs, rank after rank."""
    count = _cores_wanted(point, conditions.profile)
    with contextlib.ExitStack() as stack:
        if point.needs_gpu and not conditions.profile.is_remote:
            stack.enter_context(cores.gpus_leased(conditions.on_waiting))
        ranks = 1 if point.oversubscribes else point.ranks  # they share what there is
        yield stack.enter_context(cores.leased(count, conditions.on_waiting, ranks)) if count else []


def measure_in_turns(entries: Sequence[Entry]) -> Generator[tuple[int, Measurement], None, None]:
    """Gives each entry's index and measurement as it ends. The points must need the same cores, which they share."""
    waiting: deque[tuple[int, _RunningPoint | None]] = deque((index, None) for index in range(len(entries)))
    with contextlib.ExitStack() as stack:
        cpus = None
        while waiting:
            index, running = waiting.popleft()
            if running is None:
                entry = entries[index]
                record = entry.begin()
                if reason := reason_not_to_start(entry.point, entry.conditions):
                    yield index, Measurement(records.skipped(record, reason))
                    continue
                if cpus is None:
                    cpus = stack.enter_context(leased_for(entry.point, entry.conditions))
                running = _RunningPoint(entry, record, cpus, has_company=len(entries) > 1)
                stack.callback(running.driver.stop)
            if measurement := running.take_turn():
                yield index, measurement._replace(had_company=any(other for _, other in waiting))
            else:
                waiting.append((index, running))


def measure(record: Record, point: Point, driver: Driver, conditions: Conditions) -> Measurement:
    """Completes the point's new record."""
    ((_, measurement),) = measure_in_turns([Entry(point, driver, conditions, lambda: record)])
    return measurement
