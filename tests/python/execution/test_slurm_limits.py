"""What is read from the descriptions of sites that the rehearsal cluster cannot be. Slurm's answers are made up."""

import pytest

from cryptosweep.execution import allocation
from cryptosweep.execution.machines import Limit, Machines, Node, Shape
from cryptosweep.execution.slurm import limits, site, submission
from cryptosweep.execution.slurm.options import SbatchOptions

GIB = 2**30
PARTITION = (
    "PartitionName=main Default=YES QoS={} MaxNodes=4 MaxTime=1-00:00:00 OverSubscribe=NO MaxMemPerNode=UNLIMITED"
)
NODE = (
    "NodeName=a Sockets=2 CoresPerSocket=32 CPUEfctv=124 CPUTot=128 AvailableFeatures=(null) "
    "Gres=gpu:a100:2(S:0),gpu:1g.10gb:7(S:0,1),nvme:3 "
    "OS=Linux 5.14 #1 SMP RealMemory=263168 MemSpecLimit=1024 State=MIXED ThreadsPerCore=2 Partitions=main,debug "
    "Comment=was State=DOWN"
)
QOS = [
    "normal||04:00:00|cpu=256,mem=1T|cpu=64||",
    "long|PartitionTimeLimit|7-00:00:00||||",
    "over|OverPartQOS|12:00:00||||",
    "bare||||||",
    "part||02:00:00||||",
]


def machines(monkeypatch, partitions_qos="N/A", enforced="associations,limits,qos", edit=("", ""), **options):
    answers = {
        "partition": [PARTITION.format(partitions_qos).replace(*edit)],
        "node": [NODE.replace(*edit)],
        "config": [f"AccountingStorageEnforce = {enforced}", "ClusterName = big"],
        "user": ["lab|lab||normal|normal,long,over,bare|08:00:00||", "lab|guest|||bare|00:30:00||"],
        "association": ["root|||", "faculty||root|gres/gpu=3", "lab||faculty|gres/gpu=5", "lab|other||gres/gpu=0"],
        "qos": QOS,
    }
    for module in (site, limits):
        monkeypatch.setattr(module, "ask", lambda *words, **_: answers[words[words.index("show") + 1]])
    return site.machines_of(SbatchOptions(**options))


def test_a_node_offers_what_the_system_does_not_keep(monkeypatch):
    found = machines(monkeypatch)
    assert (found.nodes, found.are_in_service) == ([(Node(62, 256 * GIB, 9), 1)], True)
    assert (found.limits.cores.amount, found.limits.memory.amount, found.limits.nodes.amount) == (32, 2**40, 4)
    assert found.limits.gpus == Limit(3, "the account faculty")


@pytest.mark.parametrize(
    ("old", "new", "node"),
    [
        ("CPUEfctv=124 CPUTot=128", "CPUTot=64", Node(64, 256 * GIB, 9)),
        ("MaxMemPerNode=UNLIMITED", "MaxMemPerCPU=1024", Node(62, 124 * GIB, 9)),
        ("State=MIXED", "State=IDLE+POWERED_DOWN", Node(62, 256 * GIB, 9)),
    ],
)
def test_other_ways_to_configure_a_node(monkeypatch, old, new, node):
    found = machines(monkeypatch, edit=(old, new))
    assert (found.nodes, found.are_in_service) == ([(node, 1)], True)


def test_no_memory_is_asked_of_a_site_that_states_none(monkeypatch):
    found = machines(monkeypatch, edit=("RealMemory=263168 MemSpecLimit=1024", "RealMemory=1"), exclusive=True)
    request = allocation.request([], Shape(1, 2, False), 1, found, SbatchOptions())
    assert request.megabytes == 600
    assert not any("--mem" in each for each in submission.sbatch_arguments(request, SbatchOptions(), found))


@pytest.mark.parametrize(
    ("given", "hours", "source"),
    [
        ({}, 4, "the QOS normal"),
        ({"qos": "long"}, 168, "the QOS long"),
        ({"qos": "bare"}, 8, "the account lab"),
        ({"account": "guest"}, 0.5, "the account guest"),
        ({"partitions_qos": "part"}, 2, "the QOS part"),
        ({"partitions_qos": "part", "qos": "over"}, 12, "the QOS over"),
        ({"enforced": "associations"}, 24, "the partition"),
    ],
)
def test_limits_hold_in_slurms_order(monkeypatch, given, hours, source):
    assert machines(monkeypatch, **given).limits.seconds == Limit(hours * 3600, source)


@pytest.mark.parametrize(("ranks", "gibibytes"), [(1, 64), (2, 64), (3, 96), (5, 80), (12, 48)])
def test_the_ranks_of_a_job_share_the_nodes_memory(ranks, gibibytes):
    mixed = Machines([(Node(4, 64 * GIB), 1), (Node(4, 32 * GIB), 1), (Node(4, 16 * GIB), 1)], are_remote=True)
    assert mixed.max_job_memory(Shape(1, ranks, False)).amount == gibibytes * GIB


def test_whole_nodes_get_no_more_ranks_than_their_memory_holds():
    whole = Machines([(Node(64, 64 * GIB), 8)], are_remote=True, are_exclusive=True)
    request = allocation.Request(Shape(1, 16, False), 1, 16 * 20 * 1024)
    assert {"--ntasks-per-node=3", "--mem=61440"} <= set(submission.sbatch_arguments(request, SbatchOptions(), whole))
