"""Runs cryptosweep as a user does."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import ClassVar

import msgspec
import psutil
import pytest

from cryptosweep.model.record import Record

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = ROOT / "cryptosweep"
SNAKEMAKE = (Path(sys.executable).with_name("snakemake"), "-s", ROOT / "Snakefile")
#: Made by commit ef8f73c, the first release.
RELEASED = ROOT / "tests" / "fixtures" / "format1"
#: For tests that are not about the report, which takes longer than their points.
NO_REPORT = ("--", "--until", "collect", "--quiet", "all")


def cryptosweep(*words, status=0, prefix=(), env=None):
    command = [*prefix, LAUNCHER, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1500, env=os.environ | (env or {}))
    assert done.returncode == status, (done.stdout + done.stderr)[-5000:]
    return done


def refusal(*words, **options):
    done = cryptosweep(*words, status=2, **options)
    assert done.stderr.startswith("cryptosweep: "), done.stderr
    assert done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def start(*words, prefix=()):
    command = [*prefix, LAUNCHER, *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, process_group=0)


def snakemake(*words, status=0, prefix=(), snakefile=SNAKEMAKE[-1]):
    command = [*prefix, *SNAKEMAKE[:-1], snakefile, *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1500)
    assert done.returncode == status, (done.stdout + done.stderr)[-5000:]
    return done.stdout + done.stderr


def one(*words, **options):
    return json.loads(cryptosweep("one", *words, "--json", **options).stdout)


def sweep_of(*points, experiment="faulty", name="sweep.yaml", **top):
    Path(name).write_text(json.dumps({"experiments": [{"experiment": experiment, "points": points}], **top}))
    return name


def records(store="results/local"):
    """Reading them all also shows that none is half written."""
    return [json.loads(path.read_text()) for path in sorted(Path(store).glob("points/*/*.json"))]


def history(store="results/local"):
    """Loose or packed."""
    paths = sorted(Path(store).glob("history/**/*.json*"))
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def with_provenance(record, **facts):
    """As if it had been measured so."""
    from cryptosweep.store.integrity import sealed, to_json

    changed = record | {"provenance": record["provenance"] | facts}
    return json.loads(to_json(sealed(msgspec.convert(changed, Record))))


def rewrite_provenance(path, **facts):
    Path(path).write_text(json.dumps(with_provenance(json.loads(Path(path).read_text()), **facts)) + "\n")


def by_n(store="results/local"):
    return {record["params"]["n"]: record for record in records(store)}


def counts(store="results/local", **options):
    lines = cryptosweep("status", store, **options).stdout.splitlines()
    return {line.split()[0]: int(line.split()[1]) for line in lines if line.startswith("  ") and ":" not in line}


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def is_running(process_id):
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def sample(name):
    path = ROOT.parent / "shared" / "samples" / name
    if not path.exists():
        pytest.skip(f"the sample {name} is not beside the checkout")
    return path


class HeldSweep:
    """Six points in one batch. The fourth starts and then waits, until it is let go."""

    made: ClassVar[list] = []

    def __init__(self, **params):
        self.made.append(self)
        self.diary = Path("diary").absolute()
        self.diary.touch()
        listed = (0, 4, 2, 5, 3, 1)  # a grid is measured in a scattered order, which makes this one ascending
        self.file = sweep_of(*({"n": n, "diary": str(self.diary), "held_from": 3, **params} for n in listed))

    def starts(self):
        return [tuple(map(int, line.split())) for line in self.diary.read_text().splitlines()]

    def wait_until_held(self, ranks=1):
        """The process ids of the waiting point."""
        wait_for(lambda: sum(n == 3 for n, _ in self.starts()) >= ranks)
        return [process_id for n, process_id in self.starts() if n == 3]

    def let_go(self):
        Path(f"{self.diary}.go").touch()

    def assert_only_the_held_point_started_twice(self, store="results/local", ranks=1):
        assert sorted(n for n, _ in self.starts()) == sorted([0, 1, 2, 3, 3, 4, 5] * ranks)
        assert [record["status"] for record in records(store)] == ["ok"] * 6
