"""Apptainer images that hold the environment and the built drivers."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from .. import environments
from ..environments import ROOT, SetupError
from . import files
from .driver import Driver
from .errors import BadInput
from .families import DESCRIPTION, family_folders
from .files import file_hash

#: Written by `setup` inside the image: each family's driver, build id and description.
MANIFEST = "/opt/cryptosweep/cache/drivers.json"
SOURCES = ("cryptosweep", "CMakeLists.txt", "Snakefile", "rules", "config", "drivers", "kernels", "envs", "scripts")
_CAP_SYS_RESOURCE = 24


def _apptainer() -> str:
    """The site's own, or else conda's."""
    program = shutil.which("apptainer")
    if program is None:
        tools = environments.ensure("apptainer") / "bin"
        os.environ["PATH"] += f"{os.pathsep}{tools}"  # it looks there for squashfuse and its kin
        program = str(tools / "apptainer")
    if _is_limited_root():
        os.environ.setdefault("APPTAINER_NO_PRIVS", "1")
    return program


def _is_limited_root() -> bool:
    """Root inside another container, where Apptainer cannot raise its own limits."""
    capabilities = re.search(r"CapEff:\s*(\w+)", Path("/proc/self/status").read_text())
    return os.geteuid() == 0 and capabilities is not None and not int(capabilities[1], 16) >> _CAP_SYS_RESOURCE & 1


def write_manifest(drivers: dict[str, Driver]) -> None:
    manifest = {
        family: vars(driver) | {"description": file_hash(family_folders()[family] / DESCRIPTION)}
        for family, driver in drivers.items()
    }
    files.write_json(environments.cache_directory() / Path(MANIFEST).name, manifest)


def drivers_in(image: Path, families: list[str], on_gpu: set[str]) -> dict[str, Driver]:
    if not image.is_file():
        raise BadInput(f"there is no image {image}; make one with ./cryptosweep image")
    container = [_apptainer(), str(image.resolve())]
    done = subprocess.run([*Driver("cat", "", container).command(set()), MANIFEST], capture_output=True, text=True)
    if done.returncode != 0:
        raise BadInput(f"{image} is not a cryptosweep image that runs here: {' '.join(done.stderr.split())}")
    manifest = json.loads(done.stdout)
    drivers = {}
    for family in families:
        inside = manifest.get(family, {})
        if inside.get("description") != file_hash(family_folders()[family] / DESCRIPTION):
            raise BadInput(f"{image} has other {family} experiments than this release; build it again")
        if family in on_gpu and not inside["cuda"]:
            raise BadInput(f"{image} has no GPU kernels for backend=cuda; build one with image --cuda")
        drivers[family] = Driver(inside["path"], inside["build"], container, f"sha256:{file_hash(image)}")
    return drivers


def build_image(image: Path, base: str | None, with_cuda: bool) -> None:
    """`base` is a registry address, an image file or a folder with a root file system."""
    command = [_apptainer(), "build", *(["--build-arg", "CUDA=yes"] if with_cuda else [])]
    if image.exists():
        raise BadInput(f"{image} exists, and records may name it; remove it or choose another name")
    if base is not None:
        agent, remote, address = base.partition("://")
        if not remote:
            agent, address = "localimage", str(Path(base).resolve())
            if not os.path.exists(address):
                raise BadInput(f"there is no base image {base}")
        command += ["--build-arg", f"BOOTSTRAP={agent}", "--build-arg", f"BASE={address}"]
    if _is_limited_root():
        command = ["unshare", "--map-root-user", *command]
    with tempfile.TemporaryDirectory() as name:
        # A clean copy, so that no results or version history end up in the image.
        source = Path(name, "source")
        source.mkdir()
        for part in SOURCES:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, source / part, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(ROOT / part, source)
        definition = ROOT / "containers" / "cryptosweep.def"
        if subprocess.run([*command, str(image.resolve()), str(definition)], cwd=name, stdout=sys.stderr).returncode:
            raise SetupError(f"apptainer could not build {image}")
