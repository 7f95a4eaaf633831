"""States of a job that the rehearsal cluster cannot be made to show at will. Slurm's answers are made up."""

from pathlib import Path

import pytest

from cryptosweep.execution.allocation import Request
from cryptosweep.execution.machines import Shape
from cryptosweep.execution.slurm import commands, queue, submission, supervisor
from cryptosweep.execution.slurm.commands import Unreachable
from cryptosweep.execution.slurm.options import SbatchOptions
from cryptosweep.execution.slurm.supervisor import MAX_LOSSES, Job, Supervisor


class Slurm:
    """Takes every job, and shows the latest in `state`, or not at all."""

    def __init__(self):
        self.state, self.reason, self.accounted = "PENDING", "None", []
        self.partition = "main"
        self.submitted, self.cancelled, self.times_out = 0, [], False

    def ask(self, program, *arguments, **_):
        if program == "sbatch":
            self.submitted += 1
            if self.times_out:
                raise Unreachable("sbatch: Socket timed out on send/recv operation")
            return ["Your balance is 1200 hours", f"{self.submitted};far"]
        if program == "scancel":
            self.cancelled += arguments
        if program == "squeue" and self.submitted and self.state:
            return [f"{self.submitted}|{self.state}|1|{self.partition}|{self.reason}|ours"]
        return self.accounted if program == "sacct" else []


@pytest.fixture
def slurm(monkeypatch):
    made_up = Slurm()
    for module in (queue, submission):
        monkeypatch.setattr(module, "ask", made_up.ask)
    return made_up


def watch(max_wait=0, **fields):
    """Submits a job, and returns what polls it."""
    job = Job("ours", Request(Shape(1, 1, False), 1, 100), SbatchOptions(), [], "true", Path("logs"), **fields)
    watcher = Supervisor("", max_wait, lambda _: None)
    assert watcher.poll([job]) == [None]
    return lambda: watcher.poll([job])[0]


@pytest.mark.parametrize(
    ("accounted", "is_done", "verdict", "words"),
    [
        (["COMPLETED"], False, "done", ""),
        (["CANCELLED by 1000"], False, "retry", "ended as CANCELLED"),
        ([], True, "done", ""),
        ([], False, "retry", "on a file system that the nodes share"),
    ],
)
def test_a_job_that_the_controller_has_forgotten_ends(slurm, monkeypatch, accounted, is_done, verdict, words):
    monkeypatch.setattr(supervisor, "_SECONDS_TO_APPEAR", 0)
    poll = watch(is_done=lambda: is_done, is_last_attempt=False)
    slurm.state, slurm.accounted = None, accounted
    outcome = poll()
    assert outcome.verdict == verdict and words in outcome.words


@pytest.mark.parametrize(
    ("state", "reason"),
    [
        *(("COMPLETING", "None"), ("REQUEUE_HOLD", "None"), ("SPECIAL_EXIT", "None"), ("A_FUTURE_STATE", "None")),
        *(
            ("PENDING", "launch failed requeued held"),
            ("PENDING", "AssocGrpCPUMinutesLimit"),
            ("PENDING", "PartitionDown"),
        ),
    ],
)
def test_no_state_is_waited_for_without_end(slurm, state, reason):
    patient, impatient = watch(max_wait=3600), watch()
    slurm.state, slurm.reason = state, reason
    assert patient() is None
    outcome = impatient()
    assert outcome.verdict == "give up" and state in outcome.words
    assert slurm.cancelled == ["1"]


@pytest.mark.parametrize(
    "reason",
    [
        *("Priority", "Resources", "QOSMaxJobsPerUserLimit", "QOSMaxCpuPerUserLimit", "AssocGrpCPURunMinutesLimit"),
        "InvalidAccount",
        "ReqNodeNotAvail, Reserved for maintenance",
    ],
)
def test_a_job_that_waits_its_turn_is_left_to_wait(slurm, reason):
    poll = watch()
    slurm.reason = reason
    assert poll() is None


@pytest.mark.parametrize("reason", ["PartitionTimeLimit", "PartitionDown", "QOSMaxWallDurationPerJobLimit"])
def test_one_partitions_reason_does_not_end_the_wait_for_another(slurm, reason):
    poll = watch()
    slurm.reason, slurm.partition = reason, "main,brief"
    assert poll() is None
    slurm.partition = "brief"
    assert poll().verdict == "give up"


def test_a_new_job_may_take_a_while_to_show_and_a_done_one_to_go(slurm):
    done = []
    poll = watch(is_done=lambda: bool(done))
    slurm.state = None
    assert poll() is None
    slurm.state = "COMPLETING"
    done.append(True)
    assert poll().verdict == "done"


def test_a_submission_that_timed_out_but_was_taken_is_not_repeated(slurm):
    slurm.times_out = True
    poll = watch(max_wait=3600)
    assert poll() is None
    slurm.state = "COMPLETED"
    assert (poll().verdict, slurm.submitted) == ("done", 1)


def test_a_job_is_submitted_again_for_as_long_as_it_gets_on(slurm):
    left = [30]
    poll = watch(count_unfinished=lambda: left[0])
    for slurm.state in ["PREEMPTED", "TIMEOUT"] * MAX_LOSSES:
        left[0] -= 1
        assert poll() is None
    slurm.state = "PREEMPTED"
    *waits, outcome = (poll() for _ in range(MAX_LOSSES))
    assert not any(waits) and outcome.verdict == "give up" and "not preempted" in outcome.words


def test_what_a_job_said_last_is_shown_with_its_mend(slurm):
    poll = watch()
    Path("logs/1.log").write_text("python: /lib64/libc.so.6: version `GLIBC_2.28' not found\n")
    slurm.state = "FAILED"
    assert "`GLIBC_2.28' not found; the node's glibc is older" in poll().words


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("5", 300), ("5:30", 330), ("1:02:03", 3723), ("2-3", 183600), ("1-00:01", 86460), ("UNLIMITED", None)],
)
def test_each_of_slurms_forms_of_a_time_is_read(text, seconds):
    assert commands.seconds_of(text) == seconds
