"""Writing files so that a crash or a full disk never leaves half of one."""

import contextlib
import csv
import functools
import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

PARTIAL = ".partial"
_NUMBERS = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?(,-?\d+)*")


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


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


@functools.cache
def _hash_of_version(path: str, _changed: int, _size: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_hash(path: str | Path) -> str:
    state = os.stat(path)
    return _hash_of_version(str(path), state.st_mtime_ns, state.st_size)


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula and not _NUMBERS.fullmatch(str(cell)) else cell


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """The caller passes any text through `inert`."""
    with replacing(path) as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
