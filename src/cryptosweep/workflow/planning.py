"""The plan rule: a file for each batch of the points that the store lacks."""

from pathlib import Path

from .. import files
from ..execution import records
from ..execution.activity import PlanSummary
from ..execution.batch import Batch, SavedPoint
from ..execution.mpi import prepare_launcher
from ..execution.survey import require_cpu_among
from ..families import is_outside
from ..store.contents import cpu_models
from ..store.sweep_list import read_sweep_list, write_sweep_list
from .run import Run


def write_plan(run: Run, folder: Path) -> None:
    """It also stores the skips. The run holds the lock."""
    options, profile, machines = run.options, run.profile, run.machines
    contents = run.store.read_and_repair()
    pending = run.pending(contents)
    plan = run.plan(pending, contents)
    replaced = {point.id for point in pending}
    one_of_each_kind = {entry.facts: entry for entry in contents.current.values() if entry.id not in replaced}
    models = [] if options.mix_cpus else sorted(cpu_models(entry.record for entry in one_of_each_kind.values()))
    if models and plan.batches and not profile.is_remote:  # a remote job asks on its node
        require_cpu_among(models)
    if any(shape.ranks > 1 for shape, _ in plan.batches):
        prepare_launcher(profile)

    write_sweep_list(run.store.directory, read_sweep_list([run.store.directory]).with_run(run.id))
    commit = records.current_commit()
    for point, reason in plan.skipped:
        stored = contents.outcome(point.id)
        if not stored or (stored.status, stored.reason) != ("skipped", reason):
            record = records.new_record(point, run.drivers[point.experiment.family], commit, run.id)
            run.store.add(records.skipped(record, reason))

    for number, (shape, tasks) in enumerate(plan.batches, start=1):
        entries = [(SavedPoint.of(task.point), task.estimate) for task in tasks]
        used = {task.point.experiment.name: task.point.experiment for task in tasks}
        drivers = {each.family: run.drivers[each.family] for each in used.values()}
        outside = {name: each for name, each in used.items() if is_outside(each.family)}
        batch = Batch(run.id, commit, profile, drivers, options.scratch, models, machines, shape, entries, outside)
        files.write_struct(folder / f"{number}.json", batch)
    tasks = [task for _, own in plan.batches for task in own]
    ids, seconds = [task.point.id for task in tasks], sum(task.seconds for task in tasks)
    summary = PlanSummary(profile.uses_slurm, ids, seconds, len(plan.batches), profile.sbatch.cluster)
    files.write_struct(folder / "summary.json", summary)
