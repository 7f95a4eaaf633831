"""The record of one point. docs/results.md gives the format."""

import os
import socket
import subprocess
from datetime import UTC, datetime

from ..environments import ROOT
from .driver import Driver
from .families import Json
from .integrity import FORMAT, sealed
from .points import Point
from .security import Security
from .staleness import build_of


def current_commit() -> str | None:
    """None outside a checkout, as when installed as a package."""
    if not (ROOT / ".git").exists():
        return None
    command = ["git", "-C", str(ROOT), "describe", "--always", "--abbrev=12", "--dirty", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None


def new_record(point: Point, driver: Driver, commit: str | None, run: str | None) -> Json:
    """As it stands when the point starts."""
    return {
        "format": FORMAT,
        "id": point.id,
        "experiment": point.experiment.name,
        "params": point.params,
        "derived": {},
        "status": "failed",
        "reason": None,
        "output": None,
        "digests": {},
        "security": vars(Security(note=point.experiment.security_note)),
        "metrics": {},
        "series": {},
        "provenance": {
            "commit": commit,
            "build": build_of(point.experiment, point.given, driver.build),
            "container": driver.image_hash,
            "inputs": point.inputs,
            "budget": vars(point.budget),
            **dict.fromkeys(("compiler", "libraries", "cpu", "gpu", "backend", "threads", "ranks")),
            "host": socket.gethostname(),
            "slurm_job": os.environ.get("SLURM_JOB_ID"),
            "run": run,
            "started": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "wall_seconds": None,
        },
    }


def completed(record: Json, result: Json) -> Json:
    return sealed(record | result | {"provenance": record["provenance"] | result.get("provenance", {})})


def skipped(record: Json, reason: str) -> Json:
    return completed(record, {"status": "skipped", "reason": reason})
