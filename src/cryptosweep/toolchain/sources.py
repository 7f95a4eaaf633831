"""The inputs of a family's build, and the build id that hashes them. Finding them needs no compiler."""

import functools
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from .. import files
from ..families import DRIVERS, family_folders, family_named
from ..locations import PACKAGE, ROOT, cache_directory
from . import packages, scripted
from .program_files import files_of

#: Sources are told by suffix, because a family's folder may also hold sweeps, notes and results, which change no build.
_SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".s", ".asm", ".cmake", ".in"}
_SOURCE_SUFFIXES |= {".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl", ".ipp", ".tpp", ".def"}
_SOURCE_SUFFIXES |= {".rs", ".go"}
_SOURCE_NAMES = {"CMakeLists.txt", "Cargo.toml", "Cargo.lock", "go.mod", "go.sum"}
#: The build rules and the pins that all families share.
_SHARED = (
    *("CMakeLists.txt", "kernels/CMakeLists.txt", "drivers/CMakeLists.txt"),
    *("kernels/instruction_sets.cmake", "kernels/compile_time.cmake"),
    *("kernels/dependencies.cmake", "kernels/needs.cmake"),
    *(f"envs/{name}.yaml" for name in ("toolchain", "mpi", "cuda", "downloads")),
)
#: The compiler's settings. The package lies elsewhere under ROOT once installed, so this goes by its bare name.
_SETTINGS = PACKAGE / "toolchain" / "cmake.py"
_BRIDGE = DRIVERS / "python"
_INCLUDE = re.compile(r'(?:#\s*include|#\s*embed|\.incbin|\.include)\s*\\?["<]([^">\\\n]+)')
_CMAKE_INCLUDE = re.compile(r'\binclude\(\s*"?(?:\$\{CMAKE_CURRENT_(?:LIST|SOURCE)_DIR\}/)?([^"\s)]+)')
_LIBRARY = re.compile(r"\bcryptosweep(?:_|::)([a-z0-9]+)")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _sources_in(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        is_source = path.suffix.lower() in _SOURCE_SUFFIXES or path.name in _SOURCE_NAMES
        if is_source and not path.name.startswith(".") and path.is_file():  # editors keep hidden copies
            yield path


def _included(folder: Path, name: str) -> list[Path]:
    """The file that an #include in this folder names, and the folder of its library."""
    found = [file for top in (folder, ROOT) if os.path.isfile(file := os.path.join(top, name))]
    # A function class is a header alone, so a family depends only on those that it includes.
    library = re.match(r"(kernels|drivers/peers|drivers)/(?!classes/|peers/)\w+/", name)
    return [Path(os.path.realpath(path)) for path in ([*found, f"{ROOT}/{library[0]}"] if library else found)]


def _named_in(path: Path, included: Callable[[Path, str], list[Path]]) -> Iterator[Path]:
    """The files that a source includes, and the folders of the libraries that it includes or links."""
    text = path.read_text(encoding="latin-1")
    if path.name == "CMakeLists.txt" or path.suffix == ".cmake":
        for name in _LIBRARY.findall(text):
            yield family_folders().get(name, ROOT / "kernels" / name).resolve()
        yield from ((path.parent / name).resolve() for name in _CMAKE_INCLUDE.findall(text))
    for name in _INCLUDE.findall(text):
        yield from included(path.parent, name)


def _portable_name(path: Path, home: Path) -> str:
    text = str(path)
    return next((text.removeprefix(f"{top}/") for top in (home, ROOT) if text.startswith(f"{top}/")), path.name)


def _compiled_from(home: Path) -> dict[Path, str]:
    """Each file, with a name that is the same wherever the checkout and the family lie."""
    found = [home, ROOT / "drivers" / "harness", ROOT / "kernels" / "vectors"]  # the harness links it for the classes
    seen = set(found)
    included = functools.cache(_included)  # most headers are named many times
    for path in found:
        named = _sources_in(path) if path.is_dir() else _named_in(path, included) if path.is_file() else ()
        fresh = set(named) - seen
        found += fresh
        seen |= fresh
    return {_SETTINGS: _SETTINGS.name} | {
        path: _portable_name(path, home) for path in [*(ROOT / name for name in _SHARED), *found] if path.is_file()
    }


def _scanned(name: str) -> dict[Path, str]:
    home = family_folders()[name]
    if home.parent == DRIVERS:  # these are CMake's and list no files, and reading that would slow every command
        return _compiled_from(home)
    family = family_named(name)
    own = {path: _portable_name(path, home) for path in files_of(family)}
    if family.kind == "cmake":
        return own | _compiled_from(home)
    ours = [PACKAGE / "toolchain" / "scripted.py", *(scripted.runtime_files() if family.python else ())]
    own |= {path: f"package/{path.relative_to(PACKAGE)}" for path in ours}
    return own | (_compiled_from(_BRIDGE) if family.python else {})


def _declared(name: str) -> list[object]:
    """What changes the driver besides the contents of its files."""
    if family_folders()[name].parent == DRIVERS:
        return []
    family = family_named(name)
    outside = [(path, files.file_hash(path)) for path in scripted.outside_files(family)]
    programs = [_portable_name(path, family.folder) for path in files_of(family) if os.access(path, os.X_OK)]
    declared = [family.python and family.python.name, family.command, packages.pins_of(family), outside, programs]
    return list(filter(None, declared))


def _learned_file(family: str) -> Path:
    return cache_directory() / "inputs" / f"{family}-{digest(str(family_folders()[family]))}.json"


def _learned(family: str) -> list[Path]:
    path = _learned_file(family)
    return [Path(name) for name in json.loads(path.read_bytes())] if path.exists() else []


def learn_inputs(family: str, used: set[Path]) -> None:
    """Remembers what a build read that no scan finds, such as a header on a search path or a prebuilt library."""
    further = sorted(used - {path.resolve() for path in _scanned(family)})
    if further != _learned(family):
        files.write_text(_learned_file(family), json.dumps(list(map(str, further))))


def inputs_of(family: str) -> dict[Path, str]:
    return {path: path.name for path in _learned(family) if path.is_file()} | _scanned(family)


def _hashed(inputs: dict[Path, str]) -> dict[Path, tuple[str, str]]:
    return {path: (name, hashlib.sha256(path.read_bytes()).hexdigest()) for path, name in inputs.items()}


def hashes_of(family: str) -> dict[Path, tuple[str, str]]:
    """Each input's name and hash, read afresh."""
    return _hashed(inputs_of(family))


def bridge_hashes() -> dict[Path, tuple[str, str]]:
    return _hashed(_compiled_from(_BRIDGE))


@functools.cache
def build_id(family: str) -> str:
    return digest(sorted(hashes_of(family).values()), *_declared(family))
