import pytest

from cryptosweep.execution import allocation, records
from cryptosweep.execution.machines import JobLimits, Limit, Machines, Node, Shape
from cryptosweep.execution.plan import Task, make_plan, needs_measuring
from cryptosweep.execution.profile import Profile
from cryptosweep.execution.slurm.options import SbatchOptions
from cryptosweep.families import experiment_named
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget
from cryptosweep.model.point import Estimate
from cryptosweep.store.contents import Contents
from cryptosweep.toolchain.driver import Driver

CLUSTER = Machines([(Node(4, 2**34), 3)], JobLimits(seconds=Limit(7200, "the partition")), are_remote=True)


def point(budget=None, **values):
    return make_point(experiment_named("faulty"), values, budget or Budget())


def plan(points, machines=CLUSTER, **profile):
    drivers = {"faulty": Driver.on_host("faulty", "conda")}
    return make_plan(points, drivers, Profile("slurm", **profile), machines, Contents())


def test_batches_hold_each_point_once_and_keep_to_the_profiles_time(drivers):
    points = [point(n=n, estimate=n % 7, threads=1 + n % 2) for n in range(10000)] + [point(estimate=500)]
    batches = plan(points, batch_time=400).batches
    assert sorted(task.point.id for _, tasks in batches for task in tasks) == sorted(each.id for each in points)
    assert len(batches) < 100
    assert all(task.estimate.seconds == task.point.params["estimate"] for _, tasks in batches for task in tasks)
    for shape, tasks in batches:
        assert len(tasks) == 1 or sum(task.seconds for task in tasks) <= 400
        assert {task.point.threads for task in tasks} == {shape.cores_per_rank}


@pytest.mark.parametrize(
    ("values", "need"),
    [
        ({"threads": 5}, "needs 5 cores for each of 1 rank"),
        ({"threads": 3, "ranks": 4}, "3 nodes of 4"),
        ({"backend": "cuda"}, "needs a GPU"),
        ({"estimate": 9000, "budget": Budget(seconds=1e5)}, "the partition allows"),
    ],
)
def test_what_the_partition_lacks_is_a_skip(drivers, values, need):
    ((_, reason),) = plan([point(**values)]).skipped
    assert need in reason


def test_what_fits_is_not_skipped(drivers):
    made = plan([point(threads=2, ranks=6), point(threads=9, oversubscribe=True)])
    assert sorted((shape.cores_per_rank, shape.ranks) for shape, _ in made.batches) == [(2, 6), (4, 1)]


def test_each_retry_asks_for_more_and_the_last_for_the_whole_budget():
    tasks = [Task(point(Budget(seconds=7200, memory=2**35)), Estimate(30, 2**28, 0))]
    batch = Shape(cores_per_rank=2, ranks=1, gpu=False)

    def request(attempt, machines):
        return allocation.request(tasks, batch, attempt, machines, SbatchOptions())

    large = Machines([(Node(4, 2**40), 1)], are_remote=True)
    requests = [request(attempt, large) for attempt in range(1, allocation.ATTEMPTS + 1)]
    minutes = [each.minutes for each in requests]
    memory = [large.memory_for_points(each.megabytes * 2**20, ranks=1) for each in requests]
    assert minutes == sorted(set(minutes))
    assert memory == sorted(set(memory))
    assert (minutes[0], minutes[-1]) == (2, 121)
    assert (memory[0], memory[-1]) == (1.5 * 2**28, 2**35)
    small = Machines([(Node(4, 2**31), 1)], JobLimits(seconds=Limit(3600, "the partition")), are_remote=True)
    assert request(allocation.ATTEMPTS, small) == (batch, 60, 2048)


@pytest.mark.parametrize(
    ("status", "built", "seconds", "rerun", "expected"),
    [
        ("ok", "new", 9000, [], False),
        ("ok", "old", 600, [], True),
        ("wrong", "old", 600, [], True),
        ("ok", "old", 600, ["stale"], True),
        ("ok", "new", 600, ["stale", "failed"], False),
        ("ok", "new", 600, ["all"], True),
        ("skipped", "new", 600, [], True),
        ("wrong", "new", 9000, [], False),
        ("wrong", "new", 600, ["failed"], True),
        ("timeout", "new", 600, [], False),
        ("timeout", "new", 601, [], True),
        ("out-of-memory", "new", 601, [], False),
    ],
)
def test_what_is_measured_again(status, built, seconds, rerun, expected):
    new = records.new_record(point(), Driver("driver", built), None, None)
    record = records.with_result(new, point(), {"status": status})
    assert needs_measuring(point(Budget(seconds=seconds)), record, "new", rerun, keep_stale=False) is expected


def test_a_result_that_is_no_record_fails_its_point():
    new = records.new_record(point(), Driver("driver", "build"), None, None)
    record = records.with_result(new, point(), {"status": "ok", "metrics": {"encrypt": {"value": None}}})
    assert (record.status, record.metrics) == ("failed", {})
    assert "not valid" in record.reason
