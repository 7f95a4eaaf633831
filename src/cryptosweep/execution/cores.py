"""Two timed points never share a core: each leases its own, across all of a user's runs.

A lease is a lock on a file that is named after the core. drivers/harness/leases.cpp takes the same locks under srun.
"""

import contextlib
import fcntl
import functools
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from ..model.errors import BadInput
from ..model.quantities import plural
from . import cgroups
from .placement import best_cores, cost
from .topology import Core, read_cores


@functools.cache
def physical_cores() -> list[Core]:
    """Those that points may use. Under a CPU quota they are only as many as can be busy without being throttled."""
    cores, quota = read_cores(), cgroups.cpu_limit()
    return cores if quota >= len(cores) else best_cores(cores, 1, max(1, int(quota)))[0]


def parallel_points() -> int:
    """How many serial points can be timed at once: one on each core of the fastest kind."""
    tiers = [core.tier for core in physical_cores()]
    return tiers.count(min(tiers))


def lack_of_cores(count: int) -> str | None:
    if count > (quota := cgroups.cpu_limit()):
        return f"needs {plural(count, 'core')}, and the CPU quota allows {quota:g}; or say oversubscribe=true"
    if count > len(physical_cores()):
        return f"needs {plural(count, 'core')}, and was given {len(physical_cores())}"
    return None


def lease_folder() -> Path:
    # Not TMPDIR, which differs between jobs and shells and may be shared between machines.
    return Path(os.environ.get("CRYPTOSWEEP_LEASES") or f"/tmp/cryptosweep-cores-{os.getuid()}")


def _lock_file(stack: contextlib.ExitStack, name: str) -> IO[str]:
    folder = lease_folder()
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        return stack.enter_context((folder / name).open("a"))
    except OSError as error:
        raise BadInput(
            f"cannot lease cores in {folder}: {error.strerror}; set CRYPTOSWEEP_LEASES to a local folder of your own"
        ) from None


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _take(locks: dict[Core, IO[str]], ranks: int, threads: int, ideal: tuple[int, ...]) -> list[Core]:
    """Nothing, unless the free cores suit the point as well as an idle machine's would."""
    free = [core for core, lock in locks.items() if _try_lock(lock)]
    taken = []
    if len(free) >= ranks * threads and cost(placement := best_cores(free, ranks, threads)) <= ideal:
        taken = [core for own in placement for core in own]
    for core in set(free) - set(taken):  # holding some while waiting for others could deadlock
        fcntl.flock(locks[core], fcntl.LOCK_UN)
    return taken


@contextlib.contextmanager
def leased(count: int, on_waiting: Callable[[], None] | None = None, ranks: int = 1) -> Iterator[list[int]]:
    """Waits for `count` cores, which must be no more than there are. Gives their CPUs, rank after rank."""
    cores, threads = physical_cores(), count // ranks
    ideal = cost(best_cores(cores, ranks, threads))
    with contextlib.ExitStack() as stack:
        # One process at a time collects these cores, so that a wide point is not starved by narrow ones.
        queue = _lock_file(stack, f"queue-{cores[0].cpu}-{len(cores)}")
        # Whoever looks for free cores locks them all for a moment, and must not make them seem busy to another.
        choosing = _lock_file(stack, "choosing")
        locks = {core: _lock_file(stack, core.name) for core in cores}
        while True:
            if _try_lock(queue):
                fcntl.flock(choosing, fcntl.LOCK_EX)
                taken = _take(locks, ranks, threads, ideal)
                fcntl.flock(choosing, fcntl.LOCK_UN)
                if taken:
                    break
            if on_waiting:
                on_waiting()
                on_waiting = None
            time.sleep(0.01)
        fcntl.flock(queue, fcntl.LOCK_UN)
        yield [core.cpu for core in taken]


@contextlib.contextmanager
def gpus_leased(on_waiting: Callable[[], None] | None = None) -> Iterator[None]:
    """Every point starts at the first GPU that it sees, so without a scheduler they take turns."""
    with contextlib.ExitStack() as stack:
        lock = _lock_file(stack, "gpus")
        if on_waiting and not _try_lock(lock):
            on_waiting()
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
