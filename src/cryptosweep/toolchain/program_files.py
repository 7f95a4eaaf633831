"""The files of a family that is a Python module or a command.

Its driver runs in a copy of just these. So a file that this misses gives an error, and never an outdated result.
"""

import ast
import os
from collections.abc import Iterator
from pathlib import Path

from ..declaration import DECLARATION, Family
from ..model.errors import BadInput, quoted


def _files_under(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for top, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        yield from (file for name in names if not name.startswith(".") and (file := Path(top, name)).is_file())


def _file_named(text: str, folder: Path) -> Iterator[Path]:
    path = Path(os.path.normpath(folder / text))
    if not os.path.isabs(text) and path.is_relative_to(folder) and os.path.isfile(path):
        yield path


def _module_named(name: str, folder: Path) -> Iterator[Path]:
    if (top := name.partition(".")[0]) == "cryptosweep":  # even if a checkout lies in the folder
        return
    yield from (*_files_under(folder / f"{top}.py"), *folder.glob(f"{top}.so"), *folder.glob(f"{top}.*.so"))
    if (folder / top).is_dir():
        is_package = (folder / top / "__init__.py").exists()
        yield from (path for path in _files_under(folder / top) if is_package or path.suffix in (".py", ".so"))


def _used_by_python(path: Path, home: Path) -> Iterator[Path]:
    """What it imports, and the files that its strings name."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # importing it will say so
        return
    for node in ast.walk(tree):
        for folder in {home, path.parent}:
            if isinstance(node, ast.Import):
                yield from (file for alias in node.names for file in _module_named(alias.name, folder))
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield from _module_named(node.module, folder)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from _file_named(node.value, folder)


def _mentioned_by(path: Path, home: Path) -> Iterator[Path]:
    """The files beside a program or script whose names it holds."""
    if os.access(path, os.X_OK) or path.suffix == ".sh":
        text = path.read_bytes()
        beside = (each for folder in {home, path.parent} for each in folder.iterdir())
        yield from (each for each in beside if os.fsencode(each.name) in text and each.is_file())


def _listed(family: Family) -> Iterator[Path]:
    for pattern in family.files:
        is_inside = pattern and not os.path.isabs(pattern) and ".." not in Path(pattern).parts and Path(pattern).parts
        found = [file for path in family.folder.glob(pattern) for file in _files_under(path)] if is_inside else []
        if not found:
            raise BadInput(f"{family.folder / DECLARATION}: files: nothing inside the folder matches {quoted(pattern)}")
        yield from found


def files_of(family: Family) -> list[Path]:
    home = family.folder
    programs = [family.python] if family.python else []
    programs += [file for word in family.command or () for file in _file_named(str(word), home)]
    found = list(dict.fromkeys([*programs, *_listed(family)]))
    seen = set(found)
    for path in found:
        fresh = set(_used_by_python(path, home) if path.suffix == ".py" else _mentioned_by(path, home)) - seen
        found += fresh
        seen |= fresh
    return sorted(found)
