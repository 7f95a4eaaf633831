"""What a profile's machines have, and so which points they must skip."""

import math
import os
from dataclasses import dataclass

from ..model.point import Estimate, Point
from ..model.quantities import format_duration, format_size, plural
from .cores import physical_cores

#: NVIDIA's driver, natively or under WSL. Whether a GPU is usable, our driver finds out.
_GPU_DEVICES = ("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg")


@dataclass(frozen=True)
class Node:
    cores: int
    memory: float
    has_gpu: bool


@dataclass(frozen=True)
class Machines:
    nodes: dict[Node, int]  #: each kind, and how many there are
    time_limit: float = math.inf
    are_remote: bool = False

    @classmethod
    def local(cls) -> "Machines":
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        return cls({Node(len(physical_cores()), memory, any(map(os.path.exists, _GPU_DEVICES))): 1})

    @classmethod
    def unknown(cls) -> "Machines":
        """For an executor that cannot be asked. Its jobs skip the points for which they were given too little."""
        return cls({Node(2**16, 2**50, has_gpu=True): 1}, are_remote=True)

    @property
    def max_cores(self) -> int:
        return max(node.cores for node in self.nodes)

    @property
    def max_memory(self) -> float:
        return max(node.memory for node in self.nodes)

    @property
    def has_gpu(self) -> bool:
        return any(node.has_gpu for node in self.nodes)

    def cores_per_rank(self, point: Point) -> int:
        """Fewer than the point's threads only where it oversubscribes."""
        return min(point.threads, self.max_cores)

    def reason_to_skip(self, point: Point, estimate: Estimate) -> str | None:
        if point.needs_gpu and not self.has_gpu:
            return f"needs a GPU, and {'the partition' if self.are_remote else 'this machine'} has none"
        return self._lack_of_cores(point) or _over_budget(point, estimate) or self._too_large(point, estimate)

    def _lack_of_cores(self, point: Point) -> str | None:
        if point.oversubscribes and not self.are_remote:
            return None
        threads, ranks = self.cores_per_rank(point) if point.oversubscribes else point.threads, point.ranks
        if sum(node.cores // threads * count for node, count in self.nodes.items()) >= ranks:
            return None
        if not self.are_remote:
            return f"needs {threads * ranks} cores, and this machine has {self.max_cores}; or say oversubscribe=true"
        have = " and ".join(f"{plural(count, 'node')} of {node.cores}" for node, count in self.nodes.items())
        return f"needs {plural(threads, 'core')} for each of {plural(ranks, 'rank')}, and the partition has {have}"

    def _too_large(self, point: Point, estimate: Estimate) -> str | None:
        memory = estimate.memory / (point.ranks if self.are_remote else 1)
        if memory > self.max_memory:
            return f"needs about {format_size(memory)} of memory, and the machine has {format_size(self.max_memory)}"
        if estimate.seconds > self.time_limit:
            allowed = format_duration(self.time_limit)
            return f"needs about {format_duration(estimate.seconds)}, and the partition allows {allowed}"
        return None


def _over_budget(point: Point, estimate: Estimate) -> str | None:
    for name, limit in point.budget.as_limits().items():
        if (needed := getattr(estimate, name)) > limit:
            text = format_duration if name == "seconds" else format_size
            return f"needs about {text(needed)} ({name}), over the budget of {text(limit)}; raise it with --budget"
    return None
