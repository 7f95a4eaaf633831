"""What a profile's machines have, and so which points they must skip."""

import math
import os
from collections.abc import Iterator

from msgspec import Struct

from ..model.budget import Budget
from ..model.point import Estimate, Point
from ..model.quantities import format_duration, format_size, plural
from . import cgroups
from .cores import physical_cores

#: For Snakemake and the Python that run in a cluster's job.
OVERHEAD_BYTES = 300 * 2**20
OVERHEAD_SECONDS = 45
MIN_POINT_BYTES = 2**26
#: NVIDIA's driver, natively or under WSL. Whether a GPU is usable, our driver finds out.
_GPU_DEVICES = ("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg")
#: More of anything than any machine has. JSON has no infinity.
_PLENTY = 2**50


class Shape(Struct, frozen=True):
    """What the points of one batch have in common, and so what its job asks for."""

    family: str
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
    amount: float = _PLENTY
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
        node = Node(len(physical_cores()), min(memory, limit), _PLENTY * any(map(os.path.exists, _GPU_DEVICES)))
        return cls([(node, 1)], JobLimits(memory=Limit(limit, "this run's cgroup") if limit < memory else Limit()))

    @classmethod
    def unknown(cls) -> "Machines":
        """For an executor that cannot be asked. Its jobs skip the points for which they were given too little."""
        return cls([(Node(2**16, _PLENTY, _PLENTY), 1)], are_remote=True)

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
        return Shape(point.experiment.family, self.cores_per_rank(point), point.ranks, point.needs_gpu)

    def _slots(self, shape: Shape) -> Iterator[tuple[Node, int, int]]:
        """Each kind of node, how many ranks fit on one, and how many of them a job may have."""
        for node, count in self.nodes:
            ranks = min(node.cores // shape.cores_per_rank, node.gpus if shape.gpu else _PLENTY)
            yield node, min(ranks, shape.ranks, self.ranks_per_node or ranks), int(min(count, self.limits.nodes.amount))

    def max_ranks_per_node(self, shape: Shape) -> int:
        return max(1, *(slots for _, slots, _ in self._slots(shape)))

    def max_job_memory(self, shape: Shape) -> Limit:
        """The most that its ranks can have in equal shares, as they crowd onto the nodes."""
        if not self.are_remote:
            return min(self.limits.memory, Limit(self.max_memory, "this machine"), key=lambda limit: limit.amount)
        shares = [(node.memory / k, count) for node, slots, count in self._slots(shape) for k in range(1, slots + 1)]
        placed, share = 0, 0.0
        for share, count in sorted(shares, reverse=True):  # noqa: B007
            if (placed := placed + count) >= shape.ranks:
                break
        limit = min(self.limits.memory, Limit(share * shape.ranks, "the partition"))
        return Limit(limit.amount - limit.amount % (shape.cores * 2**20), limit.source)  # in whole megabytes a core

    def densest_layout(self, shape: Shape, memory_per_rank: float) -> int:
        """The most ranks a node for which there are enough nodes."""
        fits = [(min(slots, int(node.memory // memory_per_rank)), count) for node, slots, count in self._slots(shape)]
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

    def reason_to_skip(self, point: Point, estimate: Estimate) -> str | None:
        if point.needs_gpu and not self.has_gpu:
            return f"needs a GPU, and {'the partition' if self.are_remote else 'this machine'} has none"
        return self._lack_of_cores(point) or _over_budget(point, estimate) or self._too_large(point, estimate)

    def _lack_of_cores(self, point: Point) -> str | None:
        threads, ranks = self.cores_per_rank(point) if point.oversubscribes else point.threads, point.ranks
        if not self.are_remote:
            if point.oversubscribes or threads * ranks <= self.max_cores:
                return None
            has = "the CPU quota allows" if cgroups.cpu_limit() < threads * ranks else "this machine has"
            return f"needs {threads * ranks} cores, and {has} {self.max_cores}; or say oversubscribe=true"
        needs = f"needs {plural(threads, 'core')}{' and a GPU' * point.needs_gpu} for each of {plural(ranks, 'rank')}"
        shape = Shape("", threads, ranks, point.needs_gpu)
        for noun, wanted, limit in (
            ("core", threads * ranks, self.limits.cores),
            ("GPU", ranks * point.needs_gpu, self.limits.gpus),
            ("node", math.ceil(ranks / self.max_ranks_per_node(shape)), self.limits.nodes),
        ):
            if wanted > limit.amount:
                return f"{needs}, and {limit.source} allows a job {plural(int(limit.amount), noun)}"
        if sum(each * count for _, each, count in self._slots(shape)) >= ranks:
            return None
        have = " and ".join(
            f"{plural(count, 'node')} of {node.cores}" + f" with {plural(node.gpus, 'GPU')}" * point.needs_gpu
            for node, count in self.nodes
        )
        crowding = f", with at most {plural(self.ranks_per_node, 'rank')} on each" if self.ranks_per_node else ""
        return f"{needs}, and the partition has {have}{crowding}"

    def _too_large(self, point: Point, estimate: Estimate) -> str | None:
        budget, memory = self.budget_of(point), self.memory_of(estimate)
        if memory > budget.memory:
            is_own = budget.memory == point.budget.memory
            source = "the budget" if is_own else self.max_job_memory(self.shape_of(point)).source
            reason = f"needs about {format_size(memory)} of memory, and {source} allows {format_size(budget.memory)}"
            return reason + ("; its scratch files count, since --scratch is in memory" * (memory > estimate.memory))
        if estimate.seconds >= budget.seconds < point.budget.seconds:
            allowed = f"{self.limits.seconds.source} allows a job {format_duration(self.time_limit)}"
            return f"needs about {format_duration(estimate.seconds + OVERHEAD_SECONDS)} with its start, and {allowed}"
        return None


def _over_budget(point: Point, estimate: Estimate) -> str | None:
    for name, limit in point.budget.as_limits().items():
        if (needed := getattr(estimate, name)) > limit:
            text = format_duration if name == "seconds" else format_size
            return f"needs about {text(needed)} ({name}), over the budget of {text(limit)}; raise it with --budget"
    return None
