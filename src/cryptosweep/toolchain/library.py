"""Installs the families' C++ libraries as a CMake package, and describes the pinned compiler to other projects."""

import filecmp
import os
import shutil
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from .. import files
from ..locations import PACKAGE, ROOT, cache_directory
from ..model.errors import BadInput
from . import build, cmake, environments, sources
from .environments import SetupError

_PACKAGE = "lib*/cmake/cryptosweep"  # lib64 on some systems
_TOOLCHAIN = """\
# The compiler and the libraries that cryptosweep's own were built with.
set(CMAKE_C_COMPILER [[{prefix}/bin/gcc]])
set(CMAKE_CXX_COMPILER [[{prefix}/bin/g++]])
set(CMAKE_AR [[{ar}]] CACHE FILEPATH "")
set(CMAKE_RANLIB [[{ranlib}]] CACHE FILEPATH "")
if(CMAKE_GENERATOR MATCHES Ninja)
  set(CMAKE_MAKE_PROGRAM [[{prefix}/bin/ninja]] CACHE FILEPATH "")
endif()
list(APPEND CMAKE_PREFIX_PATH [[{prefix}]])
list(APPEND CMAKE_BUILD_RPATH [[{prefix}/lib]])
list(APPEND CMAKE_INSTALL_RPATH [[{prefix}/lib]])
# Reading the variable keeps CMake from calling it unused when it is given again.
set(CRYPTOSWEEP_TOOLCHAIN_FILE "${{CMAKE_TOOLCHAIN_FILE}}")
"""


class Installation(NamedTuple):
    prefix: Path
    package: Path  #: what CMake calls cryptosweep_DIR


def components() -> list[str]:
    """The families that have a library to install: the project's own."""
    return sorted(path.parent.name for path in (ROOT / "drivers").glob("*/CMakeLists.txt"))


def toolchain_file() -> Path:
    ar, ranlib = (next(cmake.tool("").glob(f"*-linux-gnu-{name}")) for name in ("ar", "ranlib"))
    text = _TOOLCHAIN.format(prefix=environments.ensure("toolchain"), ar=ar, ranlib=ranlib)
    path = cache_directory() / "library" / f"toolchain-{sources.digest(text)}.cmake"
    if not path.exists():
        files.write_text(path, text)
    return path


def _inputs(families: Collection[str]) -> dict[Path, tuple[str, str]]:
    """The name and hash of each file that goes into the package."""
    shared = [*(ROOT / "drivers" / "package").glob("[!.]*"), PACKAGE / "__init__.py"]  # the last has the version
    hashes = {path: (path.name, files.file_hash(path)) for path in shared}
    return hashes | {path: entry for family in families for path, entry in sources.hashes_of(family).items()}


def cached_prefix(families: Collection[str]) -> Path:
    """Where these families are, or will be once installed. Other sources get another prefix."""
    key = sources.digest(sorted(_inputs(families).values()))
    return cache_directory() / "library" / "-".join([*sorted(set(families)), key])


def _install_components(folder: Path, families: Collection[str], prefix: Path) -> None:
    """From a build folder, whose package/<family>.txt lists the install components of a family."""
    parts = {part for family in families for part in (folder / "package" / f"{family}.txt").read_text().split()}
    # A packager's variables would send the files elsewhere, or link them to the build folder.
    program = [str(cmake.tool("cmake")), "-E", "env", "--unset=DESTDIR", "--unset=CMAKE_INSTALL_MODE", "cmake"]
    for part in sorted(parts):
        command = [*program, "--install", str(folder), "--component", part, "--prefix", str(prefix)]
        cmake.run_tool(command, folder / "build.log")


def _ensure(families: Collection[str]) -> Path:
    """The prefix in the cache, which never changes once it is there."""
    inputs, prefix = _inputs(families), cached_prefix(families)
    if prefix.exists():
        return prefix
    print(f"Building the library of {', '.join(sorted(set(families)))} (a minute or two)", file=sys.stderr)
    with build.built([f"cryptosweep-{family}-library" for family in families], inputs=inputs) as folder:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=prefix.parent) as work:
            staged = Path(work, "prefix")
            _install_components(folder, families, staged)
            if _inputs(families) != inputs:
                raise SetupError("the library's sources changed while they were being built; run it again")
            with environments.exclusively(prefix.parent / ".lock"):
                if not prefix.exists():
                    staged.rename(prefix)
    return prefix


def _copy_if_changed(source: Path, target: Path) -> None:
    """A changed file gets today's date and any other keeps its own, so that a user's build redoes just enough."""
    if not (target.is_file() and filecmp.cmp(source, target, shallow=False)):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)


def _require_writable(prefix: Path) -> None:
    nearest = next(folder for folder in (prefix, *prefix.parents) if folder.exists())
    if not nearest.is_dir():
        raise BadInput(f"cannot install into {prefix}: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise BadInput(f"cannot install into {prefix}: you may not write to {nearest}")


def install(families: Collection[str], prefix: Path | None = None) -> Installation:
    """Into the cache, and from there into the user's own prefix if there is one."""
    if prefix is None:
        cached = _ensure(families)
        return Installation(cached, next(cached.glob(_PACKAGE)))
    _require_writable(prefix)
    # The families that are there already share their kernels with these, so they are renewed too.
    present = {path.stem for path in prefix.glob(f"{_PACKAGE}/components/*.cmake")} & set(components())
    cached, package = install(present | set(families))
    for source in cached.rglob("*"):
        if source.is_file():
            _copy_if_changed(source, prefix / source.relative_to(cached))
    return Installation(prefix, prefix / package.relative_to(cached))
