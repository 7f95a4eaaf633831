"""Why some machines cannot measure a point, as far as its estimate tells."""

import math

from ..model.point import Estimate, Point
from ..model.quantities import format_duration, format_size, plural
from . import cgroups
from .machines import OVERHEAD_SECONDS, Machines, Shape


def _lack_of_cores(machines: Machines, point: Point) -> str | None:
    threads, ranks = machines.cores_per_rank(point) if point.oversubscribes else point.threads, point.ranks
    if not machines.are_remote:
        if point.oversubscribes or threads * ranks <= machines.max_cores:
            return None
        has = "the CPU quota allows" if cgroups.cpu_limit() < threads * ranks else "this machine has"
        return f"needs {threads * ranks} cores, and {has} {machines.max_cores}; or say oversubscribe=true"
    needs = f"needs {plural(threads, 'core')}{' and a GPU' * point.needs_gpu} for each of {plural(ranks, 'rank')}"
    shape = Shape(threads, ranks, point.needs_gpu)
    for noun, wanted, limit in (
        ("core", threads * ranks, machines.limits.cores),
        ("GPU", ranks * point.needs_gpu, machines.limits.gpus),
        ("node", math.ceil(ranks / machines.max_ranks_per_node(shape)), machines.limits.nodes),
    ):
        if wanted > limit.amount:
            return f"{needs}, and {limit.source} allows a job {plural(int(limit.amount), noun)}"
    if sum(each * count for _, each, count in machines.slots(shape)) >= ranks:
        return None
    have = " and ".join(
        f"{plural(count, 'node')} of {node.cores}" + f" with {plural(node.gpus, 'GPU')}" * point.needs_gpu
        for node, count in machines.nodes
    )
    crowding = f", with at most {plural(machines.ranks_per_node, 'rank')} on each" if machines.ranks_per_node else ""
    return f"{needs}, and the partition has {have}{crowding}"


def _too_large(machines: Machines, point: Point, estimate: Estimate) -> str | None:
    budget, memory = machines.budget_of(point), machines.memory_of(estimate)
    if memory > budget.memory:
        is_own = budget.memory == point.budget.memory
        source = "the budget" if is_own else machines.max_job_memory(machines.shape_of(point)).source
        reason = f"needs about {format_size(memory)} of memory, and {source} allows {format_size(budget.memory)}"
        return reason + ("; its scratch files count, since --scratch is in memory" * (memory > estimate.memory))
    if estimate.seconds >= budget.seconds < point.budget.seconds:
        allowed = f"{machines.limits.seconds.source} allows a job {format_duration(machines.time_limit)}"
        return f"needs about {format_duration(estimate.seconds + OVERHEAD_SECONDS)} with its start, and {allowed}"
    return None


def _over_budget(point: Point, estimate: Estimate) -> str | None:
    for name, limit in point.budget.as_limits().items():
        if (needed := getattr(estimate, name)) > limit:
            text = format_duration if name == "seconds" else format_size
            return f"needs about {text(needed)} ({name}), over the budget of {text(limit)}; raise it with --budget"
    return None


def lack_of_hardware(machines: Machines, point: Point) -> str | None:
    if point.needs_gpu and not machines.has_gpu:
        return f"needs a GPU, and {'the partition' if machines.are_remote else 'this machine'} has none"
    return _lack_of_cores(machines, point)


def reason_to_skip(machines: Machines, point: Point, estimate: Estimate) -> str | None:
    return lack_of_hardware(machines, point) or _over_budget(point, estimate) or _too_large(machines, point, estimate)
