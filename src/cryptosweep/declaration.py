"""A family's folder, and what its family.yaml declares. docs/families.md defines each key."""

import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from .model.errors import BadInput, quoted

DECLARATION = "family.yaml"
CONDA_FORGE = "conda-forge::"

Sha256 = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
Kind = Literal["cmake", "python", "command"]
_PIN = re.compile(rf"\w[\w.-]*(\[[\w.,-]+\])?==\w[\w.+!-]*|{CONDA_FORGE}\w[\w.-]*==?\w[\w.+!]*")


class Dataset(Struct, frozen=True, forbid_unknown_fields=True):
    wheel: Annotated[str, Meta(pattern=r"^\w[\w.-]*==\S+$")]
    sha256: Sha256
    unpack: Path  #: a script whose `unpack(wheel, folder)` writes the data set's files


class Declaration(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    cmake: Literal["."] | None = None
    python: Path | None = None
    command: Annotated[list[str | int | float], Meta(min_length=1)] | None = None
    turns: bool = False
    packages: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    families: list[str] = field(default_factory=list)
    labels: Path | None = None
    candidates: Path | None = None
    renamed_times: dict[str, dict[str, str]] = field(default_factory=dict)
    retired_times: dict[str, list[str]] = field(default_factory=dict)
    time_caveats: dict[str, str] = field(default_factory=dict)
    datasets: dict[Annotated[str, Meta(pattern=r"^\w[\w.-]*$")], Dataset] = field(default_factory=dict)


class Family(Declaration, frozen=True, kw_only=True):
    name: str
    folder: Path

    @property
    def kind(self) -> Kind:
        return "python" if self.python else "command" if self.command else "cmake"


def name_of(folder: Path) -> str:
    """A family's name goes into the names of files and targets."""
    return re.sub(r"[^\w-]", "_", folder.name, flags=re.ASCII)


def require_family(folder: Path) -> None:
    if not folder.is_dir():
        raise BadInput(f"there is no folder {folder}")
    if not (folder / DECLARATION).is_file() and not (folder / "CMakeLists.txt").is_file():
        raise BadInput(f"{folder} is not a family: it has no {DECLARATION}")


def _check(family: Family) -> None:
    from .schemas import yaml_context

    path = family.folder / DECLARATION
    programs = [key for key in ("cmake", "python", "command") if getattr(family, key)]
    if len(programs) > 1 or (family.kind == "cmake" and not (family.folder / "CMakeLists.txt").is_file()):
        raise BadInput(f"{path}: give one of `python: FILE.py`, `command: [PROGRAM]`, or `cmake: .` and CMakeLists.txt")
    if family.kind == "cmake" and family.name != family.folder.name:
        raise BadInput(f"CMake takes only letters, digits, - and _ in the name of a family's folder: {family.folder}")
    if family.python and (family.python.suffix != ".py" or family.python.parent != family.folder):
        with yaml_context(path, "python"):
            raise BadInput("name a .py file that lies in the family's folder itself")
    for index, pin in enumerate(family.packages):
        if not _PIN.fullmatch(pin):
            with yaml_context(path, "packages", index):
                raise BadInput(f"pin {quoted(pin)} as NAME==VERSION for PyPI, or as {CONDA_FORGE}NAME=VERSION")


def read_family(folder: Path) -> Family:
    from .schemas import read_yaml  # YAML is slow to import, and most points need no declaration

    path = folder / DECLARATION
    declared = read_yaml(path, Declaration) if path.exists() else Declaration()
    pins = ["".join(pin.split()) for pin in declared.packages]
    family = Family(name=name_of(folder), folder=folder, **structs.asdict(declared) | {"packages": pins})
    _check(family)
    return family
