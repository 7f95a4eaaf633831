"""What the machines of a profile have, and so which points they must skip."""

import math
import os
from dataclasses import dataclass

from .cores import physical_cores
from .families import Json
from .points import Point
from .quantities import plural, format_size, format_duration

#: NVIDIA's driver, natively or under WSL. Whether a GPU is usable, our driver finds out.
_GPU_SIGNS = ("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg")


@dataclass(frozen=True)
class Node:
    cores: int
    memory: float
    has_gpu: bool


@dataclass(frozen=True)
class Machines:
    nodes: dict[Node, int]  #: each kind, and how many there are
    longest_job: float = math.inf
    are_remote: bool = False

    @classmethod
    def local(cls) -> "Machines":
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        has_gpu = any(map(os.path.exists, _GPU_SIGNS))
        return cls({Node(len(physical_cores()), memory, has_gpu): 1})

    @property
    def most_cores(self) -> int:
        return max(node.cores for node in self.nodes)

    @property
    def most_memory(self) -> float:
        return max(node.memory for node in self.nodes)

    def cores_per_rank(self, point: Point) -> int:
        """Fewer than its threads only where it oversubscribes."""
        return min(point.count("threads"), self.most_cores)

    def reason_to_skip(self, point: Point, estimate: Json) -> str | None:
        if point.needs_gpu and not self._has_gpu:
            return f"needs a GPU, and {'the partition' if self.are_remote else 'this machine'} has none"
        return self._lack_of_cores(point) or _over_budget(point, estimate) or self._too_large(point, estimate)

    def gpu_families(self, points: list[Point]) -> set[str]:
        """Only these are built with CUDA, which is a large download."""
        return {point.experiment.family for point in points if point.needs_gpu} if self._has_gpu else set()

    @property
    def _has_gpu(self) -> bool:
        return any(node.has_gpu for node in self.nodes)

    def _lack_of_cores(self, point: Point) -> str | None:
        threads, ranks = point.count("threads"), point.count("ranks")
        if point.given.get("oversubscribe"):
            if not self.are_remote:
                return None
            threads = self.cores_per_rank(point)
        if sum(node.cores // threads * count for node, count in self.nodes.items()) >= ranks:
            return None
        have = " and ".join(f"{plural(count, 'node')} of {node.cores}" for node, count in self.nodes.items())
        if self.are_remote:
            return (
                f"needs {plural(threads, 'core')} for each of {plural(ranks, 'rank')}, and the partition has {have}"
            )
        return f"needs {threads * ranks} cores, and this machine has {self.most_cores}; or say oversubscribe=true"

    def _too_large(self, point: Point, estimate: Json) -> str | None:
        memory = estimate["memory"] / (point.count("ranks") if self.are_remote else 1)
        if memory > (most := self.most_memory):
            return f"needs about {format_size(memory)} of memory, and the machine has {format_size(most)}"
        if estimate["seconds"] > self.longest_job:
            allowed = format_duration(self.longest_job)
            return f"needs about {format_duration(estimate['seconds'])}, and the partition allows {allowed}"
        return None


def _over_budget(point: Point, estimate: Json) -> str | None:
    for name, limit in vars(point.budget).items():
        if estimate[name] > limit:
            readable = format_duration if name == "seconds" else format_size
            need = f"needs about {readable(estimate[name])} ({name})"
            return f"{need}, over the budget of {readable(limit)}; raise it with --budget"
    return None
