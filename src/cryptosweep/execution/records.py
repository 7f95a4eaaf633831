"""Makes a point's record from what its driver printed, or from the reason why it printed nothing."""

import os
import socket
import subprocess
from datetime import datetime, timezone
from typing import Any

import msgspec

from ..locations import IS_CHECKOUT, ROOT
from ..model.errors import BadInput
from ..model.experiment import level_in
from ..model.point import Point
from ..model.protocol import checked_result
from ..model.record import Provenance, Record
from ..model.security import Security
from ..processes import cpu_model
from ..store.staleness import build_of
from ..toolchain.driver import Driver


def current_commit() -> str | None:
    if not IS_CHECKOUT:
        return None
    # git distrusts a checkout that belongs to someone else, but this one's code is running already.
    command = ["git", "-c", f"safe.directory={ROOT}", "-C", str(ROOT)]
    command += ["describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None


def new_record(point: Point, driver: Driver, commit: str | None, run: str | None) -> Record:
    """As it stands when the point starts."""
    provenance = Provenance(
        commit=commit,
        build=build_of(point.experiment, point.given, driver.build),
        container=driver.image_hash,
        inputs=point.inputs,
        budget=point.budget,
        host=socket.gethostname(),
        slurm_job=os.environ.get("SLURM_JOB_ID"),
        run=run,
        started=datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
    )
    return Record(
        id=point.id,
        experiment=point.experiment.name,
        params=point.params,
        derived={},
        status="failed",
        reason=None,
        output=None,
        digests={},
        security=Security(note=point.experiment.security_note),
        metrics={},
        provenance=provenance,
    )


def with_result(record: Record, point: Point, answer: dict[str, Any]) -> Record:
    """`answer` is the driver's JSON: those of a record's fields that the driver knows."""
    fields = msgspec.to_builtins(record)
    try:
        result = checked_result(answer, point.experiment, level_in(point.given))
        provenance = fields["provenance"] | result.get("provenance", {})
        if result["status"] in ("ok", "wrong") and not provenance["cpu"]:
            provenance |= {"cpu": cpu_model(), "threads": point.threads, "ranks": point.ranks}
        if result["status"] != "ok" and not result.get("reason"):
            result["reason"] = "the driver gave no reason"
        return msgspec.convert(fields | result | {"provenance": provenance}, Record)
    except (BadInput, msgspec.ValidationError) as error:
        return msgspec.structs.replace(record, reason=f"the driver's result is not valid: {error}"[:500])


def with_provenance(record: Record, **facts: object) -> Record:
    return msgspec.structs.replace(record, provenance=msgspec.structs.replace(record.provenance, **facts))


def skipped(record: Record, reason: str) -> Record:
    return msgspec.structs.replace(record, status="skipped", reason=reason)
