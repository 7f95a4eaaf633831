"""Records and stores for tests that run no driver."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import msgspec
from support import with_provenance

from cryptosweep.cli.app import main
from cryptosweep.families import experiments
from cryptosweep.model.point import point_id
from cryptosweep.model.record import Record
from cryptosweep.toolchain.sources import build_id


def measured(**given):
    """As `one faulty --json` prints it, with made-up numbers."""
    given = {"n": 1, "rate": 1.0} | given
    record = {
        "id": point_id("faulty", given, {}),
        "experiment": "faulty",
        "params": experiments()["faulty"].defaults | given,
        "derived": {},
        "status": "ok",
        "reason": None,
        "output": "1",
        "digests": {},
        "security": {"bits": 128.0},
        "metrics": {
            "encrypt": {"value": 2.5e-05, "unit": "s", "basis": "measured", "samples": [3e-05, 2.5e-05, 1.25e-06]},
            "peak_memory": {"value": 10**7, "unit": "B", "basis": "measured"},
        },
        "provenance": {},
    }
    return with_provenance(record, build=build_id("faulty"), cpu="Alpha", started="2026-01-01T00:00:00.000+00:00")


def made(status, day, cpu="Alpha", build="b", **provenance):
    result = {"status": status, "reason": f"on day {day}", "metrics": {}} if status != "ok" else {}
    cpu = cpu if status in ("ok", "wrong") else None
    started = f"2026-01-{day:02}T00:00:00.000+00:00"
    return with_provenance(measured() | result, started=started, cpu=cpu, build=build, host=f"{cpu}-host", **provenance)


def sampled(quality, **given):
    """With all that a time of today's drivers has."""
    record = measured(**given)
    record["metrics"]["encrypt"] |= {"interval": [1e-06, 3e-05], "retaken": 3, "quality": quality, "first": 4e-05}
    record["metrics"]["encrypt"] |= {"cpu": 2e-05, "cycles": 7e4, "instructions": 9e4, "includes": ["storing"]}
    return with_provenance(record)


def typed(record):
    return msgspec.convert(record, Record)


def command(*words, status=0):
    """What it printed. It runs in this process, which is quicker than `support.cryptosweep`."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        outcome = main(list(words))
    assert outcome == status, printed.getvalue()
    return printed.getvalue()


def joined(folder, *stored):
    """As `cat` joins packs."""
    Path(folder, "points").mkdir(parents=True)
    Path(folder, "points/faulty.jsonl").write_text("".join(json.dumps(record) + "\n" for record in stored))
    return folder


def current(folder):
    paths = Path(folder).glob("points/**/*.json*")
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def same(first, second):
    first, second = (sorted(json.dumps(each, sort_keys=True) for each in side) for side in (first, second))
    return first == second


def everything_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
