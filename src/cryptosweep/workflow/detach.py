"""`run --detach`: the run goes on in its own state, and the terminal is let go once it is planned."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path


def fork_into_background() -> Callable[[Path], None]:
    """Returns, in the child, a function that frees the terminal and sends output to a log.

    Until then the parent waits, so that bad input and build errors still reach the user.
    """
    waiting, release = os.pipe()
    child = os.fork()
    if child != 0:
        os.close(release)
        signal.signal(signal.SIGINT, lambda *_: os.kill(child, signal.SIGINT))
        os._exit(0 if os.read(waiting, 1) else os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os.close(waiting)
    os.setsid()

    def let_go(log: Path) -> None:
        print(f"Running in the background as process {os.getpid()}; its output goes to {log}", flush=True)
        with log.open("a") as file, open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), sys.stdin.fileno())
            for stream in (sys.stdout, sys.stderr):
                os.dup2(file.fileno(), stream.fileno())
        os.write(release, b"!")

    return let_go
