"""Keeps child processes from outliving their parents, even after kill -9."""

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
