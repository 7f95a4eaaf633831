"""What a batch's job asks a cluster for: a margin over the estimates, and more at each retry."""

import math
from typing import NamedTuple

from ..model.quantities import plural
from . import turns
from .machines import OVERHEAD_BYTES, OVERHEAD_SECONDS, Machines, Shape
from .plan import Task
from .slurm.options import SbatchOptions

ATTEMPTS = 4
_TIME_MARGIN = 2
MEMORY_MARGIN = 1.5
_MIN_BYTES_PER_RANK = 2**27
_GROWTH = 4


class Request(NamedTuple):
    shape: Shape
    minutes: int
    megabytes: int  #: of all its ranks together

    def __str__(self) -> str:
        shape = self.shape
        each = plural(shape.cores_per_rank, "core") + (" and a GPU" if shape.gpu else "")
        size = each if shape.ranks == 1 else f"{shape.ranks} ranks of {each}"
        return f"{size}, {self.megabytes} MiB and {self.minutes} min"


def _grown(estimate: float, budget: float, attempt: int) -> float:
    """The last attempt gets the whole budget, so that only the budget can stop a point for good."""
    return budget if attempt >= ATTEMPTS else min(estimate * _GROWTH ** (attempt - 1), budget)


def _minutes(tasks: list[Task], attempt: int, machines: Machines) -> int:
    estimate = _TIME_MARGIN * sum(task.reserved_seconds for task in tasks) + OVERHEAD_SECONDS
    budget = sum(task.point.budget.seconds for task in tasks) + OVERHEAD_SECONDS
    # An estimate may be missing, so a retry also has room for a good share of one point's budget.
    longest = max((task.point.budget.seconds for task in tasks), default=0)
    minimum = 0 if attempt == 1 else longest / _GROWTH ** (ATTEMPTS - attempt)
    seconds = max(_grown(estimate, budget, attempt), minimum)
    return max(1, int(min(math.ceil(seconds / 60), machines.time_limit / 60)))


def _megabytes(tasks: list[Task], shape: Shape, attempt: int, machines: Machines) -> int:
    def wanted(task: Task) -> float:
        estimate, budget = task.estimate, task.point.budget.memory
        own = _grown(max(MEMORY_MARGIN * estimate.memory, shape.ranks * _MIN_BYTES_PER_RANK), budget, attempt)
        return min(own + MEMORY_MARGIN * (machines.memory_of(estimate) - estimate.memory), budget)

    total = max([MEMORY_MARGIN * turns.most_memory(tasks), *map(wanted, tasks)]) + shape.ranks * OVERHEAD_BYTES
    return math.ceil(min(total, machines.max_job_memory(shape).amount) / 2**20 / shape.cores) * shape.cores


def _fixed_megabytes(shape: Shape, machines: Machines, options: SbatchOptions) -> int | None:
    """What the profile's own request is sure to leave the job."""
    if options.memory_per_core:
        return options.memory_per_core * shape.cores // 2**20
    if options.memory_per_node is None:
        return None
    per_node = options.memory_per_node or min(node.memory for node, _ in machines.nodes)
    return int(per_node * shape.ranks / machines.max_ranks_per_node(shape) / 2**20)


def request(tasks: list[Task], shape: Shape, attempt: int, machines: Machines, options: SbatchOptions) -> Request:
    minutes = math.ceil(options.seconds / 60) if options.seconds else _minutes(tasks, attempt, machines)
    return Request(
        shape, minutes, _fixed_megabytes(shape, machines, options) or _megabytes(tasks, shape, attempt, machines)
    )
