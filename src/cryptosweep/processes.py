"""Keeps child processes from outliving their parents, even after kill -9, and their parents from dying for them."""

import contextlib
import ctypes
import os
import signal
from collections.abc import Callable

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def die_with(parent: int, how: signal.Signals = signal.SIGKILL) -> None:
    _LIBC.prctl(_PR_SET_PDEATHSIG, int(how))
    if os.getppid() != parent:  # it died before the request took effect
        os._exit(1)


def tied_to_this_process(how: signal.Signals = signal.SIGKILL) -> Callable[[], None]:
    """For Popen's preexec_fn."""
    parent = os.getpid()
    return lambda: die_with(parent, how)


def offer_to_oom_killer() -> None:
    """Short of memory, the kernel then kills this process, even if what it holds is files in tmpfs."""
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")


def ending_of(status: int) -> str:
    """For a status as subprocess gives it."""
    return (
        f"was killed by signal {-status} ({signal.strsignal(-status)})"
        if status < 0
        else f"exited with status {status}"
    )


def cpu_model() -> str:
    """As drivers/harness/process.cpp names it. Virtual machines give whole generations one name, hence the numbers."""
    with open("/proc/cpuinfo") as lines:
        fields = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in [*lines][::-1])}
    if not fields.get("model name"):
        return f"CPU part {fields.get('CPU part', '')}"
    return f"{fields['model name']} (family {fields.get('cpu family', '')}, model {fields.get('model', '')})"
