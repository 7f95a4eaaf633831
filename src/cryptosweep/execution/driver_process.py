"""A running driver, which may hand its cores back between repeats and wait for its next turn."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable
from typing import IO

_GRACE_SECONDS = 5
_TURN_OVER = b'{"turn":"over"}\n'
#: Beyond 2^31 ms a timeout overflows.
_MAX_WAIT_SECONDS = 2e6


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
        self.output, self.errors = bytearray(), bytearray()
        self._stdin, self._unsent, self._takes_turns = self.process.stdin, memoryview(f"{request}\n".encode()), turns
        self._unread: dict[IO[bytes], bytearray] = {self.process.stdout: self.output, self.process.stderr: self.errors}

    def take_turn(self, budget: float) -> bool:
        """True once the driver has ended. Raises TimeoutExpired when its turns together pass `budget` seconds."""
        start = time.monotonic()
        deadline = start + min(budget - self.seconds, _MAX_WAIT_SECONDS)
        try:
            while self._unread:
                self._exchange(deadline)
                if self.output.endswith(_TURN_OVER):
                    del self.output[-len(_TURN_OVER) :]
                    self._unsent = memoryview(b"\n")
                    return False
            self._stdin.close()
            self.process.wait(max(0, deadline - time.monotonic()))
            return True
        finally:
            self.seconds += time.monotonic() - start

    def _exchange(self, deadline: float) -> None:
        if (left := deadline - time.monotonic()) <= 0:
            raise subprocess.TimeoutExpired(self.process.args, self.seconds)
        readable, writable, _ = select.select(list(self._unread), [self._stdin] if self._unsent else [], [], left)
        for pipe in readable:
            if chunk := pipe.read(2**16):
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
            self._unsent, self._takes_turns = memoryview(b""), False
            with contextlib.suppress(subprocess.TimeoutExpired):
                if self.take_turn(self.seconds + _GRACE_SECONDS):
                    return
