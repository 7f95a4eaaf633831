"""What becomes of a run's jobs on a real Slurm with accounting, QOS and preemption."""

import re
from pathlib import Path

import pytest
from cluster import slurm_profile
from support import (
    NO_REPORT,
    HeldSweep,
    by_n,
    cryptosweep,
    is_running,
    records,
    snakemake,
    start,
    sweep_of,
    wait_for,
)

from cryptosweep.execution import allocation

full = pytest.mark.full


def notices():
    path = Path("results/local/logs/slurm/notices.log")
    return path.read_text() if path.exists() else ""


def finished(controller, status=0):
    output, _ = controller.communicate(timeout=400)
    assert controller.returncode == status, output
    return output


def test_a_cancelled_job_is_submitted_again(site):
    """The user's own default for squeue must not hide it."""
    sweep, prefix = HeldSweep(), [*site.prefix, "env", "SQUEUE_PARTITION=gpu"]
    controller = start("run", sweep.file, *slurm_profile(slurm_account="lab"), *NO_REPORT, prefix=prefix)
    (driver,) = sweep.wait_until_held()
    (number,) = site.queue()
    site.ask("scancel", number)
    wait_for(lambda: not is_running(driver))
    sweep.let_go()
    assert f"Slurm job {number} ended as CANCELLED" in finished(controller)
    wait_for(lambda: "CANCELLED by 0" in site.ask("sacct", "--parsable2", f"--jobs={number}"))
    sweep.assert_only_the_held_point_started_twice()
    assert site.job(by_n()[3]["provenance"]["slurm_job"])["Account"] == "lab"


@full
def test_preemption_uses_up_no_attempt_and_asks_for_no_more(site):
    sweep, first = HeldSweep(), site.last_job()
    controller = start("run", sweep.file, *slurm_profile(qos="scavenger"), *NO_REPORT, prefix=site.prefix)
    for times in range(1, allocation.ATTEMPTS + 1):
        sweep.wait_until_held(ranks=times)
        site.ask("srun", "--qos=urgent", "--exclusive", "--nodes=2", "--time=1", "true")
    sweep.let_go()
    assert "ended as PREEMPTED; its unfinished points are submitted again" in finished(controller)
    jobs = site.jobs_after(first)
    assert [job["JobState"] for job in jobs] == ["PREEMPTED"] * allocation.ATTEMPTS + ["COMPLETED"]
    assert {(job["TimeLimit"], job["MinMemoryNode"]) for job in jobs} == {("00:01:00", "428M")}
    assert [record["status"] for record in records()] == ["ok"] * 6


@full
def test_ranks_that_are_ended_at_the_start_of_a_grace_time_leave_no_failure(site):
    sweep, first = HeldSweep(ranks=2), site.last_job()
    controller = start("run", sweep.file, *slurm_profile(qos="graceful"), *NO_REPORT, prefix=site.prefix)
    sweep.wait_until_held(ranks=2)
    site.ask("srun", "--qos=urgent", "--exclusive", "--nodes=2", "--time=1", "true")
    sweep.let_go()
    assert "ended as PREEMPTED" in finished(controller)
    sweep.assert_only_the_held_point_started_twice(ranks=2)
    assert [job["TimeLimit"] for job in site.jobs_after(first)] == ["00:02:00"] * 2


@full
def test_a_run_inside_a_job_does_not_wait_for_that_job_to_make_room(site):
    inside = [*site.prefix, "salloc", "--quiet", "--qos=single", "--time=5"]
    profile = slurm_profile({"max_wait": 2}, qos="single")
    assert (
        "Slurm takes no job" in cryptosweep("run", sweep_of({}), *profile, *NO_REPORT, prefix=inside, status=1).stderr
    )
    cryptosweep("run", sweep_of({"ranks": 2}), *slurm_profile(), *NO_REPORT, prefix=inside)


@full
def test_jobs_wait_for_room_under_a_submit_limit(site):
    """A job of the user's own fills the one place for longer than four refusals take."""
    blocker = site.ask("sbatch", "--parsable", "--qos=single", "--output=/dev/null", "--wrap=sleep 300").strip()
    sweep = sweep_of({"n": 1}, {"threads": 2}, {"ranks": 2})
    controller = start("run", sweep, *slurm_profile({"max_wait": 5}, qos="single"), *NO_REPORT, prefix=site.prefix)
    wait_for(lambda: "QOSMaxSubmitJobPerUserLimit" in notices())
    site.ask("sleep", "10")
    site.ask("scancel", blocker)
    assert "3 points: 3 ok" in finished(controller)
    assert [job["TimeLimit"] for job in site.jobs_after(int(blocker))] == ["00:01:00"] * 3


@full
def test_a_controller_that_is_away_loses_nothing(site):
    """One job is running and about to call srun again, and another is still to be submitted."""
    diary, first = Path("diary").absolute(), site.last_job()
    held = {"n": 1, "ranks": 2, "diary": str(diary), "held_from": 1, "estimate": 5}
    sweep = sweep_of(held, {"n": 2, "ranks": 2}, {"n": 3})
    controller = start("run", sweep, *slurm_profile(qos="single"), *NO_REPORT, prefix=site.prefix)
    wait_for(diary.exists)
    with site.without_controller():
        Path(f"{diary}.go").touch()
        wait_for(lambda: "Unable to contact slurm controller" in notices())
        site.ask("sleep", "25")
    assert "3 points: 3 ok" in finished(controller)
    assert [job["JobState"] for job in site.jobs_after(first)] == ["COMPLETED"] * 2


@full
def test_a_controller_that_stays_away_ends_the_run(site):
    sweep = HeldSweep()
    controller = start("run", sweep.file, *slurm_profile({"max_wait": 5}), *NO_REPORT, prefix=site.prefix)
    sweep.wait_until_held()
    with site.without_controller():
        output = finished(controller, status=1)
    assert re.search(r"cryptosweep: Slurm does not answer: .*Unable to contact slurm controller.*max_wait", output)
    sweep.let_go()
    cryptosweep("run", sweep.file, *slurm_profile(), *NO_REPORT, prefix=site.prefix)
    assert len(records()) == 6


@full
@pytest.mark.parametrize("state", ["held", "suspended", "drained"])
def test_a_job_that_only_a_person_can_move_ends_the_run_in_time(site, state):
    sweep = HeldSweep()
    profile = slurm_profile({"max_wait": 4}, **{"slurm_extra": "'--hold'"} if state == "held" else {})
    with site.drained("n1,n2" if state == "drained" else "g1"):
        controller = start("run", sweep.file, *profile, *NO_REPORT, prefix=site.prefix)
        if state == "suspended":
            sweep.wait_until_held()
            site.ask("scontrol", "suspend", *site.queue())
        output = finished(controller, status=1)
    words = {"held": r"JobHeldUser\); `scontrol release`", "suspended": "SUSPENDED", "drained": "(DRAINED|NotAvail)"}
    assert re.search(f"cryptosweep: Slurm has a job .*{words[state]}.*max_wait", output)
    assert site.queue() == []


@full
def test_a_point_that_was_suspended_on_the_clock_is_measured_again(site):
    sweep = HeldSweep()
    controller = start("run", sweep.file, *slurm_profile(), *NO_REPORT, prefix=site.prefix)
    sweep.wait_until_held()
    (number,) = site.queue()
    site.ask("scontrol", "suspend", number)
    wait_for(lambda: "SUSPENDED" in notices())
    site.ask("scontrol", "resume", number)
    sweep.let_go()
    finished(controller)
    sweep.assert_only_the_held_point_started_twice()
    assert by_n()[3]["provenance"]["slurm_job"] == number


@full
def test_a_job_that_queues_behind_others_is_waited_for(site):
    with site.drained("n2"):
        blocker = site.ask("sbatch", "--parsable", "--exclusive", "--output=/dev/null", "--wrap=sleep 300").strip()
        controller = start("run", sweep_of({}), *slurm_profile({"max_wait": 1}), *NO_REPORT, prefix=site.prefix)
        wait_for(lambda: "Jobs are waiting in Slurm's queue" in notices())
        site.ask("sleep", "5")
        assert "1 Slurm job in the queue: 1 PENDING (" in cryptosweep("status", prefix=site.prefix).stdout
        site.ask("scancel", blocker)
        assert "1 point: 1 ok" in finished(controller)


@pytest.mark.parametrize("caller", ["run", pytest.param("snakemake", marks=full)])
def test_a_job_that_can_never_start_is_named_with_its_setting(site, caller):
    """The trial takes it, and Slurm would leave it pending for ever."""
    profile, first = slurm_profile(qos="small", slurm_extra="'--mem=2000'"), site.last_job()
    if caller == "run":
        output = cryptosweep("run", sweep_of({}), *profile, *NO_REPORT, prefix=site.prefix, status=1).stderr
    else:
        output = snakemake("--config", f"sweep={sweep_of({})}", *profile, prefix=site.prefix, status=1)
    assert re.search("Slurm will never start a job of .* 2000 MiB .*: QOSMaxMemoryPerJob; lower --budget", output)
    assert [job["JobState"] for job in site.jobs_after(first)] == ["CANCELLED"]


@full
def test_a_job_that_fails_before_its_points_shows_what_it_said(site, with_cgroups):
    sweep, profile = sweep_of({}), slurm_profile(slurm_extra="'--mem=20'")
    output = cryptosweep("run", sweep, *profile, *NO_REPORT, prefix=site.prefix, status=1).stderr
    assert re.search(r"cryptosweep: Slurm job \d+ ended as OUT_OF_MEMORY: Detected \d oom-kill.*; see \S+log", output)


@full
def test_the_last_attempt_keeps_to_the_longest_wall_time_of_the_qos(site):
    """The point would hang for its budget of ten minutes, and the QOS allows two."""
    sweep, profile, first = sweep_of({"fault": "hang"}, {"n": 1}), slurm_profile(qos="short"), site.last_job()
    controller = start("run", sweep, *profile, *NO_REPORT, prefix=site.prefix)
    for attempt in range(1, allocation.ATTEMPTS):
        jobs = wait_for(lambda attempt=attempt: site.jobs_after(first)[attempt - 1 :])
        site.ask("scancel", jobs[0]["JobId"])
    assert "1 timeout" in finished(controller, status=1)
    assert [job["TimeLimit"] for job in site.jobs_after(first)] == ["00:01:00"] + ["00:02:00"] * 3
    hung, other = by_n()[0], by_n()[1]
    assert hung["reason"] == "passed its budget of 75.0 s; the QOS short allows a job 2.00 min"
    assert other["status"] == "ok"
    assert "0 to measure" in cryptosweep("run", sweep, *profile, "--dry-run", prefix=site.prefix).stdout
    assert "1 to measure" in cryptosweep("run", sweep, *slurm_profile(), "--dry-run", prefix=site.prefix).stdout
