import re
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(workflow.basedir, "src")))

from cryptosweep import families
from cryptosweep.execution import activity, allocation
from cryptosweep.locations import cache_directory
from cryptosweep.report import chapters
from cryptosweep.store.sweep_list import sweep_list_file
from cryptosweep.toolchain import downloads, environments, programs, sources
from cryptosweep.workflow import stamps
from cryptosweep.workflow.resources import BatchResources
from cryptosweep.workflow.snakefile import WorkflowState

state = WorkflowState(workflow, config)
store, profile = state.run.store, state.run.profile
batch_resources = BatchResources(store)

CACHE = cache_directory()
RUNS = activity.runs_folder(store)
LOGS = activity.job_logs(store)
REPORT = store.directory / "report"
STEP = environments.step_command()
# The steps that fill the cache see no store, which would tell them of the families from outside.
FAMILY_OPTIONS = [f"--family={folder}" for folder in families.named_folders()]

# What the points that are to be measured need from the cache.
DRIVERS = state.run.builds_for(state.pending)
DATASETS = sorted({dataset for point in state.pending for dataset in point.datasets})
PROGRAMS = {
    str(programs.compiled_path(digest)): (source, digest)
    for point in state.pending
    for digest, source in point.programs.items()
}


wildcard_constraints:
    run=r"\w+",
    batch=r"\d+",
    name=r"[\w.+-]+",
    version=r"[\w-]+",


def any_of(names):
    """A wildcard's constraint. With no names, as in a cluster's job, it matches nothing."""
    return "|".join(map(re.escape, names)) or "(?!)"


def driver_to_build(wildcards):
    """Its family and its variant."""
    return DRIVERS[str(CACHE / "drivers" / wildcards.version / wildcards.name)]


def family_to_build(wildcards):
    return driver_to_build(wildcards)[0]


def sources_of_driver(wildcards):
    """Their dates do not count, because the driver's path holds their hash."""
    return [ancient(str(path)) for path in sources.inputs_of(family_to_build(wildcards))]


def program_to_compile(wildcards):
    """Its source and its hash."""
    return PROGRAMS[str(CACHE / "programs" / f"{wildcards.version}.json")]


def drivers_of_batch(wildcards):
    """None in a container, where the image holds them."""
    drivers = batch_resources.drivers(RUNS / wildcards.run / "plan" / f"{wildcards.batch}.json")
    return [driver.path for driver in drivers if not driver.container]


def force(rule):
    """For what only the records can show, and no file's date."""
    workflow.dag.forcerules.add(workflow.get_rule(rule))


def measured_batches(wildcards):
    if state.needs_collecting:
        force("collect")
    if not state.needs_plan:
        return []
    force("plan")
    run = state.run.id
    checkpoints.plan.get(run=run)
    return [RUNS / run / "batches" / f"{batch + 1}.jsonl" for batch in range(activity.plan_of(store, run).batches)]


def sweep_list_for(rule):
    """The file of the store's sweeps. Under plain Snakemake, the run changes it only after the jobs are chosen."""
    if state.changes_sweeps:
        force(rule)
    path = sweep_list_file(store.directory)
    return [path] if path.exists() else []


def sources_of_section(wildcards, rule):
    origin = state.run.origin_of(wildcards.name)
    is_users_own = origin.chapter == chapters.POINTS and not origin.experiment
    return chapters.sources_of(origin.chapter) + (sweep_list_for(rule) if is_users_own else [])


def parts_of_page(wildcards):
    if not stamps.is_whole(store, stamps.page_listing(store), state.run.items):
        force("page")
    if state.run.items:
        return []
    listings = {chapter: stamps.listing(store, chapter) for chapter in (chapters.POINTS, *state.paper_files)}
    for chapter, listing in listings.items():
        if not stamps.is_whole(store, listing):
            force(f"report_{chapter}")
    return list(listings.values())
