"""The driver of a family that is a Python module or a command: a copy of its files, and a script that starts them."""

import os
import shlex
import shutil
from pathlib import Path

from ..declaration import DECLARATION, Family
from ..locations import PACKAGE
from ..model.errors import BadInput
from . import packages
from .program_files import files_of

BRIDGE = "cryptosweep-python.so"
_START = "import sys; sys.path.insert(0, sys.argv.pop(1)); from cryptosweep.schemes.driver import main; main()"


def runtime_files() -> list[Path]:
    """The part of this package that a Python scheme's process imports."""
    return [PACKAGE / "__init__.py", *sorted(PACKAGE.glob("schemes/*.py"))]


def _copy(paths: list[Path], source: Path, target: Path) -> None:
    target.mkdir(parents=True)
    for path in paths:
        (copy := target / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def _from_path(family: Family, word: str) -> str | None:
    """With packages, the script itself looks for its program, among them first."""
    is_bare = "/" not in word and not (family.folder / word).is_file()
    found = shutil.which(word) if is_bare and not family.packages else None
    return found and os.path.abspath(found)


def outside_files(family: Family) -> list[str]:
    """Those that its command names and that are not copied: its program from PATH, and any absolute paths."""
    words = list(map(str, family.command or ()))
    found = [*(_from_path(family, word) for word in words[:1]), *filter(os.path.isabs, words)]
    return [path for path in found if path and os.path.isfile(path)]


def _program_of(family: Family, word: str, prefix: Path | None) -> str:
    """A program from PATH is named by its path, since a cluster's node may have another PATH."""
    where, own = family.folder / DECLARATION, Path(os.path.normpath(family.folder / word))
    if not os.path.isabs(word) and own.is_file():
        if not own.is_relative_to(family.folder):
            raise BadInput(f"{where}: {word} lies outside the family's folder; put it or a link to it there")
        if not os.access(own, os.X_OK):
            raise BadInput(f"{where}: {word} may not be executed; run chmod +x on it")
        return f"./{own.relative_to(family.folder)}"
    path = os.pathsep.join([*([str(prefix / "bin")] if prefix else []), *os.get_exec_path()])
    if (found := shutil.which(word, path=path) if os.path.isabs(word) or "/" not in word else None) is None:
        raise BadInput(f"{where}: there is no program {word}, in the family's folder, in its packages or on PATH")
    return word if prefix else os.path.abspath(found)


def stage(family: Family, staged: Path, driver: Path) -> None:
    """Fills `staged`, which is to become the folder of `driver`. A Python family also needs the bridge there."""
    prefix, home = packages.ensure(family), driver.parent
    _copy(files_of(family), family.folder, staged / "family")
    if family.python:
        _copy(runtime_files(), PACKAGE, staged / "runtime" / PACKAGE.name)
        words = [f"{prefix}/bin/python", "-I", "-u", "-X", "utf8", "-c", _START]
        words += [str(home / "runtime"), str(home / BRIDGE), family.python.name]
    else:
        first, *rest = map(str, family.command or ())
        words = [_program_of(family, first, prefix), *rest]
    lines = ["#!/bin/sh", f"cd {shlex.quote(str(home / 'family'))} || exit"]
    if prefix:
        lines += [f'export PATH={shlex.quote(str(prefix / "bin"))}:"$PATH" PYTHONNOUSERSITE=1', "unset PYTHONPATH"]
    (staged / driver.name).write_bytes(os.fsencode("\n".join([*lines, f'exec {shlex.join(words)} "$@"', ""])))
    (staged / driver.name).chmod(0o755)
