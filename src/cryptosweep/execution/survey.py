"""Finds out what a profile's machines have."""

import tempfile

from msgspec.structs import replace

from .machines import Limit, Machines
from .mounts import mount_of
from .profile import Profile


def is_scratch_memory(scratch: str | None) -> bool:
    """On this machine. Files in tmpfs are charged to the process that writes them."""
    return mount_of(scratch or tempfile.gettempdir()).is_memory


def machines_of(profile: Profile, scratch: str | None) -> Machines:
    if profile.uses_slurm:
        from .slurm import site  # here, because `one` must start quickly

        machines = site.machines_of(profile.sbatch)
    else:
        machines = Machines.unknown() if profile.is_remote else Machines.local()
    if profile.is_remote:
        stated = [Limit(seconds, "the profile") for seconds in (profile.max_time, profile.sbatch.seconds) if seconds]
        machines = replace(machines, limits=replace(machines.limits, seconds=min([machines.limits.seconds, *stated])))
    # A node's TMPDIR need not be like the login node's, so its job looks for itself.
    return replace(machines, scratch_is_memory=bool(scratch or not profile.is_remote) and is_scratch_memory(scratch))
