"""Measures a batch. Each record goes into the store at once, so that a job that is killed loses none."""

import dataclasses
import signal
import time
from collections.abc import Iterator

from msgspec.structs import replace

from .. import files
from ..model.quantities import plural
from ..model.record import Record
from ..store.integrity import sealed
from ..store.store import Store
from . import allocation, records
from .activity import log_event
from .batch import Batch
from .machines import Machines
from .measure import Conditions, Measurement, measure
from .plan import Task
from .skips import reason_to_skip
from .slurm.commands import NO_ANSWER, SECONDS_FOR_RESTART
from .survey import is_scratch_memory

_MAX_SUSPENSIONS = 3


def _lacked_memory(record: Record) -> bool:
    return record.status == "out-of-memory" or record.provenance.signal == signal.SIGKILL


def _machines_here(batch: Batch, store: Store, attempt: int) -> Machines:
    machines = replace(batch.machines, scratch_is_memory=is_scratch_memory(batch.scratch))
    if machines.scratch_is_memory and batch.profile.is_remote:
        files.write_text(batch.scratch_marker(store, attempt), "")
    return machines


def _new_record(batch: Batch, task: Task) -> Record:
    return records.new_record(task.point, batch.driver, batch.commit, batch.run)


def _measure_in_job(batch: Batch, task: Task, conditions: Conditions) -> Measurement:
    """Again if the scheduler spoiled it: by suspending the job on the clock, or by a controller that srun missed."""
    resumptions: list[int] = []
    signal.signal(signal.SIGCONT, lambda number, _: resumptions.append(number))
    deadline = time.monotonic() + SECONDS_FOR_RESTART
    spoiled = 0
    while True:
        resumptions.clear()
        measurement = measure(_new_record(batch, task), task.point, batch.driver, conditions)
        if measurement.record.status != "failed" and not resumptions:
            return measurement
        time.sleep(3)  # if the scheduler is ending the whole job, its signal reaches this process too
        if measurement.record.provenance.signal == signal.SIGTERM:  # as at the start of a preemption's grace time
            raise SystemExit("cryptosweep: its point was ended from outside, by SIGTERM")
        srun_said = (measurement.record.reason or "").partition("srun: ")[2]
        if resumptions:
            if (spoiled := spoiled + 1) == _MAX_SUSPENSIONS:
                reason = f"its job was suspended in each of {spoiled} tries; choose a partition that does not suspend"
                return Measurement(replace(_new_record(batch, task), reason=reason))
        elif not NO_ANSWER.search(srun_said):
            return measurement
        elif time.monotonic() > deadline:
            raise SystemExit(f"cryptosweep: srun: {srun_said}")


def _measure_or_defer(batch: Batch, task: Task, machines: Machines, attempt: int, megabytes: int) -> Measurement | None:
    """None leaves the point to a retry with more memory."""
    conditions = Conditions(batch.profile, machines, task.estimate.disk, batch.scratch)
    if not batch.profile.is_remote:
        return measure(_new_record(batch, task), task.point, batch.driver, conditions)
    granted = machines.memory_for_points(megabytes * 2**20, batch.shape.ranks)
    most = allocation.request([task], batch.shape, allocation.ATTEMPTS, machines, batch.profile.sbatch).megabytes
    could_get_more = attempt < allocation.ATTEMPTS and megabytes < most
    if machines.scratch_is_memory and task.estimate.disk and not batch.machines.scratch_is_memory:  # news to the plan
        if reason := reason_to_skip(machines, task.point, task.estimate):
            return Measurement(records.skipped(_new_record(batch, task), reason))
        if could_get_more and machines.memory_of(task.estimate) > granted:
            return None
    measurement = _measure_in_job(batch, task, dataclasses.replace(conditions, granted_memory=granted))
    return None if could_get_more and _lacked_memory(measurement.record) else measurement


def measure_batch(batch: Batch, store: Store, attempt: int, megabytes: int) -> Iterator[Record]:
    """Also gives the records of the job's earlier attempts. It fails if a retry with more memory could help."""
    if batch.cpu_models and batch.profile.is_remote:  # a local run has asked before its first job
        batch.driver.require_cpu_among(batch.cpu_models)
    machines, deferred = _machines_here(batch, store, attempt), 0
    for task in batch.tasks:
        point = task.point
        if earlier := store.record_of_run(point.experiment.name, point.id, batch.run):
            log_event(earlier.status, task, earlier.provenance.wall_seconds or 0)
            yield earlier
            continue
        log_event("started", task)
        if (measurement := _measure_or_defer(batch, task, machines, attempt, megabytes)) is None:
            log_event("deferred", task)
            deferred += 1
            continue
        record = measurement.record
        if record.is_failure:
            files.write_text(store.log_of(point.experiment.name, point.id), measurement.log)
        store.add(record)
        log_event(record.status, task, record.provenance.wall_seconds or 0)
        yield sealed(record)
    if deferred:
        raise SystemExit(f"cryptosweep: this job was granted too little memory for {plural(deferred, 'point')}")
