"""What the rules run: build, fetch, compile, plan, measure, collect and report."""

import argparse
import contextlib
import os
import signal
import time

from ..environments import SetupError
from . import allocation, build, downloads, files, programs, records
from .collect import write_measurements
from .errors import BadInput
from .families import Json
from .measure import Conditions, measure
from .plan import make_plan
from .processes import die_with
from .workflow import machines_for
from .workspace import Workspace


def _build(work: Workspace, options: argparse.Namespace) -> None:
    driver = work.request.drivers[options.family]
    if not driver.container:
        built = build.ensure_driver(options.family, work.request.profile.mpi, driver.cuda)
        if str(built) != driver.path:
            raise SetupError(f"the inputs of the {options.family} build changed as the run was starting; run it again")


def _fetch(_work: Workspace, options: argparse.Namespace) -> None:
    downloads.ensure(options.dataset)


def _compile(work: Workspace, options: argparse.Namespace) -> None:
    programs.ensure(options.program, work.request.programs[options.program])


def _plan(work: Workspace, _options: argparse.Namespace) -> None:
    request = work.request
    machines = machines_for(request.profile)
    plan = make_plan(work.points(), request.drivers, request.profile, machines)
    if request.cpu_models and plan.batches and not request.profile.uses_slurm:  # a job asks on its node
        request.drivers[plan.batches[0][0].family].require_cpu_among(request.cpu_models)
    for point, reason in plan.skipped:
        record = records.new_record(point, request.drivers[point.experiment.family], request.commit, request.run)
        work.keep(records.skipped(record, reason))
    batches = {}
    for number, (shape, tasks) in enumerate(plan.batches, start=1):
        files.write_json(
            work.folder / "batches" / f"{number}.json", [(task.point.to_json(), task.estimate) for task in tasks]
        )
        batches[number] = vars(shape) | {
            "points": len(tasks),
            "seconds": sum(task.seconds for task in tasks),
            "memory": max(task.estimate["memory"] for task in tasks),
        }
    limits = {"longest_job": machines.longest_job, "node_memory": machines.most_memory}
    files.write_json(work.folder / "plan.json", {"batches": batches, "skipped": len(plan.skipped), **limits})


def _is_cut_short(result: Json, can_grow: bool) -> bool:
    """Whether the job's allocation, and not the point or its budget, may be to blame."""
    killed = result.get("provenance", {}).get("signal") == signal.SIGKILL
    return can_grow and (result["status"] == "out-of-memory" or killed)


def _measure(work: Workspace, options: argparse.Namespace) -> None:
    request, name = work.request, options.batch
    batch = work.plan["batches"][name]
    driver = request.drivers[batch["family"]]
    on_slurm = request.profile.uses_slurm
    if request.cpu_models and on_slurm:
        driver.require_cpu_among(request.cpu_models)
    granted = allocation.memory_for_points(options.megabytes, batch) if on_slurm else float("inf")
    put_off = 0
    for task in work.unfinished(name):
        point = task.point
        work.note(name, "start", task, os.environ.get("SLURM_JOB_ID", ""))
        record = records.new_record(point, driver, request.commit, request.run)
        memory = min(point.budget.memory, granted)
        result, log = measure(
            point,
            driver,
            Conditions(request.profile, batch["cores_per_rank"], memory, task.estimate["disk"], request.scratch),
        )
        if on_slurm and result["status"] == "failed":
            time.sleep(3)  # if Slurm is ending the whole job, its signal reaches this process too
        if _is_cut_short(result, on_slurm and options.attempt < allocation.ATTEMPTS and memory < point.budget.memory):
            work.note(name, "put-off", task)
            put_off += 1
            continue
        if result["status"] == "bad-input":
            result["status"] = "failed"
        if result["status"] not in ("ok", "skipped"):
            files.write_text(work.store.log_of(point.experiment.name, point.id), log)
        work.keep(records.completed(record, result))
        work.note(name, "end", task, result["status"])
    if put_off:
        raise SystemExit(f"{put_off} points need more memory than this job was granted")


def _collect(work: Workspace, _options: argparse.Namespace) -> None:
    write_measurements(work.store, work.store.read_and_repair())  # the run holds the lock


def _report(work: Workspace, _options: argparse.Namespace) -> None:
    from ..plot.report import write_report  # matplotlib would slow every other step

    write_report(work.store.read(), work.store.directory / "report", work.request.items)


def main(arguments: list[str]) -> int:
    steps = {
        "build": _build,
        "fetch": _fetch,
        "compile": _compile,
        "plan": _plan,
        "measure": _measure,
        "collect": _collect,
        "report": _report,
    }
    parser = argparse.ArgumentParser(prog="cryptosweep step")
    parser.add_argument("parent", type=int)
    parser.add_argument("step", choices=steps)
    for name in ("family", "dataset", "program", "batch"):
        parser.add_argument(f"--{name}")
    for name in ("attempt", "megabytes"):
        parser.add_argument(f"--{name}", type=int)
    options = parser.parse_args(arguments)
    die_with(options.parent)
    work = Workspace.linked_as("work")
    if (work.folder / "refusal").exists():
        return 2
    if not (work.folder / "points.json").exists():
        raise SystemExit("the run was never opened; Snakemake's --no-hooks keeps the Snakefile from doing so")
    try:
        steps[options.step](work, options)
    except (BadInput, SetupError, OSError) as error:
        with contextlib.suppress(OSError):  # the disk may be the trouble
            files.write_text(work.folder / ("refusal" if isinstance(error, BadInput) else "error"), str(error))
        raise
    return 0
