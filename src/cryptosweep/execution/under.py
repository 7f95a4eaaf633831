"""Runs one point under a debugger or a profiler, which gets the terminal and all the time and memory that it wants."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..model.errors import BadInput
from ..model.point import Point
from ..model.record import Record
from ..processes import tied_to_this_process
from ..toolchain import build, sources
from ..toolchain.driver import Driver
from . import records
from .measure import Conditions, leased_for, reason_not_to_start, request_of
from .mpi import launcher
from .outcome import Measurement


class Tool(NamedTuple):
    name: str
    words: list[str]  #: what goes before the driver's command

    @classmethod
    def parse(cls, text: str) -> "Tool":
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise BadInput(f"--under: cannot split {text!r} into words: {str(error).lower()}") from None
        if not words:
            raise BadInput("--under needs a command, such as 'perf record -g'")
        if (program := shutil.which(words[0])) is None:
            raise BadInput(f"--under: there is no program {words[0]!r}; install it, or give its path")
        name = os.path.basename(program)
        # gdb and cuda-gdb would otherwise take the driver's first argument for a core file.
        if name.rpartition("-")[2] == "gdb" and not {"--args", "-args"} & set(words):
            words.append("--args")
        return cls(name, [program, *words[1:]])

    def driver(self, family: str, mpi: str, cuda: str) -> Driver:
        """Builds it with symbols. Its records name a build that no sweep has, so they are stale in any store."""
        path = build.ensure_driver(family, mpi, cuda, "symbols")
        return Driver(str(path), f"{sources.build_id(family)}-under-{self.name}", cuda=cuda)


def _run_in_terminal(command: list[str], environment: dict[str, str], cpus: list[int]) -> int:
    """The tool decides what Ctrl-C means. All that it prints goes to stderr, which leaves stdout to the record."""
    tie = tied_to_this_process(signal.SIGTERM)

    def in_child() -> None:
        tie()
        os.sched_setaffinity(0, cpus)

    earlier = signal.signal(signal.SIGINT, lambda *_: None)  # not SIG_IGN, which the tool would inherit
    try:
        return subprocess.call(command, stdout=sys.stderr, env=environment, preexec_fn=in_child)
    finally:
        signal.signal(signal.SIGINT, earlier)


def _outcome(record: Record, point: Point, tool: Tool, status: int, results: list[bytes]) -> Measurement:
    """The last result counts, since a debugger may run the driver again."""
    ending = f"{tool.name} " + (f"was killed by signal {-status}" if status < 0 else f"exited with status {status}")
    try:
        result = json.loads(results[-1])
    except (IndexError, ValueError):
        return Measurement(replace(record, reason=f"{ending}, and the driver gave no result"))
    if result["status"] == "bad-input":
        return Measurement(records.with_result(record, point, result | {"status": "failed"}), is_bad_input=True)
    record = records.with_result(record, point, result)
    if not record.is_ok:
        return Measurement(record)
    caveat = f"times are under {tool.name}, and are not the scheme's own"
    if status != 0:  # as when valgrind has found errors
        return Measurement(replace(record, status="failed", reason=f"{ending} after a right result; {caveat}"))
    return Measurement(replace(record, reason=caveat))


def measure_under(tool: Tool, record: Record, point: Point, driver: Driver, conditions: Conditions) -> Measurement:
    """Completes the point's new record. It leases its cores as any point does, so as not to disturb a sweep."""
    if reason := reason_not_to_start(point, conditions):
        return Measurement(records.skipped(record, reason))
    prefix, environment = launcher(point, conditions.profile, conditions.machines.cores_per_rank(point))
    with leased_for(point, conditions) as cpus, tempfile.TemporaryDirectory() as folder:
        # With no seconds to spare the sampler neither waits nor retakes, so a profile shows the scheme.
        request = request_of(point, conditions, cpus) | {"spare_seconds": 0}
        del request["memory"], request["leases"]  # no limit, and the host's best probe is neither read nor set
        request_file, result_file = Path(folder, "request.json"), Path(folder, "result.json")
        request_file.write_text(line := f"{json.dumps(request)}\n")
        result_file.touch()
        command = [*prefix, *tool.words, driver.path, "run", str(point.ranks), str(request_file), str(result_file)]
        start = time.monotonic()
        status = _run_in_terminal(command, environment, cpus)
        record = records.with_provenance(record, wall_seconds=round(time.monotonic() - start, 3))
        outcome = _outcome(record, point, tool, status, result_file.read_bytes().splitlines())
    return outcome._replace(log=f"{shlex.join(command)}\n{line}")
