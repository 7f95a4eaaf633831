"""Asks a driver for the estimates of points, and gives it a time limit for each."""

import json
import os
import selectors
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator
from typing import IO, Literal

import msgspec
from msgspec import Struct

from ..model.point import Estimate, Point
from ..model.quantities import format_duration
from ..processes import tied_to_this_process

#: Planning may run on a shared login node, so it gets only a share of what the point may take on a node of its own.
_SHARE_OF_BUDGET = 1 / 20
_MIN_SECONDS = 10


class NoEstimate(Struct, frozen=True):
    cause: Literal["refused", "skipped", "overdue", "failed"]
    reason: str


Answer = Estimate | NoEstimate


def planning_seconds(point: Point) -> float:
    """The longest that its driver may take to estimate it."""
    return min(max(point.budget.seconds * _SHARE_OF_BUDGET, _MIN_SECONDS), 2e6)  # beyond 2^31 ms a timeout overflows


def _lines(output: IO[bytes], limits: list[float]) -> Iterator[bytes | None]:
    """Each line as it comes, until the output ends. None, and no more, for one that is later than its limit."""
    unread = b""
    with selectors.DefaultSelector() as selector:
        selector.register(output, selectors.EVENT_READ)
        for limit in limits:
            deadline = time.monotonic() + limit
            while b"\n" not in unread:
                if not selector.select(deadline - time.monotonic()):
                    yield None
                    return
                if not (more := os.read(output.fileno(), 4096)):
                    return
                unread += more
            line, _, unread = unread.partition(b"\n")
            yield line


def _answer_in(line: bytes) -> Answer:
    try:
        answer = {"seconds": 0, "memory": 0, "disk": 0} | json.loads(line)
        if "error" in answer:
            return NoEstimate("refused", str(answer["error"]))
        if "skipped" in answer:
            return NoEstimate("skipped", str(answer["skipped"]))
        if "reason" in answer:
            return NoEstimate("failed", str(answer["reason"]))
        estimate = msgspec.convert(answer, Estimate)
        if len(answer) > 3 or not all(amount >= 0 for amount in answer.values()):
            raise ValueError
        return estimate
    except (ValueError, TypeError):
        return NoEstimate("failed", f"its answer is no estimate: {line[:200].decode(errors='replace')}")


def _answers_of_one_process(command: list[str], requests: list[str], limits: list[float]) -> Iterator[Answer]:
    """At least one. They end with the first point at which the driver hangs or fails."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write("".join(f"{request}\n" for request in requests).encode())
        given.seek(0)
        tie = tied_to_this_process()
        with subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE, stderr=errors, preexec_fn=tie) as process:
            assert process.stdout
            try:
                lines = _lines(process.stdout, limits)
                for limit in limits:
                    line = next(lines, b"")
                    if line is None:
                        late = f"needs more than {format_duration(limit)} to be planned"
                        yield NoEstimate("overdue", f"{late}; planning gets a twentieth of the seconds of --budget")
                        return
                    if not line:
                        errors.seek(0)
                        yield NoEstimate("failed", errors.read().decode(errors="replace").strip() or "it just ended")
                        return
                    answer = _answer_in(line)
                    yield answer
                    if isinstance(answer, NoEstimate) and answer.cause == "failed":
                        return
            finally:
                process.kill()


def answers_of(
    command: list[str], requests: list[str], limits: list[float], start_seconds: float = 0
) -> Generator[Answer, None, None]:
    """One for each request. A new process takes over after a point at which the driver hangs or fails."""
    done = 0
    while done < len(requests):
        own_limits = [limits[done] + start_seconds, *limits[done + 1 :]]
        for answer in _answers_of_one_process(command, requests[done:], own_limits):
            done += 1
            yield answer
