"""One tiny job of each kind, each through a `run` of its own, so that one kind's fault hides no other's."""

import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..execution.activity import ERROR, read_notices
from ..execution.machines import Machines
from ..execution.profile import assignments_in
from ..execution.skips import lack_of_hardware
from ..execution.slurm import submission
from ..execution.slurm.advice import with_advice
from ..inputs.targets import read_points
from ..locations import ROOT
from ..model.errors import BadInput
from ..model.point import Point
from ..model.quantities import plural
from ..model.record import Record
from ..processes import tied_to_this_process
from ..store.store import Store
from ..toolchain import environments
from ..workflow.controller import working_folder
from ..workflow.invocation import Invocation
from ..workflow.run import Run
from .finding import Finding, unfinished

KINDS = ("serial", "threads", "ranks", "gpu")
_MENDS = {
    "serial": "",
    "threads": "a job must get a whole core for each thread; see the site's options for binding",
    "ranks": "try the site's own MPI, with mpi: site, its modules and srun_mpi under config in the profile",
    "gpu": "check `nvidia-smi` where the job ran, or try cuda: site and its modules under config in the profile",
}


class TinyJob(NamedTuple):
    kind: str
    sweep: Path
    point: Point

    @classmethod
    def of(cls, kind: str) -> "TinyJob":
        sweep = ROOT / "config" / "doctor" / f"{kind}.yaml"
        (point,) = read_points([str(sweep)], [], {})
        return cls(kind, sweep, point)

    @property
    def subject(self) -> str:
        return f"{'GPU' if self.kind == 'gpu' else self.kind} job"

    def reason_to_leave_out(self, run: Run) -> str | None:
        if self.point.needs_gpu and run.profile.is_remote and not run.profile.uses_slurm:
            return "this executor cannot be asked whether it has a GPU"
        if (lack := lack_of_hardware(run.machines, self.point)) or not run.profile.uses_slurm:
            return lack
        try:
            submission.first_accepted([run.machines.shape_of(self.point)], run.profile.sbatch, run.machines)
        except BadInput as refusal:  # any other refusal is a fault, which its run will show
            return str(refusal) if "QOSMin" in str(refusal) else None
        return None


def _arguments_for_slurm(job: TinyJob, machines: Machines, invocation: Invocation) -> list[str]:
    arguments = ["--slurm-init-seconds-before-status-checks", "2"]
    # It is between nodes that an MPI fails.
    if job.point.ranks > 1 and not lack_of_hardware(replace(machines, ranks_per_node=1), job.point):
        resources = assignments_in(invocation.options, "set-resources") | {"measure:tasks_per_node": "1"}
        arguments += ["--set-resources", *(f"{name}={value}" for name, value in resources.items())]
    return arguments


def start(job: TinyJob, run: Run, invocation: Invocation, folder: Path) -> subprocess.Popen[bytes]:
    options = {"out": folder / job.kind, "profile": invocation.profiles[0]}
    given = {"scratch": run.options.scratch, "container": run.options.container}
    command = [*environments.python_command(), "run", str(job.sweep)]
    command += [f"--{name}={value}" for name, value in (options | given).items() if value]
    command += ["--", "--until", "collect", "--quiet", "all"]
    command += _arguments_for_slurm(job, run.machines, invocation) if run.profile.uses_slurm else []
    with (folder / f"{job.kind}.log").open("w") as log:
        tie = tied_to_this_process(signal.SIGTERM)
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, preexec_fn=tie)


def _where(record: Record) -> str:
    provenance = record.provenance
    size = f"{plural(provenance.ranks or 1, 'rank')} of {plural(provenance.threads or 1, 'thread')}"
    return f"{size} gave the right answer, on {provenance.machine}"


def finish(job: TinyJob, process: subprocess.Popen[bytes], folder: Path, deadline: float) -> Finding:
    store, log = Store(folder / job.kind), folder / f"{job.kind}.log"
    try:
        process.wait(max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        process.terminate()  # it cancels its jobs
        process.wait()
        has_ended = False
    else:
        has_ended = True
    shutil.rmtree(working_folder(str(store.directory)), ignore_errors=True)
    if record := store.read().outcome(job.point.id):
        if record.is_ok:
            return Finding("ok", job.subject, _where(record))
        words = f"{record.status}: {record.reason}"
        advised = with_advice(words) if "GLIBC_" in words else "; ".join(filter(None, (words, _MENDS[job.kind])))
        return Finding("FAILED", job.subject, advised)
    if not has_ended:
        return unfinished(job.subject, read_notices(store))
    said = [line for line in log.read_text(errors="replace").splitlines() if line.startswith(ERROR)]
    return Finding("FAILED", job.subject, said[-1].removeprefix(ERROR) if said else f"see {log}")
