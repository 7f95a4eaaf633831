"""What the workflow needs to know of a Snakemake profile: where jobs run, and our settings under its `config`."""

import ast
import difflib
import math
import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from typing import Any, Literal

import msgspec

from ..model import quantities
from ..model.errors import BadInput, error_context
from .slurm.options import SbatchOptions, options_of

_DURATIONS = ("batch_time", "max_time", "max_wait")
SETTINGS = (*_DURATIONS, "mpi", "cuda", "modules", "srun_mpi")


class Profile(msgspec.Struct, frozen=True):
    executor: str = "local"
    max_jobs: int = 50
    sbatch: SbatchOptions = SbatchOptions()

    batch_time: float = 300
    max_time: float | None = None
    max_wait: float = 3600
    mpi: Literal["conda", "site"] = "conda"
    cuda: Literal["conda", "site"] = "conda"
    modules: tuple[str, ...] = ()
    srun_mpi: str = "pmix"

    @property
    def is_remote(self) -> bool:
        return self.executor != "local"

    @property
    def uses_slurm(self) -> bool:
        return self.executor == "slurm"


def _literal(resource: str) -> str | None:
    """Snakemake reads a resource as a Python expression, or else as text. None for one that depends on the job."""
    text = os.path.expandvars(resource)
    try:
        return str(ast.literal_eval(text) or "")
    except (ValueError, SyntaxError):
        return None if re.search(r"\b(attempt|threads|input|wildcards)\b", text.replace("-", "_")) else text


def assignments_in(options: Mapping[str, Any], key: str) -> dict[str, str]:
    entries = options.get(key, [])
    pairs = [str(entry).partition("=") for entry in (entries if isinstance(entries, list) else [entries])]
    if not all(equals for _, equals, _ in pairs):
        raise BadInput(f"{key} must be a mapping, or a list of name=value")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _sbatch_options(options: Mapping[str, Any]) -> SbatchOptions:
    """From the resources of the measure rule, as far as they are the same for all its jobs."""
    defaults, overrides = (assignments_in(options, key) for key in ("default-resources", "set-resources"))
    own = {key.removeprefix("measure:"): value for key, value in overrides.items() if key.startswith("measure:")}
    resources = {name: _literal(value) for name, value in (defaults | own).items()}
    flags = {f"--{name}": options.get(f"slurm-{name}") for name in ("qos", "reservation")}
    flags["--exclude"] = options.get("slurm-exclude-failed-nodes")
    # A job's own requests outrank the defaults, so only those of set-resources are fixed.
    if "runtime" in own and (runtime := resources["runtime"]):
        with error_context("runtime"):
            flags["--time"] = runtime if runtime.isdigit() else math.ceil(quantities.seconds(runtime) / 60)
    if "mem_mb_per_cpu" in own:
        flags["--mem-per-cpu"] = resources["mem_mb_per_cpu"]
    chooses = options.get("slurm-partition-config") or os.environ.get("SNAKEMAKE_SLURM_PARTITIONS")
    sbatch = options_of(resources, flags)
    is_open = resources.get("slurm_partition", None if chooses and not sbatch.partition else "") is None
    return msgspec.structs.replace(sbatch, partition=None) if is_open else sbatch


def _settings(config: Mapping[str, Any]) -> dict[str, Any]:
    """A site's profile may hold other workflows' keys too, so only a near miss is refused."""
    for key in config.keys() - set(SETTINGS):
        if nearest := difflib.get_close_matches(key.lower(), SETTINGS, cutoff=0.85):
            raise BadInput(f"unknown key {key!r}; did you mean '{nearest[0]}'?")
    settings = {key: config[key] for key in SETTINGS if config.get(key) not in (None, "", "None")}
    for key in settings.keys() & _DURATIONS:
        with error_context(key):
            settings[key] = quantities.seconds(str(settings[key]))
    if settings.get("max_time", math.inf) < 60:
        raise BadInput("max_time must be a minute or more; a bare number is seconds")
    if isinstance(settings.get("modules"), str):
        settings["modules"] = settings["modules"].split()
    return settings


def profile_of(options: Mapping[str, Any], config: Mapping[str, Any]) -> Profile:
    """`options` are Snakemake's, by their names in a profile."""
    jobs = str(options.get("jobs"))
    fields = {
        "executor": options.get("executor", "local"),
        "max_jobs": int(jobs) if jobs.isdigit() else Profile().max_jobs,
        "sbatch": _sbatch_options(options),
    }
    with error_context("config"):
        try:
            return msgspec.convert(fields | _settings(config), Profile)
        except msgspec.ValidationError as error:
            raise BadInput(f"{error}; mpi and cuda are conda or site, and modules is a list") from None


def load_modules(profile: Profile) -> None:
    """Into this process's environment, which builds and jobs inherit."""
    if not profile.modules:
        return
    # `module` is a shell function. Only if it was not exported is a login shell needed to define it.
    script = 'module load "$@" >&2 && printf "\\0" && env -0'
    flags = "-c" if any(name.startswith("BASH_FUNC_module") for name in os.environ) else "-lc"
    done = subprocess.run(
        ["bash", flags, script, "bash", *profile.modules], capture_output=True, stdin=subprocess.DEVNULL
    )
    if done.returncode != 0:
        reason = " ".join(done.stderr.decode(errors="replace").split())
        raise BadInput(f"module load {shlex.join(profile.modules)} failed: {reason}")
    for entry in done.stdout.split(b"\0")[1:-1]:
        name, _, value = entry.partition(b"=")
        os.environb[name] = value
