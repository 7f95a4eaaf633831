"""What a site offers a profile's jobs: its partition's nodes, and the limits of the partition, QOS and account."""

import getpass
import re
from collections import Counter
from collections.abc import Iterator

from ...model.errors import BadInput
from ..machines import JobLimits, Limit, Machines, Node
from .commands import SECONDS_FOR_RESTART, SlurmError, ask, bytes_of, seconds_of
from .options import SbatchOptions

Fields = dict[str, str]
#: A job's longest time in seconds, and its most cpu, mem, node and gres/gpu.
_Limits = dict[str, Limit]
_OUT_OF_SERVICE = re.compile("DOWN|DRAIN|FAIL|NOT_RESPONDING")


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


def _node(fields: Fields, max_memory: float) -> Node:
    cpus = int(fields.get("CPUEfctv") or fields["CPUTot"])
    memory = (int(fields["RealMemory"]) - int(fields.get("MemSpecLimit", 0))) * 2**20
    gpus = re.findall(r"(?:^|,)gpu(?::[^:,(]+)*?:(\d+)(?=$|[,(])", fields.get("Gres", ""))
    return Node(cpus // int(fields["ThreadsPerCore"]), min(memory, max_memory), sum(map(int, gpus)))


def _accounting(*query: str, fields: tuple[str, ...]) -> list[Fields]:
    """Nothing where users may not ask. A job that passes a limit then shows it, by Slurm's reason."""
    try:
        lines = ask("sacctmgr", "--noheader", "--parsable2", "show", *query, f"format={','.join(fields)}")
    except BadInput:
        return []
    return [dict(zip(fields, line.split("|"), strict=True)) for line in lines if line.count("|") == len(fields) - 1]


def _stated_limits(fields: Fields, source: str) -> _Limits:
    """A limit on all of a user's jobs together also holds for one."""
    amounts = [("seconds", seconds_of(fields["MaxWall"]))]
    for name, text in re.findall(r"([\w/]+)=([^,]+)", f"{fields['MaxTRES']},{fields.get('MaxTRESPU', '')}"):
        amounts.append((name, bytes_of(text) if name == "mem" else int(text) if text.isdigit() else None))
    stated = [(name, amount) for name, amount in amounts if amount is not None]
    return {name: Limit(amount, source) for name, amount in sorted(stated, key=lambda pair: -pair[1])}


class _Accounting:
    """The user's associations and the site's QOS, where Slurm enforces their limits."""

    def __init__(self, config: Fields) -> None:
        self._associations: list[Fields] = []
        self._qos: dict[str, Fields] = {}
        if "limits" in config.get("AccountingStorageEnforce", ""):
            query = ("user", getpass.getuser(), "withassoc", f"cluster={config['ClusterName']}")
            fields = ("DefaultAccount", "Account", "Partition", "DefaultQOS", "QOS", "MaxWall", "MaxTRES")
            self._associations = _accounting(*query, fields=fields)
            every = _accounting("qos", fields=("Name", "Flags", "MaxWall", "MaxTRES", "MaxTRESPU"))
            self._qos = {each["Name"]: each for each in every}

    def _association(self, account: str, partition: str) -> Fields:
        own = [each for each in self._associations if each["Account"] == (account.lower() or each["DefaultAccount"])]
        by_partition = {each["Partition"]: each for each in own}
        return by_partition.get(partition) or by_partition.get("", {})

    def limits(self, options: SbatchOptions, partition: Fields) -> _Limits:
        """In Slurm's order: the partition's QOS outranks the job's, which outranks the account."""
        association = self._association(options.account, partition["PartitionName"])
        allowed = association.get("QOS", "")
        default = association.get("DefaultQOS") or (allowed if allowed and "," not in allowed else "normal")
        own, partitions = self._qos.get(options.qos.lower() or default), self._qos.get(partition.get("QoS", ""))
        flags = own["Flags"] if own else ""
        limits = _stated_limits(association, f"the account {association['Account']}") if association else {}
        for qos in filter(None, (partitions, own) if "OverPartQOS" in flags else (own, partitions)):
            limits |= _stated_limits(qos, f"the QOS {qos['Name']}")
        for name, amount, waiver in _partition_limits(partition):
            if amount is not None and waiver not in flags:
                limits[name] = min(limits.get(name, Limit()), Limit(amount, "the partition"))
        return limits


def _partition_limits(partition: Fields) -> Iterator[tuple[str, int | None, str]]:
    """Each with the flag by which a QOS lifts it."""
    yield "seconds", seconds_of(partition["MaxTime"]), "PartitionTimeLimit"
    yield "node", int(partition["MaxNodes"]) if partition["MaxNodes"].isdigit() else None, "PartitionMaxNodes"


def _job_limits(options: SbatchOptions, partitions: list[Fields], config: Fields, threads_per_core: int) -> JobLimits:
    accounting = _Accounting(config)
    of_each = [accounting.limits(options, partition) for partition in partitions]

    def widest(name: str) -> Limit:
        return max(limits.get(name, Limit()) for limits in of_each)

    cores = Limit(widest("cpu").amount // threads_per_core, widest("cpu").source)  # a whole core counts as its threads
    most_nodes = options.nodes.rpartition("-")[2]
    nodes = min(widest("node"), Limit(int(most_nodes), "the profile") if most_nodes.isdigit() else Limit())
    return JobLimits(widest("seconds"), cores, widest("mem"), widest("gres/gpu"), nodes)


def machines_of(options: SbatchOptions) -> Machines:
    partitions, config = _partitions(options), configuration(options.cluster)
    every = _nodes_in({each["PartitionName"] for each in partitions}, options.cluster)
    nodes = [each for each in every if _meets(each, options.constraint)]
    if not nodes:
        features = ", ".join(sorted(set().union(*map(_features, every)))) or "none"
        raise BadInput(f"no node of the partition meets constraint={options.constraint!r}; its features are {features}")
    max_memory = max(bytes_of(each.get("MaxMemPerNode", "")) or Limit().amount for each in partitions)
    whole = config.get("SelectType") == "select/linear" or any(
        each["OverSubscribe"] == "EXCLUSIVE" for each in partitions
    )
    return Machines(
        list(Counter(_node(each, max_memory) for each in nodes).items()),
        _job_limits(options, partitions, config, min(int(each["ThreadsPerCore"]) for each in nodes)),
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
