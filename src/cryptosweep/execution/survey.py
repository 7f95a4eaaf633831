"""Finds out what a profile's machines have."""

import tempfile

from msgspec.structs import replace

from ..model.errors import BadInput
from ..model.quantities import format_duration
from ..processes import cpu_model
from .machines import Limit, Machines
from .mounts import mount_of
from .profile import Profile


def is_scratch_memory(scratch: str | None) -> bool:
    """On this machine. Files in tmpfs are charged to the process that writes them."""
    return mount_of(scratch or tempfile.gettempdir()).is_memory


def _machines_of_slurm(profile: Profile) -> Machines:
    from .slurm import advice, commands, site  # here, because `one` must start quickly

    try:
        machines = site.machines_of(profile.sbatch)
    except commands.SlurmError as error:
        raise BadInput(advice.with_advice(str(error))) from None
    if (seconds := profile.sbatch.seconds or 0) > machines.time_limit:
        allowed = f"{machines.limits.seconds.source} allows a job {format_duration(machines.time_limit)}"
        raise BadInput(f"the profile asks for {format_duration(seconds)}, and {allowed}; lower its --time or runtime")
    return machines


def machines_of(profile: Profile, scratch: str | None) -> Machines:
    if profile.uses_slurm:
        machines = _machines_of_slurm(profile)
    else:
        machines = Machines.unknown() if profile.is_remote else Machines.local()
    if profile.is_remote:
        stated = [Limit(seconds, "the profile") for seconds in (profile.max_time, profile.sbatch.seconds) if seconds]
        machines = replace(machines, limits=replace(machines.limits, seconds=min([machines.limits.seconds, *stated])))
    # A node's TMPDIR need not be like the login node's, so its job looks for itself.
    return replace(machines, scratch_is_memory=bool(scratch or not profile.is_remote) and is_scratch_memory(scratch))


def require_cpu_among(models: list[str]) -> None:
    """Times from two CPU models must not meet in one store by accident."""
    if (here := cpu_model()) not in models:
        raise BadInput(
            f"the store was measured on {' and '.join(models)}, and this is {here}; "
            "pass --mix-cpus if CPU models may mix, or choose another --out"
        )
