"""The points of a batch take turns, and each keeps its own budget and fate."""

import itertools
from pathlib import Path

import pytest
from support import NO_REPORT, by_n, cryptosweep, one, sweep_of

from cryptosweep.execution import allocation, turns
from cryptosweep.execution.batch import Batch, SavedPoint
from cryptosweep.execution.job import measure_batch
from cryptosweep.execution.machines import Machines, Node, Shape
from cryptosweep.execution.plan import Task, make_plan
from cryptosweep.execution.profile import Profile
from cryptosweep.execution.slurm.options import SbatchOptions
from cryptosweep.execution.survey import machines_of
from cryptosweep.families import experiment_named
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget
from cryptosweep.model.point import Estimate
from cryptosweep.store.contents import Contents
from cryptosweep.store.store import Store
from cryptosweep.toolchain.driver import Driver

CLUSTER = Machines([(Node(4, 2**36), 1)], are_remote=True)


def task(seconds=1, memory=2**20, **values):
    return Task(make_point(experiment_named("repeating"), values, Budget()), Estimate(seconds, memory, 0))


def run(*points, flags=(), status=0):
    diary = Path("diary").absolute()
    sweep = sweep_of(*({"diary": str(diary), **point} for point in points), experiment="repeating")
    cryptosweep("run", sweep, *flags, *NO_REPORT, status=status)
    return [tuple(map(int, line.split())) for line in diary.read_text().splitlines()]


@pytest.mark.parametrize("threads", [1, 2])
def test_no_point_has_its_next_repeat_before_the_others_have_had_theirs(drivers, threads):
    diary = run(*({"n": n, "repeats": 2 + n, "threads": threads, "oversubscribe": threads > 1} for n in range(3)))
    assert [repeat for _, repeat in diary] == [0, 0, 0, 1, 1, 1, 2, 2, 3]
    assert {n: len(record["metrics"]["encrypt"]["samples"]) for n, record in by_n().items()} == {0: 2, 1: 3, 2: 4}


def test_a_budget_counts_only_the_points_own_turns(drivers):
    run(
        {"n": 0},
        {"n": 1, "milliseconds": 1200},
        {"n": 2, "milliseconds": 1200},
        flags=["--budget", "seconds=2"],
        status=1,
    )
    records = by_n()
    assert [records[n]["status"] for n in range(3)] == ["ok", "timeout", "timeout"]
    assert records[0]["provenance"]["wall_seconds"] < 2 <= records[1]["provenance"]["wall_seconds"]


def test_a_point_that_is_killed_in_company_is_tried_alone_and_costs_no_other(drivers):
    diary = run({"n": 0, "killed_at": 1}, {"n": 1}, {"n": 2}, status=1)
    assert diary.count((0, 1)) == 2
    assert {n: record["status"] for n, record in by_n().items()} == {0: "failed", 1: "ok", 2: "ok"}
    assert all(len(by_n()[n]["metrics"]["encrypt"]["samples"]) == 5 for n in (1, 2))


@pytest.mark.parametrize(("attempt", "repeats"), [(1, [0, 0, 1, 1]), (2, [0, 1, 0, 1])])
def test_a_job_that_is_tried_again_finishes_one_point_after_another(drivers, attempt, repeats):
    diary, profile = Path("diary").absolute(), Profile()
    tasks = [task(n=n, repeats=2, diary=str(diary)) for n in range(2)]
    entries = [(SavedPoint.of(each.point), each.estimate) for each in tasks]
    driver, shape = Driver.on_host("faulty", "conda"), Shape(1, 1, False)
    batch = Batch("run", None, profile, {"faulty": driver}, None, [], machines_of(profile, None), shape, entries)
    assert [record.status for record in measure_batch(batch, Store(Path("store")), attempt, 1000)] == ["ok", "ok"]
    assert [int(line.split()[1]) for line in diary.read_text().splitlines()] == repeats


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_precision_that_is_out_of_reach_ends_within_the_budget(drivers, ranks):
    words = (
        "milliseconds=20",
        "precision=2%",
        f"ranks={ranks}",
        "oversubscribe=true",
        "--budget",
        f"seconds={4 * ranks}",
    )
    record = one("repeating", *words)
    assert record["status"] == "ok"
    assert len(record["metrics"]["encrypt"]["samples"]) > 5


def test_a_group_keeps_to_its_memory_its_time_and_one_kind_of_point():
    def sizes(tasks, *memory):
        return [len(group) for group in turns.groups(tasks, *memory)]

    assert sizes([task(n=n) for n in range(20)]) == [16, 4]
    assert sizes([task(memory=4e8)] * 3 + [task(memory=4e9), task()]) == [2, 1, 1, 1]
    assert sizes([task(memory=4e8)] * 2, 5e8) == [1, 1]
    assert sizes([task(seconds=50)] * 3) == [2, 1]
    assert sizes([task(precision=0.02)] * 2) == [1, 1]
    assert sizes([task(), task(ranks=2), task(ranks=2), task(threads=2), task(threads=2)]) == [1, 1, 1, 2]


def test_a_job_asks_for_the_memory_of_a_group_and_the_budget_of_a_precision():
    def request(*tasks):
        return allocation.request(list(tasks), Shape(1, 1, False), 1, CLUSTER, SbatchOptions())

    assert request(*[task(memory=2**28)] * 3).megabytes - request(task(memory=2**28)).megabytes == 2 * 1.5 * 256
    assert 60 * request(task()).minutes < Budget().seconds <= 60 * request(task(precision=0.02)).minutes


def test_the_order_of_measuring_does_not_follow_the_grid(drivers):
    points = [task(n=n).point for n in range(100)]
    made = make_plan(points, {"faulty": Driver.on_host("faulty", "conda")}, Profile("slurm"), CLUSTER, Contents())
    ((_, tasks),) = made.batches
    for group in itertools.islice(turns.groups(tasks), 6):
        assert {each.point.params["n"] // 25 for each in group} == {0, 1, 2, 3}
