"""Snakemake's `slurm` executor, with the plugin's settings and resources, and our own supervision of the jobs.

The plugin's loop waits for ever on a job that is cancelled, preempted, held or forgotten, and spends a retry on every
refusal. It also starts each job through a second Snakemake and an srun that has lost Slurm's variables.
"""

import os
import threading
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, ClassVar

from msgspec.structs import replace
from snakemake_executor_plugin_slurm.partitions import get_best_partition, read_partition_file
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

from ..execution.activity import GIVEN_UP, complaint_in, notices_of, slurm_logs
from ..execution.allocation import Request
from ..execution.slurm.options import SbatchOptions, options_of
from ..execution.slurm.submission import sbatch_arguments
from ..execution.slurm.supervisor import Job, Supervisor
from .resources import read_batch
from .run import Run

#: By default Slurm forgets a job 300 s after its end.
_MAX_SECONDS_BETWEEN_POLLS = 120
#: These say where the controller is, and not what the enclosing job was given.
_SITE_VARIABLES = ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT")


class SlurmExecutor(RemoteExecutor):  # type: ignore[misc]
    run: ClassVar[Run]

    @classmethod
    def install(cls, run: Run) -> None:
        cls.run = run
        ExecutorPluginRegistry().get_plugin("slurm").executor = cls

    def __init__(self, workflow: Any, logger: Any) -> None:
        # The base class starts the thread that polls, so all that it uses is set first.
        self._settings = workflow.executor_settings
        self._supervisor = Supervisor(self.run.profile.sbatch.cluster, self.run.profile.max_wait, self._tell)
        if "SLURM_JOB_ID" in os.environ:
            for name in [name for name in os.environ if name.startswith("SLURM_") and name not in _SITE_VARIABLES]:
                del os.environ[name]
        self._has_news = threading.Event()
        self._last_change = time.monotonic()
        super().__init__(workflow, logger)

    def _tell(self, words: str) -> None:
        path = notices_of(self.run.store)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", errors="replace") as file:
            print(words, file=file)

    def _options_of(self, job: Any) -> SbatchOptions:
        """The profile's, and those of its resources that depend on the job."""
        shared = self.run.profile.sbatch
        flags = {"--qos": self._settings.qos, "--reservation": self._settings.reservation}
        own = options_of(dict(job.resources.items()), flags | {"--exclude": self._settings.exclude_failed_nodes})
        choices = self._settings.partition_config or os.environ.get("SNAKEMAKE_SLURM_PARTITIONS")
        if choices and not own.partition:
            own = replace(own, partition=get_best_partition(read_partition_file(Path(choices)), job, self.logger))
        return replace(own, cluster=shared.cluster)

    def run_job(self, job: Any) -> None:
        """The thread that polls submits it, so that a slow controller holds up nothing else."""
        store, batch, options = self.run.store, read_batch(job.input.batch), self._options_of(job)
        request = Request(batch.shape, job.resources.runtime, job.resources.mem_mb)
        supervised = Job(
            name=f"{self._settings.jobname_prefix or 'cryptosweep'}-{batch.run}-{job.wildcards.batch}",
            request=request,
            options=options,
            arguments=[*sbatch_arguments(request, options, batch.machines), f"--chdir={self.workflow.workdir_init}"],
            script=self.format_job_exec(job),
            logs=Path(self._settings.logdir or slurm_logs(store)).absolute(),
            is_done=Path(job.output[0]).exists,
            count_unfinished=lambda: len(batch.unfinished(store)),
            complaint=lambda: complaint_in(Path(job.log[0])),
            is_last_attempt=job.attempt > job.restart_times,
        )
        self.report_job_submission(SubmittedJobInfo(job, aux={"job": supervised}))
        self._last_change = time.monotonic()
        self._has_news.set()

    async def check_active_jobs(self, active_jobs: list[SubmittedJobInfo]) -> AsyncIterator[SubmittedJobInfo]:
        jobs: list[Job] = [info.aux["job"] for info in active_jobs]
        for info, job, outcome in zip(active_jobs, jobs, self._supervisor.poll(jobs) if jobs else [], strict=True):
            info.external_jobid = job.id
            if outcome is None:
                yield info
                continue
            self._last_change = time.monotonic()
            if outcome.verdict == "done":
                if not self._settings.keep_successful_logs:
                    job.output.unlink(missing_ok=True)
                self.report_job_success(info)
                continue
            if outcome.verdict == "give up":
                self._tell(GIVEN_UP + outcome.words)
                info.job.attempt = info.job.restart_times + 1
            self.report_job_error(info, msg=f"{outcome.words}. ")

    async def sleep(self) -> None:
        """Longer while nothing ends, to spare the controller."""
        quiet = min((time.monotonic() - self._last_change) / 10, _MAX_SECONDS_BETWEEN_POLLS)
        self._has_news.wait(max(quiet, self._settings.init_seconds_before_status_checks))
        self._has_news.clear()

    def _stop_polling(self) -> None:
        self.wait = False
        self._has_news.set()
        self.wait_thread.join()

    def cancel(self) -> None:
        self._stop_polling()  # or it could submit a job after the others are cancelled
        super().cancel()

    def cancel_jobs(self, active_jobs: list[SubmittedJobInfo]) -> None:
        self.run.cancel_jobs(patience=0)

    def shutdown(self) -> None:
        self._stop_polling()
        super().shutdown()
