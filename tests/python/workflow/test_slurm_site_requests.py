"""What jobs ask for and get on a real Slurm with features, two threads a core, memory cgroups and dummy GPUs."""

import re
import sys

import pytest
from cluster import slurm_profile
from support import NO_REPORT, ROOT, by_n, cryptosweep, records, refusal, sweep_of

full = pytest.mark.full


def run_on(site, sweep, profile, *words, status=0):
    return cryptosweep("run", sweep, *profile, *words, *NO_REPORT, prefix=site.prefix, status=status)


def job_of(site, record):
    return site.job(record["provenance"]["slurm_job"])


def test_the_options_that_the_plugin_forbids_reach_a_job_of_whole_cores(site):
    """The cluster's configuration is found only through SLURM_CONF, which srun needs too."""
    extra = "'--qos=normal --constraint=new&ib --nodes=1 --mem=900 --clusters=local --comment=grant'"
    run_on(site, sweep_of({"n": 0, "threads": 2}, {"n": 1, "ranks": 2}), slurm_profile(slurm_extra=extra))
    for record in records():
        job = job_of(site, record)
        assert record["status"] == "ok"
        assert (job["QOS"], job["Features"], job["NodeList"], job["Comment"]) == ("normal", "new&ib", "n1", "grant")
        assert (job["MinMemoryNode"], job["NumCPUs"]) == ("900M", "4")
        # CPUs 2 and 3 are the second threads.
        assert sorted(cpu for rank in record["provenance"]["cores"] for cpu in rank["cpus"]) == [0, 1]


@full
def test_each_rank_has_whole_cores_for_its_threads(site):
    run_on(site, sweep_of({"ranks": 2, "threads": 2}), slurm_profile())
    (record,) = records()
    assert [(rank["node"], rank["cpus"]) for rank in record["provenance"]["cores"]] == [("n1", [0, 1]), ("n2", [0, 1])]


@pytest.mark.parametrize(
    ("resources", "config", "message"),
    [
        ({"qos": "nosuch"}, {}, "Invalid qos specification; set qos in the profile"),
        ({"slurm_extra": "'--account=nosuch'"}, {}, "Invalid account .*; set slurm_account in the profile"),
        ({"constraint": "ancient"}, {}, "constraint='ancient'; its features are ib, new, old"),
        ({"slurm_partition": "gpu"}, {}, "QOSMinGRES.*; only jobs with a GPU run there"),
        ({}, {"srun_mpi": "pmix_v9"}, "set srun_mpi under config in the profile to one of .*pmi2"),
        pytest.param({"gres": "'gpu:1'"}, {}, "node configuration is not available; check .*gres", marks=full),
        pytest.param({"slurm_extra": "'--reservation=no'"}, {}, "reservation is invalid; correct --res", marks=full),
        pytest.param(
            {"qos": "short", "slurm_extra": "'-t 5'"}, {}, "QOS short allows .*; lower its --time", marks=full
        ),
        pytest.param({"clusters": "far"}, {}, "No cluster 'far'.*; correct clusters", marks=full),
    ],
)
def test_a_dry_run_shows_slurms_refusal_and_the_setting_to_change(site, resources, config, message):
    profile = slurm_profile(config, **resources)
    assert re.search(message, refusal("run", sweep_of({"ranks": 2}), *profile, "--dry-run", prefix=site.prefix))


@pytest.mark.parametrize(
    ("resources", "config", "point", "reason"),
    [
        ({"qos": "short"}, {}, {"estimate": 100}, "with its start, and the QOS short allows a job 2.00 min"),
        ({}, {"max_time": "3m"}, {"estimate": 200}, "the profile allows a job 3.00 min"),
        ({"qos": "small"}, {}, {"threads": 2}, "the QOS small allows a job 1 core"),
        ({"qos": "shared"}, {}, {"threads": 2}, "the QOS shared allows a job 1 core"),
        ({"constraint": "old"}, {}, {"ranks": 3}, "the partition has 1 node of 2"),
    ],
)
def test_a_point_beyond_the_sites_limits_is_skipped(site, resources, config, point, reason):
    profile = slurm_profile(config, **resources)
    assert reason in cryptosweep("run", sweep_of(point), *profile, "--dry-run", prefix=site.prefix).stdout


def test_the_trial_has_the_shape_of_the_sweeps_jobs(site):
    words = (*slurm_profile(qos="wide"), "--dry-run")
    assert "1 to measure" in cryptosweep("run", sweep_of({"threads": 2}), *words, prefix=site.prefix).stdout
    assert "QOSMinCpuNotSatisfied" in refusal("run", sweep_of({}), *words, prefix=site.prefix)


@full
@pytest.mark.parametrize("resources", [{"slurm_partition": "whole"}, {"slurm_extra": "'--exclusive'"}])
def test_an_exclusive_job_asks_for_its_own_memory_and_not_for_that_of_every_cpu(site, resources):
    run_on(site, sweep_of({"n": 1}, {"n": 2, "ranks": 3}), slurm_profile(**resources))
    assert "mem=428M" in job_of(site, by_n()[1])["TRES"]
    assert f"mem={2 * 2 * 428}M" in job_of(site, by_n()[2])["TRES"]  # room for two ranks on each of two nodes


ASK_FOR_GPUS = """
import sys
from cryptosweep.execution import allocation
from cryptosweep.execution.machines import Shape
from cryptosweep.execution.slurm import options, site, submission

given = options.options_of({"slurm_partition": "gpu", "slurm_extra": sys.argv[2]}, {})
machines = site.machines_of(given)
request = allocation.request([], Shape(1, int(sys.argv[1]), gpu=True), 1, machines, given)
submission.require_accepted(request, given, machines)
print(submission.submit([*submission.sbatch_arguments(request, given, machines), "--hold"], "true"))
"""


@pytest.mark.parametrize(
    ("ranks", "extra", "expected"),
    [
        (1, "", ("TresPerNode", "gres:gpu:1")),
        (1, "--ntasks-per-node=2 --gres=gpu:dummy:2", ("TresPerNode", "gres:gpu:dummy:2")),
        (2, "--ntasks-per-node=2", ("TresPerTask", "gres:gpu:1")),
        (2, "--gres=gpu:dummy:1", ("TresPerTask", "gres:gpu:dummy:1")),
    ],
)
def test_a_partition_with_a_minimum_of_gpus_takes_the_trial_and_the_job(site, ranks, extra, expected):
    number = site.ask(
        "env", f"PYTHONPATH={ROOT / 'src'}", sys.executable, "-c", ASK_FOR_GPUS, str(ranks), extra
    ).strip()
    job = site.job(number)
    site.ask("scancel", number)
    assert (job[expected[0]].replace("gres/", "gres:"), job["NumTasks"]) == (expected[1], str(ranks))


@full
def test_a_gpu_point_reaches_its_driver_on_the_gpu_partition(site):
    from cryptosweep.toolchain import build

    build.ensure_driver("kpabe", "conda", "conda")  # the cluster has no network
    point = {"attributes": 2, "gadget_base": "auto", "repeats": 1, "backend": "cuda"}
    profile = slurm_profile(slurm_partition="gpu", slurm_extra="'--ntasks-per-node=2'")
    run_on(site, sweep_of(point, point | {"ranks": 2}, experiment="kpabe"), profile)
    assert len(records()) == 2
    for record in records():
        assert record["status"] == "ok" or "GPU" in record["reason"]
        assert f"gres/gpu={record['params']['ranks']}" in job_of(site, record)["TRES"]


@full
@pytest.mark.parametrize("ranks", [1, 2])
def test_a_rank_that_the_cgroup_kills_is_retried_with_more(site, with_cgroups, ranks):
    """Files in tmpfs that the point did not declare pass the limit, where the driver's own watch cannot see them."""
    first = site.last_job()
    sweep = sweep_of({"ranks": ranks, "streamed": 450})
    output = run_on(site, sweep, slurm_profile(), "--scratch", "/dev/shm").stderr
    assert "this job was granted too little memory for 1 point" in output
    assert [record["status"] for record in records()] == ["ok"]
    assert [
        f"mem={ranks * megabytes}M" in job["TRES"]
        for job, megabytes in zip(site.jobs_after(first), (428, 812), strict=True)
    ] == [True, True]


@full
def test_a_rank_that_no_job_can_hold_is_out_of_memory_in_slurms_words(site, with_cgroups):
    sweep, profile = sweep_of({"ranks": 2, "streamed": 450}), slurm_profile(slurm_extra="'--mem-per-cpu=400'")
    run_on(site, sweep, profile, "--scratch", "/dev/shm", status=1)
    (record,) = records()
    assert record["status"] == "out-of-memory"
    assert re.search("(Out Of Memory|oom-kill).*; its job allows 200 MiB", record["reason"])


@full
@pytest.mark.parametrize("known", [True, False])
def test_scratch_in_tmpfs_counts_as_memory(site, known):
    """A node's own TMPDIR is known only once a job has been there."""
    first, sweep = site.last_job(), sweep_of({"n": 1, "streamed": 450, "disk": 450}, {"n": 2, "disk": 9000})
    words, profile = (("--scratch", "/dev/shm"), slurm_profile()) if known else ((), slurm_profile(tmpdir="'/dev/shm'"))
    run_on(site, sweep, profile, *words)
    assert by_n()[1]["status"] == "ok"
    assert "its scratch files count, since --scratch is in memory" in by_n()[2]["reason"]
    jobs = site.jobs_after(first)
    assert [job["JobState"] for job in jobs] == ["FAILED"] * (not known) + ["COMPLETED"]
    assert int(jobs[-1]["MinMemoryNode"].rstrip("M")) > 428 + 450
