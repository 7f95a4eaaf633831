"""The threads and resources of a measuring job. Snakemake calls these with the job's input and attempt."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..execution import allocation
from ..execution.batch import Batch
from ..execution.cores import physical_cores
from ..execution.plan import Task
from ..files import read_struct
from ..store.store import Store
from ..toolchain.driver import Driver


@functools.lru_cache(maxsize=1)
def _read_batch(path: str) -> Batch:
    return read_struct(path, Batch)


class BatchResources:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _unfinished(self, path: str, attempt: int) -> list[Task]:
        batch = _read_batch(path)
        return batch.tasks if attempt == 1 else batch.unfinished(self._store)

    def driver(self, path: Path) -> Driver:
        return _read_batch(str(path)).driver

    def threads(self, _wildcards: Any, input: Any) -> int:
        """One rank's under Slurm, which is told the ranks apart, and else all the ranks'."""
        batch = _read_batch(input.batch)
        cores = batch.shape.cores_per_rank * (1 if batch.profile.uses_slurm else batch.shape.ranks)
        return cores if batch.profile.is_remote else min(cores, len(physical_cores()))

    def ranks(self, _wildcards: Any, input: Any) -> int:
        return _read_batch(input.batch).shape.ranks

    def gpus(self, _wildcards: Any, input: Any) -> int | None:
        shape = _read_batch(input.batch).shape
        return shape.ranks if shape.gpu else None

    def ranks_per_gpu(self, _wildcards: Any, input: Any) -> int | None:
        return 1 if _read_batch(input.batch).shape.gpu else None

    def minutes(self, _wildcards: Any, input: Any, attempt: int) -> int:
        return allocation.minutes(self._unfinished(input.batch, attempt), attempt, _read_batch(input.batch).time_limit)

    def megabytes_per_core(self, _wildcards: Any, input: Any, attempt: int) -> int:
        batch = _read_batch(input.batch)
        tasks = self._unfinished(input.batch, attempt)
        return allocation.megabytes_per_core(tasks, batch.shape, attempt, batch.node_memory)

    def megabytes(self, wildcards: Any, input: Any, attempt: int) -> int:
        """Of the whole job. A local job is granted nothing, so the estimate just keeps large points apart."""
        batch = _read_batch(input.batch)
        if not batch.profile.is_remote:
            return int(max(estimate.memory for _, estimate in batch.entries) / 2**20)
        return self.megabytes_per_core(wildcards, input, attempt) * batch.shape.cores_per_rank * batch.shape.ranks

    def of_job(self) -> dict[str, Callable[..., int | None]]:
        """Those that both measuring rules have, by Snakemake's names."""
        return {
            "attempt": lambda _wildcards, attempt: attempt,
            "runtime": self.minutes,
            "mem_mb": self.megabytes,
            "mem_mb_per_cpu": self.megabytes_per_core,
            "cpus_per_task": self.threads,
            "gpu": self.gpus,
            "tasks_per_gpu": self.ranks_per_gpu,
        }
