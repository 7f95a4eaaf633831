"""Runs one point in a process of its own, within its budget."""

import contextlib
import json
import math
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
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
from .machines import MIN_POINT_BYTES, Machines
from .mpi import launcher
from .profile import Profile

_GRACE_SECONDS = 5
#: For a rank that the kernel killed, srun exits with a plain 1.
_SLURM_OUT_OF_MEMORY = re.compile(r"^.*(?:srun: error: .*Out Of Memory|Detected \d+ oom.kill).*", re.MULTILINE)
_SRUN_ERROR = re.compile(r"^srun: (?:error|fatal): .*", re.MULTILINE)


@dataclass(frozen=True)
class Conditions:
    profile: Profile
    machines: Machines
    disk: float  #: the estimate
    scratch: str | None = None
    keep: str | None = None
    on_waiting: Callable[[], None] | None = None
    granted_memory: float = math.inf  #: to a cluster's job, for its points

    def budget_of(self, point: Point) -> Budget:
        budget = self.machines.budget_of(point)
        return replace(budget, memory=int(min(budget.memory, self.granted_memory)))


class Measurement(NamedTuple):
    record: Record
    log: str = ""  #: the command, the request and the driver's messages
    is_bad_input: bool = False  #: the driver refused the point, and its record says that it failed


def _stop(process: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
    """With SIGTERM first, so that a launcher can end its ranks on other nodes."""
    for how in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, how)
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_GRACE_SECONDS)
    return b"", b""


def _outcome(record: Record, status: int, output: bytes, errors: str, ranks: int, oom_kills: int) -> Measurement:
    """Each rank that fails prints a result; rank 0 alone prints a good one."""
    if status != 0 and (found := _SLURM_OUT_OF_MEMORY.search(errors)):
        return Measurement(replace(record, status="out-of-memory", reason=found[0][:300]))
    for line in output.splitlines():
        with contextlib.suppress(ValueError):
            result = json.loads(line)
            if isinstance(result, dict) and "status" in result and (result["status"] != "ok" or status == 0):
                if result["status"] == "bad-input":
                    return Measurement(records.with_result(record, result | {"status": "failed"}), is_bad_input=True)
                return Measurement(records.with_result(record, result))
    killer = -status if status < 0 else status - 128
    if killer == signal.SIGKILL and oom_kills:
        return Measurement(replace(record, status="out-of-memory", reason="the kernel killed it for lack of memory"))
    if killer in signal.valid_signals():
        ending = f"was killed by signal {killer} ({signal.strsignal(killer)})"
        record = records.with_provenance(record, signal=killer)
    else:
        ending = f"exited with status {status} and no result"
    last_line = errors.strip().splitlines()[-1:] if ranks == 1 else _SRUN_ERROR.findall(errors)[:1]
    reason = ": ".join([f"{'the driver' if ranks == 1 else 'an MPI rank'} {ending}", *last_line])
    return Measurement(replace(record, reason=reason[:300]))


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


def _reason_to_skip(point: Point, conditions: Conditions, scratch: str) -> str | None:
    """What only the machine itself can tell, just before the start."""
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


def _run(
    record: Record, point: Point, driver: Driver, conditions: Conditions, scratch: str, cpus: list[int]
) -> Measurement:
    request = {"experiment": point.experiment.name, "params": driver_params(point), "scratch": scratch}
    request["leases"] = str(cores.lease_folder())  # for ranks that choose their own cores
    budget, machines = conditions.budget_of(point), conditions.machines
    files_in_memory = conditions.disk if machines.scratch_is_memory else 0
    memory = max(budget.memory - files_in_memory, min(budget.memory, MIN_POINT_BYTES))
    line = json.dumps(request | {"memory": int(memory), "keep": conditions.keep or "", "cores": cpus})
    prefix, environment = launcher(point, conditions.profile, machines.cores_per_rank(point))
    command = [*prefix, *driver.command(input_folders([point]) | {scratch}, point.needs_gpu), "run", str(point.ranks)]
    uses_srun = conditions.profile.uses_slurm and point.ranks > 1
    tie = tied_to_this_process(signal.SIGTERM)

    def in_child() -> None:
        os.setpgid(0, 0)
        tie()
        if not uses_srun:
            offer_to_oom_killer()
        if cpus:
            os.sched_setaffinity(0, cpus)

    earlier_kills, start = cgroups.oom_kills(), time.monotonic()
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, preexec_fn=in_child)
    try:
        # Beyond 2^31 ms a timeout overflows.
        output, errors = process.communicate(f"{line}\n".encode(), min(budget.seconds, 2e6))
        kills = cgroups.oom_kills() - earlier_kills if process.returncode else 0
        outcome = _outcome(record, process.returncode, output, errors.decode(errors="replace"), point.ranks, kills)
    except subprocess.TimeoutExpired:
        _, errors = _stop(process)
        reason = f"passed its budget of {format_duration(budget.seconds)}"
        outcome = Measurement(replace(record, status="timeout", reason=reason))
    except BaseException:
        _stop(process)
        raise
    record = records.with_provenance(outcome.record, wall_seconds=round(time.monotonic() - start, 3))
    record = _with_budget_passed(record, point, conditions)
    log = f"{shlex.join(command)}\n{line}\n\n{errors.decode(errors='replace')}\n{record.status}: {record.reason}\n"
    return Measurement(record, log, outcome.is_bad_input)


def measure(record: Record, point: Point, driver: Driver, conditions: Conditions) -> Measurement:
    """Completes the point's new record."""
    scratch = conditions.scratch or tempfile.gettempdir()
    if reason := _reason_to_skip(point, conditions, scratch):
        return Measurement(records.skipped(record, reason))
    if conditions.profile.uses_slurm and point.ranks > 1:
        return _run(record, point, driver, conditions, scratch, cpus=[])  # srun places the ranks
    count, ranks = point.threads * point.ranks, point.ranks
    if point.oversubscribes:  # all ranks share what there is
        count, ranks = min(count, len(cores.physical_cores())), 1
    elif reason := cores.lack_of_cores(count):
        return Measurement(records.skipped(record, reason))
    shares_gpus = point.needs_gpu and not conditions.profile.is_remote
    gpus = cores.gpus_leased(conditions.on_waiting) if shares_gpus else contextlib.nullcontext()
    with gpus, cores.leased(count, conditions.on_waiting, ranks) as cpus:
        return _run(record, point, driver, conditions, scratch, cpus)
