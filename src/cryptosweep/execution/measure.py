"""Runs one point in a process of its own, within its budget."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass

from . import cores
from .driver import Driver, input_folders, launcher
from .families import Json
from .files import file_hash
from .points import Point
from .processes import tied_to_this_process
from .profile import Profile
from .quantities import plural, format_size, format_duration

_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Conditions:
    profile: Profile
    cores_per_rank: int
    memory: float  #: the budget's, or less if that is all the job was granted
    disk: float  #: the estimate
    scratch: str | None = None
    keep: str | None = None
    on_waiting: Callable[[], None] | None = None


def _stop(process: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
    """Politely at first, so that a launcher can end its ranks on other nodes."""
    for how in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, how)
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=_GRACE_SECONDS)
    return b"", b""


def _result_of(status: int, output: bytes, errors: str, ranks: int) -> Json:
    """Each rank that fails prints a result; rank 0 alone prints a good one."""
    results = []
    for line in output.splitlines():
        with contextlib.suppress(ValueError):
            if isinstance(result := json.loads(line), dict) and "status" in result:
                results.append(result)
    for result in results:
        if result["status"] != "ok" or status == 0:
            return result
    killer = -status if status < 0 else status - 128
    if killer in signal.valid_signals():
        ending = f"was killed by signal {killer} ({signal.strsignal(killer)})"
    else:
        ending = f"exited with status {status} and no result"
    last_words = errors.strip().splitlines()[-1:] if ranks == 1 else []
    reason = ": ".join([f"{'the driver' if ranks == 1 else 'an MPI rank'} {ending}", *last_words])
    return {"status": "failed", "reason": reason[:300], "provenance": {"signal": killer if killer > 0 else None}}


def _obstacle(point: Point, conditions: Conditions, scratch: str) -> Json | None:
    """What only the machine itself can tell, just before the start."""
    for name, digest in point.inputs.items():
        path = str(point.for_driver[name])  # a compiled program is named by its hash, and so cannot change
        if not os.path.isfile(path) or (name not in point.compiled and file_hash(path) != digest):
            return {"status": "skipped", "reason": f"needs {path} as it was when the sweep was planned"}
    if not os.path.isdir(scratch):
        return {"status": "skipped", "reason": f"needs the scratch folder {scratch}"}
    needed = conditions.disk / (point.count("ranks") if conditions.profile.uses_slurm else 1)
    if needed > (free := shutil.disk_usage(scratch).free):
        reason = f"needs about {format_size(needed)} of disk, and {scratch} has {format_size(free)} free"
        return {"status": "skipped", "reason": reason + "; see --scratch"}
    if conditions.keep:
        is_same_disk = os.stat(conditions.keep).st_dev == os.stat(scratch).st_dev
        needed = conditions.disk * (2 if is_same_disk else 1)
        if needed > (free := shutil.disk_usage(conditions.keep).free):
            reason = (
                f"needs about {format_size(needed)} of disk, and {conditions.keep} has {format_size(free)} free"
            )
            return {"status": "skipped", "reason": reason + "; see --keep"}
    return None


def _run(point: Point, driver: Driver, conditions: Conditions, request: Json) -> tuple[Json, str]:
    ranks = point.count("ranks")
    prefix, environment = launcher(point, conditions.profile, conditions.cores_per_rank)
    visible = input_folders([point]) | {request["scratch"]}
    command = [*prefix, *driver.command(visible, point.needs_gpu), "run", str(ranks)]
    tie = tied_to_this_process(signal.SIGTERM)

    def in_child() -> None:
        tie()
        if request["cores"]:
            os.sched_setaffinity(0, request["cores"])

    start = time.monotonic()
    pipe = subprocess.PIPE
    process = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, process_group=0, preexec_fn=in_child
    )
    result: Json = {}
    try:
        # Beyond 2^31 ms a timeout overflows.
        output, errors = process.communicate(json.dumps(request).encode() + b"\n", min(point.budget.seconds, 2e6))
    except subprocess.TimeoutExpired:
        output, errors = _stop(process)
        result = {"status": "timeout", "reason": f"passed its budget of {format_duration(point.budget.seconds)}"}
    except BaseException:
        _stop(process)
        raise
    text = errors.decode(errors="replace")
    result = result or _result_of(process.returncode, output, text, ranks)
    result["provenance"] = result.get("provenance", {}) | {"wall_seconds": round(time.monotonic() - start, 3)}
    return result, f"{shlex.join(command)}\n{json.dumps(request)}\n\n{text}\n{result['status']}: {result['reason']}\n"


def measure(point: Point, driver: Driver, conditions: Conditions) -> tuple[Json, str]:
    """The driver's result, and a log for when it is not ok."""
    scratch = conditions.scratch or tempfile.gettempdir()
    if obstacle := _obstacle(point, conditions, scratch):
        return obstacle, ""
    request: Json = {"experiment": point.experiment.name, "params": point.for_driver, "scratch": scratch}
    request |= {"memory": int(conditions.memory), "keep": conditions.keep or "", "cores": []}
    if conditions.profile.uses_slurm and point.count("ranks") > 1:
        return _run(point, driver, conditions, request)  # srun places the ranks
    wanted, there = point.count("threads") * point.count("ranks"), len(cores.physical_cores())
    if wanted > there and not point.given.get("oversubscribe"):
        return {"status": "skipped", "reason": f"needs {plural(wanted, 'core')}, and was given {there}"}, ""
    with cores.leased(min(wanted, there), conditions.on_waiting) as leased:
        return _run(point, driver, conditions, request | {"cores": leased})
