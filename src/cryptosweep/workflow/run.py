"""A run: some sweeps, a store, and the machines of a profile. Only `open` changes anything."""

import functools
import os
import re
import secrets
import shutil
import sys
from collections import defaultdict
from operator import attrgetter
from pathlib import Path

import msgspec

from .. import files
from ..execution import allocation
from ..execution.activity import job_logs, runs_folder, slurm_logs, slurm_runs
from ..execution.batch import SavedPoint
from ..execution.machines import Machines, Shape
from ..execution.plan import Plan, make_plan, needs_measuring
from ..execution.profile import Profile, load_modules
from ..execution.skips import lack_of_hardware
from ..execution.slurm import queue, site, submission
from ..execution.slurm.commands import SECONDS_FOR_RESTART
from ..execution.survey import machines_of
from ..families import add_families, named_folders
from ..inputs import targets
from ..inputs.budgets import parse_budget_flags
from ..model.errors import BadInput, resolve_name
from ..model.point import Point
from ..model.quantities import plural
from ..model.record import Record
from ..model.views import Sweep
from ..report import chapters
from ..report.outputs import holds_site, require_own_report
from ..report.scope import own_sweeps, tell_of_renamed_views
from ..store.contents import Contents
from ..store.family_list import remember_families
from ..store.store import Store
from ..store.sweep_list import SweepList, read_sweep_list, tell_of_losses, write_sweep_list
from ..store.table import require_room_for_store
from ..toolchain import container, downloads, programs
from ..toolchain.descriptions import use_families
from ..toolchain.driver import Driver
from .invocation import Invocation
from .options import DEFAULT_SWEEP, RERUN_CHOICES, RunOptions

#: Forcing one of these forces all that follows it, as with any rule.
_MEASURING_RULES = {"build", "fetch", "compile", "plan", "measure"}
_TABLE_OR_FIGURE = re.compile(r"(?:^|/)report/(?P<kind>tables|figures)/(?P<name>[^/]+)\.\w+$")


def _sweeps_behind(snakemake_targets: list[str], configured: list[str]) -> list[str]:
    """A paper's table or figure needs its own points. Any other target needs the configured sweep."""
    sweeps = []
    for target in snakemake_targets or ["all"]:
        if not (found := _TABLE_OR_FIGURE.search(target)):
            sweeps += configured or [DEFAULT_SWEEP]
        elif chapters.is_report_name(found["name"]):
            origin = chapters.origin_of(found["name"])
            if found["kind"] == "figures" and origin.item and not origin.item.is_figure:
                raise BadInput(f"{origin.item.name} is a table, and has no figure")
            sweeps += origin.targets or configured
        else:
            sweeps += configured
    return list(dict.fromkeys(sweeps))


class _Request(msgspec.Struct):
    options: RunOptions
    profile: Profile
    items: list[str]
    id: str
    points: list[SavedPoint]
    sweeps: list[Sweep]
    families: list[str]


class Run(msgspec.Struct, dict=True):
    options: RunOptions
    profile: Profile
    points: list[Point] = []
    items: list[str] = []  #: of a page that shows only those; none for the whole site
    id: str = msgspec.field(default_factory=lambda: secrets.token_hex(6))
    sweeps: list[Sweep] = []

    @classmethod
    def invoked(cls, options: RunOptions, profile: Profile, invocation: Invocation) -> "Run":
        """With what Snakemake's targets and --forcerun ask for. Bad input is refused here, and leaves no trace."""
        rerun = [resolve_name(each, RERUN_CHOICES, "rerun choice") for each in options.rerun]
        if options.keep_stale and {"stale", "all"} & set(rerun):
            raise BadInput("--keep-stale leaves the points that --rerun stale or all would measure; give one of them")
        if invocation.forces_all or _MEASURING_RULES.intersection(invocation.forced):
            rerun.append("all")
        use_families(map(Path, options.family))
        if any(map(_TABLE_OR_FIGURE.search, invocation.targets)):
            targets.use_families_of(options.sweep)  # the table may be of a paper that such a family brings
        named, limits = _sweeps_behind(list(invocation.targets), options.sweep), parse_budget_flags(options.budget)
        points, sweeps = targets.read_sweeps(named, options.set, limits, chapters.is_report_name) if named else ([], [])
        scratch, image = (path and os.path.abspath(path) for path in (options.scratch, options.container))
        resolved = msgspec.structs.replace(options, rerun=rerun, scratch=scratch, container=image)
        report = Path(options.out, "report")
        items = [] if holds_site(report) else targets.items_to_report(options.sweep or [DEFAULT_SWEEP])
        run = cls(resolved, profile, points, items, sweeps=sweeps)
        require_room_for_store(run.store)
        require_own_report(report)
        for found in filter(None, map(_TABLE_OR_FIGURE.search, invocation.targets)):
            run.origin_of(found["name"])
        load_modules(profile)
        return run

    def save(self, path: Path, out: str) -> None:
        """For the run's other processes, so that a sweep is read only once. They see the store as `out`."""
        options, points = msgspec.structs.replace(self.options, out=out), list(map(SavedPoint.of, self.points))
        folders = list(map(str, named_folders()))
        files.write_struct(path, _Request(options, self.profile, self.items, self.id, points, self.sweeps, folders))

    @classmethod
    def load(cls, path: str | Path) -> "Run":
        saved = files.read_struct(path, _Request)
        add_families(map(Path, saved.families))
        points = [each.point for each in saved.points]
        return cls(saved.options, saved.profile, points, saved.items, saved.id, saved.sweeps)

    @functools.cached_property
    def store(self) -> Store:
        return Store(Path(self.options.out))

    @functools.cached_property
    def earlier_sweeps(self) -> SweepList:
        return read_sweep_list([self.store.directory])

    @functools.cached_property
    def sweep_list(self) -> SweepList:
        """What the store remembers once the run has opened it."""
        return self._added_to(self.earlier_sweeps)

    def _added_to(self, sweep_list: SweepList) -> SweepList:
        return sweep_list.with_sweeps(self.sweeps, self.id, keeps_points=bool(self.options.set))

    def origin_of(self, name: str) -> chapters.Origin:
        """Of a table or figure. Which default ones a sweep has depends on its records."""
        own = own_sweeps(self.sweep_list)
        names = [view.name for sweep in own.values() for view in sweep.views]
        is_default = any(name.startswith(f"{chapter}-") for chapter, sweep in own.items() if not sweep.views)
        return chapters.origin_of(name, [name] if is_default else names)

    @functools.cached_property
    def machines(self) -> Machines:
        return machines_of(self.profile, self.options.scratch)

    @functools.cached_property
    def drivers(self) -> dict[str, Driver]:
        """By family. Only those with points for a GPU are built with CUDA, which is a large download."""
        families = sorted({point.experiment.family for point in self.points})
        on_gpu = {point.experiment.family for point in self.points if point.needs_gpu and self.machines.has_gpu}
        if self.options.container:
            return container.drivers_in(Path(self.options.container), families, on_gpu)
        mpi, cuda = self.profile.mpi, self.profile.cuda
        return {family: Driver.on_host(family, mpi, cuda if family in on_gpu else "") for family in families}

    def builds_for(self, points: list[Point]) -> dict[str, tuple[str, str]]:
        """The family and the variant of each driver that the points need, by its path. An image brings its own."""
        needed = {(point.experiment.family, variant) for point in points for variant in ("", point.variant)}
        found = {self.drivers[family].variant(variant).path: (family, variant) for family, variant in sorted(needed)}
        return {} if self.options.container else found

    def build_of(self, point: Point) -> str:
        return self.drivers[point.experiment.family].build

    def pending(self, contents: Contents) -> list[Point]:
        """The points to measure."""
        return [point for point in self.points if self._needs_measuring(point, contents.outcome(point.id))]

    def _needs_measuring(self, point: Point, record: Record | None) -> bool:
        if record and record.is_failure:  # a larger budget is of use only as far as these machines can give it
            point = msgspec.structs.replace(point, budget=self.machines.budget_of(point))
        return needs_measuring(point, record, self.build_of(point), self.options.rerun, self.options.keep_stale)

    def can_estimate(self, point: Point) -> bool:
        """Whether all that its driver needs for that is in the cache already."""
        needed = [*map(downloads.folder_of, point.datasets), *map(programs.compiled_path, point.programs)]
        driver = self.drivers[point.experiment.family]
        return all(path.exists() for path in (needed if driver.container else [Path(driver.path), *needed]))

    def plan(self, points: list[Point], contents: Contents) -> Plan:
        return make_plan(points, self.drivers, self.profile, self.machines, contents)

    def cancel_jobs(self, patience: float = SECONDS_FOR_RESTART) -> int:
        return sum(queue.cancel_run(run, cluster, patience) for run, cluster in slurm_runs(self.store))

    def check_site(self) -> None:
        """Refuses a profile with which Slurm would take none of the sweep's jobs, before anything is built."""
        if not self.profile.uses_slurm:
            return
        if any(point.ranks > 1 for point in self.points):
            site.require_mpi_type(self.profile.srun_mpi)
        machines = self.machines
        one_of_each = {(each.threads, each.ranks, each.needs_gpu, each.oversubscribes): each for each in self.points}
        if shapes := [machines.shape_of(each) for each in one_of_each.values() if not lack_of_hardware(machines, each)]:
            submission.first_accepted(shapes, self.profile.sbatch, machines)

    def check_plan(self, plan: Plan) -> None:
        """Has Slurm judge the longest and the largest job of each shape."""
        if not self.profile.uses_slurm:
            return
        by_shape: dict[Shape, list[allocation.Request]] = defaultdict(list)
        for shape, tasks in plan.batches:
            request = allocation.request(tasks, shape, 1, self.machines, self.profile.sbatch)
            by_shape[shape].append(request)
        for requests in by_shape.values():
            longest, largest = max(requests, key=attrgetter("minutes")), max(requests, key=attrgetter("megabytes"))
            for request in dict.fromkeys((longest, largest)):
                submission.require_accepted(request, self.profile.sbatch, self.machines)

    def open(self) -> None:
        """Locks the store until this process ends, and clears away what an earlier run left."""
        self.check_site()
        self.store.lock()
        remember_families(self.store.directory)
        earlier = read_sweep_list([self.store.directory])  # now under the lock
        sweep_list = self._added_to(earlier)
        write_sweep_list(self.store.directory, sweep_list)
        tell_of_losses(earlier, sweep_list)
        tell_of_renamed_views(sweep_list)
        if count := self.cancel_jobs():  # they would measure what this run is about to plan
            print(f"Cancelled {plural(count, 'Slurm job')} left by an earlier run", file=sys.stderr)
        for folder in (runs_folder(self.store), job_logs(self.store), slurm_logs(self.store), self.store.attempts):
            shutil.rmtree(folder, ignore_errors=True)
        for folder in (self.store.points, self.store.logs):
            folder.mkdir(exist_ok=True)
