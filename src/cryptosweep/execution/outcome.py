"""What became of a point, from its driver's output and exit status."""

import json
import re
import signal
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..model.errors import quoted
from ..model.point import Point
from ..model.record import Record
from ..processes import ending_of
from . import records

#: For a rank that the kernel killed, srun exits with a plain 1.
_SLURM_OUT_OF_MEMORY = re.compile(r"^.*(?:srun: error: .*Out Of Memory|Detected \d+ oom.kill).*", re.MULTILINE)
_SRUN_ERROR = re.compile(r"^srun: (?:error|fatal): .*", re.MULTILINE)


class Measurement(NamedTuple):
    record: Record
    log: str = ""  #: the command, the request and the driver's messages
    is_bad_input: bool = False  #: the driver refused the point, and its record says that it failed
    had_company: bool = False  #: other points held memory while it ran


def _no_constant(name: str) -> None:
    """NaN and Infinity are not JSON, and a record must be."""


def _results_in(output: bytes) -> Iterator[dict[str, Any]]:
    """A launcher or a library may print lines of its own. A result may also be all of the output, on several lines."""
    for text in dict.fromkeys([*output.splitlines(), output.strip()]):
        try:
            result = json.loads(text, parse_constant=_no_constant) if text.lstrip().startswith(b"{") else {}
        except (ValueError, RecursionError):
            continue
        if "status" in result:
            yield result


def outcome_of(record: Record, point: Point, status: int, output: bytes, errors: str, oom_kills: int) -> Measurement:
    """Each rank that fails prints a result; rank 0 alone prints a good one."""
    if status != 0 and (found := _SLURM_OUT_OF_MEMORY.search(errors)):
        return Measurement(replace(record, status="out-of-memory", reason=found[0][:300]))
    results = list(_results_in(output))
    for result in sorted(results, key=lambda each: each["status"] == "ok"):
        if result["status"] == "bad-input":
            return Measurement(records.with_result(record, point, result | {"status": "failed"}), is_bad_input=True)
        if result["status"] != "ok" or status == 0:
            return Measurement(records.with_result(record, point, result))
    killer = -status if status < 0 else status - 128
    if killer == signal.SIGKILL and oom_kills:
        return Measurement(replace(record, status="out-of-memory", reason="the kernel killed it for lack of memory"))
    if killer in signal.valid_signals():
        ending = ending_of(-killer)
        record = records.with_provenance(record, signal=killer)
    elif results:
        ending = f"exited with status {status} after a good result"
    elif status == 0 and output.strip():
        ending = f"printed {quoted(output.strip()[:100].decode(errors='replace'))}, and no JSON object with a status"
    else:
        ending = f"exited with status {status} and no result"
    last_line = errors.strip().splitlines()[-1:] if point.ranks == 1 else _SRUN_ERROR.findall(errors)[:1]
    reason = ": ".join([f"{'the driver' if point.ranks == 1 else 'an MPI rank'} {ending}", *last_line])
    return Measurement(replace(record, reason=reason[:300]))
