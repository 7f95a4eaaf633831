"""What the workflow needs to know of a Snakemake profile: where jobs run, and our settings under its `config`."""

import ast
import difflib
import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from typing import Any, Literal

import msgspec

from ..model import quantities
from ..model.errors import BadInput, error_context

SETTINGS = ("batch_time", "mpi", "cuda", "modules", "srun_mpi")


class Profile(msgspec.Struct, frozen=True):
    executor: str = "local"
    max_jobs: int = 50
    #: Empty for the default partition, and None where the profile chooses one job by job.
    partition: str | None = ""
    account: str = ""
    sbatch_options: tuple[str, ...] = ()

    batch_time: float = 300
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


def _resources(options: Mapping[str, Any]) -> dict[str, str | None]:
    """Those of the measure rule."""
    defaults, overrides = (assignments_in(options, key) for key in ("default-resources", "set-resources"))
    own = {key.removeprefix("measure:"): value for key, value in overrides.items() if key.startswith("measure:")}
    return {name: _literal(value) for name, value in (defaults | own).items()}


def _settings(config: Mapping[str, Any]) -> dict[str, Any]:
    """A site's profile may hold other workflows' keys too, so only a near miss is refused."""
    for key in config.keys() - set(SETTINGS):
        if nearest := difflib.get_close_matches(key.lower(), SETTINGS, cutoff=0.85):
            raise BadInput(f"unknown key {key!r}; did you mean '{nearest[0]}'?")
    settings = {key: config[key] for key in SETTINGS if config.get(key) not in (None, "", "None")}
    if "batch_time" in settings:
        with error_context("batch_time"):
            settings["batch_time"] = quantities.seconds(str(settings["batch_time"]))
    if isinstance(settings.get("modules"), str):
        settings["modules"] = settings["modules"].split()
    return settings


def profile_of(options: Mapping[str, Any], config: Mapping[str, Any]) -> Profile:
    """`options` are Snakemake's, by their names in a profile."""
    resources = _resources(options)
    partition = resources.get("slurm_partition", None if options.get("slurm-partition-config") else "")
    try:
        sbatch_options = shlex.split(resources.get("slurm_extra") or "")
    except ValueError as error:
        raise BadInput(f"slurm_extra: {error}") from None
    jobs = str(options.get("jobs"))
    fields = {
        "executor": options.get("executor", "local"),
        "max_jobs": int(jobs) if jobs.isdigit() else Profile().max_jobs,
        "partition": partition,
        "account": resources.get("slurm_account") or "",
        "sbatch_options": sbatch_options,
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
