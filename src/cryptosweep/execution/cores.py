"""Two timed points never share a core: each leases its own, across all of a user's runs."""

import contextlib
import fcntl
import functools
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO


@functools.cache
def physical_cores() -> dict[int, str]:
    """One allowed CPU of each physical core, with a name that its hardware threads share."""
    cores: dict[str, int] = {}
    for cpu in sorted(os.sched_getaffinity(0)):
        siblings = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        cores.setdefault(siblings.read_text().strip() if siblings.exists() else str(cpu), cpu)
    return {cpu: name for name, cpu in cores.items()}


def _lock_file(stack: contextlib.ExitStack, name: str) -> IO[str]:
    # Not TMPDIR, which differs between jobs and shells and may be shared between machines.
    folder = Path(os.environ.get("CRYPTOSWEEP_LEASES") or f"/tmp/cryptosweep-cores-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    return stack.enter_context((folder / name).open("a"))


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextlib.contextmanager
def leased(count: int, on_waiting: Callable[[], None] | None = None) -> Iterator[list[int]]:
    """Waits for `count` cores, which must be no more than there are."""
    cores = physical_cores()
    with contextlib.ExitStack() as stack:
        # One process at a time collects these cores, so that a wide point is not starved by narrow ones.
        queue = _lock_file(stack, f"queue-{min(cores)}-{len(cores)}")
        locks = {cpu: _lock_file(stack, name) for cpu, name in cores.items()}
        while True:
            taken: list[int] = []
            if _try_lock(queue):
                for cpu, lock in locks.items():
                    if len(taken) < count and _try_lock(lock):
                        taken.append(cpu)
            if len(taken) == count:
                break
            for cpu in taken:  # holding some while waiting for others could deadlock
                fcntl.flock(locks[cpu], fcntl.LOCK_UN)
            if on_waiting:
                on_waiting()
                on_waiting = None
            time.sleep(0.01)
        fcntl.flock(queue, fcntl.LOCK_UN)
        yield taken
