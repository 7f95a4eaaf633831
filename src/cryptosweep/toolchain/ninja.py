"""What Ninja knows about a build folder: which files went into what."""

import contextlib
import hashlib
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .. import files
from ..locations import cache_directory
from . import environments


def _tool(folder: Path, *words: str) -> list[str]:
    program = environments.prefix_of("toolchain") / "bin" / "ninja"
    return os.fsdecode(subprocess.check_output([program, "-C", folder, "-t", *words])).splitlines()


def _unpinned(folder: Path, names: set[str]) -> dict[str, Path]:
    """The files that can change under one build id: not the cache's pinned ones, nor what the build makes."""
    pinned = f"{cache_directory()}/"
    paths = {name: (folder / name).resolve() for name in names if not name.startswith(pinned)}
    return {
        name: path
        for name, path in paths.items()
        if not path.is_relative_to(folder.resolve()) and not path.is_relative_to(pinned)
    }


def _sources_by_object(folder: Path) -> dict[str, set[Path]]:
    """Each object file's source and headers, as the compiler reported them."""
    read: dict[str, set[str]] = {}
    for line in filter(None, _tool(folder, "deps")):
        if not line.startswith(" "):
            names = read[line.partition(": #deps")[0]] = set()
        else:
            names.add(line.strip())
    paths = _unpinned(folder, set().union(*read.values()))
    return {target: {paths[name] for name in names & paths.keys()} for target, names in read.items()}


def inputs_of(folder: Path, target: str) -> set[Path]:
    """The files that went into a target, which must have been built."""
    names = set(_tool(folder, "inputs", "--no-shell-escape", target))
    headers = (sources for made, sources in _sources_by_object(folder).items() if made in names)
    return {path for path in set(_unpinned(folder, names).values()).union(*headers) if path.is_file()}


def _hashes(sources: dict[str, set[Path]]) -> dict[str, str]:
    paths = set().union(*sources.values())
    return {str(path): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths if path.is_file()}


@contextlib.contextmanager
def by_contents(folder: Path) -> Iterator[None]:
    """Makes the build inside it go by hashes. Ninja's dates miss a source that `cp -p` replaced with an older one."""
    stamps = folder / "source-hashes.json"
    compiled = json.loads(stamps.read_bytes()) if stamps.exists() else {}
    sources = _sources_by_object(folder)
    before = _hashes(sources)
    for target, paths in sources.items():
        if any(compiled.get(str(path)) != before.get(str(path)) for path in paths):
            (folder / target).unlink(missing_ok=True)
    files.write_text(stamps, json.dumps(before))
    try:
        yield
    finally:
        files.write_text(stamps, json.dumps(_hashes(_sources_by_object(folder)) | before))
