"""Which points of a batch take turns, so that a machine whose speed drifts treats them alike."""

import math
from collections.abc import Iterator, Sequence

from .plan import Task, side_by_side

#: Each is a process that keeps its memory and scratch files while it waits.
_MAX_POINTS = 16
_MAX_BYTES = 2**30
#: A job that is killed loses the points that have not finished.
_MAX_SECONDS = 120


def _memory_of(group: Sequence[Task]) -> float:
    """The scratch files count, since they may be in memory too."""
    return sum(task.estimate.memory + task.estimate.disk for task in group)


def _can_take_turns(group: Sequence[Task], memory: float) -> bool:
    """Ranks and GPUs keep their hardware busy while they wait, so such points go alone."""
    seconds = sum(each.reserved_seconds for each in group)
    fits = _memory_of(group) <= min(memory, _MAX_BYTES) and seconds <= _MAX_SECONDS
    can_wait = all(each.point.ranks == 1 and not each.point.needs_gpu for each in group)
    are_alike = len({(each.point.threads, each.point.oversubscribes) for each in group}) == 1
    return fits and can_wait and are_alike and len(group) <= _MAX_POINTS


def groups(tasks: Sequence[Task], memory: float = math.inf) -> Iterator[list[Task]]:
    """All the tasks, in order. The points of one grid cell stay together if they can."""
    group: list[Task] = []
    for cell in side_by_side(tasks):
        for part in [cell] if _can_take_turns(cell, memory) else [[task] for task in cell]:
            if group and not _can_take_turns(group + part, memory):
                yield group
                group = []
            group = group + part
    if group:
        yield group


def most_memory(tasks: Sequence[Task]) -> float:
    """That any points hold together while they take turns."""
    return max((_memory_of(group) for group in groups(tasks) if len(group) > 1), default=0)
