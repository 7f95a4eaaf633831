"""The little that is asked of Slurm directly. Snakemake's executor plugin submits the jobs."""

import getpass
import hashlib
import math
import re
import shlex
import shutil
import subprocess
import time
from collections import Counter
from pathlib import Path

from .errors import BadInput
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
    wanted = set(profile.partition.split(","))
    chosen = [row for row in rows if (row[0].rstrip("*") in wanted if profile.partition else row[0].endswith("*"))]
    if not chosen:
        names = ", ".join(sorted({row[0].rstrip("*") for row in rows}))
        problem = (
            f"there is no partition {profile.partition!r}" if profile.partition else "there is no default partition"
        )
        raise BadInput(f"{problem}; set partition in the profile to one of {names}")
    nodes = {
        name: Node(int(cpus) // int(threads), int(megabytes) * 2**20, "gpu" in resources)
        for _, name, cpus, threads, megabytes, _, resources in chosen
    }
    return Machines(Counter(nodes.values()), max(_seconds(row[5]) for row in chosen), are_remote=True)


def check_profile(profile: Profile) -> None:
    """Has Slurm judge the partition, the account and the options now, and not once for every job."""
    site = {"partition": profile.partition, "account": profile.account}
    options = [f"--{name}={value}" for name, value in site.items() if value]
    _ask("sbatch", "--test-only", "--time=1", *options, *shlex.split(sbatch_options(profile)), "--wrap=true")


def job_prefix(store: Path) -> str:
    """In the name of all a store's jobs, so that they can be found after the controller has died."""
    return "cryptosweep-" + hashlib.sha256(bytes(store.resolve())).hexdigest()[:12]


def jobs_of(store: Path) -> list[str]:
    """Those that are queued, running or still ending."""
    lines = _ask("squeue", "--noheader", f"--user={getpass.getuser()}", "--format=%i %j")
    return [line.split()[0] for line in lines if f" {job_prefix(store)}_" in line]


def cancel_jobs(store: Path) -> int:
    """Returns how many there were, once none can write to the store any more."""
    cancelled: set[str] = set()
    deadline = time.monotonic() + _SECONDS_TO_CANCEL
    while jobs := jobs_of(store):
        if time.monotonic() > deadline:
            raise BadInput(f"Slurm jobs {', '.join(jobs)} are still ending; try again when they have")
        if fresh := set(jobs) - cancelled:
            subprocess.run(["scancel", *fresh], capture_output=True)  # one may have just ended
            cancelled |= fresh
        time.sleep(1)
    return len(cancelled)


def executor_arguments(profile: Profile, store: Path) -> list[str]:
    poll = str(math.ceil(profile.poll))
    has_accounting = (
        shutil.which("sacct")
        and subprocess.run(["sacct", "-n", "-X", "-S", "now"], capture_output=True).returncode == 0
    )
    return [
        *("--executor", "slurm", "--jobs", str(profile.jobs), "--latency-wait", "60"),
        *("--slurm-status-command", "sacct" if has_accounting else "squeue"),
        *("--slurm-init-seconds-before-status-checks", poll, "--seconds-between-status-checks", poll),
        *("--slurm-jobname-prefix", job_prefix(store), "--slurm-logdir", "logs/slurm"),
        "--slurm-no-requeue",  # a retry of ours asks only for what is unfinished
        *([] if profile.account else ["--slurm-no-account"]),
    ]


def sbatch_options(profile: Profile) -> str:
    # Without the first, two timed threads could be the two halves of one core.
    return shlex.join(["--threads-per-core=1", *(["--exclusive"] if profile.exclusive else []), *profile.sbatch])
