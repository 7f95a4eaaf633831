"""Runs CMake and Ninja with the pinned tools. This file is part of every build id."""

import os
import signal
from pathlib import Path

from ..locations import ROOT
from ..processes import tied_to_this_process
from . import environments, ninja

_MAX_JOBS = 8  # a build may run on a shared login node
#: The build id must tell the whole story, so the user's own compiler settings stay out.
_IGNORED_VARIABLES = {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "ASMFLAGS", "CUDAFLAGS", "CUDAARCHS"}
_IGNORED_VARIABLES |= {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}
_IGNORED_VARIABLES |= {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CMAKE_BUILD_TYPE", "CMAKE_TOOLCHAIN_FILE"}


def tool(name: str) -> Path:
    return environments.ensure("toolchain") / "bin" / name


def run_tool(command: list[str], log: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if name not in _IGNORED_VARIABLES}
    environment["PATH"] = f"{tool('')}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    environments.run_logged(command, log, environment, tied_to_this_process(signal.SIGTERM))


def build(folder: Path, targets: list[str], options: dict[str, object]) -> None:
    """The caller keeps others out of the folder."""
    prefix = environments.ensure("toolchain")
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_COMPILER": tool("gcc"),
        "CMAKE_CXX_COMPILER": tool("g++"),
        # conda has ar and ranlib only under their long names, and the machine may have none.
        "CMAKE_AR": next(tool("").glob("*-linux-gnu-ar")),
        "CMAKE_RANLIB": next(tool("").glob("*-linux-gnu-ranlib")),
        "CMAKE_MAKE_PROGRAM": tool("ninja"),
        "CMAKE_PREFIX_PATH": prefix,
        "CMAKE_BUILD_RPATH": prefix / "lib",
        **options,
    }
    log = folder / "build.log"
    log.unlink(missing_ok=True)
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    run_tool([str(tool("cmake")), "-S", str(ROOT), "-B", str(folder), "-G", "Ninja", *definitions], log)
    for target in targets:  # linked afresh, because a prebuilt library may have been replaced with an older file
        (folder / "bin" / target).unlink(missing_ok=True)
    jobs = min(len(os.sched_getaffinity(0)), _MAX_JOBS)
    with ninja.by_contents(folder):
        run_tool([str(tool("ninja")), "-C", str(folder), "-j", str(jobs), *targets], log)
