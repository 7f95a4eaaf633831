"""`cryptosweep library`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..model.errors import BadInput, resolve_name, warn
from ..toolchain import cmake, library

_ANSWERS = ("options", "prefix", "toolchain", "cmake")


def _options(installed: library.Installation) -> str:
    # CMake remembers where it found a package, so a new CMAKE_PREFIX_PATH would leave a build on the older library.
    options = [f"-DCMAKE_TOOLCHAIN_FILE={library.toolchain_file()}", f"-Dcryptosweep_DIR={installed.package}"]
    if len(" ".join(options).split()) == len(options):
        return " ".join(options)
    warn(f'{installed.prefix} has a space, at which $(...) splits; write eval "cmake ... $(...)"')
    return shlex.join(options)


def command(
    families: Annotated[list[str] | None, Argument(metavar="[FAMILY]...", help="All, if none is named.")] = None,
    prefix: Annotated[str | None, Option(metavar="DIR", help="Install there, and not only in the cache.")] = None,
    answer: Annotated[
        str, Option("--print", metavar="|".join(_ANSWERS), help="The options for CMake, or one path.")
    ] = "options",
) -> int:
    """Install the C++ libraries, and print CMake's options."""
    answer = resolve_name(answer, _ANSWERS, "value of --print")
    known = library.components()
    chosen = {resolve_name(name, known, "library") for name in families or known}
    if prefix == "":
        raise BadInput("--prefix is empty; name a folder")
    if prefix or answer in ("options", "prefix"):
        installed = library.install(chosen, Path(os.path.expanduser(prefix)).resolve() if prefix else None)
    match answer:
        case "options":
            print(_options(installed))
        case "prefix":
            print(installed.prefix)
        case "toolchain":
            print(library.toolchain_file())
        case "cmake":
            print(cmake.tool("cmake"))
    return 0
