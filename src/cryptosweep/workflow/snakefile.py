"""The Snakefile's view of its run. Reading the Snakefile only reads the store; the hooks lock it and report on it."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any

from snakemake.settings.types import DeploymentMethod

from ..execution.activity import runs_folder
from ..execution.cores import parallel_points
from ..execution.machines import OVERHEAD_BYTES, Machines
from ..execution.profile import Profile
from ..model.errors import BadInput, quoted
from ..model.point import Point
from ..model.record import Record
from ..report import chapters
from ..report.scope import items_scope, site_scope
from ..store.contents import Contents
from ..store.store import DEFAULT_STORE
from ..toolchain import environments
from . import stamps
from .controller import CONFIG_KEY
from .invocation import Invocation
from .options import RunOptions
from .progress import Progress
from .run import Run
from .summary import announce_stale, stale_records, summarize


@contextlib.contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (BadInput, environments.SetupError) as error:
        raise SystemExit(f"cryptosweep: {error}") from None


def _require_plain_path(out: str, profile: Profile) -> None:
    """Snakemake takes braces for wildcards, and its cluster executors pass paths through a shell."""
    if special := set(out) & set("{}$`'\"\\" if profile.is_remote else "{}"):
        raise BadInput(
            f"Snakemake cannot take the {min(special)} in out={quoted(out)}; use `cryptosweep run` or a link"
        )


def _run_of(config: Mapping[str, Any]) -> Run:
    invocation = Invocation.parse(sys.argv[1:])
    if "profile" in invocation.config:
        raise BadInput("unknown config key 'profile'; give Snakemake's own --profile")
    if not invocation.has_hooks:
        raise BadInput("--no-hooks would leave the store without its lock")
    options, profile = RunOptions.from_config(config, invocation.config), invocation.profile(config)
    _require_plain_path(options.out, profile)
    return Run.invoked(options, profile, invocation)


class WorkflowState:
    """A cluster's job reads the Snakefile again. There this knows only the store, and the batch's file has the rest."""

    def __init__(self, workflow: Any, config: Mapping[str, Any]) -> None:
        self.workflow = workflow
        given = config.get(CONFIG_KEY, {})  # by `cryptosweep run`
        self.run = Run(RunOptions(out=str(given.get("out") or config.get("out", DEFAULT_STORE))), Profile())
        self.pending: list[Point] = []
        self.needs_plan = self.needs_collecting = self.has_failed = self.changes_sweeps = False
        #: For each paper that the site shows, the files that are written whatever the store holds.
        self.paper_files: dict[str, list[str]] = {}
        self._stale: list[Record] = []
        if workflow.is_main_process:
            with _plain_errors():
                self.run = Run.load(given["request"]) if given else _run_of(config)
                self._read_store(has_hooks=not given)
            self._set_defaults()
        #: The file that tells the plan rule of the run.
        self.request = given.get("request") or runs_folder(self.run.store) / self.run.id / "request.json"

    def _read_store(self, has_hooks: bool) -> None:
        contents = self.run.store.read()
        self.pending = self.run.pending(contents)
        self.needs_plan = bool(contents.damaged) or not self._would_skip_again(contents)
        self.needs_collecting = not stamps.is_collected(self.run.store, contents, self.run.sweep_list)
        self.changes_sweeps = self.run.sweep_list is not self.run.earlier_sweeps
        scope = items_scope(self.run.items) if self.run.items else site_scope(contents, self.run.sweep_list)
        for paper, asked in scope.papers.items():
            self.paper_files[paper] = [file for item in asked.items for file in chapters.files_of(item)]
        if has_hooks:
            self._stale = stale_records(self.run, self.pending, contents)
            self.has_failed = any((found := contents.outcome(each.id)) and found.is_failure for each in self.run.points)

    def _would_skip_again(self, contents: Contents) -> bool:
        """Whether a plan would only repeat stored skips, for which nothing after it should be made again."""
        run, stored = self.run, [contents.outcome(point.id) for point in self.pending]
        reasons = {record.id: record.reason for record in stored if record and record.status == "skipped"}
        if len(reasons) < len(stored) or not all(map(run.can_estimate, self.pending)):
            return False
        return not stored or reasons == {point.id: why for point, why in run.plan(self.pending, contents).skipped}

    def _set_defaults(self) -> None:
        """They are not in profiles/default, which would outrank a site's profile."""
        workflow = self.workflow
        # Each step enters the environment of envs/main.yaml by itself, so Snakemake need not make it again.
        workflow.deployment_settings.deployment_method -= {DeploymentMethod.CONDA}
        if self.run.profile.uses_slurm:
            from .slurm_executor import SlurmExecutor  # a local run needs no Slurm plugin

            SlurmExecutor.install(self.run)
        if self.run.profile.is_remote:
            return
        if workflow.resource_settings.cores is None:
            workflow.resource_settings.cores = parallel_points()
            workflow.register_resource("_cores", parallel_points())
        if "mem_mb" not in workflow.global_resources:
            workflow.register_resource("mem_mb", int(max(Machines.local().max_memory - OVERHEAD_BYTES, 2**20) / 2**20))

    def on_start(self) -> None:
        with _plain_errors():
            environments.ensure("main")  # this may be the user's own Snakemake
            self.run.open()
        self.run.save(self.request, self.run.options.out)
        announce_stale(self._stale, "keep_stale=true")
        threading.Thread(target=self._show_progress, daemon=True).start()

    def _show_progress(self) -> None:
        progress = Progress(self.run.store, self.run.id, in_place=False)
        while True:
            progress.update()
            time.sleep(1)

    def on_success(self) -> None:
        if not summarize(self.run):
            raise SystemExit(1)

    def on_error(self) -> None:
        """Snakemake restores a failed job's tables with a new date, which would pass them off as current."""
        stamps.outdate(self.run.store)
