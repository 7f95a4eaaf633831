"""The most that one job may have, by the partition, the QOS and the account."""

import getpass
import re

from ...model.errors import BadInput
from ..machines import JobLimits, Limit
from .commands import Fields, ask, bytes_of, seconds_of
from .options import SbatchOptions

#: A limit on all of a user's, an account's or a group's jobs together also holds for one.
_TRES_FIELDS = ("MaxTRES", "MaxTRESPU", "MaxTRESPA", "GrpTRES")
#: By the field that states it and by what it limits: seconds, cpu, mem, node or gres/gpu.
_Stated = dict[tuple[str, str], Limit]


def _query(*words: str, fields: tuple[str, ...]) -> list[Fields]:
    """Nothing where users may not ask. A job that passes a limit then shows it, by Slurm's reason."""
    try:
        lines = ask("sacctmgr", "--noheader", "--parsable2", "show", *words, f"format={','.join(fields)}")
    except BadInput:
        return []
    return [dict(zip(fields, line.split("|"), strict=True)) for line in lines if line.count("|") == len(fields) - 1]


def _stated(fields: Fields, source: str) -> _Stated:
    amounts = {("MaxWall", "seconds"): seconds_of(fields.get("MaxWall", ""))}
    for field in _TRES_FIELDS:
        for name, text in re.findall(r"([\w/:]+)=([^,]+)", fields.get(field, "")):
            amounts[field, name] = bytes_of(text) if name == "mem" else int(text) if text.isdigit() else None
    return {key: Limit(amount, source) for key, amount in amounts.items() if amount is not None}


class _Accounting:
    """The user's associations and the site's QOS, where Slurm enforces their limits."""

    def __init__(self, config: Fields) -> None:
        self._own: list[Fields] = []
        self._accounts: dict[str, Fields] = {}
        self._qos: dict[str, Fields] = {}
        if "limits" in config.get("AccountingStorageEnforce", ""):
            cluster = f"cluster={config['ClusterName']}"
            fields = ("DefaultAccount", "Account", "Partition", "DefaultQOS", "QOS", "MaxWall", "MaxTRES", "GrpTRES")
            self._own = _query("user", getpass.getuser(), "withassoc", cluster, fields=fields)
            accounts = _query("association", cluster, fields=("Account", "User", "ParentName", "GrpTRES"))
            self._accounts = {each["Account"]: each for each in accounts if not each["User"]}
            self._qos = {
                each["Name"]: each for each in _query("qos", fields=("Name", "Flags", "MaxWall", *_TRES_FIELDS))
            }

    def _association(self, account: str, partition: str) -> Fields:
        own = [each for each in self._own if each["Account"] == (account.lower() or each["DefaultAccount"])]
        by_partition = {each["Partition"]: each for each in own}
        return by_partition.get(partition) or by_partition.get("", {})

    def _of_account(self, association: Fields) -> _Stated:
        """With the group limits of the accounts above it, which unlike the others it does not show as its own."""
        limits = _stated(association, f"the account {association.get('Account')}")
        account = self._accounts.get(association.get("Account", ""))
        while account:
            for key, limit in _stated(account, f"the account {account['Account']}").items():
                limits[key] = min(limit, limits.get(key, limit))
            account = self._accounts.get(account["ParentName"])
        return limits

    def limits(self, options: SbatchOptions, partition: Fields) -> _Stated:
        """In Slurm's order: the partition's QOS outranks the job's, which outranks the account."""
        association = self._association(options.account, partition["PartitionName"])
        allowed = association.get("QOS", "")
        default = association.get("DefaultQOS") or (allowed if allowed and "," not in allowed else "normal")
        own, partitions = self._qos.get(options.qos.lower() or default), self._qos.get(partition.get("QoS", ""))
        flags = own["Flags"] if own else ""
        limits = self._of_account(association)
        for qos in filter(None, (partitions, own) if "OverPartQOS" in flags else (own, partitions)):
            limits |= _stated(qos, f"the QOS {qos['Name']}")
        if (seconds := seconds_of(partition["MaxTime"])) and "PartitionTimeLimit" not in flags:
            limits["MaxTime", "seconds"] = Limit(seconds, "the partition")
        if partition["MaxNodes"].isdigit() and "PartitionMaxNodes" not in flags:
            limits["MaxNodes", "node"] = Limit(int(partition["MaxNodes"]), "the partition")
        return limits


def job_limits(options: SbatchOptions, partitions: list[Fields], config: Fields, cpus_per_core: int) -> JobLimits:
    """Of the partition that allows the most."""
    accounting = _Accounting(config)
    of_each = [accounting.limits(options, partition) for partition in partitions]

    def limit_on(wanted: str) -> Limit:
        own = ([limit for (_, name), limit in stated.items() if name == wanted] for stated in of_each)
        return max(min(limits, default=Limit()) for limits in own)

    cpus, most_nodes = limit_on("cpu"), options.nodes.rpartition("-")[2]
    return JobLimits(
        seconds=limit_on("seconds"),
        cores=Limit(cpus.amount // cpus_per_core, cpus.source),  # a whole core counts as all its threads
        memory=limit_on("mem"),
        gpus=limit_on("gres/gpu"),
        nodes=min(limit_on("node"), Limit(int(most_nodes), "the profile") if most_nodes.isdigit() else Limit()),
    )
