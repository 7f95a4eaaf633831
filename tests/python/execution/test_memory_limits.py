"""A local run under its own cgroup's limit, and with its scratch folder in memory."""

import json
import math
import tempfile
from pathlib import Path

import pytest
from support import NO_REPORT, by_n, cryptosweep, sweep_of

from cryptosweep.execution import cgroups
from cryptosweep.execution.mounts import mount_of


@pytest.fixture
def limited():
    """A prefix that runs a command in a new group of 500 MiB, below this process's own."""
    try:
        group = Path(tempfile.mkdtemp(prefix="test-", dir=cgroups.folders("memory")[0]))
    except (IndexError, OSError):
        pytest.skip("needs a memory cgroup that can be written to")
    try:
        limits = [path for name in ("memory.max", "memory.limit_in_bytes") if (path := group / name).exists()]
        if not limits:
            pytest.skip("needs the memory controller in this cgroup")
        limits[0].write_text("500M")
        yield ["sh", "-c", 'echo $$ >"$0" && exec "$@"', group / "cgroup.procs"]
    finally:
        group.rmdir()


def test_a_local_run_keeps_to_its_cgroup(drivers, limited):
    sweep = sweep_of({"n": 1, "disk": 600}, {"n": 2, "streamed": 600}, {"n": 3})
    command = ("run", sweep, "--scratch", "/dev/shm")
    cryptosweep(*command, *NO_REPORT, prefix=limited, status=1)
    declared, undeclared, small = (by_n()[n] for n in (1, 2, 3))
    assert declared["reason"].startswith("needs about 600 MiB of memory, and this run's cgroup allows 500 MiB")
    assert undeclared["status"] == "out-of-memory"
    assert undeclared["reason"] == "the kernel killed it for lack of memory; this run's cgroup allows 500 MiB"
    assert small["status"] == "ok"
    # Only a run that can give it more measures it again.
    assert "0 to measure" in cryptosweep(*command, "--dry-run", prefix=limited).stdout
    assert "2 to measure" in cryptosweep(*command, "--dry-run").stdout


def test_scratch_counts_against_the_memory_budget_only_in_tmpfs(drivers):
    if mount_of(".").is_memory:
        pytest.skip("needs a disk")
    point = ("one", "faulty", "disk=50", "--budget", "memory=40M", "--json", "--scratch")
    assert json.loads(cryptosweep(*point, ".").stdout)["status"] == "ok"
    assert (
        "the budget allows 40.0 MiB; its scratch files" in json.loads(cryptosweep(*point, "/dev/shm").stdout)["reason"]
    )


@pytest.mark.parametrize(
    ("group", "mount", "files"),
    [
        ("0::/jobs/7", "/ {} rw - cgroup2 none rw", {"jobs/7/memory.max": "max", "jobs/memory.max": "4096"}),
        ("0::/", "/ {} rw shared:4 - cgroup2 none rw", {"memory.max": "4096"}),
        ("4:memory:/pod/7\n0::/", "/pod {} rw - cgroup none rw,memory", {"7/memory.limit_in_bytes": "4096"}),
    ],
)
def test_the_least_limit_of_the_group_and_its_ancestors_holds(monkeypatch, tmp_path, group, mount, files):
    monkeypatch.setattr(cgroups, "_PROC", tmp_path)
    Path("cgroup").write_text(f"{group}\n")
    Path("mountinfo").write_text(f"30 20 0:26 {mount.format(tmp_path / 'groups')}\n")
    assert cgroups.memory_limit() == math.inf
    for name, text in files.items():
        Path("groups", name).parent.mkdir(parents=True, exist_ok=True)
        Path("groups", name).write_text(f"{text}\n")
    assert cgroups.memory_limit() == 4096
