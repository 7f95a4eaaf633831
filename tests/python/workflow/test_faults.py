"""No fault loses a finished point or leaves half a record."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from support import (
    LAUNCHER,
    NO_REPORT,
    HeldSweep,
    by_n,
    counts,
    cryptosweep,
    is_running,
    one,
    records,
    start,
    sweep_of,
    wait_for,
)

pytestmark = pytest.mark.usefixtures("drivers")


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("how", ["ctrl-c", "kill -9"])
def test_a_killed_controller_leaves_no_driver_and_the_same_command_finishes(how, ranks):
    sweep = HeldSweep(ranks=ranks, oversubscribe=True)
    command = ("run", sweep.file, *NO_REPORT)
    controller = start(*command)
    wait_for(lambda: any(n >= 3 for n, _ in sweep.starts()))
    if how == "ctrl-c":
        os.killpg(controller.pid, signal.SIGINT)
        assert controller.wait() == 1
        assert "Traceback" not in controller.stdout.read()
    else:
        controller.kill()
    wait_for(lambda: not any(is_running(process_id) for _, process_id in sweep.starts()), seconds=30)
    before = records()
    assert counts() == {"done": len(before), "running": 0, "waiting": 6 - len(before), "failed": 0, "skipped": 0}
    sweep.let_go()
    cryptosweep(*command)
    assert [record["status"] for record in records()] == ["ok"] * 6
    assert all(record in records() for record in before)
    for record in before:
        assert sum(n == record["params"]["n"] for n, _ in sweep.starts()) == ranks


def test_one_bad_driver_costs_one_point():
    sweep = sweep_of(
        {"n": 0},
        {"n": 1, "fault": "segfault"},
        {"n": 2, "fault": "hang"},
        {"n": 3, "megabytes": 300},
        {"n": 4, "fault": "wrong"},
        {"n": 5, "fault": "kill-rank", "ranks": 2, "oversubscribe": True},
        {"n": 6},
        budget={"seconds": 8, "memory": "200M"},
    )
    cryptosweep("run", sweep, *NO_REPORT, status=1)
    first = by_n()
    statuses = ["ok", "failed", "timeout", "out-of-memory", "wrong", "failed", "ok"]
    assert [first[n]["status"] for n in range(7)] == statuses
    assert "Segmentation fault" in first[1]["reason"]
    assert "an MPI rank was killed" in first[5]["reason"]
    assert all(first[n]["reason"] and not first[n]["metrics"] for n in range(1, 6))

    status = cryptosweep("status", status=1).stdout
    logs = [line.split(":", 1)[1].strip() for line in status.splitlines() if line.startswith("  log:")]
    assert len(logs) == status.count("one --like") == 5
    assert all(Path(log).stat().st_size for log in logs)
    assert one("--like", f"results/local/points/faulty/{first[1]['id']}.json", status=1)["reason"] == first[1]["reason"]

    cryptosweep("run", sweep, "--budget", "memory=1G", *NO_REPORT, status=1)
    second = by_n()
    assert second.pop(3)["status"] == "ok"
    assert second == {n: record for n, record in first.items() if n != 3}


def test_damaged_records_are_named_set_aside_and_measured_again():
    sweep = sweep_of(*({"n": n} for n in range(6)))
    cryptosweep("run", sweep, "--set", "n=0,1", *NO_REPORT)
    cryptosweep("pack")
    cryptosweep("run", sweep, *NO_REPORT)
    pack = Path("results/local/points/faulty.jsonl")
    kept_line = pack.read_text().splitlines()[1]
    pack.write_text(pack.read_text()[40:])
    cut, zeroed, gutted, whole = sorted(Path("results/local/points/faulty").iterdir())
    untouched = whole.read_text()
    cut.write_text(cut.read_text()[:100])
    zeroed.write_bytes(bytes(500))
    gutted.write_text(json.dumps(json.loads(gutted.read_text()) | {"metrics": {"encrypt": {}}}))

    named = [str(cut), str(zeroed), str(gutted), f"{pack}:1"]
    status = cryptosweep("status", status=1).stdout
    output = cryptosweep("run", sweep, *NO_REPORT).stderr
    assert all(name in output and name in status for name in named)
    assert len(list(Path("results/local/damaged").iterdir())) == 4
    assert (whole.read_text(), pack.read_text()) == (untouched, kept_line + "\n")
    assert counts()["done"] == 6


def on_a_small_disk(kilobytes, script):
    """Runs a shell script that sees a small file system at ./disk, and can enlarge it with `grow`."""
    Path("disk").mkdir()
    namespace = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size={kilobytes}k none disk"
    if subprocess.run([*namespace, mount], capture_output=True).returncode != 0:
        pytest.skip("cannot mount a small file system here")
    preamble = f"{mount}; grow() {{ mount -o remount,size=500m disk; }}; "
    preamble += f'run() {{ "$0" run "$@" {shlex.join(NO_REPORT)}; echo "exit $?"; }}'
    done = subprocess.run([*namespace, f"{preamble}; {script}", LAUNCHER], capture_output=True, text=True)
    return [line for line in done.stdout.splitlines() if line.startswith("exit")], done.stderr


def test_the_stores_disk_fills_up():
    sweep_of(*({"n": n} for n in range(60)))
    script = "run sweep.yaml --out disk/s; cp -r disk/s full; grow; run sweep.yaml --out disk/s; cp -r disk/s grown"
    exits, errors = on_a_small_disk(160, script)
    assert exits == ["exit 1", "exit 0"], errors
    assert "cryptosweep: " in errors
    assert "No space left" in errors
    assert 0 < len(records("full")) < len(records("grown")) == 60
    assert all(record in records("grown") for record in records("full"))
    assert not list(Path("full/points").rglob(".*"))


def test_the_scratch_disk_fills_up():
    sweep_of({"n": 0}, {"n": 1, "fault": "fill-disk"})
    Path("large.yaml").write_text("experiments: [{experiment: ss, grid: {length: 1000}}]")
    run = "run sweep.yaml large.yaml --scratch disk"
    exits, errors = on_a_small_disk(1000, f"{run}; cp -r results/local full; ls -A disk >left; grow; {run}")
    assert exits == ["exit 1", "exit 0"], errors
    reasons = {record["status"]: record["reason"] for record in records("full")}
    assert "No space left" in reasons["failed"]
    assert "of disk" in reasons["skipped"]
    assert Path("left").read_text() == ""
    assert [record["status"] for record in records()] == ["ok"] * 3
