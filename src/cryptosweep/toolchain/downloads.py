"""Fetches pinned libraries and data sets into the cache, through the registries' ordinary clients."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from msgspec import Struct

from ..declaration import Dataset, Sha256
from ..families import datasets, load_script
from ..files import file_hash
from ..locations import cache_directory
from ..model.errors import resolve_name
from . import environments
from .environments import SetupError


class Library(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of envs/downloads.yaml, which defines the fields."""

    crate: str
    sha256: Sha256
    folder: str
    built_by: str


@functools.cache
def libraries() -> dict[str, Library]:
    from ..schemas import read_yaml  # YAML is slow to import, and most points need no download

    return read_yaml(environments.definition("downloads"), dict[str, Library])


@functools.cache
def _pin(name: str) -> Library | Dataset:
    return libraries().get(name) or datasets()[resolve_name(name, datasets(), "data set")]


def folder_of(name: str) -> Path:
    """Where the download is, or will be once fetched."""
    return cache_directory() / "downloads" / f"{name}-{_pin(name).sha256[:10]}"


def _verified(found: list[Path], package: str, sha256: str) -> Path:
    for path in found:
        if file_hash(path) == sha256:
            return path
    raise SetupError(f"{package} does not match its pinned hash")


def _cargo() -> str:
    """The machine's own if it knows `info`, which came with Rust 1.82."""
    own = shutil.which("cargo")
    if own and subprocess.run([own, "info", "--help"], capture_output=True).returncode == 0:
        return own
    return str(environments.ensure("cargo") / "bin" / "cargo")


def _fetch_library(pin: Library, work: Path, log: Path) -> Path:
    # A cargo home of its own keeps the download out of the user's, whose settings may name a mirror.
    usual_home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    if (usual_home / "config.toml").is_file():
        shutil.copy(usual_home / "config.toml", work)
    cargo = _cargo()
    path = f"{Path(cargo).parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"  # cargo asks rustc for its version
    environments.run_logged([cargo, "info", pin.crate], log, dict(os.environ, CARGO_HOME=str(work), PATH=path))
    crate = _verified(list(work.glob("registry/cache/*/*.crate")), pin.crate, pin.sha256)
    shutil.unpack_archive(crate, work, "gztar")
    return work / pin.crate.replace("@", "-") / pin.folder


def _fetch_dataset(pin: Dataset, work: Path, log: Path) -> Path:
    python = environments.ensure("main") / "bin" / "python"  # the caller's may have no pip, or be too old for the wheel
    download = ["download", "--no-deps", "--no-cache-dir", "--only-binary=:all:", "--dest", str(work)]
    environments.run_logged([str(python), "-I", "-m", "pip", *download, pin.wheel], log)
    folder = work / "unpacked"
    folder.mkdir()
    load_script(pin.unpack).unpack(_verified(list(work.glob("*.whl")), pin.wheel, pin.sha256), folder)
    return folder


def ensure(name: str) -> Path:
    pin, folder = _pin(name), folder_of(name)
    if not folder.exists():
        with environments.exclusively(folder.parent / ".lock"):
            if not folder.exists():
                print(f"Fetching {name} (once)", file=sys.stderr)
                log = cache_directory() / "logs" / f"{folder.name}.log"
                with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as work:
                    if isinstance(pin, Library):
                        _fetch_library(pin, Path(work), log).rename(folder)
                    else:
                        _fetch_dataset(pin, Path(work), log).rename(folder)
    return folder
