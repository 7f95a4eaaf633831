"""What a profile's machines have, and the most that one job can get of it."""

import os
from collections.abc import Iterator

from msgspec import Struct

from ..model.budget import Budget
from ..model.point import Estimate, Point
from . import cgroups
from .cores import physical_cores

#: For Snakemake and the Python that run in a cluster's job.
OVERHEAD_BYTES = 300 * 2**20
OVERHEAD_SECONDS = 45
MIN_POINT_BYTES = 2**26
#: NVIDIA's driver, natively or under WSL. Whether a GPU is usable, our driver finds out.
_GPU_DEVICES = ("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg")
#: More of anything than any machine has. JSON has no infinity.
PLENTY = 2**50


class Shape(Struct, frozen=True):
    """What the points of one batch have in common, and so what its job asks for."""

    cores_per_rank: int
    ranks: int
    gpu: bool

    @property
    def cores(self) -> int:
        return self.cores_per_rank * self.ranks


class Node(Struct, frozen=True):
    cores: int
    memory: float
    gpus: int = 0


class Limit(Struct, frozen=True, order=True):
    amount: float = PLENTY
    source: str = ""  #: as in "the partition"; empty for no limit


class JobLimits(Struct, frozen=True):
    seconds: Limit = Limit()
    cores: Limit = Limit()
    memory: Limit = Limit()
    gpus: Limit = Limit()
    nodes: Limit = Limit()


class Machines(Struct, frozen=True):
    nodes: list[tuple[Node, int]]  #: each kind, and how many there are
    limits: JobLimits = JobLimits()
    are_remote: bool = False
    are_exclusive: bool = False  #: a job gets its nodes whole
    are_in_service: bool = True  #: all of them
    ranks_per_node: int | None = None  #: the most
    scratch_is_memory: bool = False

    @classmethod
    def local(cls) -> "Machines":
        """Its ranks may share a GPU."""
        memory, limit = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), cgroups.memory_limit()
        node = Node(len(physical_cores()), min(memory, limit), PLENTY * any(map(os.path.exists, _GPU_DEVICES)))
        return cls([(node, 1)], JobLimits(memory=Limit(limit, "this run's cgroup") if limit < memory else Limit()))

    @classmethod
    def unknown(cls) -> "Machines":
        """For an executor that cannot be asked. Its jobs skip the points for which they were given too little."""
        return cls([(Node(2**16, PLENTY, PLENTY), 1)], are_remote=True)

    @property
    def max_cores(self) -> int:
        return max(node.cores for node, _ in self.nodes)

    @property
    def max_memory(self) -> float:
        return max(node.memory for node, _ in self.nodes)

    @property
    def has_gpu(self) -> bool:
        return any(node.gpus for node, _ in self.nodes)

    @property
    def time_limit(self) -> float:
        """Of a job."""
        return self.limits.seconds.amount

    def cores_per_rank(self, point: Point) -> int:
        """Fewer than the point's threads only where it oversubscribes."""
        return min(point.threads, self.max_cores)

    def shape_of(self, point: Point) -> Shape:
        return Shape(self.cores_per_rank(point), point.ranks, point.needs_gpu)

    def slots(self, shape: Shape) -> Iterator[tuple[Node, int, int]]:
        """Each kind of node, how many ranks fit on one, and how many of them a job may have."""
        for node, count in self.nodes:
            ranks = min(node.cores // shape.cores_per_rank, node.gpus if shape.gpu else PLENTY)
            yield node, min(ranks, shape.ranks, self.ranks_per_node or ranks), int(min(count, self.limits.nodes.amount))

    def max_ranks_per_node(self, shape: Shape) -> int:
        return max(1, *(slots for _, slots, _ in self.slots(shape)))

    def _largest_share(self, shape: Shape) -> float:
        """The most memory that every rank can have, as they crowd onto the nodes."""
        shares = [(node.memory / k, count) for node, slots, count in self.slots(shape) for k in range(1, slots + 1)]
        placed = 0
        for share, count in sorted(shares, reverse=True):
            placed += count
            if placed >= shape.ranks:
                return share
        return 0

    def max_job_memory(self, shape: Shape) -> Limit:
        if not self.are_remote:
            return min(self.limits.memory, Limit(self.max_memory, "this machine"), key=lambda limit: limit.amount)
        limit = min(self.limits.memory, Limit(self._largest_share(shape) * shape.ranks, "the partition"))
        return Limit(limit.amount - limit.amount % (shape.cores * 2**20), limit.source)  # in whole megabytes a core

    def densest_layout(self, shape: Shape, memory_per_rank: float) -> int:
        """The most ranks a node for which there are enough nodes."""
        fits = [(min(slots, int(node.memory // memory_per_rank)), count) for node, slots, count in self.slots(shape)]
        enough = (k for k, _ in fits if k * sum(count for fit, count in fits if fit >= k) >= shape.ranks)
        return max(enough, default=1)

    def memory_for_points(self, job_memory: float, ranks: int) -> float:
        return max(job_memory - OVERHEAD_BYTES * ranks, MIN_POINT_BYTES * ranks) if self.are_remote else job_memory

    def budget_of(self, point: Point) -> Budget:
        """The point's own, or less where no job can have that much."""
        memory = self.memory_for_points(self.max_job_memory(self.shape_of(point)).amount, point.ranks)
        seconds = max(self.time_limit - OVERHEAD_SECONDS, 1)
        return Budget(min(point.budget.seconds, seconds), min(point.budget.memory, int(memory)), point.budget.disk)

    def memory_of(self, estimate: Estimate) -> float:
        return estimate.memory + (estimate.disk if self.scratch_is_memory else 0)
