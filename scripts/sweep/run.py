"""`cryptosweep run`: the controller, which holds the store's lock while Snakemake works."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from . import build, slurm, status
from .cores import physical_cores
from .detach import fork_into_background
from .errors import BadInput
from .machines import Machines
from .plan import make_plan
from .points import prepare_inputs
from .processes import tied_to_this_process
from .progress import Progress
from .quantities import counted, readable_size, three_digits
from .store import FINE
from .workflow import Sweep, Wishes, control_folder, machines_for, open_run, points_to_measure, read_sweep
from .workspace import Workspace

_SKIPS_TO_LIST = 20
_ALMOST_FULL = 2**20


def dry_run(wishes: Wishes) -> int:
    """Builds the drivers, since the estimates are theirs, and leaves the store alone."""
    sweep = read_sweep(wishes)
    points = points_to_measure(wishes, sweep, wishes.store.read())
    for family, driver in sweep.drivers.items() if wishes.image is None else ():
        build.ensure_driver(family, wishes.profile.mpi, driver.cuda)
    prepare_inputs(points)
    plan = make_plan(points, sweep.drivers, wishes.profile, machines_for(wishes.profile))
    tasks = [(shape, task) for shape, batch in plan.batches for task in batch]
    hours = sum(task.seconds * shape.cores_per_rank * shape.ranks for shape, task in tasks) / 3600
    memory = max((task.estimate["memory"] for _, task in tasks), default=0)
    stored = len(sweep.points) - len(points)
    print(f"points          {len(sweep.points):,} ({stored:,} already stored, {len(tasks):,} to measure)")
    print(f"jobs            {len(plan.batches):,}")
    print(f"core-hours      {three_digits(hours)} (estimated)")
    print(f"largest memory  {readable_size(memory)} (estimated)")
    print(f"skipped         {len(plan.skipped):,}")
    for point, reason in plan.skipped[:_SKIPS_TO_LIST]:
        print(f"  {point}: {reason}")
    if len(plan.skipped) > _SKIPS_TO_LIST:
        print(f"  and {len(plan.skipped) - _SKIPS_TO_LIST:,} more")
    return 0


def _snakemake_command(work: Workspace, extra: list[str]) -> list[str]:
    # The store's own lock and records take the place of Snakemake's lock and metadata.
    command = [sys.executable, "-I", "-m", "snakemake", "all", "--nolock", "--keep-going", "--drop-metadata"]
    command += ["--rerun-triggers", "mtime", "--scheduler", "greedy", "--nocolor", "--max-jobs-per-timespan", "100/1s"]
    if work.request.profile.uses_slurm:
        command += ["--local-cores", "1", *slurm.executor_arguments(work.request.profile, work.store.directory)]
    else:
        memory = int(Machines.local().most_memory / 2**20)
        command += ["--cores", str(len(physical_cores())), "--resources", f"megabytes={memory}"]
    return command + extra


def _run_snakemake(work: Workspace, extra: list[str], once_planned: Callable[[], None] | None) -> int:
    """Its own output goes to a log, unless the user gave it arguments."""
    with (work.store.logs / "snakemake.log").open("w") as log:
        process = subprocess.Popen(
            _snakemake_command(work, extra),
            cwd=control_folder(work.store),
            stdin=subprocess.DEVNULL,
            stdout=None if extra and not once_planned else log,
            stderr=None if extra and not once_planned else log,
            env={
                name: value
                for name, value in os.environ.items()
                if name not in ("SNAKEMAKE_PROFILE", "PYTHONPATH", "PYTHONHOME")
            }
            | {"PYTHONNOUSERSITE": "1"},
            process_group=0,
            preexec_fn=tied_to_this_process(),
        )
    progress = None
    try:
        while not (work.folder / "refusal").exists():
            if progress:
                progress.update()
            elif work.is_planned:
                progress = Progress(work)
                if once_planned:
                    once_planned()
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(timeout=0.2)
        return 2
    finally:
        if progress:
            progress.close()
        if process.poll() != 0:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            if work.request.profile.uses_slurm:
                slurm.cancel_jobs(work.store.directory)


def _why_it_stopped(work: Workspace) -> str:
    if (work.folder / "error").exists():
        return (work.folder / "error").read_text()
    if shutil.disk_usage(work.store.directory).free < _ALMOST_FULL:
        return f"No space left on the disk of {work.store.directory}"
    log = work.store.logs / "snakemake.log"
    refusals = [line.strip() for line in log.read_text(errors="replace").splitlines() if "sbatch failed" in line]
    return f"{refusals[-1] if refusals else 'a job did not finish'}; see {log}"


def _summarize(work: Workspace, sweep: Sweep) -> bool:
    """Whether every point is ok or skipped."""
    contents = work.store.read()
    stored = [contents.records[point.id] for point in sweep.points if point.id in contents.records]
    statuses = Counter(record["status"] for record in stored)
    statuses["unfinished"] = len(sweep.points) - len(stored)
    fresh = sum(record["provenance"].get("run") == work.request.run for record in stored)
    tally = ", ".join(f"{count:,} {name}" for name, count in statuses.most_common() if count)
    print(f"{counted(len(sweep.points), 'point')}: {tally} ({len(stored) - fresh:,} already stored)")
    status.print_troubles(work.store, contents, stored, most=5)
    return all(name in FINE for name, count in statuses.items() if count)


def run(wishes: Wishes, extra: list[str], detach: bool) -> int:
    sweep = read_sweep(wishes)
    let_go: Callable[[Path], None] | None = fork_into_background() if detach else None
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    work = open_run(wishes, sweep)
    for family, driver in work.request.drivers.items() if wishes.image is None else ():
        build.announce(family, wishes.profile.mpi, driver.cuda)
    outcome = _run_snakemake(work, extra, (lambda: let_go(work.store.logs / "run.log")) if let_go else None)
    if (work.folder / "refusal").exists():
        raise BadInput((work.folder / "refusal").read_text())
    if outcome == 0 and not work.is_planned:
        return 0  # Snakemake was asked only to look
    is_fine = _summarize(work, sweep) if work.is_planned else False
    if outcome != 0:
        print(f"cryptosweep: {_why_it_stopped(work)}", file=sys.stderr)
        print("Finished points are stored, and the same command goes on from there.", file=sys.stderr)
        return 1
    if (work.folder / "reported").exists():
        print(f"Report: {work.store.directory / 'report' / 'index.html'}")
    return 0 if is_fine else 1
