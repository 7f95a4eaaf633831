"""Cryptol programs that points name. Each is compiled once, into the cache."""

import functools
import hashlib
import json
from pathlib import Path

from ..cryptol.modules import source_files
from ..environments import ROOT, cache_directory
from . import files
from .errors import BadInput


def is_source(path: str) -> bool:
    return path.lower().endswith(".cry")


def hash_of(path: str) -> str:
    """Of the program and all that it imports."""
    hashes = [files.file_hash(each) for each in source_files(Path(path))]
    return hashes[0] if len(hashes) == 1 else hashlib.sha256(" ".join(hashes).encode()).hexdigest()


@functools.cache
def compiler_id() -> str:
    """Of all that turns a source into the program that a driver reads, this file included."""
    found = (ROOT / "scripts" / "cryptol").rglob("[!.]*")
    sources = [*sorted(path for path in found if path.suffix in (".py", ".lark", ".cry")), Path(__file__)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def compiled_path(digest: str) -> Path:
    """Where it is, or will be."""
    return cache_directory() / "programs" / f"{digest[:24]}-{compiler_id()}.json"


def ensure(digest: str, path: str) -> None:
    if compiled_path(digest).exists():
        return
    from ..cryptol.compiler import compile_file  # its libraries would slow every other command

    program = compile_file(Path(path))
    if hash_of(path) != digest:
        raise BadInput(f"{path} changed while the run was starting; run it again")
    # The comment tells a driver that every step reads bits of its own, whatever its position is called.
    files.write_text(compiled_path(digest), f"# SEPARATE\n{json.dumps(program.to_json())}")
