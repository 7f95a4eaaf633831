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
from .cores import physical_cores
from .errors import BadInput
from .families import extra_family_folders, family_folders
from .processes import tied_to_this_process

MPI_MODULE = "cryptosweep-mpi.so"
_SOURCE_SUFFIXES = (".cpp", ".hpp", ".cu", ".cuh")
_LOGIN_NODE_JOBS = 8


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


@functools.cache
def build_id(family: str) -> str:
    """A hash of the family's sources, the harness, the kernels that they include, and the pins."""
    shared = ("CMakeLists.txt", "kernels/CMakeLists.txt", "drivers/CMakeLists.txt")
    sources = {name: (ROOT / name).read_bytes() for name in (*shared, "envs/main.yaml", "envs/mpi.yaml")}
    waiting = [family_folders()[family], ROOT / "drivers" / "harness"]
    for folder in waiting:
        for path in folder.rglob("*"):
            if path.suffix in _SOURCE_SUFFIXES or path.name == "CMakeLists.txt":
                text = sources[str(path.relative_to(folder.parent))] = path.read_bytes()
                used = {ROOT / name.decode() for name in re.findall(rb'#include "(kernels/\w+)/', text)}
                waiting += sorted(used.difference(waiting))
    return _digest(sorted(sources.items()))


def mpi_program(mpi: str, name: str) -> str:
    """mpicc or mpiexec, of the conda environment or of the site."""
    if mpi == "conda":
        return str(environments.ensure("mpi") / "bin" / name)
    found = shutil.which(name)
    if found is None:
        raise BadInput(f"the profile says mpi: site, but {name} is not on PATH; list its module")
    return found


def _mpi_key(mpi: str) -> str:
    return mpi if mpi == "conda" else "site-" + _digest(mpi_program(mpi, "mpicc"))


def driver_path(family: str, mpi: str) -> Path:
    folder = f"{family}-{build_id(family)}-{_mpi_key(mpi)}"
    return cache_directory() / "drivers" / folder / f"cryptosweep-{family}"


@contextmanager
def built(targets: list[str], mpi: str = "conda") -> Iterator[Path]:
    """Builds CMake targets, and gives the build folder, in which nobody else builds meanwhile."""
    prefix = environments.prefix_of("main")
    folder = cache_directory() / "build" / _digest(str(ROOT), prefix.name, _mpi_key(mpi))
    tools = prefix / "bin"
    settings = {
        "CMAKE_C_COMPILER": tools / "gcc",
        "CMAKE_CXX_COMPILER": tools / "g++",
        "CMAKE_MAKE_PROGRAM": tools / "ninja",
        "CMAKE_PREFIX_PATH": prefix,
        "CMAKE_BUILD_RPATH": prefix / "lib",
        "MPI_C_COMPILER": mpi_program(mpi, "mpicc"),
        "CRYPTOSWEEP_FAMILIES": ";".join(map(str, extra_family_folders())),
    }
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


def announce(family: str, mpi: str) -> None:
    if not driver_path(family, mpi).exists():
        print(f"Building the {family} driver (a minute or two)", file=sys.stderr)


def ensure_driver(family: str, mpi: str = "conda") -> Path:
    driver = driver_path(family, mpi)
    if driver.exists():
        return driver
    announce(family, mpi)
    with built([driver.name], mpi) as folder:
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
