"""How sbatch is asked for a job. A trial and a real job get their options from the same function."""

import math
import re
from collections.abc import Sequence

from ...model.errors import BadInput
from .. import allocation
from ..allocation import Request
from ..machines import PLENTY, Machines, Shape
from .advice import with_advice
from .commands import SECONDS_FOR_RESTART, SlurmError, Unreachable, ask
from .options import SbatchOptions

_SUBMIT_LIMIT = re.compile(r"(Max|Grp)Submit")


class QueueFull(SlurmError):
    """The job would be taken once others have ended."""


def _gres_options(shape: Shape, options: SbatchOptions) -> list[str]:
    """Every site takes --gres, but that counts by node. --ntasks-per-gpu would clash with --ntasks-per-node."""
    gpus = [each for each in options.gres if each.partition(":")[0] == "gpu"]
    gres, per_task = list(options.gres), []
    model = next((part for each in gpus for part in each.split(":")[1:] if not part.isdigit()), options.gpu_model)
    one_gpu = f"{model}:1" if model else "1"
    if shape.gpu and shape.ranks > 1:
        gres, per_task = [each for each in gres if each not in gpus], [f"--gpus-per-task={one_gpu}"]
    elif shape.gpu and not gpus:
        gres.append(f"gpu:{one_gpu}")
    return per_task + ([f"--gres={','.join(gres)}"] if gres else [])


def _memory_options(request: Request, options: SbatchOptions, machines: Machines) -> list[str]:
    """Memory goes by node wherever the ranks of a node are known, since Slurm may grant more CPUs than were asked."""
    shape, per_rank = request.shape, math.ceil(request.megabytes / request.shape.ranks)
    ranks_per_node = options.ranks_per_node and min(options.ranks_per_node, shape.ranks)
    if machines.max_memory >= PLENTY:  # Slurm does not know the nodes' memory, and refuses any request for it
        memory = ""
    elif options.memory_per_node is not None:
        memory = f"--mem={options.memory_per_node // 2**20}"
    elif shape.ranks == 1:
        memory = f"--mem={per_rank}"
    elif machines.are_exclusive:
        ranks_per_node = machines.densest_layout(shape, per_rank * 2**20)
        memory = f"--mem={per_rank * ranks_per_node}"
    else:
        memory = f"--mem-per-cpu={math.ceil(per_rank / shape.cores_per_rank)}"
    return list(filter(None, (memory, f"--ntasks-per-node={ranks_per_node}" if ranks_per_node else "")))


def sbatch_arguments(request: Request, options: SbatchOptions, machines: Machines) -> list[str]:
    shape = request.shape
    named = {"partition": options.partition, "account": options.account, "qos": options.qos}
    named |= {"constraint": options.constraint, "clusters": options.cluster}
    named["nodes"] = re.sub(r"\d+", lambda count: str(min(int(count[0]), shape.ranks)), options.nodes)
    return [
        *(f"--{name}={value}" for name, value in named.items() if value),
        *options.others,
        f"--time={request.minutes}",
        f"--ntasks={shape.ranks}",
        f"--cpus-per-task={shape.cores_per_rank}",
        "--threads-per-core=1",  # or two timed threads could be the halves of one core
        *_memory_options(request, options, machines),
        *_gres_options(shape, options),
        "--no-requeue",  # a job that Slurm takes away is submitted again, and must not come back twice
        "--export=ALL",
    ]


def _sbatch(arguments: list[str], script: str, patience: float) -> list[str]:
    try:
        return ask("sbatch", *arguments, script=f"#!/bin/sh\n{script}\n", patience=patience)
    except SlurmError as error:
        raise (QueueFull(error) if _SUBMIT_LIMIT.search(str(error)) else error) from None


def submit(arguments: list[str], script: str) -> str:
    """Returns the job's number. A site's wrapper may print more around it."""
    for line in reversed(lines := _sbatch(["--parsable", *arguments], script, patience=0)):
        if found := re.fullmatch(r"(?:Submitted batch job )?(\d+)(?:;\S+| on cluster \S+)?", line.strip()):
            return found[1]
    raise Unreachable(f"sbatch gave no job's number: {' '.join(lines)}")


def require_accepted(request: Request, options: SbatchOptions, machines: Machines) -> None:
    """Has Slurm judge a job without taking it."""
    try:
        _sbatch(["--test-only", *sbatch_arguments(request, options, machines)], "true", SECONDS_FOR_RESTART)
    except QueueFull:
        pass
    except SlurmError as error:
        # A trial, unlike a real job, is also refused when its nodes are only out of service.
        if machines.are_in_service or "node configuration" not in str(error):
            raise BadInput(f"Slurm refuses a job of {request}: {with_advice(str(error))}") from None


def first_accepted(shapes: Sequence[Shape], options: SbatchOptions, machines: Machines) -> Request:
    """The least job of the first shape that Slurm takes, since a partition may be for GPUs or wide jobs alone."""
    refusals = []
    for shape in shapes:
        least = allocation.request([], shape, 1, machines, options)
        try:
            require_accepted(least, options, machines)
            return least
        except BadInput as refusal:
            refusals.append(refusal)
    raise refusals[0]
