"""New files and folders, which appear only when they are whole and durable, and never in place of another."""

import contextlib
import io
import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ...files import PARTIAL
from ...model.errors import BadInput

PRIVATE, SHARED = 0o600, 0o666  #: before the umask


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def sync_stream(stream: IO[bytes]) -> None:
    """Makes a flushed stream durable if it leads to a file, as a redirected output does."""
    try:
        descriptor = stream.fileno()
    except io.UnsupportedOperation:
        return
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.fsync(descriptor)
        with contextlib.suppress(PermissionError, FileNotFoundError):  # whoever opened it may see more folders
            sync(Path(os.readlink(f"/proc/self/fd/{descriptor}")).parent)


def create(path: Path, mode: int) -> IO[bytes]:
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}{PARTIAL}")


@contextlib.contextmanager
def _room_for(out: Path) -> Iterator[None]:
    """Makes the folders above `out`, and takes them away again if nothing comes of it."""
    missing = [folder for folder in out.parents if not os.path.lexists(folder)]
    try:
        try:
            out.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"--out: cannot make the folder {out.parent}: {error.strerror}") from None
        if not os.access(out.parent, os.W_OK):
            raise BadInput(f"--out: cannot write in {out.parent}")
        yield
    except BaseException:
        with contextlib.suppress(OSError):
            for folder in missing:
                folder.rmdir()
        raise


def _taken(out: Path) -> BadInput:
    return BadInput(f"--out: {out} exists, and nothing is overwritten; choose another name")


class Draft:
    """A file that is being written beside its final name."""

    def __init__(self, out: Path, mode: int) -> None:
        self.out, self.path = out, _draft_beside(out)
        self.is_only_copy = False  #: then it outlives a failure
        create(self.path, mode).close()

    def publish(self) -> None:
        sync(self.path)
        try:
            create(self.out, PRIVATE).close()  # claims the name, since a rename would replace a file that came since
        except FileExistsError:
            raise _taken(self.out) from None
        self.path.replace(self.out)
        sync(self.out.parent)


@contextlib.contextmanager
def new_file(out: Path, mode: int) -> Iterator[Draft]:
    """Refuses a name that is taken before any work, which may use up a key."""
    if os.path.lexists(out):
        raise _taken(out)
    with _room_for(out):
        draft = Draft(out, mode)
        try:
            yield draft
        except BaseException as error:
            if draft.is_only_copy and draft.path.exists():
                cause = str(error) or "interrupted"
                raise OSError(f"{cause}; the key may be punctured, so the file stays in {draft.path}") from None
            draft.path.unlink(missing_ok=True)
            raise
        draft.path.unlink(missing_ok=True)


@contextlib.contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `out`. Only an empty folder may be there already."""
    if os.path.lexists(out) and (out.is_symlink() or not out.is_dir() or any(out.iterdir()) or out.samefile(".")):
        raise _taken(out)
    with _room_for(out):
        draft = _draft_beside(out)
        draft.mkdir()
        try:
            yield draft
            for path in (*draft.rglob("*"), draft):
                sync(path)
            try:
                draft.rename(out)
            except OSError:
                if os.path.lexists(out):
                    raise _taken(out) from None
                raise
            sync(out.parent)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
