"""A running driver, which may hand its cores back between repeats and wait for its next turn."""

import contextlib
import os
import re
import select
import signal
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ..model.errors import quoted
from ..model.quantities import format_size
from ..model.record import Status

_GRACE_SECONDS = 5
_TURN_OVER = re.compile(rb'\{ *"turn" *: *"over" *\} *\r?\n\Z')
_MAX_OUTPUT_BYTES = 2**27
#: Of a driver's messages, the log gets the first and the last so many.
_MESSAGE_BYTES = 2**20
_MEMORY_CHECK_SECONDS = 0.2
_EXIT_CHECK_SECONDS = 1


@dataclass
class OverLimit(Exception):
    status: Status
    reason: str


def _resident_bytes(process: int) -> int:
    """With its descendants, since a driver may be a script that starts the real program."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_bytes().split()[1])
        children = b" ".join(path.read_bytes() for path in Path(f"/proc/{process}/task").glob("*/children"))
    except OSError:  # it has just ended
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(_resident_bytes(int(child)) for child in children.split())


class DriverProcess:
    def __init__(
        self, command: list[str], environment: dict[str, str], in_child: Callable[[], None], request: str, turns: bool
    ) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, preexec_fn=in_child, bufsize=0
        )
        assert self.process.stdin and self.process.stdout and self.process.stderr
        self.seconds = 0.0  #: of its own turns
        self.memory_limit: float | None = None  #: for a driver that does not keep to its budget by itself
        self._next_memory_check = 0.0
        self.output, self.errors = bytearray(), bytearray()
        self._stdin, self._unsent, self._takes_turns = self.process.stdin, memoryview(f"{request}\n".encode()), turns
        self._unread: dict[IO[bytes], bytearray] = {self.process.stdout: self.output, self.process.stderr: self.errors}

    def take_turn(self, budget: float) -> bool:
        """True once the driver has ended. Raises TimeoutExpired when its turns together pass `budget` seconds."""
        start = time.monotonic()
        deadline = start + budget - self.seconds
        try:
            while self._unread:
                self._exchange(deadline)
                self._check_limits()
                if self._takes_turns and (over := _TURN_OVER.search(self.output, max(0, len(self.output) - 64))):
                    del self.output[over.start() :]
                    self._unsent = memoryview(b"\n")
                    return False
            self._stdin.close()
            self.process.wait(max(0, deadline - time.monotonic()))
            return True
        finally:
            self.seconds += time.monotonic() - start

    def _check_limits(self) -> None:
        if len(self.errors) > 3 * _MESSAGE_BYTES:
            self.errors[_MESSAGE_BYTES:-_MESSAGE_BYTES] = b"\n...\n"
        if len(self.output) > _MAX_OUTPUT_BYTES:
            start = quoted(self.output[:100].decode(errors="replace"))
            self.output.clear()
            raise OverLimit("failed", f"the driver printed more than {format_size(_MAX_OUTPUT_BYTES)}, from {start} on")
        if self.memory_limit and time.monotonic() > self._next_memory_check:
            self._next_memory_check = time.monotonic() + _MEMORY_CHECK_SECONDS
            if _resident_bytes(self.process.pid) > self.memory_limit:
                raise OverLimit("out-of-memory", f"passed its memory limit of {format_size(self.memory_limit)}")

    def _exchange(self, deadline: float) -> None:
        if (left := deadline - time.monotonic()) <= 0:
            raise subprocess.TimeoutExpired(self.process.args, self.seconds)
        # A child that it left may hold its pipes open. Asking does not reap it, so its group's id is still its own.
        has_ended = os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
        if has_ended:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        left = 0 if has_ended else min(left, _MEMORY_CHECK_SECONDS if self.memory_limit else _EXIT_CHECK_SECONDS)
        readable, writable, _ = select.select(list(self._unread), [self._stdin] if self._unsent else [], [], left)
        for pipe in list(self._unread) if has_ended else readable:
            if pipe in readable and (chunk := pipe.read(2**16)):
                self._unread[pipe] += chunk
            else:
                del self._unread[pipe]
                pipe.close()
        if writable:
            try:
                self._unsent = self._unsent[self._stdin.write(self._unsent[: select.PIPE_BUF]) :]
            except BrokenPipeError:  # its status will say why
                self._unsent = memoryview(b"")
            if not self._unsent and not self._takes_turns:
                self._stdin.close()

    def stop(self) -> None:
        """With SIGTERM first, so that a launcher can end its ranks on other nodes."""
        if self.process.returncode is not None:
            return
        for how in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, how)
            self._unsent, self._takes_turns, self.memory_limit = memoryview(b""), False, None
            with contextlib.suppress(subprocess.TimeoutExpired, OverLimit):
                if self.take_turn(self.seconds + _GRACE_SECONDS):
                    return
