"""Finds the families, and reads what each declares and its experiments' descriptions. That needs no compiler."""

import functools
import importlib.util
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field, structs

from .locations import ROOT
from .model.errors import BadInput, resolve_name
from .model.experiment import Experiment, Params

DECLARATION = "family.yaml"
DESCRIPTION = "experiments.json"

Sha256 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]


class Dataset(Struct, frozen=True, forbid_unknown_fields=True):
    wheel: Annotated[str, Meta(pattern=r"^\w[\w.-]*==\S+$")]
    sha256: Sha256
    unpack: Path  #: a script whose `unpack(wheel, folder)` writes the data set's files


class Declaration(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The schema of family.yaml. docs/adding-a-scheme.md defines each field."""

    cmake: Literal["."] = "."
    labels: Path | None = None
    renamed_times: dict[str, dict[str, str]] = field(default_factory=dict)
    time_caveats: dict[str, str] = field(default_factory=dict)
    datasets: dict[Annotated[str, Meta(pattern=r"^\w[\w.-]*$")], Dataset] = field(default_factory=dict)


class Family(Declaration, frozen=True, kw_only=True):
    name: str
    folder: Path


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


def default_families() -> list[str]:
    """Those that `setup` builds: all but the peers, which are built only when a point needs them."""
    return [name for name, folder in family_folders().items() if folder.parent != ROOT / "drivers" / "peers"]


def read_family(folder: Path) -> Family:
    from .schemas import read_yaml  # YAML is slow to import, and most points need no declaration

    path = folder / DECLARATION
    declared = read_yaml(path, Declaration) if path.exists() else Declaration()
    return Family(name=folder.name, folder=folder, **structs.asdict(declared))


@functools.cache
def families() -> dict[str, Family]:
    return {name: read_family(folder) for name, folder in family_folders().items()}


def renamed_times(experiment: str) -> dict[str, str]:
    """Today's name for each time that the experiment's older records have under another."""
    known = experiments().get(experiment)
    return families()[known.family].renamed_times.get(experiment, {}) if known else {}


def check_renamed_times(family: Family) -> None:
    """A misspelt name would show an older time under today's meaning, or under none."""
    from .schemas import require_name, yaml_context

    own = {name: each for name, each in experiments().items() if each.family == family.name}
    for name, renames in family.renamed_times.items():
        with yaml_context(family.folder / DECLARATION, "renamed_times", name):
            require_name(name, own, f"{family.name} experiment")
            for metric in renames.values():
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
        if (folder / DESCRIPTION).exists():
            for name, fields in msgspec.json.decode((folder / DESCRIPTION).read_bytes()).items():
                if name in found:
                    raise BadInput(f"both {found[name].family} and {family} define {name}")
                found[name] = msgspec.convert({"name": name, "family": family, **fields}, Experiment)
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
