"""Opens a run: everything that happens before the Snakefile's first rule."""

import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from . import build, container, files, records, slurm, targets
from .budget import Limits
from .collect import require_room_for_store
from .contents import ANSWERED, Contents, cpu_models
from .control import make_control_folder
from .driver import Driver
from .families import Json
from .grid import expand, with_overrides
from .machines import Machines
from .outputs import require_own_report
from .plan import needs_measuring
from .points import Point, datasets_of, programs_of
from .profile import Profile, load_modules
from .quantities import plural, format_duration
from .staleness import is_stale
from .store import Store
from .workspace import Request, Workspace


@dataclass(frozen=True)
class Wishes:
    """What the user asked `run` for."""

    targets: list[str]
    store: Store
    profile: Profile
    overrides: list[str] = field(default_factory=list)
    limits: Limits = field(default_factory=dict)
    rerun: list[str] = field(default_factory=list)
    image: Path | None = None
    scratch: str | None = None
    mix_cpus: bool = False
    keep_stale: bool = False


@dataclass(frozen=True)
class Sweep:
    points: list[Point]
    drivers: dict[str, Driver]


@dataclass(frozen=True)
class Prepared:
    """A run that is worked out, and has not touched its store yet."""

    request: Request
    points: list[Point]  #: those to measure
    stale: list[Json]  #: their records from other builds


def machines_for(profile: Profile) -> Machines:
    return slurm.machines_of(profile) if profile.uses_slurm else Machines.local()


def read_sweep(wishes: Wishes) -> Sweep:
    """Changes nothing, so bad input leaves no trace."""
    entries = [entry for target in wishes.targets for entry in targets.entries_of(target, Path())]
    points = expand(with_overrides(entries, wishes.overrides), wishes.limits)
    require_room_for_store(wishes.store)
    require_own_report(wishes.store.directory / "report")
    families = sorted({point.experiment.family for point in points})
    load_modules(wishes.profile)
    on_gpu = machines_for(wishes.profile).gpu_families(points)
    if wishes.profile.uses_slurm:
        slurm.check_profile(wishes.profile)
    if wishes.image:
        return Sweep(points, container.drivers_in(wishes.image, families, on_gpu))
    mpi, cuda = wishes.profile.mpi, wishes.profile.cuda
    return Sweep(points, {family: Driver.on_host(family, mpi, cuda if family in on_gpu else "") for family in families})


def with_drivers_built(wishes: Wishes, sweep: Sweep, families: Iterable[str]) -> Sweep:
    """A build can find inputs that no scan does, and so change its id."""
    drivers = dict(sweep.drivers)
    for family in families if wishes.image is None else ():
        build.ensure_driver(family, wishes.profile.mpi, drivers[family].cuda)
        drivers[family] = Driver.on_host(family, wishes.profile.mpi, drivers[family].cuda)
    return Sweep(sweep.points, drivers)


def prepare_run(wishes: Wishes, sweep: Sweep, contents: Contents) -> Prepared:
    points, stale = [], []
    for point in sweep.points:
        record, today = contents.outcome(point.id), sweep.drivers[point.experiment.family].build
        if needs_measuring(point, record, today, wishes.rerun, wishes.keep_stale):
            points.append(point)
            if record and is_stale(record, today):
                stale.append(record)
    again = {point.id for point in points}
    staying = [record for point_id, record in contents.records.items() if point_id not in again]
    families = {point.experiment.family for point in points}
    request = Request(
        run=secrets.token_hex(6),
        profile=wishes.profile,
        drivers={family: driver for family, driver in sweep.drivers.items() if family in families},
        datasets=datasets_of(points),
        programs=programs_of(points),
        commit=records.current_commit(),
        scratch=wishes.scratch,
        items=targets.items_to_report(wishes.targets),
        cpu_models=[] if wishes.mix_cpus else sorted(cpu_models(staying)),
        protected=[each for each in again if contents.records.get(each, {}).get("status") in ANSWERED],
    )
    return Prepared(request, points, stale)


def time_taken(stored: list[Json]) -> str:
    """By these points, one after another, when they were last measured."""
    return format_duration(sum(record["provenance"].get("wall_seconds") or 0 for record in stored))


def announce_stale(prepared: Prepared) -> None:
    if prepared.stale:
        print(
            f"{plural(len(prepared.stale), 'stale point')} will be measured again, which took"
            f" {time_taken(prepared.stale)} last time. The history keeps the old records; --keep-stale leaves them",
            file=sys.stderr,
        )


def _cancel_leftover_jobs(work: Workspace) -> None:
    """Jobs that outlived their controller would measure what this run is about to plan."""
    if work.may_have_jobs and (count := slurm.cancel_jobs(work.store.directory)):
        print(f"Cancelled {plural(count, 'Slurm job')} left by an earlier run", file=sys.stderr)


def open_run(wishes: Wishes, prepare: Callable[[Contents], Prepared]) -> tuple[Workspace, Prepared]:
    """Locks the store until this process ends. `prepare` sees it once no earlier job can write to it."""
    store = wishes.store
    store.lock()
    work = Workspace(store)
    _cancel_leftover_jobs(work)
    prepared = prepare(store.read_and_repair())
    if not wishes.profile.uses_slurm and any(point.count("ranks") > 1 for point in prepared.points):
        build.mpi_program(wishes.profile.mpi, "mpiexec")

    shutil.rmtree(work.folder, ignore_errors=True)
    for folder in (work.folder / "progress", store.points, store.logs):
        folder.mkdir(parents=True, exist_ok=True)
    if wishes.profile.uses_slurm:
        (work.folder / "submits").touch()
    files.write_json(work.folder / "points.json", [point.to_json() for point in prepared.points])
    files.write_json(work.folder / "request.json", prepared.request.to_json())
    make_control_folder(work)
    # Steps run in another folder.
    for name in ("CRYPTOSWEEP_CACHE", "CRYPTOSWEEP_FAMILIES"):
        if paths := os.environ.get(name):
            os.environ[name] = os.pathsep.join(
                os.path.abspath(os.path.expanduser(path)) for path in paths.split(os.pathsep) if path
            )
    return work, prepared
