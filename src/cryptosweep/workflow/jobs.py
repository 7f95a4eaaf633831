"""What the rules ask about their jobs. Paths are relative to the run's control folder."""

import functools
import shlex
import sys
from pathlib import Path
from typing import Any

from . import allocation, slurm
from .cores import physical_cores
from .families import Json
from .workspace import Workspace

#: `exec`, so that the step's parent is Snakemake and the step ends when that does.
STEP = f"exec {shlex.quote(sys.executable)} -I project/scripts/main.py step $PPID"


class Jobs:
    """Snakemake passes each method the job's wildcards, and the attempt where it asks for one."""

    @functools.cached_property
    def work(self) -> Workspace:
        return Workspace.linked_as(str(Path("work").absolute()))

    def use(self, work: Workspace) -> None:
        """In place of the preview that the jobs were worked out from."""
        self.work = work

    def _batch(self, wildcards: Any) -> Json:
        return dict(self.work.plan["batches"][wildcards.batch])

    def drivers(self, _wildcards: Any) -> list[str]:
        return [f"work/built/{family}" for family in self.work.request.drivers]

    def datasets(self, _wildcards: Any) -> list[str]:
        return [f"work/fetched/{dataset}" for dataset in self.work.request.datasets]

    def programs(self, _wildcards: Any) -> list[str]:
        return [f"work/compiled/{digest}" for digest in self.work.request.programs]

    def measured(self) -> list[str]:
        """The Slurm executor refuses an MPI job of one task, so the two kinds have a rule each."""
        batches = self.work.plan["batches"]
        return [f"work/{'done-mpi' if batch['ranks'] > 1 else 'done'}/{name}" for name, batch in batches.items()]

    def cores(self, wildcards: Any) -> int:
        """What Snakemake counts: all of them here, and one rank's under Slurm."""
        if self.work.request.profile.uses_slurm:
            return self.cores_per_rank(wildcards)
        return min(self.cores_per_rank(wildcards) * self.ranks(wildcards), len(physical_cores()))

    def cores_per_rank(self, wildcards: Any) -> int:
        return int(self._batch(wildcards)["cores_per_rank"])

    def ranks(self, wildcards: Any) -> int:
        return int(self._batch(wildcards)["ranks"])

    def resources(self) -> dict[str, Any]:
        """Those that both measuring rules have."""
        profile = self.work.request.profile
        if not profile.uses_slurm:
            return {"attempt": 1, "megabytes": lambda wildcards: int(self._batch(wildcards)["memory"] / 2**20)}
        site = {"slurm_partition": profile.partition, "slurm_account": profile.account}
        return {name: value for name, value in site.items() if value} | {
            "attempt": lambda wildcards, attempt: attempt,
            "runtime": self._minutes,
            "megabytes": self._megabytes,
            "mem_mb_per_cpu": self._megabytes,
            "cpus_per_task": self.cores_per_rank,
            "gpu": lambda wildcards: self.ranks(wildcards) if self._batch(wildcards)["gpu"] else None,
            "tasks_per_gpu": lambda wildcards: 1 if self._batch(wildcards)["gpu"] else None,
            "slurm_extra": slurm.sbatch_options(profile),
        }

    def retries(self, is_inside_job: bool) -> int:
        """A job reads the rules again, and a retry there would count on more than it was granted."""
        return allocation.ATTEMPTS - 1 if self.work.request.profile.uses_slurm and not is_inside_job else 0

    def _minutes(self, wildcards: Any, attempt: int) -> int:
        return allocation.minutes(self.work.unfinished(wildcards.batch), attempt, self.work.plan["longest_job"])

    def _megabytes(self, wildcards: Any, attempt: int) -> int:
        tasks = self.work.unfinished(wildcards.batch)
        return allocation.megabytes_per_core(tasks, self._batch(wildcards), attempt, self.work.plan["node_memory"])
