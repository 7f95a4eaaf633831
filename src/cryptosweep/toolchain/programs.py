"""Cryptol programs that points name. Each is compiled once, into the cache."""

import functools
import hashlib
import json
from pathlib import Path

from .. import files
from ..cryptol.modules import source_files
from ..locations import PACKAGE, cache_directory
from ..model.errors import BadInput


def hash_of(path: str) -> str:
    """The hash of the program and all that it imports."""
    hashes = [files.file_hash(each) for each in source_files(Path(path))]
    return hashes[0] if len(hashes) == 1 else hashlib.sha256(" ".join(hashes).encode()).hexdigest()


@functools.cache
def compiler_id() -> str:
    """The hash of all that turns a source into the program that a driver reads, this file included."""
    found = (PACKAGE / "cryptol").rglob("[!.]*")
    sources = [*sorted(path for path in found if path.suffix in (".py", ".lark", ".cry")), Path(__file__)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def compiled_path(digest: str) -> Path:
    """Where the program is, or will be once compiled."""
    return cache_directory() / "programs" / f"{digest[:24]}-{compiler_id()}.json"


def compiled_text(digest: str, path: str) -> str:
    from ..cryptol.compiler import compile_file  # its libraries would slow every other command

    program = compile_file(Path(path))
    if hash_of(path) != digest:
        raise BadInput(f"{path} changed while the run was starting; run it again")
    # The comment tells a driver that every step reads bits of its own, whatever its position is called.
    return f"# SEPARATE\n{json.dumps(program.to_json())}"


def ensure(digest: str, path: str) -> Path:
    compiled = compiled_path(digest)
    if not compiled.exists():
        files.write_text(compiled, compiled_text(digest, path))
    return compiled
