"""Key folders. The public part records the setup, and every file in either part has a checksum."""

import contextlib
import fcntl
import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, field, structs

from ...families import experiments
from ...model.errors import BadInput, error_context, quoted
from ...model.experiment import Experiment, Params
from ...model.point import Point
from ...toolchain.driver import driver_params
from .objects import FORMAT
from .outputs import PRIVATE, SHARED, create

PUBLIC, SECRET = "public", "secret"
SETUP = "setup.json"
#: In each folder of secrets, since even a hash of a secret may give a small one away.
_CHECKSUMS = "checksums.json"
_BLOCK_BYTES = 2**20

#: The bytes [first, end) of a file that change in place.
Span = tuple[int, int]
_T = TypeVar("_T")


class Setup(Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    experiment: str
    params: Params  #: those that differ from the defaults; a file's is the name of its copy
    notes: dict[str, str]
    nonce: str
    files: dict[str, str] = field(default_factory=dict)  #: the checksum of each public file
    secrets: list[str] = field(default_factory=list)  #: the names of the secret ones
    id: str = ""  #: a hash of all the rest, which keys and ciphertexts carry

    def with_id(self) -> "Setup":
        content = json.dumps(msgspec.to_builtins(structs.replace(self, id="")), sort_keys=True)
        return structs.replace(self, id=hashlib.sha256(content.encode()).hexdigest()[:32])


class _Checksum(Struct, frozen=True, forbid_unknown_fields=True):
    sha256: str
    changing: Span


class _Secrets(Struct, frozen=True, forbid_unknown_fields=True):
    setup: str
    files: dict[str, _Checksum]


class KeyFolder(Struct, frozen=True):
    """What one party has."""

    experiment: Experiment
    params: Params  #: as the driver takes them
    id: str
    public: Path
    secret: Path | None
    notes: dict[str, str] = field(default_factory=dict)
    kept: Point | None = None  #: of the `one` that kept its objects there

    @property
    def is_kept(self) -> bool:
        return self.kept is not None


def _checksum(path: Path, changing: Span = (0, 0)) -> str:
    first, end = changing
    with path.open("rb") as file:
        digest = hashlib.sha256(file.read(first))
        file.seek(min(end, path.stat().st_size))
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
    return digest.hexdigest()


def _files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))


def _by_folder(names: list[str], secret: Path) -> dict[Path, list[Path]]:
    """Secret files, under the authority's folder or a client's."""
    found: dict[Path, list[Path]] = {}
    for name in names:
        found.setdefault((secret / name).parent, []).append(secret / name)
    return found


def _write(path: Path, value: object, mode: int) -> None:
    with create(path, mode) as file:
        file.write(msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n")


def record(setup: Setup, public: Path, secret: Path | None, changing: Mapping[str, Span]) -> None:
    """Completes the folders that a driver has filled."""
    names = sorted(str(path.relative_to(secret)) for path in secret.rglob("*") if path.is_file()) if secret else []
    checksums = {path.name: _checksum(path) for path in _files_in(public)}
    setup = structs.replace(setup, files=checksums, secrets=names).with_id()
    _write(public / SETUP, setup, SHARED)
    for name in setup.files:
        (public / name).chmod((public / SETUP).stat().st_mode)
    if secret is None:
        return
    for folder, paths in _by_folder(names, secret).items():
        spans = {path: changing.get(str(path.relative_to(secret)), (0, 0)) for path in paths}
        files = {path.name: _Checksum(_checksum(path, span), span) for path, span in spans.items()}
        _write(folder / _CHECKSUMS, _Secrets(setup.id, files), PRIVATE)


def _damaged(path: Path) -> BadInput:
    return BadInput(f"{path} is damaged, or is of another setup" if path.exists() else f"{path} is missing")


def _read(path: Path, schema: type[_T]) -> _T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=schema)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        raise _damaged(path) from None


def _verify(path: Path, checksum: str, changing: Span = (0, 0)) -> None:
    if not path.is_file() or _checksum(path, changing) != checksum:
        raise _damaged(path)


def _verify_secrets(secret: Path, setup: Setup) -> None:
    for folder, paths in _by_folder(setup.secrets, secret).items():
        if not any(map(os.path.exists, paths)):  # they are another party's
            continue
        secrets = _read(folder / _CHECKSUMS, _Secrets)
        if secrets.setup != setup.id:
            raise BadInput(f"{folder} is of another setup than the public folder")
        for path in paths:
            if path.name not in secrets.files:
                raise _damaged(folder / _CHECKSUMS)
            _verify(path, secrets.files[path.name].sha256, secrets.files[path.name].changing)


def _parts_of(path: Path) -> tuple[Path, Path | None]:
    if not path.is_dir():
        raise BadInput(f"{path} is not a folder; the key folder comes first")
    if (path / SETUP).exists():
        return path, None
    root = path.resolve().parent if path.resolve().name == SECRET and not (path / PUBLIC).exists() else path
    if not (root / PUBLIC / SETUP).exists():
        raise BadInput(
            f"{path} is not a key folder: it has no {PUBLIC}/{SETUP}. "
            "For a folder of `one --keep`, add --kept 'EXPERIMENT key=value...'"
        )
    return root / PUBLIC, root / SECRET if os.access(root / SECRET, os.R_OK | os.X_OK) else None


def open_folder(path: Path) -> KeyFolder:
    """From a whole key folder or its public part, with all that is in it checked."""
    public, secret = _parts_of(path)
    setup = _read(public / SETUP, Setup)
    if setup != setup.with_id():
        raise BadInput(f"{public / SETUP} is damaged: it is not as setup wrote it")
    if setup.format != FORMAT:
        raise BadInput(f"{path} has format {setup.format}, and this release reads format {FORMAT}")
    for name, checksum in setup.files.items():
        _verify(public / name, checksum)
    if secret:
        _verify_secrets(secret, setup)
    if (experiment := experiments().get(setup.experiment)) is None:
        raise BadInput(
            f"{path} is of the unknown scheme {quoted(setup.experiment)}; name its family with --family FOLDER"
        )
    with error_context(str(public / SETUP)):
        kinds = {name: experiment.parameters[experiment.parameter_named(name)].type for name in setup.params}
    params = {
        name: str(public / str(value)) if kinds[name] == "file" else value for name, value in setup.params.items()
    }
    return KeyFolder(experiment, params, setup.id, public, secret, setup.notes)


def open_kept(path: Path, point: Point) -> KeyFolder:
    """A folder of `one --keep`, which is public and secret in one. Only its public key tells it from another."""
    if not path.is_dir():
        raise BadInput(f"{path} is not a folder")
    if (path / SETUP).exists() or (path / PUBLIC / SETUP).exists():
        raise BadInput(f"{path} records its parameters, so leave --kept out")
    keys = "".join(_checksum(each) for each in _files_in(path) if each.name.endswith("public_key"))
    name = hashlib.sha256(keys.encode()).hexdigest()[:32]
    return KeyFolder(point.experiment, driver_params(point), name, path, path, kept=point)


@contextlib.contextmanager
def locked(folder: KeyFolder) -> Iterator[None]:
    """Commands that have one secret folder take turns, so that each sees the counts and punctures of the last."""
    with contextlib.ExitStack() as stack:
        if folder.secret:
            descriptor = os.open(folder.secret, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
