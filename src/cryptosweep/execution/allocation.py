"""What a batch's job asks a cluster for: a margin over the estimates, and more at each retry."""

import math

from .plan import Shape, Task

ATTEMPTS = 4
#: For the two Snakemake processes and the Python that run in every job.
_OVERHEAD_BYTES = 400 * 2**20
_OVERHEAD_SECONDS = 45
_TIME_MARGIN = 2
_MEMORY_MARGIN = 1.5
_GROWTH = 4


def _grown(estimate: float, budget: float, attempt: int) -> float:
    """The last attempt gets the whole budget, so that only the budget can stop a point for good."""
    return budget if attempt >= ATTEMPTS else min(estimate * _GROWTH ** (attempt - 1), budget)


def minutes(tasks: list[Task], attempt: int, time_limit: float | None) -> int:
    estimate = _TIME_MARGIN * sum(task.seconds for task in tasks) + _OVERHEAD_SECONDS
    budget = sum(task.point.budget.seconds for task in tasks) + _OVERHEAD_SECONDS
    # An estimate may be missing, so a retry also has room for a good share of one point's budget.
    longest = max((task.point.budget.seconds for task in tasks), default=0)
    minimum = 0 if attempt == 1 else longest / _GROWTH ** (ATTEMPTS - attempt)
    seconds = max(_grown(estimate, budget, attempt), minimum)
    return max(1, int(min(math.ceil(seconds / 60), (time_limit or math.inf) / 60)))


def megabytes_per_core(tasks: list[Task], shape: Shape, attempt: int, node_memory: float) -> int:
    def wanted(task: Task) -> float:
        estimate = max(_MEMORY_MARGIN * task.estimate.memory, shape.ranks * 2**27)
        return _grown(estimate, task.point.budget.memory, attempt)

    per_rank = max(map(wanted, tasks), default=0) / shape.ranks + _OVERHEAD_BYTES
    return int(min(math.ceil(per_rank / 2**20 / shape.cores_per_rank), node_memory / 2**20 / shape.cores_per_rank))


def memory_for_points(megabytes: int, shape: Shape) -> float:
    """What a request of so many megabytes a core leaves for a point, over all its ranks."""
    return float(max(megabytes * 2**20 * shape.cores_per_rank - _OVERHEAD_BYTES, 2**26) * shape.ranks)
