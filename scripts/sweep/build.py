"""Builds drivers in the cache. A built driver never changes: new sources get a new folder."""

import functools
import hashlib
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import environments
from ..environments import ROOT, cache_directory
from . import downloads
from .cores import physical_cores
from .errors import BadInput
from .families import extra_family_folders, family_folders
from .processes import tied_to_this_process

MPI_MODULE = "cryptosweep-mpi.so"
_SOURCE_SUFFIXES = (".cpp", ".hpp", ".cu", ".cuh", ".cmake")
_LOGIN_NODE_JOBS = 8


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _sources(family: str) -> dict[str, bytes]:
    """The family's own, the harness, the kernels that they include, and the pins."""
    shared = ["CMakeLists.txt", "kernels/CMakeLists.txt", "kernels/instruction_sets.cmake", "drivers/CMakeLists.txt"]
    shared += [f"envs/{name}.yaml" for name in ("main", "mpi", "cuda", "downloads")]
    sources = {name: (ROOT / name).read_bytes() for name in shared}
    waiting = [family_folders()[family], ROOT / "drivers" / "harness"]
    for folder in waiting:
        for path in folder.rglob("*"):
            if path.suffix in _SOURCE_SUFFIXES or path.name == "CMakeLists.txt":
                text = sources[str(path.relative_to(folder.parent))] = path.read_bytes()
                used = {ROOT / name.decode() for name in re.findall(rb'#include "(kernels/\w+)/', text)}
                waiting += sorted(used.difference(waiting))
    return sources


@functools.cache
def build_id(family: str) -> str:
    return _digest(sorted(_sources(family).items()))


def _site_program(setting: str, name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise BadInput(f"the profile says {setting}: site, but {name} is not on PATH; list its module")
    return found


def mpi_program(mpi: str, name: str) -> str:
    """mpicc or mpiexec, of the conda environment or of the site."""
    if mpi == "conda":
        return str(environments.ensure("mpi") / "bin" / name)
    return _site_program("mpi", name)


def nvcc_of(cuda: str) -> str:
    return str(environments.ensure("cuda") / "bin" / "nvcc") if cuda == "conda" else _site_program("cuda", "nvcc")


def _tools_key(mpi: str, cuda: str) -> str:
    """The environments' tools are pinned, and a site's are told apart by their paths."""
    sites = [_site_program("mpi", "mpicc")] if mpi == "site" else []
    sites += [nvcc_of(cuda)] if cuda == "site" else []
    return "site-" + _digest(*sites) if sites else "conda"


def driver_path(family: str, mpi: str, cuda: str = "") -> Path:
    """`cuda` is conda or site for the driver with the GPU kernels, and else empty."""
    name = f"{family}-cuda" if cuda else family
    return cache_directory() / "drivers" / f"{name}-{build_id(family)}-{_tools_key(mpi, cuda)}" / f"cryptosweep-{name}"


@contextmanager
def built(
    targets: list[str], mpi: str = "conda", cuda: str = "", pairs: bool = True, sanitize: bool = False
) -> Iterator[Path]:
    """Builds CMake targets, and gives the build folder, in which nobody else builds meanwhile.

    mcl is fetched only if something `pairs`.
    """
    prefix = environments.prefix_of("main")
    folder = cache_directory() / "build" / _digest(str(ROOT), prefix.name, _tools_key(mpi, cuda))
    folder = folder.with_name(f"{folder.name}-sanitized") if sanitize else folder
    tools = prefix / "bin"
    settings = {
        "CMAKE_C_COMPILER": tools / "gcc",
        "CMAKE_CXX_COMPILER": tools / "g++",
        # conda has these only under its own prefix, and the machine may have none.
        "CMAKE_AR": next(tools.glob("*-linux-gnu-ar")),
        "CMAKE_RANLIB": next(tools.glob("*-linux-gnu-ranlib")),
        "CMAKE_MAKE_PROGRAM": tools / "ninja",
        "CMAKE_PREFIX_PATH": prefix,
        "CMAKE_BUILD_RPATH": prefix / "lib",
        "MPI_C_COMPILER": mpi_program(mpi, "mpicc"),
        "CRYPTOSWEEP_FAMILIES": ";".join(map(str, extra_family_folders())),
        "CRYPTOSWEEP_CUDA": bool(cuda),
        "CRYPTOSWEEP_SANITIZE": sanitize,
        "CRYPTOSWEEP_MCL": downloads.ensure("mcl") if pairs or downloads.folder_of("mcl").exists() else "",
    }
    if cuda:
        settings["CMAKE_CUDA_COMPILER"] = nvcc_of(cuda)
        settings["CMAKE_CUDA_HOST_COMPILER"] = tools / "g++"
        settings["CRYPTOSWEEP_STATIC_LIBCRYPTO"] = environments.ensure("cuda") / "lib" / "libcrypto.a"
    configure = ["-S", str(ROOT), "-B", str(folder), "-G", "Ninja"]
    configure += [f"-D{name}={value}" for name, value in settings.items()]
    jobs = str(min(len(physical_cores()), _LOGIN_NODE_JOBS))
    # The build id must tell the whole story, so the user's compiler flags stay out.
    unwanted = ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    environment["PATH"] = f"{tools}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    with environments.exclusively(folder / ".lock"):
        log = folder / "build.log"
        log.unlink(missing_ok=True)
        tied = tied_to_this_process(signal.SIGTERM)
        environments.run_logged([str(tools / "cmake"), *configure], log, environment, tied)
        environments.run_logged([str(tools / "ninja"), "-C", str(folder), "-j", jobs, *targets], log, environment, tied)
        yield folder


def announce(family: str, mpi: str, cuda: str = "") -> None:
    if not driver_path(family, mpi, cuda).exists():
        print(f"Building the {family} driver{' with CUDA' if cuda else ''} (a minute or two)", file=sys.stderr)


def ensure_driver(family: str, mpi: str = "conda", cuda: str = "") -> Path:
    driver = driver_path(family, mpi, cuda)
    if driver.exists():
        return driver
    announce(family, mpi, cuda)
    with built([driver.name], mpi, cuda, pairs="pairing/mcl.cmake" in _sources(family)) as folder:
        if not driver.exists():
            driver.parent.parent.mkdir(parents=True, exist_ok=True)
            staged = Path(tempfile.mkdtemp(prefix=".", dir=driver.parent.parent))
            staged.chmod(0o755)
            for name in (driver.name, MPI_MODULE):
                shutil.copy(folder / "bin" / name, staged)
            try:
                staged.rename(driver.parent)
            except OSError:  # another checkout of the same sources came first
                shutil.rmtree(staged)
    return driver
