"""The little that is asked of Slurm directly. Snakemake's executor plugin submits the jobs."""

import getpass
import math
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Collection

from ..model.errors import BadInput
from .machines import Machines, Node
from .profile import Profile

_SECONDS_TO_CANCEL = 180


def _ask(*command: str) -> list[str]:
    if shutil.which(command[0]) is None:
        raise BadInput(f"{command[0]} is not on PATH; a Slurm profile is for a cluster's login node")
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise BadInput(f"{command[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout.splitlines()


def _seconds(limit: str) -> float:
    """From [days-][hours:]minutes:seconds, or 'infinite'."""
    parts = re.split("[-:]", limit)
    if not all(part.isdigit() for part in parts):
        return math.inf
    return sum(int(part) * unit for part, unit in zip(reversed(parts), (1, 60, 3600, 86400), strict=False))


def machines_of(profile: Profile) -> Machines:
    rows = [line.split("|") for line in _ask("sinfo", "--all", "--noheader", "--Node", "--format=%P|%N|%c|%Z|%m|%l|%G")]
    if profile.partition:
        chosen = [row for row in rows if row[0].rstrip("*") in profile.partition.split(",")]
    else:
        chosen = [row for row in rows if profile.partition is None or row[0].endswith("*")]
    if not chosen:
        names = ", ".join(sorted({row[0].rstrip("*") for row in rows}))
        missing = f"partition {profile.partition!r}" if profile.partition else "default partition"
        raise BadInput(f"there is no {missing}; set slurm_partition in the profile to one of {names}")
    nodes = {
        name: Node(int(cpus) // int(threads), int(megabytes) * 2**20, "gpu" in resources)
        for _, name, cpus, threads, megabytes, _, resources in chosen
    }
    return Machines(Counter(nodes.values()), max(_seconds(row[5]) for row in chosen), are_remote=True)


def check_profile(profile: Profile) -> None:
    """Has Slurm judge the partition, the account and the options now, and not once for every job."""
    site = {"partition": profile.partition, "account": re.split(r"[,\s]", profile.account)[0]}
    options = [f"--{name}={value}" for name, value in site.items() if value]
    _ask("sbatch", "--test-only", "--time=1", *options, *profile.sbatch_options, "--wrap=true")


def has_accounting() -> bool:
    """The executor plugin takes an installed sacct for a working one, and then never sees a job end."""
    try:
        _ask("sacct", "--noheader", "--allocations", "--starttime=now")
    except BadInput:
        return False
    return True


def jobs_of(runs: Collection[str]) -> list[str]:
    """Those that are queued, running or still ending. A job's comment has its wildcards, and so its run."""
    lines = _ask("squeue", "--noheader", f"--user={getpass.getuser()}", "--format=%i %k")
    return [line.split()[0] for line in lines if any(run in line for run in runs)]


def cancel_jobs(runs: Collection[str]) -> int:
    """Returns how many there were, once none can write to the store any more."""
    cancelled: set[str] = set()
    deadline = time.monotonic() + _SECONDS_TO_CANCEL
    while jobs := jobs_of(runs):
        if time.monotonic() > deadline:
            raise BadInput(f"Slurm jobs {', '.join(jobs)} are still ending; try again when they have")
        if fresh := set(jobs) - cancelled:
            subprocess.run(["scancel", *fresh], capture_output=True)  # one may have just ended
            cancelled |= fresh
        time.sleep(1)
    return len(cancelled)
