"""The file of a function key or a ciphertext: one line of JSON that says whose it is, and then the scheme's bytes."""

import hashlib
from pathlib import Path
from typing import IO, Literal

import msgspec
from msgspec import Struct, structs

from ...model.errors import BadInput

Role = Literal["key", "ciphertext"]

FORMAT = 1
_OPENING = b'{"cryptosweep":'
#: How an object starts that has no header, as those of `one --keep`.
_BARE_OPENING = b"CSW"
_MAX_HEADER_BYTES = 2**26
_BLOCK_BYTES = 2**20


class Header(Struct, frozen=True, forbid_unknown_fields=True):
    cryptosweep: int  #: the format
    role: Role
    experiment: str
    setup: str
    notes: dict[str, str]
    sha256: str = "0" * 64  #: of the whole file, with these zeros in its place


def _line(header: Header) -> bytes:
    return msgspec.json.encode(header) + b"\n"


def _copy(header: Header, source: IO[bytes], target: IO[bytes]) -> Header:
    """Copies the rest of `source`, and gives the header with the checksum that it should have."""
    digest = hashlib.sha256(_line(structs.replace(header, sha256="0" * 64)))
    while block := source.read(_BLOCK_BYTES):
        digest.update(block)
        target.write(block)
    target.flush()
    return structs.replace(header, sha256=digest.hexdigest())


def write(header: Header, body: IO[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.write(_line(header))
        complete = _copy(header, body, file)
        file.seek(0)
        file.write(_line(complete))


def open_input(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None


def read(path: Path, body: IO[bytes]) -> Header | None:
    """Checks the file, and copies the scheme's bytes to `body`. A bare object has no header, and is not copied."""
    damaged = BadInput(f"{path} is damaged: it is not as it was written")
    with open_input(path) as file:
        line = file.readline(_MAX_HEADER_BYTES)
        if line.startswith(_BARE_OPENING):
            return None
        if not line.startswith(_OPENING):
            raise BadInput(f"{path} is not a key or a ciphertext of `cryptosweep party`, or its start is damaged")
        try:
            header = msgspec.json.decode(line, type=Header)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise damaged from None
        if _line(_copy(header, file, body)) != line:
            raise damaged
    if header.cryptosweep != FORMAT:
        raise BadInput(f"{path} has format {header.cryptosweep}, and this release reads format {FORMAT}")
    return header
