"""Which cores suit a point best: the fastest kind first, and then those nearest to each other."""

from collections import Counter
from collections.abc import Callable, Sequence

from .topology import Core


def _socket(core: Core) -> tuple[int, ...]:
    return (core.socket,)


def _numa_node(core: Core) -> tuple[int, ...]:
    return core.socket, core.numa_node  # with NUMA turned off, one node spans the sockets


def _smallest_domain(cores: Sequence[Core], count: int) -> list[Core]:
    """A NUMA node that has `count` of the cores, or else a socket, or else all. Larger ones stay free for others."""
    for domain in (_numa_node, _socket):
        sizes = Counter(map(domain, cores))
        if fitting := [(size, name) for name, size in sizes.items() if size >= count]:
            _, chosen = min(fitting)
            return [core for core in cores if domain(core) == chosen]
    return list(cores)


def _nearest(cores: Sequence[Core], count: int) -> list[Core]:
    """Starts with the largest domains, so as to span the fewest."""
    region = _smallest_domain(cores, count)
    sockets, nodes = Counter(map(_socket, region)), Counter(map(_numa_node, region))
    region.sort(key=lambda core: (-sockets[_socket(core)], core.socket, -nodes[_numa_node(core)], core.numa_node))
    return region[:count]


def best_cores(cores: Sequence[Core], ranks: int, threads: int) -> list[list[Core]]:
    """Each rank's. There must be enough."""
    fastest = sorted(cores, key=lambda core: core.tier)[: ranks * threads]
    is_one_kind = fastest[0].tier == fastest[-1].tier
    left = [core for core in cores if core.tier == fastest[0].tier] if is_one_kind else fastest
    left = _smallest_domain(left, ranks * threads)
    placement = []
    for _ in range(ranks):
        placement.append(_nearest(left, threads))
        left = [core for core in left if core not in placement[-1]]
    return placement


def cost(placement: list[list[Core]]) -> tuple[int, ...]:
    """Orders the placements of one point, with the best first."""
    every = [core for own in placement for core in own]

    def spans(domain: Callable[[Core], tuple[int, ...]]) -> tuple[int, int]:
        return sum(len(set(map(domain, own))) for own in placement), len(set(map(domain, every)))

    return sum(core.tier for core in every), *spans(_socket), *spans(_numa_node)
