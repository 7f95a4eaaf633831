"""Finds the families, and reads their committed descriptions of their experiments. That needs no compiler."""

import functools
import os
from pathlib import Path

import msgspec

from .locations import ROOT
from .model.errors import BadInput, resolve_name
from .model.experiment import Experiment

DESCRIPTION = "experiments.json"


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
            for name, fields in msgspec.json.decode((folder / DESCRIPTION).read_bytes()).items():
                if name in found:
                    raise BadInput(f"both {found[name].family} and {family} define {name}")
                found[name] = msgspec.convert({"name": name, "family": family, **fields}, Experiment)
    return found


def experiment_named(name: str) -> Experiment:
    return experiments()[resolve_name(name, experiments(), "experiment")]
