"""Which points of a batch take turns, so that a machine whose speed drifts treats them alike."""

import math
from collections.abc import Iterator, Sequence

from .plan import Task

#: Each is a process that keeps its memory and scratch files while it waits.
_MAX_POINTS = 16
_MAX_BYTES = 2**30
#: A job that is killed loses the points that have not finished.
_MAX_SECONDS = 120


def _memory_of(group: Sequence[Task]) -> float:
    """The scratch files count, since they may be in memory too."""
    return sum(task.estimate.memory + task.estimate.disk for task in group)


def groups(tasks: Sequence[Task], memory: float = math.inf) -> Iterator[list[Task]]:
    """All the tasks, in order. Ranks and GPUs keep their hardware busy while they wait, so such points go alone."""
    group: list[Task] = []
    for task in tasks:
        more = [*group, task]
        seconds = sum(each.reserved_seconds for each in more)
        fits = _memory_of(more) <= min(memory, _MAX_BYTES) and seconds <= _MAX_SECONDS
        can_wait = all(each.point.ranks == 1 and not each.point.needs_gpu for each in more)
        are_alike = len({(each.point.threads, each.point.oversubscribes) for each in more}) == 1
        if group and not (fits and can_wait and are_alike and len(more) <= _MAX_POINTS):
            yield group
            more = [task]
        group = more
    if group:
        yield group


def most_memory(tasks: Sequence[Task]) -> float:
    """That any points hold together while they take turns."""
    return max((_memory_of(group) for group in groups(tasks) if len(group) > 1), default=0)
