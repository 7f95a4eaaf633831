"""The parties' commands, from a user's words to their files."""

import contextlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Literal

from msgspec import Struct

from ...families import experiment_named
from ...inputs.values import parse_value, split_assignment
from ...inputs.words import point_from_words
from ...model.errors import BadInput, warn
from ...model.experiment import SETTINGS, Experiment, Params
from ...model.point import Point
from ...model.security import Security
from ...toolchain.driver import driver_params
from . import folders, objects
from .folders import KeyFolder
from .outputs import PRIVATE, SHARED, new_file, new_folder, sync, sync_stream
from .requests import Answer, Session


class _Words(Struct, frozen=True):
    inputs: Params
    settings: Params  #: threads and backend, which are this command's own
    seed: dict[str, object]  #: its part of a request, which is empty unless one was typed


def _read_words(experiment: Experiment, words: Sequence[str]) -> _Words:
    """A name that is no parameter, such as a client's, is left to the driver."""
    values: Params = {}
    for key, text in map(split_assignment, words):
        alike = [name for name in experiment.parameters if name.casefold() == key.strip().casefold()]
        name = alike[0] if len(alike) == 1 else key if alike else key.strip().lower()
        if name in values:
            raise BadInput(f"the key '{name}' is repeated")
        values[name] = parse_value(experiment, name, text, Path()) if name in experiment.parameters else text
    if values.get("ranks", 1) != 1 or values.get("backend") == "cuda":
        raise BadInput("a party is one process on the CPU, so it takes neither ranks nor backend=cuda")
    return _Words(
        _without_settings(values),
        {name: values[name] for name in ("threads", "backend") if name in values},
        {"seed": values["seed"]} if "seed" in values else {},
    )


def _without_settings(params: Params) -> Params:
    return {name: value for name, value in params.items() if name not in SETTINGS}


def _point_of(words: Sequence[str]) -> Point:
    point = point_from_words(list(words), {})
    if point.datasets:
        name = point.experiment.name
        raise BadInput(f"{name} has no separate parties: it runs on a data set. `cryptosweep one` measures it")
    return point


def key_folder(path: Path, kept: Sequence[str] | None = None) -> KeyFolder:
    """`kept` are the words of the `one` that kept its objects there."""
    if kept is None:
        return folders.open_folder(path)
    if not kept:
        raise BadInput("--kept takes the experiment and its parameters, as `one` did")
    return folders.open_kept(path, _point_of(kept))


def make_folder(step: Literal["setup", "obfuscate"], words: Sequence[str], out: Path) -> Security:
    """A key folder, or an obfuscation, which is all public. The first word names the experiment."""
    experiment = experiment_named(words[0])
    point = _point_of(words)
    if reason := experiment.shortfall(point.params):
        raise BadInput(reason)
    typed = _read_words(experiment, words[1:])
    with new_folder(Path(os.path.abspath(out))) as root:
        public, secret = (root / folders.PUBLIC, root / folders.SECRET) if step == "setup" else (root, None)
        public.mkdir(exist_ok=True)
        with Session(experiment, root) as session:
            params = _without_settings(driver_params(point)) | session.compile(point)
            request = typed.seed | {"public": session.show(public)}
            if secret:
                secret.mkdir(mode=0o700)
                request["secret"] = session.show(secret)
            answer = session.ask(step, params | typed.settings, request)
            recorded: Params = {name: value for name, value in (params | answer.params).items() if value is not None}
            for name in [name for name in recorded if experiment.parameters[name].type == "file"]:
                shutil.copyfile(str(recorded[name]), public / f"{name}.input")
                recorded[name] = f"{name}.input"
        setup = folders.Setup(objects.FORMAT, experiment.name, recorded, answer.notes, answer.nonce)
        folders.record(setup, public, secret, answer.changing)
    return answer.security


class _Command:
    """One party's turn with its key folder and the objects that it was sent."""

    def __init__(self, session: Session, folder: KeyFolder, words: Sequence[str], received: Sequence[Path]) -> None:
        typed = _read_words(folder.experiment, words)
        self.session, self._folder, self._params = session, folder, folder.params | typed.settings
        if folder.kept:
            self._params |= session.compile(folder.kept)
        self._request = typed.seed | {
            "inputs": typed.inputs,
            "setup": folder.id,
            "notes": folder.notes,
            "kept": folder.is_kept,
            "public": session.show(folder.public),
            "objects": [self._receive(path) for path in received],
        }
        if folder.secret:
            self._request["secret"] = session.show(folder.secret)

    def _receive(self, path: Path) -> dict[str, object]:
        folder, name = self._folder, os.fsencode(path).decode(errors="replace")
        body, shown = self.session.scratch_file()
        header = objects.read(path, body)
        if header is None and folder.is_kept:
            return {"name": name, "path": self.session.show(path)}
        if header is None:
            raise BadInput(f"{path} is not of this setup, but of `one --keep`; it opens with its own folder and --kept")
        if header.experiment != folder.experiment.name:
            raise BadInput(
                f"{path} is a {header.role} of another scheme: {header.experiment}, not {folder.experiment.name}"
            )
        if header.setup != folder.id:
            raise BadInput(f"{path} is a {header.role} of another setup of {header.experiment}")
        return {"name": name, "path": shown, "role": header.role, "notes": header.notes}

    def ask(self, step: str, **paths: str) -> Answer:
        answer = self.session.ask(step, self._params, self._request | paths)
        if answer.warning:
            warn(answer.warning)
        return answer


@contextlib.contextmanager
def _command(
    folder: KeyFolder, words: Sequence[str], received: Sequence[Path] = (), out: Path | None = None
) -> Iterator[_Command]:
    """Scratch files lie beside `out`, where there is room for an object of their size.

    The caller locks the folder only around the driver's steps. A pipe may lead to another command on the same folder,
    so whoever waits for one with the lock held may wait for ever.
    """
    with Session(folder.experiment, out.parent if out else Path(tempfile.gettempdir())) as session:
        yield _Command(session, folder, words, received)


def _require_outside(folder: KeyFolder, out: Path, is_secret: bool) -> None:
    if is_secret and not folder.is_kept and out.resolve().is_relative_to(folder.public.resolve()):
        raise BadInput(f"--out: {out} would be a secret in the public folder")


def _show_input(session: Session, file: IO[bytes]) -> str:
    """The driver must know a file's length, which a pipe and the likes of /proc do not tell; those are copied."""
    path = Path(file.name)
    if path.is_file() and path.stat().st_blocks > 0:
        return session.show(path)
    copy, shown = session.scratch_file()
    shutil.copyfileobj(file, copy)
    copy.flush()
    return shown


def make_object(
    step: Literal["keygen", "encrypt", "evaluate"],
    folder: KeyFolder,
    words: Sequence[str],
    out: Path,
    file: Path | None = None,
    received: Sequence[Path] = (),
) -> None:
    role: objects.Role = "key" if step == "keygen" else "ciphertext"
    _require_outside(folder, out, is_secret=role == "key")
    with (
        # First, since a closed /dev/stdin would later name one of this command's own files.
        objects.open_input(file) if file else contextlib.nullcontext() as source,
        new_file(out, PRIVATE if role == "key" else SHARED) as draft,
        _command(folder, words, received, out) as command,
    ):
        body, shown = command.session.scratch_file()
        paths = {"out": shown}
        if source:
            paths["file"] = _show_input(command.session, source)
        with folders.locked(folder):
            answer = command.ask(step, **paths)
        if answer.output is not None:
            raise BadInput(f"{step} of {folder.experiment.name} prints its result, and takes no ciphertext or --out")
        if folder.is_kept:
            sync(folder.public)  # the driver may have begun a list of its counts or labels there
        header = objects.Header(objects.FORMAT, role, folder.experiment.name, folder.id, answer.notes)
        objects.write(header, body, draft.path)
        draft.publish()


def delegate(folder: KeyFolder, words: Sequence[str], key: Path, out: Path) -> None:
    """The step keygen, from a key in place of the master secret. A scheme that has it says so at setup."""
    if "delegation" not in folder.notes:
        raise BadInput(f"the keys of {folder.experiment.name} cannot be delegated")
    make_object("keygen", folder, words, out, received=[key])


def decrypt(folder: KeyFolder, words: Sequence[str], received: Sequence[Path], out: Path | IO[bytes]) -> None:
    """Writes the result as a line, or else the file that was encrypted."""
    target = out if isinstance(out, Path) else Path(tempfile.gettempdir(), f"cryptosweep-{secrets.token_hex(8)}")
    _require_outside(folder, target, is_secret=isinstance(out, Path))
    with new_file(target, PRIVATE) as draft, _command(folder, words, received, target) as command:
        with folders.locked(folder):
            answer = command.ask("decrypt", out=command.session.show(draft.path))
            if answer.output is not None:
                draft.path.write_bytes(f"{answer.output}\n".encode())
            elif not isinstance(out, Path) and out.isatty():
                raise BadInput("the result is a file; name it with --out, or redirect the output")
            if answer.punctures:
                sync(draft.path)
                sync(draft.path.parent)
                draft.is_only_copy = True
                command.ask("puncture")
        if isinstance(out, Path):
            draft.publish()
        else:
            with draft.path.open("rb") as file:
                shutil.copyfileobj(file, out)
            out.flush()
            if draft.is_only_copy:
                sync_stream(out)


def carry_out(
    step: Literal["puncture", "advance", "evaluate"],
    folder: KeyFolder,
    words: Sequence[str],
    received: Sequence[Path] = (),
) -> str | None:
    """A step that makes no file. Gives its line of output, if it has one."""
    with _command(folder, words, received) as command, folders.locked(folder):
        return command.ask(step).output
