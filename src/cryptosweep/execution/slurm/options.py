"""The options of sbatch that a profile gives, whether as Snakemake's resources or in slurm_extra."""

import argparse
import os
import shlex
from collections.abc import Mapping
from typing import NoReturn

import msgspec

from ...model.errors import BadInput, error_context, quoted
from .commands import bytes_of, seconds_of

#: The resources of Snakemake's Slurm plugin, and their options.
RESOURCES = {
    **{"slurm_partition": "--partition", "slurm_account": "--account", "qos": "--qos", "constraint": "--constraint"},
    **{"gres": "--gres", "nodes": "--nodes", "tasks_per_node": "--ntasks-per-node", "gpu_model": "--gpu-model"},
    **dict.fromkeys(("cluster", "clusters", "slurm_cluster"), "--clusters"),
}
#: Sites set these for all their users, and sbatch takes them for defaults.
_VARIABLES = {f"SBATCH_{name.upper()}": f"--{name}" for name in ("partition", "account", "qos", "constraint", "gres")}
#: A job's points decide these, or they are how its end is found.
_RESERVED = (
    *("--ntasks", "-n", "--cpus-per-task", "-c", "--ntasks-per-gpu", "--cpus-per-gpu", "--mem-per-gpu"),
    *("--threads-per-core", "--job-name", "-J", "--output", "-o", "--error", "-e", "--chdir", "-D"),
    *("--export", "--array", "-a", "--wrap", "--wait", "-W", "--test-only"),
)


class SbatchOptions(msgspec.Struct, frozen=True):
    #: Empty for the default partition, and None where the profile chooses one job by job.
    partition: str | None = ""
    account: str = ""
    qos: str = ""
    constraint: str = ""
    cluster: str = ""
    gres: tuple[str, ...] = ()
    gpu_model: str = ""
    nodes: str = ""
    ranks_per_node: int | None = None
    exclusive: bool = False
    #: These three replace what a job would ask for by its estimates.
    seconds: int | None = None
    memory_per_node: int | None = None  #: 0 for all of it
    memory_per_core: int | None = None
    others: tuple[str, ...] = ()


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(message)


def _parser() -> _Parser:
    parser = _Parser(add_help=False, allow_abbrev=False)
    for flags in (("--partition", "-p"), ("--account", "-A"), ("--qos", "-q"), ("--constraint", "-C")):
        parser.add_argument(*flags, default="")
    for flags in (("--clusters", "-M"), ("--nodes", "-N"), ("--time", "-t"), ("--gpus-per-node", "-G")):
        parser.add_argument(*flags, default="")
    for flag in ("--gres", "--gpu-model", "--mem", "--mem-per-cpu"):
        parser.add_argument(flag, default="")
    parser.add_argument("--gpus", "--gpus-per-task", dest="gpus_per_node")
    parser.add_argument("--ntasks-per-node", type=int)
    return parser


def _amount(flag: str, text: str, amount: int | None) -> int | None:
    if text and amount is None:
        raise BadInput(f"{flag}={quoted(text)} is not an amount")
    return amount


def _parse(words: list[str]) -> SbatchOptions:
    given, others = _parser().parse_known_args(words)
    for word in others:
        if (flag := word.partition("=")[0] if word.startswith("--") else word[:2]) in _RESERVED:
            raise BadInput(f"leave out {flag}, which is set for each job from its points")
    if "," in given.clusters or given.clusters == "all":
        raise BadInput("name one cluster, since a store's times come from one kind of machine")
    if given.mem and given.mem_per_cpu:
        raise BadInput("give --mem or --mem-per-cpu, and not both")
    gres = [*given.gres.split(","), given.gpus_per_node and f"gpu:{given.gpus_per_node}"]
    return SbatchOptions(
        partition=given.partition,
        account=given.account.replace(",", " ").partition(" ")[0],  # the plugin takes the first of a list too
        qos=given.qos,
        constraint=given.constraint,
        cluster=given.clusters,
        gres=tuple(filter(None, gres)),
        gpu_model=given.gpu_model,
        nodes=given.nodes,
        ranks_per_node=given.ntasks_per_node,
        exclusive="--exclusive" in others,
        seconds=_amount("--time", given.time, seconds_of(given.time)),
        memory_per_node=_amount("--mem", given.mem, bytes_of(given.mem)),
        memory_per_core=_amount("--mem-per-cpu", given.mem_per_cpu, bytes_of(given.mem_per_cpu)),
        others=tuple(others),
    )


def options_of(resources: Mapping[str, object], flags: Mapping[str, object]) -> SbatchOptions:
    """`flags` are further options, with their values. slurm_extra outranks them, and they outrank the resources."""
    pairs: list[tuple[str, object]] = [(flag, os.environ.get(name)) for name, flag in _VARIABLES.items()]
    pairs += [(flag, resources.get(name)) for name, flag in RESOURCES.items()]
    words = [f"{flag}={value}" for flag, value in (*pairs, *flags.items()) if value]
    with error_context("slurm_extra" if resources.get("slurm_extra") else ""):
        try:
            return _parse(words + shlex.split(str(resources.get("slurm_extra") or "")))
        except ValueError as error:
            raise BadInput(str(error)) from None
