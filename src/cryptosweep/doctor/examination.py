"""All the checks, in the order in which one depends on another."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ..execution.mpi import prepare_launcher
from ..execution.profile import load_modules
from ..model.errors import BadInput
from ..model.quantities import plural
from ..store.store import Store
from ..toolchain import build
from ..toolchain.environments import SetupError
from ..workflow.invocation import Invocation
from ..workflow.run import Run
from . import jobs, machine, site
from .finding import Finding


def _build(job: jobs.TinyJob, run: Run) -> None:
    """Before the clock starts, since a first build takes minutes."""
    (family, driver), *_ = replace(run, points=[job.point]).drivers.items()
    if not driver.container:
        build.ensure_driver(family, run.profile.mpi, driver.cuda)
    if job.point.ranks > 1:
        prepare_launcher(run.profile)


def _try_jobs(run: Run, invocation: Invocation, folder: Path, seconds: float) -> Iterator[Finding]:
    offered = []
    for job in map(jobs.TinyJob.of, jobs.KINDS):
        if reason := job.reason_to_leave_out(run):
            yield Finding("absent", job.subject, reason)
            continue
        try:
            _build(job, run)
            offered.append(job)
        except (BadInput, SetupError) as error:
            yield Finding("FAILED", job.subject, str(error))
    deadline = time.monotonic() + seconds
    with contextlib.ExitStack() as stack:
        started = []
        for job in offered:
            process = stack.enter_context(jobs.start(job, run, invocation, folder))
            stack.callback(process.terminate)  # after Ctrl-C too, it cancels its jobs
            started.append((job, process))
        if run.profile.uses_slurm:
            yield from site.examine_node(run.profile, run.machines, folder, run.options.scratch, deadline)
        for job, process in started:
            yield jobs.finish(job, process, folder, deadline)


def _examine_in(folder: Path, run: Run, invocation: Invocation, seconds: float) -> Iterator[Finding]:
    profile = run.profile
    try:
        Store(folder).lock()
    except BadInput as error:
        yield Finding("FAILED", "locks", f"{error}. Lustre needs its flock mount option, and NFS its lock service")
        return
    # The login node's scratch folder is not used.
    yield from (
        each
        for each in machine.examine_here(folder, run.options.scratch)
        if each.subject != "scratch" or not profile.is_remote
    )
    yield machine.check_cache()
    subject = "modules"
    try:
        load_modules(profile)
        if profile.modules:
            yield Finding("ok", subject, f"{plural(len(profile.modules), 'module')} loaded")
        subject = "Slurm"
        if profile.uses_slurm:
            yield site.check_controller(profile)
            yield from site.describe_site(profile, run.machines)
    except BadInput as error:
        yield Finding("FAILED", subject, str(error))
        return
    if not profile.is_remote:
        yield machine.check_hardware(run.machines)
    yield from _try_jobs(run, invocation, folder, seconds)


def examine(run: Run, invocation: Invocation, seconds: float) -> Iterator[Finding]:
    """It works in a new folder on the store's file system, and leaves the store itself alone."""
    out = run.store.directory.absolute()
    parent = next(each for each in (out, *out.parents) if each.exists())
    try:
        folder = Path(tempfile.mkdtemp(prefix=".doctor-", dir=parent))
    except OSError as error:
        yield Finding("FAILED", "store", f"cannot write in {parent} ({error.strerror}); choose another --out")
        return
    has_failed = False
    try:
        for finding in _examine_in(folder, run, invocation, seconds):
            has_failed |= finding.verdict == "FAILED" and finding.subject.endswith(("job", "node"))
            yield finding
        if has_failed:
            yield Finding("warning", "logs", f"the jobs' logs are kept in {folder}; delete it when you are done")
    finally:
        if not has_failed:
            shutil.rmtree(folder, ignore_errors=True)
