"""Measures a batch. Each record goes into the store at once, so that a job that is killed loses none."""

import math
import signal
import time
from collections.abc import Iterator

from .. import files
from ..model.quantities import plural
from ..model.record import Record
from ..store.integrity import sealed
from ..store.store import Store
from . import allocation, records
from .activity import log_event
from .batch import Batch
from .measure import Conditions, measure


def _lacked_memory(record: Record) -> bool:
    return record.status == "out-of-memory" or record.provenance.signal == signal.SIGKILL


def measure_batch(batch: Batch, store: Store, attempt: int, megabytes_per_core: int) -> Iterator[Record]:
    """Also gives the records of the job's earlier attempts. It fails if a retry with more memory could help."""
    is_remote = batch.profile.is_remote
    if batch.cpu_models and is_remote:  # a local run has asked before its first job
        batch.driver.require_cpu_among(batch.cpu_models)
    granted = allocation.memory_for_points(megabytes_per_core, batch.shape) if is_remote else math.inf
    deferred = 0
    for task in batch.tasks:
        point = task.point
        if earlier := store.record_of_run(point.experiment.name, point.id, batch.run):
            log_event(earlier.status, task, earlier.provenance.wall_seconds or 0)
            yield earlier
            continue
        log_event("started", task)
        memory = min(point.budget.memory, granted)
        conditions = Conditions(batch.profile, batch.shape.cores_per_rank, memory, task.estimate.disk, batch.scratch)
        new = records.new_record(point, batch.driver, batch.commit, batch.run)
        record, log, _ = measure(new, point, batch.driver, conditions)
        if is_remote and record.status == "failed":
            time.sleep(3)  # if the scheduler is ending the whole job, its signal reaches this process too
        if _lacked_memory(record) and memory < point.budget.memory and attempt < allocation.ATTEMPTS:
            log_event("deferred", task)
            deferred += 1
            continue
        if record.is_failure:
            files.write_text(store.log_of(point.experiment.name, point.id), log)
        store.add(record)
        log_event(record.status, task, record.provenance.wall_seconds or 0)
        yield sealed(record)
    if deferred:
        raise SystemExit(f"cryptosweep: this job was granted too little memory for {plural(deferred, 'point')}")
