"""Opens a run: everything that happens before the Snakefile's first rule."""

import hashlib
import os
import secrets
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ..environments import ROOT, cache_directory
from . import build, container, files, records, slurm, targets
from .budget import Limits
from .driver import Driver
from .errors import BadInput
from .grid import expand, with_overrides
from .machines import Machines
from .plan import needs_measuring
from .points import Point, datasets_of, programs_of
from .profile import Profile, load_modules, read_profile
from .quantities import counted
from .store import Contents, Store, cpu_models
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


@dataclass(frozen=True)
class Sweep:
    points: list[Point]
    drivers: dict[str, Driver]


def machines_for(profile: Profile) -> Machines:
    return slurm.machines_of(profile) if profile.uses_slurm else Machines.local()


def read_sweep(wishes: Wishes) -> Sweep:
    """Changes nothing, so bad input leaves no trace."""
    entries = [entry for target in wishes.targets for entry in targets.entries_of(target, Path())]
    points = expand(with_overrides(entries, wishes.overrides), wishes.limits)
    families = sorted({point.experiment.family for point in points})
    load_modules(wishes.profile)
    on_gpu = machines_for(wishes.profile).gpu_families(points)
    if wishes.profile.uses_slurm:
        slurm.check_profile(wishes.profile)
    if wishes.image:
        return Sweep(points, container.drivers_in(wishes.image, families, on_gpu))
    mpi, cuda = wishes.profile.mpi, wishes.profile.cuda
    return Sweep(points, {family: Driver.on_host(family, mpi, cuda if family in on_gpu else "") for family in families})


def points_to_measure(wishes: Wishes, sweep: Sweep, contents: Contents) -> list[Point]:
    return [
        point
        for point in sweep.points
        if needs_measuring(
            point, contents.records.get(point.id), sweep.drivers[point.experiment.family].build, wishes.rerun
        )
    ]


def control_folder(store: Store) -> Path:
    """Snakemake works here and sees the store through links, so that the user's paths reach no shell."""
    return cache_directory() / "runs" / hashlib.sha256(bytes(store.directory.resolve())).hexdigest()[:16]


def _make_control_folder(work: Workspace) -> None:
    folder = control_folder(work.store)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "work").symlink_to(work.folder.resolve())
    (folder / "logs").symlink_to(work.store.logs.resolve())
    (folder / "project").symlink_to(ROOT)
    (folder / "Snakefile").write_text('config["opened"] = True\n\n\ninclude: "project/Snakefile"\n')


def _cancel_leftover_jobs(work: Workspace) -> None:
    """Jobs that outlived their controller would measure what this run is about to plan."""
    if work.may_have_jobs and (count := slurm.cancel_jobs(work.store.directory)):
        print(f"Cancelled {counted(count, 'Slurm job')} left by an earlier run", file=sys.stderr)


def open_run(wishes: Wishes, sweep: Sweep) -> Workspace:
    """Locks the store until this process ends."""
    store = wishes.store
    store.lock()
    work = Workspace(store)
    _cancel_leftover_jobs(work)
    contents = store.read_and_repair()

    points = points_to_measure(wishes, sweep, contents)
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
        protected=[each for each in again if contents.records.get(each, {}).get("status") == "ok"],
    )
    if not wishes.profile.uses_slurm and any(point.count("ranks") > 1 for point in points):
        build.mpi_program(wishes.profile.mpi, "mpiexec")

    shutil.rmtree(work.folder, ignore_errors=True)
    for folder in (work.folder / "progress", store.points, store.logs):
        folder.mkdir(parents=True, exist_ok=True)
    if wishes.profile.uses_slurm:
        (work.folder / "submits").touch()
    files.write_json(work.folder / "points.json", [point.to_json() for point in points])
    files.write_json(work.folder / "request.json", request.to_json())
    _make_control_folder(work)
    # Steps run in another folder.
    for name in ("CRYPTOSWEEP_CACHE", "CRYPTOSWEEP_FAMILIES"):
        if paths := os.environ.get(name):
            os.environ[name] = os.pathsep.join(
                os.path.abspath(os.path.expanduser(path)) for path in paths.split(os.pathsep) if path
            )
    return work


def open_from_config(config: dict[str, object], is_job: bool) -> Path:
    """For plain `snakemake --config sweep=... out=...`. Returns the folder to work in."""
    if unknown := config.keys() - {"sweep", "out", "profile"}:
        raise BadInput(f"unknown config key {min(unknown)!r}; choose from sweep, out, profile")
    profile = read_profile(str(config.get("profile", "local")))
    wishes = Wishes(
        [str(config.get("sweep", "quick"))], Store(Path(str(config.get("out", "results/local"))).absolute()), profile
    )
    if not is_job:
        open_run(wishes, read_sweep(wishes))
    return control_folder(wishes.store)
