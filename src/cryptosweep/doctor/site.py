"""The checks of a Slurm site: what it says of itself, and what one of its nodes finds."""

import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ..execution.machines import PLENTY, Machines, Shape
from ..execution.profile import Profile
from ..execution.slurm import queue, site, submission
from ..execution.slurm.commands import ask
from ..execution.slurm.supervisor import Job, Supervisor
from ..model.errors import BadInput
from ..model.quantities import format_duration, format_size, plural
from .finding import Finding, unfinished
from .machine import findings_in, script_to_examine

_SHAPES = (Shape(1, 1, gpu=False), Shape(2, 1, gpu=False), Shape(1, 1, gpu=True))


def _limits(machines: Machines) -> str:
    limits = machines.limits
    amounts = (
        (limits.seconds, format_duration(limits.seconds.amount)),
        (limits.cores, plural(int(limits.cores.amount), "core")),
        (limits.memory, format_size(limits.memory.amount)),
        (limits.gpus, plural(int(limits.gpus.amount), "GPU")),
        (limits.nodes, plural(int(limits.nodes.amount), "node")),
    )
    stated = [f"{amount} by {limit.source}" for limit, amount in amounts if limit.source]
    return f"a job may have {', '.join(stated)}" if stated else "none is stated for a job"


def check_controller(profile: Profile) -> Finding:
    """Unlike a run, this does not wait for one that is away."""
    ask("sinfo", "--summarize", cluster=profile.sbatch.cluster)
    return Finding("ok", "Slurm", f"{ask('sinfo', '--version')[0]} answers")


def describe_site(profile: Profile, machines: Machines) -> Iterator[Finding]:
    kinds = [
        f"{plural(count, 'node')} of {plural(node.cores, 'core')}"
        + (f" and {format_size(node.memory)}" if node.memory < PLENTY else "")
        + (f" with {plural(node.gpus, 'GPU')}" if node.gpus else "")
        for node, count in machines.nodes
    ]
    yield Finding("ok", "partition", ", ".join(kinds) + (", each given whole" if machines.are_exclusive else ""))
    yield Finding("ok", "limits", _limits(machines))
    try:
        site.require_mpi_type(profile.srun_mpi)
        yield Finding("ok", "srun", f"offers --mpi={profile.srun_mpi}")
    except BadInput as error:
        yield Finding("FAILED", "srun", str(error))


def examine_node(
    profile: Profile, machines: Machines, store: Path, scratch: str | None, deadline: float
) -> list[Finding]:
    options, notices = profile.sbatch, list[str]()
    try:
        request = submission.first_accepted(_SHAPES, options, machines)
    except BadInput as refusal:
        return [Finding("FAILED", "node", str(refusal))]
    arguments = [*submission.sbatch_arguments(request, options, machines), f"--chdir={store}"]
    job = Job(f"cryptosweep{store.name}", request, options, arguments, script_to_examine(store, scratch), store)
    supervisor = Supervisor(options.cluster, profile.max_wait, notices.append)
    try:
        while (outcome := supervisor.poll([job])[0]) is None:
            if time.monotonic() > deadline:
                return [unfinished("node", notices)]
            time.sleep(2)
    finally:
        if job.id:
            queue.cancel([job.id], options.cluster)
    if outcome.verdict != "done":
        return [Finding("FAILED", "node", outcome.words)]
    # NFS may show a node's file late.
    while not (findings := findings_in(job.output.read_text(errors="replace")) if job.output.exists() else []):
        if time.monotonic() > deadline:
            mend = "choose --out on a file system that the nodes share"
            return [Finding("FAILED", "node", f"what it wrote to {job.output} does not show here; {mend}")]
        time.sleep(2)
    return [replace(each, subject=f"node's {each.subject}") for each in findings]
