"""What a site offers a profile's jobs: its partition's nodes, and the limits of the partition, QOS and account."""

import re
from collections import Counter

from ...model.errors import BadInput
from ..machines import PLENTY, Machines, Node
from .commands import SECONDS_FOR_RESTART, Fields, SlurmError, ask, bytes_of
from .limits import job_limits
from .options import SbatchOptions

_OUT_OF_SERVICE = re.compile(r"\b(DOWN|DRAIN|FAIL|NOT_RESPONDING)")


def _show(entity: str, cluster: str, patience: float = SECONDS_FOR_RESTART) -> list[Fields]:
    lines = ask("scontrol", "--all", "--oneliner", "show", entity, cluster=cluster, patience=patience)
    # Free text comes late in a line, so the first of a name is the true one.
    return [dict(reversed(re.findall(r"(?:^| )(\w+)=(\S*)", line))) for line in lines if "Name=" in line]


def configuration(cluster: str) -> Fields:
    lines = ask("scontrol", "show", "config", cluster=cluster, patience=SECONDS_FOR_RESTART)
    return {name.strip(): value.strip() for name, _, value in (line.partition("=") for line in lines)}


def _partitions(options: SbatchOptions) -> list[Fields]:
    every = _show("partition", options.cluster)
    if options.partition:
        chosen = [each for each in every if each["PartitionName"] in options.partition.split(",")]
    else:
        chosen = [each for each in every if options.partition is None or each["Default"] == "YES"]
    if not chosen:
        names = ", ".join(sorted(each["PartitionName"] for each in every))
        missing = f"partition {options.partition!r}" if options.partition else "default partition"
        raise BadInput(f"there is no {missing}; set slurm_partition in the profile to one of {names}")
    return chosen


def _features(node: Fields) -> set[str]:
    return set(node.get("AvailableFeatures", "").split(",")) - {"", "(null)"}


def _meets(node: Fields, constraint: str) -> bool:
    """A constraint with alternatives or counts is met by any of its features, which errs towards too many nodes."""
    named = set(re.findall(r"[^&|,()\[\]]+", re.sub(r"\*\d+", "", constraint)))
    return bool(named & _features(node)) if set(constraint) & set("|*[") else named <= _features(node)


def _nodes_in(names: set[str], cluster: str, patience: float = SECONDS_FOR_RESTART) -> list[Fields]:
    return [each for each in _show("node", cluster, patience) if names & set(each.get("Partitions", "").split(","))]


def nodes_in_service(partition: str, options: SbatchOptions) -> int:
    nodes = _nodes_in(set(partition.split(",")), options.cluster, patience=0)
    return sum(_meets(each, options.constraint) and not _OUT_OF_SERVICE.search(each["State"]) for each in nodes)


def _cpus_per_core(node: Fields) -> int:
    """Slurm's CPUs are hardware threads, unless the site has told it to count cores."""
    return max(1, int(node["CPUTot"]) // (int(node["Sockets"]) * int(node["CoresPerSocket"])))


def _max_memory(cpus: int, partition: Fields) -> float:
    per_node, per_cpu = (bytes_of(partition.get(name, "")) for name in ("MaxMemPerNode", "MaxMemPerCPU"))
    return per_node or (per_cpu and per_cpu * cpus) or PLENTY


def _node(fields: Fields, partitions: list[Fields]) -> Node:
    cpus = int(fields.get("CPUEfctv") or fields["CPUTot"])
    megabytes = int(fields["RealMemory"]) - int(fields.get("MemSpecLimit", 0))
    allowed = max(_max_memory(cpus, partition) for partition in partitions)
    memory = min(megabytes * 2**20, allowed) if megabytes > 1 else PLENTY  # 1 is Slurm's default, for "not stated"
    gpus = re.findall(r"(?:^|,)gpu(?::[^:,(]+)*?:(\d+)(?=$|[,(])", fields.get("Gres", ""))
    return Node(cpus // _cpus_per_core(fields), memory, sum(map(int, gpus)))


def machines_of(options: SbatchOptions) -> Machines:
    partitions, config = _partitions(options), configuration(options.cluster)
    every = _nodes_in({each["PartitionName"] for each in partitions}, options.cluster)
    nodes = [each for each in every if _meets(each, options.constraint)]
    if not nodes:
        features = ", ".join(sorted(set().union(*map(_features, every)))) or "none"
        raise BadInput(f"no node of the partition meets constraint={options.constraint!r}; its features are {features}")
    whole = config.get("SelectType") == "select/linear" or any(
        each["OverSubscribe"] == "EXCLUSIVE" for each in partitions
    )
    return Machines(
        list(Counter(_node(each, partitions) for each in nodes).items()),
        job_limits(options, partitions, config, min(map(_cpus_per_core, nodes))),
        are_remote=True,
        are_exclusive=options.exclusive or whole,
        are_in_service=not any(_OUT_OF_SERVICE.search(each["State"]) for each in nodes),
        ranks_per_node=options.ranks_per_node,
    )


def mpi_types() -> list[str]:
    """What srun's --mpi takes."""
    try:
        text = " ".join(ask("srun", "--mpi=list"))
    except SlurmError as error:
        text = str(error)
    return list(dict.fromkeys(re.findall(r"\b(?:pmi\w+|cray_\w+|openmpi|none)\b", text)))


def require_mpi_type(name: str) -> None:
    if name not in (offered := mpi_types()):
        raise BadInput(
            f"this Slurm cannot start ranks with srun_mpi={name!r}; set srun_mpi under config in the profile to one of "
            f"{', '.join(offered)}. Open MPI needs pmix; for another, also give mpi: site and its modules"
        )
