"""The cores that real ranks run on, and what the record says of them."""

import json
import os
import socket
import subprocess

import msgspec
import pytest
from cluster import srun_of_two_ranks
from support import HeldSweep, one, start, with_provenance

from cryptosweep.execution import cores
from cryptosweep.execution.topology import read_cores
from cryptosweep.model.record import Record
from cryptosweep.report.record_pages import lines_of_cores
from cryptosweep.store.integrity import parse_record, sealed
from cryptosweep.toolchain import build

pytestmark = [
    pytest.mark.usefixtures("drivers"),
    pytest.mark.skipif(cores.parallel_points() < 2, reason="needs two cores"),
]


def test_the_record_names_the_cpu_that_each_rank_ran_on():
    sweep = HeldSweep()
    point = start("one", "faulty", "n=3", "held_from=3", f"diary={sweep.diary}", "ranks=2", "--json")
    masks = sorted(list(os.sched_getaffinity(rank)) for rank in sweep.wait_until_held(ranks=2))
    sweep.let_go()
    ranks = json.loads(point.communicate()[0].splitlines()[-1])["provenance"]["cores"]
    assert sorted(rank["cpus"] for rank in ranks) == masks and masks[0] != masks[1]
    socket_of = {core.cpu: core.socket for core in read_cores()}
    for rank in ranks:
        assert (rank["pinned"], rank["sockets"]) == (True, [socket_of[rank["cpus"][0]]])
        assert rank["node"] == os.environ.get("SLURMD_NODENAME", socket.gethostname())


def test_the_record_says_when_threads_were_not_pinned():
    record = one("faulty", f"threads={len(cores.physical_cores()) + 1}", "oversubscribe=true")
    (rank,) = record["provenance"]["cores"]
    assert (rank["pinned"], rank["cpus"]) == (False, sorted(core.cpu for core in cores.physical_cores()))


def test_a_record_that_was_sealed_without_cores_keeps_its_checksum():
    record = with_provenance(one("faulty"), cores=[])
    assert "cores" not in record["provenance"]
    assert sealed(parse_record(json.dumps(record).encode())).checksum == record["checksum"]


def test_the_cores_are_told_in_words():
    hybrid = {"cpus": [2, 0, 1, 4, 9], "sockets": [0] * 5, "kinds": ["fast"] * 4 + ["slow"]}
    ranks = [{"node": "a", "pinned": True, **hybrid}, {"node": "b", "pinned": False, "cpus": [0, 1], "sockets": [0, 1]}]
    assert lines_of_cores(msgspec.convert(with_provenance(one("faulty"), cores=ranks), Record)) == [
        "Rank 0 ran on a, pinned to fast CPUs 0-2, 4 of socket 0 and slow CPU 9 of socket 0.",
        "Rank 1 ran on b, not pinned, sharing CPU 0 of socket 0 and CPU 1 of socket 1.",
    ]


class TestUnderSrun:
    """The cluster's nodes are this machine twice, and every rank may use the same two cores."""

    @pytest.fixture
    def two_cpus(self):
        with cores.leased(2) as cpus:
            return sorted(cpus)

    @pytest.fixture
    def result(self, cluster, two_cpus):
        def run(nodes, threads, ranks=2):
            srun = ["srun", "--mpi=pmix", "--kill-on-bad-exit=1", f"--nodes={nodes}", f"--ntasks={ranks}"]
            driver = ["taskset", "-c", ",".join(map(str, two_cpus)), build.ensure_driver("faulty"), "run", str(ranks)]
            request = {"experiment": "faulty", "params": {"threads": threads, "ranks": ranks}}
            line = json.dumps(request | {"leases": str(cores.lease_folder())}) + "\n"
            _, environment = srun_of_two_ranks()
            command = [*cluster.prefix, *srun, *driver]
            done = subprocess.run(command, input=line, env=environment, capture_output=True, text=True)
            assert done.stdout, done.stderr
            return json.loads(done.stdout.splitlines()[0])

        return run

    @pytest.mark.parametrize("nodes", [1, 2])
    def test_two_ranks_get_a_core_each(self, result, two_cpus, nodes):
        ranks = result(nodes, threads=1)["provenance"]["cores"]
        assert sorted((rank["cpus"], rank["pinned"]) for rank in ranks) == [([cpu], True) for cpu in two_cpus]
        assert len({rank["node"] for rank in ranks}) == nodes

    def test_each_node_has_cores_of_its_own(self, result, two_cpus):
        assert [sorted(rank["cpus"]) for rank in result(nodes=2, threads=2)["provenance"]["cores"]] == [two_cpus] * 2

    def test_ranks_that_would_share_a_core_are_skipped(self, result):
        skipped = result(nodes=1, threads=2)
        assert skipped["status"] == "skipped"
        assert "needs 2 cores for each rank, and a rank on n" in skipped["reason"]

    def test_a_core_that_another_point_has_leased_is_avoided(self, result, two_cpus):
        with cores.leased(1) as held:
            (rank,) = result(nodes=1, threads=1, ranks=1)["provenance"]["cores"]
        assert sorted(held + rank["cpus"]) == two_cpus
