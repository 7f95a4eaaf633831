"""Runs Slurm's commands, and tells a controller that is away from one that says no."""

import os
import re
import shutil
import subprocess
import time

from ...model.errors import BadInput, warn

_SECONDS_TO_ANSWER = 120
#: Enough for a controller to restart, or for its backup to take over.
SECONDS_FOR_RESTART = 300
NO_ANSWER = re.compile(
    "Unable to contact slurm controller|Socket timed out|Zero Bytes were transmitted|standby mode"
    "|temporarily (unavailable|unable)|Connection refused|Problem talking to the database|Protocol authentication error"
)
#: A user's defaults for these commands, such as SQUEUE_PARTITION, would hide jobs.
_FILTERS = ("SQUEUE_", "SCANCEL_", "SACCT_", "SINFO_", "SCONTROL_")
#: An object of Slurm's, by the names that it prints.
Fields = dict[str, str]


class SlurmError(BadInput):
    """Its text is Slurm's own."""


class Unreachable(SlurmError):
    """The same command may work later."""


def _run(command: list[str], script: str) -> str:
    if shutil.which(command[0]) is None:
        raise BadInput(f"{command[0]} is not on PATH; a Slurm profile is for a cluster's login node")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_FILTERS)}
    try:
        done = subprocess.run(
            command,
            input=script,
            env=environment,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            timeout=_SECONDS_TO_ANSWER,
        )
    except subprocess.TimeoutExpired:
        raise Unreachable(f"{command[0]} gave no answer in {_SECONDS_TO_ANSWER} s") from None
    if done.returncode == 0:
        return done.stdout or done.stderr  # older releases of srun print their lists there
    lines = [re.sub(rf"^{command[0]}: (error: )?", "", line) for line in (done.stderr or done.stdout).splitlines()]
    words = f"{command[0]}: {'; '.join(dict.fromkeys(filter(None, (line.strip(' .') for line in lines))))}"
    raise (Unreachable if NO_ANSWER.search(words) else SlurmError)(words)


def ask(program: str, *arguments: str, cluster: str = "", patience: float = 0, script: str = "") -> list[str]:
    """The lines of its output. A controller that is away is waited for, for `patience` seconds."""
    command = [program, *([f"--clusters={cluster}"] if cluster else []), *arguments]
    deadline, has_warned = time.monotonic() + patience, False
    while True:
        try:
            return _run(command, script).splitlines()
        except Unreachable as error:
            if time.monotonic() >= deadline:
                raise
            if not has_warned:
                warn(f"waiting for Slurm ({error})")
                has_warned = True
            time.sleep(2)


def seconds_of(text: str) -> int | None:
    """From minutes, minutes:seconds, hours:minutes:seconds or days-hours[:minutes[:seconds]]. None for UNLIMITED."""
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}", text):
        return None
    days, _, clock = text.rpartition("-")
    parts = list(map(int, clock.split(":")))
    units = (3600, 60, 1) if days or len(parts) == 3 else (60, 1)
    return int(days or 0) * 86400 + sum(part * unit for part, unit in zip(parts, units, strict=False))


def bytes_of(text: str) -> int | None:
    """From megabytes, or from a number with K, M, G, T or P. None for UNLIMITED."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?)([KMGTP]?)B?", text.upper())
    return int(float(found[1]) * 1024 ** ("KMGTP".index(found[2] or "M") + 1)) if found else None
