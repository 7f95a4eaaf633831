"""Reading text as people save it, and writing files so that a crash or a full disk never leaves half of one."""

import contextlib
import csv
import functools
import hashlib
import json
import math
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from .model.errors import BadInput
from .model.quantities import format_size

PARTIAL = ".partial"
MAX_TEXT_BYTES = 64 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_T = TypeVar("_T")
_NUMBERS = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?(,-?\d+)*")


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """A user's file, without a byte-order mark and with LF for every line end."""
    import charset_normalizer  # here, because `one` seldom reads a file and must start quickly

    try:
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(raw) > max_bytes:
        raise BadInput(f"{path} is larger than the limit of {format_size(max_bytes)}")
    # Letter statistics misread short files. With a sample of one byte, the first encoding that fits wins.
    match = charset_normalizer.from_bytes(
        raw, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=math.inf, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise BadInput(f"{path} is not a text file; save it as UTF-8")
    return re.sub(r"\r\n?", "\n", str(match))


@contextlib.contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[IO[str]]:
    """A new file that takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}{PARTIAL}")
    try:
        with partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str, durable: bool = False) -> None:
    with replacing(path, durable) as file:
        file.write(text)


def write_struct(path: Path, value: object, durable: bool = False) -> None:
    """Through the json module, which unlike msgspec takes a path that is not UTF-8."""
    write_text(path, json.dumps(msgspec.to_builtins(value)), durable)


def read_struct(path: str | Path, schema: type[_T]) -> _T:
    return msgspec.convert(json.loads(Path(path).read_bytes()), schema)


@functools.cache
def _hash_of_version(path: str, _changed: int, _size: int) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(2**20):
            digest.update(block)
    return digest.hexdigest()


def file_hash(path: str | Path) -> str:
    state = os.stat(path)
    return _hash_of_version(str(path), state.st_mtime_ns, state.st_size)


def escape_formula(cell: _T) -> _T | str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula and not _NUMBERS.fullmatch(str(cell)) else cell


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """The caller passes any text through `escape_formula`."""
    with replacing(path) as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
