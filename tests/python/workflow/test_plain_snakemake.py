"""Snakemake by itself, and its ways of only looking."""

import subprocess
from pathlib import Path

from support import NO_REPORT, SNAKEMAKE, HeldSweep, cryptosweep, records, start, sweep_of


def snakemake(*words, status=0):
    done = subprocess.run([*SNAKEMAKE, *words], capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_plain_snakemake():
    snakemake("--config", "sweep=fife:table-4.3", "out=a store")
    assert [record["status"] for record in records("a store")] == ["ok"] * 3
    assert Path("a store/report/tables/fife-table-4.3.csv").exists()


def test_plain_snakemake_fails_when_a_point_failed():
    sweep = sweep_of({"n": 1}, {"n": 2, "fault": "wrong"})
    for already in (0, 2):
        printed = snakemake("--config", f"sweep={sweep}", "--until", "collect", status=1)
        assert f"1 ok, 1 wrong ({already} already stored)" in printed


def test_looking_makes_no_store():
    assert "plan" in snakemake("-n", "--config", f"sweep={sweep_of({})}")
    assert "plan" in cryptosweep("run", "sweep.yaml", "--", "-pn").stdout
    assert not Path("results").exists()


def test_looking_leaves_a_live_run_alone():
    def snapshot():
        return {path: path.read_bytes() for path in Path("results").rglob("*") if path.is_file()}

    sweep = HeldSweep()
    running = start("run", sweep.file, *NO_REPORT)
    sweep.wait_until_held()
    before = snapshot()
    for look in ("--dry-run", "--dag"):
        snakemake("--config", f"sweep={sweep.file}", look)
    cryptosweep("run", sweep.file, "--", "--summary")
    assert "in use by another run" in snakemake("--config", f"sweep={sweep.file}", status=1)
    assert snapshot() == before
    sweep.let_go()
    assert running.wait() == 0
