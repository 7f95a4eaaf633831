"""`cryptosweep library`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..model.errors import BadInput, resolve_name
from ..toolchain import cmake, library

_ANSWERS = ("options", "prefix", "toolchain", "cmake")


def _options(prefix: Path) -> str:
    # CMake remembers where it found a package, so a new CMAKE_PREFIX_PATH would leave a build on the older library.
    options = [
        f"-DCMAKE_TOOLCHAIN_FILE={library.toolchain_file()}",
        f"-Dcryptosweep_DIR={library.package_folder(prefix)}",
    ]
    if len(" ".join(options).split()) == len(options):
        return " ".join(options)
    print(f'{prefix} has a space, at which $(...) splits; use eval "cmake ... $(...)"', file=sys.stderr)
    return shlex.join(options)


def command(
    families: Annotated[list[str] | None, Argument(metavar="[FAMILY]...", help="All, if none is named.")] = None,
    prefix: Annotated[
        str | None, Option(metavar="DIR", help="Install there, and not only in the cache.", show_default=False)
    ] = None,
    answer: Annotated[
        str,
        Option(
            "--print",
            metavar="|".join(_ANSWERS),
            help="CMake's options, or one path. The last two need no library, and build none.",
        ),
    ] = "options",
) -> int:
    """Install the C++ libraries, and print what CMake needs to find them."""
    answer = resolve_name(answer, _ANSWERS, "value of --print")
    known = library.components()
    chosen = {resolve_name(name, known, "library") for name in families or known}
    if prefix == "":
        raise BadInput("--prefix is empty; name a folder")
    if prefix is not None:
        folder = Path(prefix).expanduser().absolute()
        library.install(chosen, folder)
    elif answer in ("options", "prefix"):
        folder = library.ensure(chosen)
    match answer:
        case "options":
            print(_options(folder))
        case "prefix":
            print(folder)
        case "toolchain":
            print(library.toolchain_file())
        case "cmake":
            print(cmake.tool("cmake"))
    return 0
