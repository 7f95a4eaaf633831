"""Estimates that the store corrects, and planning's time limit. The records here are made up, and nothing is timed."""

import re
import sys
from pathlib import Path

import msgspec
import psutil
import pytest
from support import NO_REPORT, by_n, cryptosweep, sweep_of

from cryptosweep.execution import records
from cryptosweep.execution.machines import OVERHEAD_BYTES, OVERHEAD_SECONDS, JobLimits, Limit, Machines, Node
from cryptosweep.execution.plan import make_plan
from cryptosweep.execution.profile import Profile
from cryptosweep.execution.single import measure_one
from cryptosweep.families import experiment_named
from cryptosweep.inputs.points import make_point
from cryptosweep.model.budget import Budget
from cryptosweep.model.record import Metric
from cryptosweep.store.contents import Contents, Entry
from cryptosweep.toolchain import estimating
from cryptosweep.toolchain.driver import Driver
from cryptosweep.toolchain.environments import SetupError

pytestmark = pytest.mark.usefixtures("drivers")
MACHINES = Machines([(Node(4, 2**34), 3)], JobLimits(seconds=Limit(7200, "the partition")), are_remote=True)
MIB = 2**20


def point(experiment="faulty", budget=None, **values):
    return make_point(experiment_named(experiment), values, budget or Budget())


def took(measured, seconds, memory=16 * MIB, status="ok", day=1, **old_params):
    """A record of an earlier build."""
    record = records.new_record(measured, Driver("driver", "old"), None, None)
    record = records.with_provenance(record, wall_seconds=seconds, started=f"2026-01-{day:02}")
    metrics = {"peak_memory": Metric(memory, "B", "measured")} if status == "ok" else {}
    record = msgspec.structs.replace(record, status=status, metrics=metrics, params=record.params | old_params)
    return Entry.of(record, msgspec.json.encode(record), "points")


def plan(points, *entries):
    drivers = {each.experiment.family: Driver.on_host(each.experiment.family, "conda") for each in points}
    return make_plan(points, drivers, Profile(), MACHINES, Contents(entries))


def estimate(asked, *entries):
    made = plan([asked], *entries)
    assert not made.skipped
    return made.batches[0][1][0].estimate


def test_neighbours_scale_an_estimate_and_the_nearest_count_most():
    slow = [took(point(n=n, estimate=10), 30) for n in (10, 11, 12)]
    quick = [took(point(n=n, estimate=10), 5) for n in (10**6, 10**6 + 1, 10**6 + 2)]
    assert estimate(point(n=13, estimate=20), *slow, *quick).seconds == pytest.approx(60, rel=0.05)
    assert estimate(point(n=10**6 + 3, estimate=20), *slow, *quick).seconds == pytest.approx(10, rel=0.05)


def test_a_points_own_record_outranks_its_neighbours():
    others = [took(point(estimate=10, seed=seed), 100, 900 * MIB) for seed in range(2, 6)]
    found = estimate(point(estimate=10), took(point(estimate=10), 3, 200 * MIB), *others)
    assert (found.seconds, found.memory) == (3, 200 * MIB)


def test_a_driver_without_an_estimate_gets_its_neighbours_time_and_their_largest_memory():
    found = estimate(point(n=3, ranks=2), took(point(n=2, ranks=2), 40, 300 * MIB), took(point(n=4), 40, 500 * MIB))
    assert (found.seconds, found.memory) == pytest.approx((40, 2 * 500 * MIB))


@pytest.mark.parametrize(
    "entry",
    [
        lambda: took(point(estimate=0), 0.02),  # all start
        lambda: took(point(estimate=0), 50),  # no ratio
        lambda: took(point(estimate=100), 1, status="failed"),
        lambda: took(point(estimate=100, backend="cuda"), 1),
        lambda: took(point(estimate=100, precision=0.02), 540),
        lambda: took(point("ss"), 100),
    ],
)
def test_a_record_that_says_nothing_of_a_point_leaves_its_time_alone(entry):
    assert estimate(point(estimate=200), entry()).seconds == 200


def test_small_points_do_not_shrink_a_large_ones_memory():
    large = point("ore-basic", domain=10**9)
    assert estimate(large, took(point("ore-basic", domain=10), 0.02, 10 * MIB)) == estimate(large)


@pytest.mark.parametrize(("budget", "expected"), [(600, 600), (100, 100), (5000, 600.4)])
def test_a_timeout_is_a_lower_bound_that_stays_within_the_budget(budget, expected):
    timeout = took(point(estimate=5), 600.4, status="timeout", day=2)
    asked = point(estimate=5, budget=Budget(seconds=budget))
    assert estimate(asked, timeout).seconds == expected
    assert estimate(asked, timeout, took(asked, 2, day=1)).seconds == expected
    assert estimate(asked, timeout, took(asked, 2, day=3)).seconds == 2


def test_running_out_of_memory_is_a_lower_bound_too():
    failure = took(point(budget=Budget(memory=2**30)), 1, status="out-of-memory")
    assert estimate(point(), failure).memory == 2**30


@pytest.mark.parametrize("n", [0, 1], ids=["its own record", "a neighbour"])
def test_a_correction_never_skips_a_point_and_asks_for_no_more_than_there_is(n):
    wrong = took(point(n=n, estimate=10), 10**5, 2**40)
    found = estimate(point(estimate=10), wrong)
    assert (found.seconds, found.memory) == (Budget().seconds, Budget().memory)
    found = estimate(point(estimate=10, budget=Budget(10**6, 2**50)), wrong)
    assert (found.seconds, found.memory) == (7200 - OVERHEAD_SECONDS, 2**34 - OVERHEAD_BYTES)


def test_a_correction_lets_a_point_run_that_its_driver_would_skip():
    tenth = took(point(estimate=500), 50)
    assert estimate(point(estimate=1000), tenth).seconds == pytest.approx(100, rel=0.01)
    too_long = [point(estimate=10000)]
    assert plan(too_long, tenth).skipped == plan(too_long).skipped != []


def test_the_order_of_the_records_does_not_matter_even_where_only_some_are_searched():
    entries = [took(point(estimate=10, seed=seed, n=seed % 3), 1 + seed % 50) for seed in range(2, 2500)]
    points = [point(estimate=10, n=n) for n in range(5)]
    assert plan(points, *entries) == plan(points, *reversed(entries)) != plan(points)


@pytest.mark.parametrize(
    "old_params", [{"modulus": 8124}, {"gone": 1}, {"length": 0}, {"length": "long"}, {"cipher": "des"}, {"rekey": 2}]
)
def test_a_record_that_todays_driver_would_refuse_is_left_out(old_params):
    asked, good = point("ss", length=10**4), took(point("ss", length=9000), 20)
    assert estimate(asked, good, took(point("ss", length=9999), 500, **old_params)) == estimate(asked, good)
    assert estimate(asked, good).seconds > 15


def test_an_input_file_counts_by_its_contents_and_need_not_be_where_it_was():
    def bristol(name, gate, **values):
        Path(name).write_text(f"1 3\n2 1 1\n1 1\n\n2 1 0 1 2 {gate}\n")
        return point("ss", circuit="bristol", file=str(Path(name).absolute()), **values)

    moved, other = took(bristol("old.txt", "AND", seed=2), 30), took(bristol("other.txt", "XOR"), 500)
    for name in ("old.txt", "other.txt"):
        Path(name).unlink()
    assert estimate(bristol("new.txt", "AND"), moved, other).seconds == pytest.approx(30)


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(estimating, "_MIN_SECONDS", 0.5)
    yield Budget(seconds=1)
    assert not [each for each in psutil.Process().children() if "estimate" in each.cmdline()]


def test_a_point_that_hangs_in_planning_is_skipped_and_no_other_is_lost(short_limit):
    hanging = [point(fault="hang-planning", n=n, budget=short_limit) for n in (1, 2)]
    others = [point(n=n, estimate=n) for n in range(3)]
    made = plan([others[0], hanging[0], others[1], others[2], hanging[1]])
    assert [each for each, _ in made.skipped] == hanging
    assert all("more than 500 ms to be planned" in reason and "--budget" in reason for _, reason in made.skipped)
    tasks = [task for _, own in made.batches for task in own]
    assert {task.point.id: task.estimate.seconds for task in tasks} == {each.id: n for n, each in enumerate(others)}


def test_one_skips_a_point_that_hangs_in_planning(short_limit):
    record = measure_one(point(fault="hang-planning", budget=short_limit))
    assert record.status == "skipped"
    assert "to be planned" in record.reason


def test_a_stored_point_that_hangs_in_planning_does_not_stop_it(short_limit, monkeypatch):
    monkeypatch.setattr(estimating, "_SHARE_OF_BUDGET", 0.5 / Budget().seconds)
    asked = point(estimate=10, budget=Budget(seconds=10**5))
    assert estimate(asked, took(point(fault="hang-planning", estimate=10), 1)).seconds == 10


@pytest.mark.parametrize(("budget", "limit"), [(0.001, 10), (600, 30), (7200, 360)])
def test_planning_gets_a_twentieth_of_the_budget_and_at_least_ten_seconds(budget, limit):
    assert estimating.planning_seconds(point(budget=Budget(seconds=budget))) == pytest.approx(limit)


def test_a_crash_in_planning_names_its_point_and_spares_the_other_stored_ones():
    crashing = Path("driver").absolute()
    crashing.write_text(
        f"#!{sys.executable}\nimport sys\nfor line in sys.stdin:\n"
        "    if '13' in line: sys.exit('unlucky')\n"
        """    print('{"seconds": 1, "memory": 0, "disk": 0}', flush=True)\n"""
    )
    crashing.chmod(0o755)
    driver, points = Driver(str(crashing), "build"), [point(n=n) for n in (12, 13, 14)]
    with pytest.raises(SetupError, match="could not plan faulty n=13: unlucky"):
        driver.estimate(points)
    assert [each and each.seconds for each in driver.estimate_stored(points)] == [1, None, 1]


def test_a_run_and_a_dry_run_go_by_what_the_store_has_measured():
    cryptosweep("run", sweep_of({"n": 1, "estimate": 500}), *NO_REPORT)
    wider = sweep_of({"n": 1, "estimate": 500}, {"n": 2, "estimate": 700})
    assert "skipped         1" in cryptosweep("run", wider, "--dry-run", "--out", "empty").stdout
    assert "skipped         0" in cryptosweep("run", wider, "--dry-run").stdout
    cryptosweep("run", wider, *NO_REPORT)
    assert by_n()[2]["status"] == "ok"


def test_a_dry_run_gives_the_cost_of_each_experiment_with_the_costliest_first():
    Path("sweep.yaml").write_text(
        "experiments:\n"
        "  - {experiment: aes-rate}\n"
        "  - {experiment: faulty, points: [{estimate: 200}, {estimate: 400}, {estimate: 9000}]}\n"
        "  - {experiment: ore-basic, points: [{domain: 1e8}]}\n"
    )
    output = cryptosweep("run", "sweep.yaml", "--dry-run").stdout
    header, *rows = (re.split(r"  +", line.strip()) for line in output.split("each experiment\n")[1].splitlines())
    assert header == ["experiment", "points", "core time", "longest point", "largest memory"]
    assert [row[0] for row in rows] == ["faulty", "ore-basic", "aes-rate"]
    assert rows[0] == ["faulty", "2", "10.0 min", "6.67 min", "0 B"]
    assert f"largest memory  {rows[1][4]} (estimated)" in output
