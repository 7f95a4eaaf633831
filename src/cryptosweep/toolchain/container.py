"""Apptainer images that hold the environment and the built drivers."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec
from msgspec import structs

from ..families import default_families, description_file, is_outside
from ..files import file_hash, write_text
from ..locations import PACKAGE, PROGRAM, ROOT, cache_directory
from ..model.errors import BadInput
from . import environments
from .driver import Driver
from .environments import SetupError

#: Written by `setup` inside the image: each family's driver, build id and description.
MANIFEST = "/opt/cryptosweep/cache/drivers.json"
#: What an image takes from a checkout.
_SOURCES = {"cryptosweep", "CMakeLists.txt", "Snakefile", "config", "drivers", "envs", "kernels", "profiles"}
_SOURCES |= {"rules", "scripts", "src"}
_CAP_SYS_RESOURCE = 24


class _ManifestEntry(Driver, frozen=True):
    description: str = ""  #: the hash of the family's experiments.json


def _description_hash(family: str) -> str:
    return file_hash(description_file(family))


def _apptainer() -> str:
    """The site's own, or else conda's."""
    program = shutil.which("apptainer")
    if program is None:
        tools = environments.ensure("apptainer") / "bin"
        os.environ["PATH"] += f"{os.pathsep}{tools}"  # apptainer looks there for squashfuse and its kin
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
        family: _ManifestEntry(**structs.asdict(driver), description=_description_hash(family))
        for family, driver in drivers.items()
    }
    write_text(cache_directory() / Path(MANIFEST).name, msgspec.json.encode(manifest).decode())


def drivers_in(image: Path, families: list[str], on_gpu: set[str]) -> dict[str, Driver]:
    if not image.is_file():
        raise BadInput(f"there is no image {image}; make one with {PROGRAM} image")
    container = [_apptainer(), str(image.resolve())]
    done = subprocess.run([*Driver("cat", "", container).command(set()), MANIFEST], capture_output=True, text=True)
    if done.returncode != 0:
        raise BadInput(f"{image} is not a cryptosweep image that runs here: {' '.join(done.stderr.split())}")
    manifest = msgspec.json.decode(done.stdout, type=dict[str, _ManifestEntry])
    drivers = {}
    for family in families:
        inside = manifest.get(family)
        if inside is None and (is_outside(family) or family not in default_families()):
            raise BadInput(f"an image holds only our own families, and not {family}; run that without --container")
        if inside is None or inside.description != _description_hash(family):
            raise BadInput(f"{image} has other {family} experiments than this release; build it again")
        if family in on_gpu and not inside.cuda:
            raise BadInput(f"{image} has no GPU kernels for backend=cuda; build one with image --cuda")
        drivers[family] = Driver(inside.path, inside.build, container, f"sha256:{file_hash(image)}")
    return drivers


def copy_sources(target: Path) -> None:
    """All of an installed package, or a checkout without its results, tests and version history."""

    def ignored(folder: str, names: list[str]) -> list[str]:
        is_checkout = Path(folder) == ROOT != PACKAGE
        return [name for name in names if name == "__pycache__" or (is_checkout and name not in _SOURCES)]

    shutil.copytree(ROOT, target, ignore=ignored)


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
        copy_sources(Path(name, "source"))
        definition = ROOT / "containers" / "cryptosweep.def"
        if subprocess.run([*command, str(image.resolve()), str(definition)], cwd=name, stdout=sys.stderr).returncode:
            raise SetupError(f"apptainer could not build {image}")
