"""Measures a batch. Each record goes into the store at once, so that a job that is killed loses none."""

import math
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
from .slurm.commands import NO_ANSWER, SECONDS_FOR_RESTART
from .survey import is_scratch_memory


def _lacked_memory(record: Record) -> bool:
    return record.status == "out-of-memory" or record.provenance.signal == signal.SIGKILL


def _machines_here(batch: Batch, store: Store, attempt: int) -> Machines:
    machines = replace(batch.machines, scratch_is_memory=is_scratch_memory(batch.scratch))
    if machines.scratch_is_memory and batch.profile.is_remote:
        files.write_text(batch.scratch_marker(store, attempt), "")
    return machines


def _measure(batch: Batch, task: Task, conditions: Conditions) -> Measurement:
    """srun needs Slurm's controller, and a point is not to blame while that is away."""
    deadline = time.monotonic() + SECONDS_FOR_RESTART
    while True:
        new = records.new_record(task.point, batch.driver, batch.commit, batch.run)
        measurement = measure(new, task.point, batch.driver, conditions)
        if not batch.profile.is_remote or measurement.record.status != "failed":
            return measurement
        time.sleep(3)  # if the scheduler is ending the whole job, its signal reaches this process too
        launcher_said = (measurement.record.reason or "").partition("srun: ")[2]
        if not NO_ANSWER.search(launcher_said):
            return measurement
        if time.monotonic() > deadline:
            raise SystemExit(f"cryptosweep: srun: {launcher_said}")


def measure_batch(batch: Batch, store: Store, attempt: int, megabytes: int) -> Iterator[Record]:
    """Also gives the records of the job's earlier attempts. It fails if a retry with more memory could help."""
    is_remote, shape, machines = batch.profile.is_remote, batch.shape, _machines_here(batch, store, attempt)
    if batch.cpu_models and is_remote:  # a local run has asked before its first job
        batch.driver.require_cpu_among(batch.cpu_models)
    granted = machines.memory_for_points(megabytes * 2**20, shape.ranks) if is_remote else math.inf
    deferred = 0
    for task in batch.tasks:
        point = task.point
        if earlier := store.record_of_run(point.experiment.name, point.id, batch.run):
            log_event(earlier.status, task, earlier.provenance.wall_seconds or 0)
            yield earlier
            continue
        log_event("started", task)
        last = allocation.request([task], shape, allocation.ATTEMPTS, machines, batch.profile.sbatch)
        could_get_more = is_remote and attempt < allocation.ATTEMPTS and megabytes < last.megabytes
        # The plan could not know that this node's scratch folder is in memory.
        is_new = machines.scratch_is_memory and not batch.machines.scratch_is_memory and task.estimate.disk > 0
        if is_new and (reason := machines.reason_to_skip(point, task.estimate)):
            new = records.new_record(point, batch.driver, batch.commit, batch.run)
            measurement = Measurement(records.skipped(new, reason))
        elif is_new and could_get_more and machines.memory_of(task.estimate) > granted:
            measurement = None
        else:
            conditions = Conditions(batch.profile, machines, task.estimate.disk, batch.scratch, granted_memory=granted)
            measurement = _measure(batch, task, conditions)
        if measurement is None or (could_get_more and _lacked_memory(measurement.record)):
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
