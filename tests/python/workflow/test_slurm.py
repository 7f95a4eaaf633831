"""On a real two-node Slurm, through sbatch."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from cluster import slurm_profile
from support import (
    NO_REPORT,
    SNAKEMAKE,
    HeldSweep,
    by_n,
    counts,
    cryptosweep,
    is_running,
    one,
    records,
    refusal,
    rewrite_provenance,
    snakemake,
    start,
    sweep_of,
    wait_for,
)

from cryptosweep.locations import cache_directory

GVW = {"N": 210, "t": 14, "length": 1}


def test_a_point_across_two_nodes_has_the_digests_of_one_rank(cluster):
    sweep = sweep_of(GVW, GVW | {"ranks": 2}, GVW | {"threads": 2}, GVW | {"threads": 3}, experiment="gvw")
    store = "a store/$(touch owned) 'it\"s"
    profile = slurm_profile(slurm_extra="'--ntasks-per-node=1'")
    assert "jobs            3" in cryptosweep("run", sweep, *profile, "--dry-run", prefix=cluster.prefix).stdout
    cryptosweep("run", sweep, *profile, "--out", store, prefix=cluster.prefix)
    assert Path(store, "report/index.html").exists()
    assert not list(cache_directory().glob("runs/*/owned")) and not Path("owned").exists()
    stored = {(record["params"]["ranks"], record["params"]["threads"]): record for record in records(store)}
    assert "needs 3 cores" in stored.pop((1, 3))["reason"]
    for (ranks, threads), record in stored.items():
        assert record["digests"] == one("gvw", "N=210", "t=14", "length=1")["digests"]
        assert (record["provenance"]["ranks"], record["provenance"]["threads"]) == (ranks, threads)
        job = cluster.job(record["provenance"]["slurm_job"])
        assert (job["NumNodes"], job["NumTasks"], job["CPUs/Task"]) == (str(ranks), str(ranks), str(threads))
        assert job["TimeLimit"] == "00:01:00"
        assert job["MinMemoryCPU" if ranks > 1 else "MinMemoryNode"] == "428M"


def test_the_wrong_mpi_launcher_fails_and_says_why(cluster):
    cryptosweep(
        "run", sweep_of({"ranks": 2}), *slurm_profile({"srun_mpi": "pmi2"}), *NO_REPORT, prefix=cluster.prefix, status=1
    )
    assert "ranks=2 was asked for, but the MPI world size is 1" in records()[0]["reason"]


def test_a_wrong_partition_or_option_is_named(cluster):
    assert "one of main" in refusal("run", sweep_of({}), *slurm_profile(slurm_partition="mian"), prefix=cluster.prefix)
    message = refusal("run", "sweep.yaml", *slurm_profile(slurm_extra="--no-such-option"), prefix=cluster.prefix)
    assert "no-such-option" in message


def test_too_little_memory_is_retried_with_more_for_that_point_only(cluster):
    diary = str(Path("diary").absolute())
    sweep = sweep_of({"n": 0, "diary": diary}, {"n": 1, "diary": diary, "megabytes": 300}, {"n": 2, "diary": diary})
    cryptosweep("run", sweep, *slurm_profile(slurm_extra="'--exclusive'"), *NO_REPORT, prefix=cluster.prefix)
    assert [line.split()[0] for line in Path(diary).read_text().splitlines()] == ["0", "2", "1", "1"]
    first, second = (cluster.job(by_n()[n]["provenance"]["slurm_job"]) for n in (0, 1))
    assert (first["MinMemoryNode"], second["MinMemoryNode"]) == ("428M", "812M")
    assert first["OverSubscribe"] == "NO"


@pytest.mark.parametrize(
    "fault",
    [pytest.param("scancel", marks=pytest.mark.full), "node down", pytest.param("time limit", marks=pytest.mark.full)],
)
def test_a_job_that_slurm_ends_is_retried_for_its_unfinished_points(cluster, fault):
    sweep = HeldSweep()
    controller = start("run", sweep.file, *slurm_profile(), *NO_REPORT, prefix=cluster.prefix)
    (driver,) = sweep.wait_until_held()
    assert counts(prefix=cluster.prefix) == {"done": 3, "running": 1, "waiting": 2, "failed": 0, "skipped": 0}
    (number,) = cluster.queue()
    node = cluster.job(number)["NodeList"]
    try:
        if fault == "scancel":
            cluster.ask("scancel", number)
        elif fault == "node down":
            cluster.ask("scontrol", "update", f"nodename={node}", "state=down", "reason=test")
        else:
            cluster.ask("scontrol", "update", f"jobid={number}", "endtime=now+2")
        wait_for(lambda: not is_running(driver))
        sweep.let_go()
        assert controller.wait() == 0, controller.stdout.read()
    finally:
        if "down" in cluster.ask("sinfo", "--noheader", "--format=%T"):  # it may have come back by itself
            cluster.ask("scontrol", "update", f"nodename={node}", "state=resume")
    sweep.assert_only_the_held_point_started_twice()
    assert (
        cluster.job(number)["JobState"]
        == {"scancel": "CANCELLED", "node down": "NODE_FAIL", "time limit": "TIMEOUT"}[fault]
    )
    asks_for_more = cluster.job(by_n()[3]["provenance"]["slurm_job"])["TimeLimit"] > "00:01:00"
    assert asks_for_more == (fault != "node down")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_job_is_left_or_doubled_when_the_controller_dies(cluster, how):
    sweep = HeldSweep()
    command = ("run", sweep.file, *slurm_profile(), "--detach", *NO_REPORT)
    output = cryptosweep(*command, prefix=cluster.prefix).stdout
    controller = int(output.split("as process ")[1].split(";")[0])
    (driver,) = sweep.wait_until_held()
    os.kill(controller, how)
    wait_for(lambda: not is_running(controller))
    if how == signal.SIGKILL:
        cluster.ask(*SNAKEMAKE, "-n", "--config", f"sweep={sweep.file}", "--profile", "site")
        cryptosweep("run", sweep.file, *slurm_profile(), "--", "-n", prefix=cluster.prefix)
        assert is_running(driver)
        assert "1 Slurm job in the queue, without a controller" in cryptosweep("status", prefix=cluster.prefix).stdout
        assert "Cancelled 1 Slurm job" in cryptosweep(*command, prefix=cluster.prefix).stderr
    else:
        assert cluster.queue() == []
        cryptosweep(*command, prefix=cluster.prefix)
    assert not is_running(driver)
    sweep.let_go()
    wait_for(lambda: "6 points: 6 ok" in Path("results/local/logs/run.log").read_text())
    sweep.assert_only_the_held_point_started_twice()


def test_plain_snakemake_takes_the_same_profile_and_keeps_its_config(cluster):
    """Snakemake itself drops a profile's config when --config is given. With pmi2, the two ranks do not meet."""
    profile = slurm_profile({"srun_mpi": "pmi2", "genome": "for another workflow"})
    config = ("--config", f"sweep={sweep_of({'n': 1}, {'n': 2, 'ranks': 2})}", "out=a store")
    table = Path("a store/report/tables/experiment-faulty.csv")
    assert "1 ok, 1 failed" in snakemake(table, *profile, *config, prefix=cluster.prefix, status=1)
    assert "world size" in table.read_text()
    assert "the MPI world size is 1" in by_n("a store")[2]["reason"]
    assert all(record["provenance"]["slurm_job"] for record in records("a store"))


def test_a_profile_that_submits_with_a_command_of_its_own(cluster):
    """Its ranks come from a local mpiexec, which must not try to use the job around it."""
    submit = "sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}"
    profile = {"executor": "cluster-generic", "cluster-generic-submit-cmd": submit, "jobs": 2}
    Path("generic.yaml").write_text(json.dumps(profile | {"seconds-between-status-checks": 1}))
    cryptosweep("run", sweep_of({"ranks": 2}), "--profile", "generic.yaml", *NO_REPORT, prefix=cluster.prefix)
    (record,) = records()
    job = cluster.job(record["provenance"]["slurm_job"])
    assert (record["status"], job["CPUs/Task"], job["MinMemoryNode"]) == ("ok", "2", "856M")


def test_a_node_with_another_cpu_model_is_refused(cluster):
    cryptosweep("run", sweep_of({"n": 1}), *NO_REPORT)
    (path,) = Path("results/local/points").rglob("*.json")
    rewrite_provenance(path, cpu="Another")
    done = cryptosweep("run", sweep_of({"n": 2}), *slurm_profile(), prefix=cluster.prefix, status=2)
    assert "--mix-cpus" in done.stderr
    assert (len(records()), cluster.queue()) == (1, [])


@pytest.mark.full
def test_the_sites_own_mpi_from_a_module(cluster):
    """Debian's libopenmpi-dev and environment-modules play the site."""
    if not shutil.which("mpicc.openmpi") or not Path("/etc/profile.d/modules.sh").exists():
        pytest.skip("needs libopenmpi-dev and environment-modules")
    Path("modules").mkdir()
    Path("modules/mpi").write_text("#%Module\nprepend-path PATH /usr/bin\n")
    profile = slurm_profile({"mpi": "site", "modules": [str(Path("modules/mpi").absolute())]})
    cryptosweep("run", sweep_of({"ranks": 2}), *profile, *NO_REPORT, prefix=cluster.prefix)
    (record,) = records()
    assert record["output"] == "2"
    assert record["provenance"]["libraries"]["mpi"] != one("faulty", "ranks=2")["provenance"]["libraries"]["mpi"]
    assert "module load absent failed" in refusal(
        "run", "sweep.yaml", *slurm_profile({"modules": ["absent"]}), prefix=cluster.prefix
    )
