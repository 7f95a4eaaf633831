import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from cluster import slurm_profile
from support import cryptosweep

from cryptosweep.doctor import machine
from cryptosweep.execution.machines import Machines
from cryptosweep.execution.mounts import Mount


def doctor(*words, **options):
    """Each subject's verdict and text."""
    lines = cryptosweep("doctor", "--wait", "10m", *words, **options).stdout.splitlines()
    return {line[9:23].strip(): (line[:8].strip(), line[24:]) for line in lines}


def verdicts(found, *subjects):
    return [found[subject][0] for subject in subjects]


def test_this_machine_passes_and_nothing_is_left_behind(drivers):
    found = doctor("--scratch", "/dev/shm")
    wide = "ok" if Machines.local().max_cores > 1 else "absent"
    assert verdicts(found, "glibc", "locks", "serial job", "threads job", "ranks job") == ["ok"] * 3 + [wide] * 2
    assert found["GPU job"][0] == ("ok" if Machines.local().has_gpu else "absent")
    assert found["scratch"][0] == "warning" and "count as a point's memory" in found["scratch"][1]
    assert os.listdir() == []


def test_a_store_that_cannot_be_written_is_named():
    Path("file").touch()
    assert "choose another --out" in doctor("--out", "file/store", status=1)["store"][1]


def test_a_machine_without_slurm_is_told_so():
    for program in ("bash", "which"):
        Path(program).symlink_to(shutil.which(program))
    found = doctor("--profile", "slurm", status=1, env={"PATH": f"{Path.cwd()}:{Path(sys.executable).parent}"})
    assert found["Slurm"] == ("FAILED", "sinfo is not on PATH; a Slurm profile is for a cluster's login node")


def test_an_older_glibc_fails():
    assert [machine.check_glibc(present, "2.28").verdict for present in ("2.9", "2.28", "2.100")] == [
        "FAILED",
        "ok",
        "ok",
    ]


@pytest.mark.parametrize(
    ("mount", "is_seen", "verdict"),
    [
        (Mount("nfs4", {"rw", "local_lock=none"}), True, "ok"),
        (Mount("nfs4", {"rw", "local_lock=none"}), False, "FAILED"),
        (Mount("nfs", {"rw", "nolock"}), True, "warning"),
        (Mount("lustre", {"localflock"}), True, "warning"),
    ],
)
def test_locks_that_other_machines_cannot_see_are_named(mount, is_seen, verdict):
    assert machine.check_locks(mount, is_seen).verdict == verdict


def test_a_missing_scratch_folder_fails():
    assert machine.check_scratch("absent").verdict == "FAILED"


@pytest.mark.full
def test_a_site_passes(site):
    first = site.last_job()
    found = doctor(*slurm_profile(qos="short"), prefix=site.prefix)
    assert (
        verdicts(found, "srun", "node's glibc", "node's locks", "serial job", "threads job", "ranks job") == ["ok"] * 6
    )
    assert found["GPU job"][0] == "absent"
    assert "2.00 min by the QOS short" in found["limits"][1]
    assert sorted(job["NumNodes"] for job in site.jobs_after(first)) == ["1", "1", "1", "2"]
    assert os.listdir() == ["site"]


@pytest.mark.full
def test_one_kinds_fault_hides_no_other(site):
    found = doctor(*slurm_profile({"srun_mpi": "pmi2"}), prefix=site.prefix, status=1)
    assert verdicts(found, "serial job", "threads job", "ranks job") == ["ok", "ok", "FAILED"]
    assert re.search("world size is 1.*mpi: site", found["ranks job"][1])


@pytest.mark.full
def test_a_busy_queue_is_not_taken_for_a_pass(site):
    with site.drained("n1,n2"):
        found = doctor(*slurm_profile(), "--wait", "45s", prefix=site.prefix, status=1)
    assert verdicts(found, "node", "serial job") == ["unknown", "unknown"]
    assert "PENDING" in found["node"][1]
    assert site.queue() == []
