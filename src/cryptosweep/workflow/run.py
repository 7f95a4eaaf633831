"""`cryptosweep run`: the controller, which holds the store's lock while Snakemake works."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from . import build, slurm
from .control import control_folder, preview_folder
from .cores import physical_cores
from .detach import fork_into_background
from .errors import BadInput
from .families import extra_family_folders
from .machines import Machines
from .plan import make_plan
from .points import prepare_inputs
from .processes import tied_to_this_process
from .progress import Progress
from .quantities import format_size, three_digits
from .summary import summarize
from .workflow import (
    Wishes,
    announce_stale,
    machines_for,
    open_run,
    prepare_run,
    read_sweep,
    time_taken,
    with_drivers_built,
)
from .workspace import Request, Workspace

_SKIPS_TO_LIST = 20
_ALMOST_FULL = 2**20
#: Snakemake's options with which it runs no job.
_LOOKING = (
    *("dryrun", "lint", "print_compilation", "dag", "rulegraph", "filegraph", "d3dag", "summary", "detailed_summary"),
    *("list_rules", "list_target_rules", "list_changes", "list_input_changes", "list_params_changes", "list_untracked"),
)


def dry_run(wishes: Wishes) -> int:
    """Builds the drivers, since the estimates are theirs, and leaves the store alone."""
    sweep = read_sweep(wishes)
    sweep = with_drivers_built(wishes, sweep, sweep.drivers)
    prepared = prepare_run(wishes, sweep, wishes.store.read())
    points = prepared.points
    prepare_inputs(points)
    plan = make_plan(points, sweep.drivers, wishes.profile, machines_for(wishes.profile))
    tasks = [(shape, task) for shape, batch in plan.batches for task in batch]
    hours = sum(task.seconds * shape.cores_per_rank * shape.ranks for shape, task in tasks) / 3600
    memory = max((task.estimate["memory"] for _, task in tasks), default=0)
    stored = len(sweep.points) - len(points)
    print(f"points          {len(sweep.points):,} ({stored:,} already stored, {len(tasks):,} to measure)")
    if prepared.stale:
        print(f"stale           {len(prepared.stale):,} (measured again; {time_taken(prepared.stale)} last time)")
    print(f"jobs            {len(plan.batches):,}")
    print(f"core-hours      {three_digits(hours)} (estimated)")
    print(f"largest memory  {format_size(memory)} (estimated)")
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


def _snakemake_environment() -> dict[str, str]:
    unwanted = ("SNAKEMAKE_PROFILE", "PYTHONPATH", "PYTHONHOME")
    return {name: value for name, value in os.environ.items() if name not in unwanted} | {"PYTHONNOUSERSITE": "1"}


def _only_looks(extra: list[str]) -> bool:
    from snakemake.cli import get_argument_parser  # slow to import, and most runs pass it nothing

    options = get_argument_parser().parse_args(extra)
    return any(getattr(options, name) for name in _LOOKING)


def _look(request: Request, extra: list[str]) -> int:
    """As with `run -- -n`. The store, and any run that holds it, are left alone."""
    folder = preview_folder(request)
    command = _snakemake_command(Workspace.linked_as(str(folder / "work")), extra)
    return min(abs(subprocess.call(command, cwd=folder, env=_snakemake_environment())), 1)


def _run_snakemake(work: Workspace, extra: list[str], once_planned: Callable[[], None] | None) -> int:
    """Its own output goes to a log, unless the user gave it arguments."""
    with (work.store.logs / "snakemake.log").open("w") as log:
        process = subprocess.Popen(
            _snakemake_command(work, extra),
            cwd=control_folder(work.store),
            stdin=subprocess.DEVNULL,
            stdout=None if extra and not once_planned else log,
            stderr=None if extra and not once_planned else log,
            env=_snakemake_environment(),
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


def run(wishes: Wishes, extra: list[str], detach: bool) -> int:
    sweep = read_sweep(wishes)
    if extra and _only_looks(extra):
        return _look(prepare_run(wishes, sweep, wishes.store.read()).request, extra)
    # Our own families have no inputs beyond the scan, so Snakemake builds them, and only if they are needed.
    sweep = with_drivers_built(wishes, sweep, sweep.drivers.keys() & {each.name for each in extra_family_folders()})
    let_go: Callable[[Path], None] | None = fork_into_background() if detach else None
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    work, prepared = open_run(wishes, lambda contents: prepare_run(wishes, sweep, contents))
    announce_stale(prepared)
    for family, driver in work.request.drivers.items() if wishes.image is None else ():
        build.announce(family, wishes.profile.mpi, driver.cuda)
    outcome = _run_snakemake(work, extra, (lambda: let_go(work.store.logs / "run.log")) if let_go else None)
    if (work.folder / "refusal").exists():
        raise BadInput((work.folder / "refusal").read_text())
    if outcome == 0 and not work.is_planned:
        return 0  # Snakemake was asked to stop before the plan
    is_fine = summarize(work, sweep) if work.is_planned else False
    if outcome != 0:
        print(f"cryptosweep: {_why_it_stopped(work)}", file=sys.stderr)
        print("Finished points are stored, and the same command goes on from there.", file=sys.stderr)
        return 1
    if (work.folder / "reported").exists():
        print(f"Report: {work.store.directory / 'report' / 'index.html'}")
    return 0 if is_fine else 1
