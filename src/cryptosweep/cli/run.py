"""`cryptosweep run`."""

import signal
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ..families import is_outside
from ..inputs.targets import items_to_report
from ..report.outputs import page_to_open
from ..report.scope import tell_of_missing_views
from ..store.store import DEFAULT_STORE
from ..toolchain import build
from ..toolchain.driver import prepare_inputs
from ..workflow import controller
from ..workflow.detach import fork_into_background
from ..workflow.invocation import Invocation
from ..workflow.options import RunOptions
from ..workflow.run import Run
from ..workflow.summary import announce_stale, stale_records, summarize
from .dry_run import print_plan
from .options import BudgetOption, ContainerOption, FamilyOption, ProfileOption, ScratchOption, require_scratch


def _build_now(run: Run, families: Iterable[str]) -> None:
    """A first build can find inputs that no scan does, and so change the build's id."""
    if not run.options.container:
        for family in families:
            build.ensure_driver(family, run.profile.mpi, run.drivers[family].cuda)
        vars(run).pop("drivers", None)


def _dry_run(run: Run) -> int:
    """Builds the drivers, since the estimates are theirs, and leaves the store alone."""
    run.check_site()
    _build_now(run, run.drivers)
    contents = run.store.read()
    pending = run.pending(contents)
    prepare_inputs(pending)
    plan = run.plan(pending, contents)
    print_plan(run, pending, contents, plan)
    run.check_plan(plan)
    return 0


def _run(run: Run, invocation: Invocation, extra: list[str], detach: bool) -> int:
    # Our own families have no inputs beyond the scan, so Snakemake builds them, and only if they are needed.
    _build_now(run, list(filter(is_outside, run.drivers)))
    _ = run.drivers  # an image is vetted before the store is touched
    let_go = fork_into_background() if detach else None
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    run.open()
    contents = run.store.read_and_repair()
    pending = run.pending(contents)
    announce_stale(stale_records(run, pending, contents), "--keep-stale")
    del contents  # a large store need not stay in memory for the whole run
    for family, variant in run.builds_for(pending).values():
        build.announce(family, run.profile.mpi, run.drivers[family].cuda, variant=variant)

    once_planned = (lambda: let_go(run.store.logs / "run.log")) if let_go else None
    has_finished = controller.execute(run, invocation, extra, once_planned)
    reason = None if has_finished else controller.why_it_stopped(run.store)
    is_fine = summarize(run)
    if reason:
        print(f"cryptosweep: {reason}", file=sys.stderr)
        print("Finished points are stored, and the same command goes on from there.", file=sys.stderr)
    elif invocation.makes_page:
        report = run.store.directory / "report"
        tell_of_missing_views(run.sweeps, report)
        print(f"Report: {page_to_open(report, bool(items_to_report(run.options.sweep)))}")
    return 0 if has_finished and is_fine else 1


def command(
    context: typer.Context,
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TARGET]...", help="A sweep's name, a sweep file, or paper:item; quick by default."),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The store.")] = DEFAULT_STORE,
    profile: ProfileOption = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="key=v1,v2", help="Replace a parameter's values.")
    ] = None,
    budget: BudgetOption = None,
    scratch: ScratchOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the plan and measure nothing.")] = False,
    rerun: Annotated[
        list[str] | None, typer.Option(metavar="failed|disturbed|stale|all", help="Measure stored points again.")
    ] = None,
    keep_stale: Annotated[bool, typer.Option("--keep-stale", help="Leave the points of another build.")] = False,
    container: ContainerOption = None,
    detach: Annotated[bool, typer.Option("--detach", help="Go on in the background, so that you can log out.")] = False,
    mix_cpus: Annotated[bool, typer.Option("--mix-cpus", help="Add to a store of another CPU model.")] = False,
    family: FamilyOption = None,
) -> int:
    """Measure what a store lacks of some sweeps, and make its report.

    Arguments after -- go to Snakemake.
    """
    extra: list[str] = context.obj[context.obj.index("--") + 1 :] if "--" in context.obj else []
    sweep = (targets or [])[: -len(extra) or None]
    folders = list(map(str, family or []))
    options = RunOptions(
        sweep, str(out), overrides or [], budget or [], rerun or [], keep_stale, container, scratch, mix_cpus, folders
    )
    invocation = Invocation.with_profile(profile, extra)
    run = Run.invoked(options, invocation.profile({}), invocation)
    if not run.profile.is_remote:  # a node's scratch folder need not exist on the login node
        require_scratch(scratch)
    if dry_run:
        return _dry_run(run)
    if invocation.is_read_only:
        return controller.inspect(run, invocation, extra)
    return _run(run, invocation, extra, detach)
