"""The drivers' committed descriptions of their experiments. Reading them needs no compiler."""

import functools
import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..environments import ROOT
from .errors import BadInput, resolve

type Value = bool | int | float | str | None
type Json = dict[str, Any]

DESCRIPTION = "experiments.json"
#: Every experiment has these. They say how a point is run, and not what is run.
SETTINGS = ("repeats", "seed", "threads", "ranks", "backend", "oversubscribe")


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str
    family: str
    summary: str
    security_note: str
    parameters: dict[str, Json]
    metrics: dict[str, Json]

    @functools.cached_property
    def defaults(self) -> dict[str, Value]:
        return {name: parameter["default"] for name, parameter in self.parameters.items()}

    @functools.cached_property
    def dataset_files(self) -> dict[str, list[str]]:
        """For each parameter that has one: the dataset, and its file that stands in unless the user gives one."""
        return {name: each["dataset"].split("/") for name, each in self.parameters.items() if "dataset" in each}

    def parameter_named(self, name: str) -> str:
        return resolve(name, self.parameters, f"{self.name} parameter")

    def can_vary(self, name: str) -> bool:
        """False for threads, ranks or backend where they would change nothing."""
        parameter = self.parameters[name]
        return name not in SETTINGS or (parameter.get("range") != [1, 1] and parameter.get("choices") != ["auto"])


def extra_family_folders() -> list[Path]:
    listed = os.environ.get("CRYPTOSWEEP_FAMILIES", "").split(os.pathsep)
    folders = [Path(folder).resolve() for folder in listed if folder]
    for folder in folders:
        if not (folder / "CMakeLists.txt").is_file():
            raise BadInput(f"CRYPTOSWEEP_FAMILIES names {folder}, which has no CMakeLists.txt")
    return folders


@functools.cache
def family_folders() -> dict[str, Path]:
    own = sorted(path.parent for path in (ROOT / "drivers").glob("*/CMakeLists.txt"))
    return {folder.name: folder for folder in own + extra_family_folders()}


@functools.cache
def experiments() -> dict[str, Experiment]:
    found: dict[str, Experiment] = {}
    for family, folder in family_folders().items():
        if (folder / DESCRIPTION).exists():
            for name, fields in json.loads((folder / DESCRIPTION).read_text()).items():
                if name in found:
                    raise BadInput(f"both {found[name].family} and {family} define {name}")
                found[name] = Experiment(name, family, **fields)
    return found


def dataset_names() -> set[str]:
    return {dataset for each in experiments().values() for dataset, _ in each.dataset_files.values()}


def families_with_cuda() -> set[str]:
    return {each.family for each in experiments().values() if "cuda" in each.parameters["backend"]["choices"]}


def experiment_named(name: str) -> Experiment:
    return experiments()[resolve(name, experiments(), "experiment")]
