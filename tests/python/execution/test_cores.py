"""Which cores a point gets, on made-up machines."""

import contextlib
import os
from pathlib import Path

import pytest

from cryptosweep.execution import cgroups, cores
from cryptosweep.execution.topology import read_cores
from cryptosweep.model.errors import BadInput

FREQUENCY = "cpufreq/cpuinfo_max_freq"
SIBLINGS = "topology/thread_siblings_list"
SOCKET = "topology/physical_package_id"


def sysfs(facts, **others):
    """`facts` has a list for each of a CPU's files, with an item for each CPU."""
    count = len(next(iter(facts.values())))
    each = {f"system/cpu/cpu{cpu}/{name}": value for name, values in facts.items() for cpu, value in enumerate(values)}
    return {"system/cpu/online": f"0-{count - 1}"} | each | others


#: Eight cores that alternate between the sockets, with CPUs n and n + 8 on one core. Each socket has two NUMA nodes.
TWO_SOCKETS = sysfs({SIBLINGS: [f"{n},{n + 8}" for n in range(8)] * 2, SOCKET: [0, 1] * 8}) | {
    "system/node/online": "0-3",
    **{f"system/node/node{node}/cpulist": ",".join(map(str, range(node, 16, 4))) for node in range(4)},
}
#: Two P cores with two threads each, one of them favoured, and four E cores with nearly their clock.
HYBRID_INTEL = sysfs(
    {SIBLINGS: ["0-1", "0-1", "2-3", "2-3", 4, 5, 6, 7], FREQUENCY: [5000, 5000, 5200, 5200, *[4600] * 4]}
) | {"cpu_core/cpus": "0-3"}
BIG_LITTLE = sysfs({"cpu_capacity": [280, 280, 280, 280, 720, 720, 1024, 997], FREQUENCY: [2000] * 8})
DENSE_AMD = sysfs({"cpu_capacity": [1024] * 4, FREQUENCY: [3300, 5100, 3300, 5100]})
FAVOURED = sysfs({FREQUENCY: [3500, 4000, 3500, 3500]})


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def make(files, allowed=None, cgroup=()):
        for name, text in {**files, **dict(cgroup)}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(f"{text}\n")
        allowed = allowed or range(int(files["system/cpu/online"].split("-")[1]) + 1)
        monkeypatch.setattr(cores, "read_cores", lambda: read_cores(allowed, tmp_path))
        monkeypatch.setattr(cgroups, "folders", lambda _: [tmp_path / "parent/own", tmp_path / "parent"])
        monkeypatch.setenv("CRYPTOSWEEP_LEASES", str(tmp_path / "leases"))
        cores.physical_cores.cache_clear()

    yield make
    cores.physical_cores.cache_clear()


class WouldWait(Exception):
    pass


def refuse_to_wait():
    raise WouldWait


@pytest.fixture
def hold():
    """Leases cores until the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda count, ranks=1: stack.enter_context(cores.leased(count, refuse_to_wait, ranks))


@pytest.mark.parametrize(
    ("files", "tiers", "parallel"),
    [
        (TWO_SOCKETS, dict.fromkeys(range(8), 0), 8),
        (HYBRID_INTEL, {0: 0, 2: 0, 4: 1, 5: 1, 6: 1, 7: 1}, 2),
        (BIG_LITTLE, {0: 2, 1: 2, 2: 2, 3: 2, 4: 1, 5: 1, 6: 0, 7: 0}, 2),
        (DENSE_AMD, {0: 1, 1: 0, 2: 1, 3: 0}, 2),
        (FAVOURED, dict.fromkeys(range(4), 0), 4),
        ({"system/cpu/online": "0-1"}, {0: 0, 1: 0}, 2),
    ],
)
def test_the_kinds_of_core_are_told_apart(machine, files, tiers, parallel):
    machine(files)
    assert {core.cpu: core.tier for core in cores.physical_cores()} == tiers
    assert cores.parallel_points() == parallel


@pytest.mark.parametrize(("files", "fast"), [(HYBRID_INTEL, [0, 2]), (BIG_LITTLE, [6, 7]), (DENSE_AMD, [1, 3])])
def test_a_point_waits_for_a_fast_core_rather_than_take_a_slow_one(machine, hold, files, fast):
    machine(files)
    assert hold(1) + hold(1) == fast
    with pytest.raises(WouldWait):
        hold(1)


def test_a_point_that_needs_slower_cores_has_all_the_fast_ones_too(machine, hold):
    machine(BIG_LITTLE)
    with cores.leased(1), pytest.raises(WouldWait):
        hold(3)
    assert hold(3) == [6, 7, 4]


@pytest.mark.parametrize(
    ("count", "ranks", "cpus"),
    [
        (2, 1, [0, 4]),
        (3, 1, [0, 4, 2]),
        (4, 4, [0, 4, 2, 6]),
        (5, 1, [0, 4, 2, 6, 1]),
        (6, 2, [0, 4, 2, 1, 5, 3]),
    ],
)
def test_a_point_and_each_of_its_ranks_span_as_little_as_they_can(machine, hold, count, ranks, cpus):
    machine(TWO_SOCKETS)
    assert hold(count, ranks) == cpus


def test_a_point_waits_rather_than_straddle_the_sockets(machine, hold):
    machine(TWO_SOCKETS)
    assert [{cpu % 2 for cpu in hold(3)} for _ in range(2)] == [{0}, {1}]
    with pytest.raises(WouldWait):
        hold(2)
    assert hold(1) + hold(1) == [6, 7]


def test_a_waiting_point_gets_its_core_when_that_is_given_back(machine):
    machine(HYBRID_INTEL)
    with contextlib.ExitStack() as first:
        first.enter_context(cores.leased(2))
        with cores.leased(1, on_waiting=first.close) as cpus:
            assert cpus == [0]


def test_only_allowed_cpus_are_used_and_sibling_threads_count_once(machine, hold):
    machine(TWO_SOCKETS, allowed={0, 8, 9, 3, 11})
    assert cores.lack_of_cores(4) == "needs 4 cores, and was given 3"
    assert hold(2) == [9, 3]
    machine(TWO_SOCKETS, allowed={1})
    with pytest.raises(WouldWait):  # for the core whose other thread is CPU 9
        hold(1)


def test_slow_cores_are_used_where_no_other_is_allowed(machine, hold):
    machine(HYBRID_INTEL, allowed={5, 6, 7})
    assert (cores.parallel_points(), hold(1)) == (3, [5])


@pytest.mark.parametrize(
    ("cgroup", "cpus"),
    [
        ({"parent/own/cpu.max": "250000 100000"}, [0, 4]),
        ({"parent/own/cpu.max": "max 100000", "parent/cpu.max": "150000 50000"}, [0, 4, 2]),
        ({"parent/own/cpu.cfs_quota_us": 100000, "parent/own/cpu.cfs_period_us": 100000}, [0]),
        ({"parent/own/cpu.cfs_quota_us": -1, "parent/own/cpu.cfs_period_us": 100000}, list(range(8))),
    ],
)
def test_no_more_cores_are_used_than_the_quota_pays_for(machine, cgroup, cpus):
    machine(TWO_SOCKETS, cgroup=cgroup)
    assert [core.cpu for core in cores.physical_cores()] == cpus
    assert cores.lack_of_cores(len(cpus)) is None


def test_nothing_is_timed_on_part_of_a_core(machine):
    machine(TWO_SOCKETS, cgroup={"parent/cpu.max": "50000 100000"})
    assert cores.lack_of_cores(1) == "needs 1 core, and the CPU quota allows 0.5; or say oversubscribe=true"
    assert cores.parallel_points() == 1


def test_points_take_turns_on_the_gpus():
    with cores.gpus_leased(refuse_to_wait), pytest.raises(WouldWait), cores.gpus_leased(refuse_to_wait):
        pass


def test_a_lease_folder_that_cannot_be_used_is_named(monkeypatch, hold):
    monkeypatch.setenv("CRYPTOSWEEP_LEASES", os.devnull)
    with pytest.raises(BadInput, match=r"cannot lease cores in /dev/null: .*set CRYPTOSWEEP_LEASES"):
        hold(1)
