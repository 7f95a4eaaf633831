"""The ranks of a local run, and what starts them."""

import ipaddress
import socket

import psutil
import pytest
from support import HeldSweep, start

pytestmark = pytest.mark.usefixtures("drivers")


def held_ranks():
    sweep = HeldSweep()
    words = ("faulty", "n=3", "held_from=3", f"diary={sweep.diary}", "ranks=2", "oversubscribe=true")
    point = start("one", *words)
    return sweep, point, [psutil.Process(each) for each in sweep.wait_until_held(ranks=2)]


def test_a_local_run_opens_no_port_to_the_network():
    sweep, point, ranks = held_ranks()
    processes = psutil.Process(point.pid).children(recursive=True)
    assert set(ranks) < set(processes)
    sockets = [each for process in processes for each in process.net_connections("inet")]
    assert any(each.status == psutil.CONN_LISTEN and each.type == socket.SOCK_STREAM for each in sockets)
    assert [each for each in sockets if not ipaddress.ip_address(each.laddr.ip).is_loopback] == []
    sweep.let_go()
    assert point.wait() == 0


def test_oversubscribed_ranks_are_told_to_yield():
    sweep, point, ranks = held_ranks()
    for rank in ranks:
        assert (rank.environ()["OMPI_MCA_mpi_yield_when_idle"], rank.environ()["OMP_WAIT_POLICY"]) == ("1", "passive")
    sweep.let_go()
    assert point.wait() == 0
