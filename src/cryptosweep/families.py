"""Finds the families, and reads their experiments' descriptions. That runs none of their code."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

import msgspec

from .declaration import DECLARATION, Dataset, Family, name_of, read_family, require_family
from .locations import ROOT, cache_directory
from .model.errors import BadInput, error_context, resolve_name
from .model.experiment import Experiment, Params

DESCRIPTION = "experiments.json"
DRIVERS = ROOT / "drivers"
PEERS = DRIVERS / "peers"

#: The folders that a sweep or a command has named, and those that a store's earlier runs named.
_named: list[Path] = []
_recalled: list[Path] = []


def _folders_changed() -> None:
    for cached in (named_folders, family_folders, families, experiments):
        cached.cache_clear()


def forget_families() -> None:
    """For a process that outlives edits to a family, such as a notebook."""
    _named.clear()
    _recalled.clear()
    family_at.cache_clear()
    _folders_changed()


def add_families(folders: Iterable[Path]) -> None:
    for folder in folders:
        require_family(resolved := folder.expanduser().resolve())
        if resolved not in _named:
            _named.append(resolved)
            _folders_changed()


def recall_families(folders: Iterable[Path]) -> None:
    """Those that a store names. A store may be anyone's, so only folders that this user has named before count."""
    for folder in folders:
        if folder not in _recalled and cached_description(folder).exists():
            try:
                require_family(folder)
                family_at(folder)
            except BadInput:  # its records are shown as those of any unknown experiment are
                continue
            _recalled.append(folder)
            _folders_changed()


@functools.cache
def named_folders() -> list[Path]:
    """The families from outside the checkout that this command was given."""
    listed = [Path(each).resolve() for each in os.environ.get("CRYPTOSWEEP_FAMILIES", "").split(os.pathsep) if each]
    with error_context("CRYPTOSWEEP_FAMILIES"):
        for folder in listed:
            require_family(folder)
    found = [folder for folder in dict.fromkeys(listed + _named) if folder.parent not in (DRIVERS, PEERS)]
    for folder in found:
        for other in ((folder / name).resolve() for name in family_at(folder).families):
            with error_context(f"{folder / DECLARATION}: families"):
                require_family(other)
            if other not in found and other.parent not in (DRIVERS, PEERS):
                found.append(other)
    return found


@functools.cache
def family_folders() -> dict[str, Path]:
    own = [*sorted(DRIVERS.glob("*/CMakeLists.txt")), *sorted(PEERS.glob(f"*/{DECLARATION}"))]
    found: dict[str, Path] = {}
    for folder in [path.parent for path in own] + named_folders():
        if (other := found.setdefault(name_of(folder), folder)) != folder:
            raise BadInput(f"the families in {other} and {folder} have the same name; rename a folder")
    for folder in _recalled:
        found.setdefault(name_of(folder), folder)
    return found


def is_outside(family: str) -> bool:
    return family_folders()[family].parent not in (DRIVERS, PEERS)


def default_families() -> list[str]:
    """Those that `setup` builds: all but the peers, which are built only when a point needs them."""
    return [name for name, folder in family_folders().items() if folder.parent != PEERS]


def outside_folder_of(experiment: str) -> list[Path]:
    """The folder that a command must be told of to measure the experiment, if there is one."""
    known = experiments().get(experiment)
    return [family_folders()[known.family]] if known and is_outside(known.family) else []


family_at = functools.cache(read_family)


def family_named(name: str) -> Family:
    return family_at(family_folders()[name])


@functools.cache
def families() -> dict[str, Family]:
    return {name: family_at(folder) for name, folder in family_folders().items()}


def cached_description(folder: Path) -> Path:
    """What the driver of a family from outside said last."""
    key = hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]
    return cache_directory() / "descriptions" / f"{name_of(folder)}-{key}.json"


def description_file(family: str) -> Path:
    """Outside the checkout only a C++ family may have its own, since another program may use that name for anything."""
    folder = family_folders()[family]
    has_own = not is_outside(family) or (family_at(folder).kind == "cmake" and (folder / DESCRIPTION).exists())
    return folder / DESCRIPTION if has_own else cached_description(folder)


def renamed_times(experiment: str) -> dict[str, str]:
    """Today's name for each time that the experiment's older records have under another."""
    if (known := experiments().get(experiment)) is None:
        return {}
    family = families()[known.family]
    retired = {name: retired_name(name) for name in family.retired_times.get(experiment, ())}
    return family.renamed_times.get(experiment, {}) | retired


def retired_name(metric: str) -> str:
    """For an older time that no record of today has under any name."""
    return f"{metric}_older"


def check_renamed_times(family: Family) -> None:
    """A misspelt name would show an older time under today's meaning, or under none."""
    from .schemas import require_name, yaml_context

    own = {name: each for name, each in experiments().items() if each.family == family.name}
    named = [("renamed_times", name, [*renames.values()]) for name, renames in family.renamed_times.items()]
    named += [("retired_times", name, metrics) for name, metrics in family.retired_times.items()]
    for key, name, metrics in named:
        with yaml_context(family.folder / DECLARATION, key, name):
            require_name(name, own, f"{family.name} experiment")
            for metric in metrics:
                require_name(metric, own[name].metrics, f"{name} metric")


def datasets() -> dict[str, Dataset]:
    """Of all families, since an experiment may use another family's."""
    found: dict[str, Dataset] = {}
    for family in families().values():
        for name, dataset in family.datasets.items():
            if found.setdefault(name, dataset) != dataset:
                raise BadInput(f"{family.folder / DECLARATION}: another family has a data set named {name}")
    return found


@functools.cache
def load_script(path: Path) -> ModuleType:
    """A Python file from outside the package, such as a family's labels."""
    name = f"cryptosweep_script_{path.parent.name}_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise BadInput(f"{path} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@functools.cache
def experiments() -> dict[str, Experiment]:
    found: dict[str, Experiment] = {}
    for family, folder in family_folders().items():
        path = description_file(family)
        for name, fields in msgspec.json.decode(path.read_bytes()).items() if path.exists() else ():
            if name not in found:
                found[name] = msgspec.convert({"name": name, "family": family, **fields}, Experiment)
            elif not is_outside(family) or folder in named_folders():
                raise BadInput(f"both {found[name].family} and {family} define {name}")
    return found


def experiment_named(name: str) -> Experiment:
    return experiments()[resolve_name(name, experiments(), "experiment")]


def with_defaults(experiment: str, params: Params) -> Params:
    """A stored record may lack later parameters, and its experiment may be one that this release does not know."""
    known = experiments().get(experiment)
    return known.defaults | params if known else params


def without_defaults(experiment: str, params: Params) -> Params:
    """In the experiment's own order, which a stored record does not keep."""
    known = experiments().get(experiment)
    return known.non_default(known.defaults | params) if known else params


def as_given(experiment: str, params: Params) -> Params:
    """What a command must say to give this very point."""
    known = experiments().get(experiment)
    return known.as_given(params) if known else params
