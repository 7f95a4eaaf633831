"""A profile: where points run, and what the site needs to be told."""

import os
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..environments import ROOT
from . import quantities
from .documents import read_yaml
from .errors import BadInput, resolve_name, quoted
from .values import boolean

PROFILES = ROOT / "config" / "profiles"


@dataclass(frozen=True)
class Profile:
    executor: str = "local"
    batch_time: float = 300
    mpi: str = "conda"
    cuda: str = "conda"
    modules: list[str] = field(default_factory=list)
    partition: str = ""
    account: str = ""
    exclusive: bool = False
    jobs: int = 50
    srun_mpi: str = "pmix"
    sbatch: list[str] = field(default_factory=list)
    poll: float = 15

    @property
    def uses_slurm(self) -> bool:
        return self.executor == "slurm"


def _positive(text: str) -> int:
    if not 1 <= (count := quantities.whole_number(text)) <= 100_000:
        raise BadInput(f"{quoted(text)} must be from 1 to 100000")
    return count


_PARSERS: dict[str, Callable[[str], Any]] = {
    "executor": lambda text: resolve_name(text, ("local", "slurm"), "executor"),
    "mpi": lambda text: resolve_name(text, ("conda", "site"), "MPI"),
    "cuda": lambda text: resolve_name(text, ("conda", "site"), "CUDA"),
    "batch_time": quantities.seconds,
    "poll": quantities.seconds,
    "exclusive": boolean,
    "jobs": _positive,
}


def read_profile(name: str) -> Profile:
    """`name` is a folder that holds profile.yaml, that file, or one of config/profiles."""
    path = Path(name)
    if not (path / "profile.yaml").is_file() and not path.is_file() and "/" not in name:
        path = PROFILES / resolve_name(name, sorted(os.listdir(PROFILES)), "profile")
    settings: dict[str, Any] = {}
    document = read_yaml(path if path.is_file() else path / "profile.yaml")
    for key, node in document.fields_among(vars(Profile())).items():
        if key in ("modules", "sbatch"):
            settings[key] = [item.text() for item in node.items()]
        elif not node.is_empty:
            settings[key] = node.parsed(_PARSERS.get(key, str))
    return Profile(**settings)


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
