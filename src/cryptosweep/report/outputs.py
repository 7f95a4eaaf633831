"""Puts a report's files in a folder that may hold the user's own, and never overwrites one of those."""

import contextlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import filelock

from .. import files
from ..locations import cache_directory
from ..model.errors import BadInput
from .chapters import PAGE

#: A line for each file that a report wrote, as sha256sum prints it.
MANIFEST = "cryptosweep-manifest"
_TITLE = b"<h1>cryptosweep report</h1>"


def _line(path: Path, name: str) -> str:
    return f"{files.file_hash(path)}  {name}"


def _listed(out: Path) -> set[str]:
    if (out / MANIFEST).exists():
        return set((out / MANIFEST).read_text().splitlines())
    if not (out / PAGE).is_file() or _TITLE not in (out / PAGE).read_bytes():
        return set()
    # A report of the first release has no manifest. Its page was written last, so a newer file is not the report's.
    made = (out / PAGE).stat().st_mtime
    found = [out / PAGE, *(path for part in ("tables", "figures", "records") for path in out.glob(f"{part}/*.*"))]
    return {_line(path, str(path.relative_to(out))) for path in found if path.stat().st_mtime <= made + 60}


def _is_listed(out: Path, name: str, listed: set[str]) -> bool:
    return (out / name).is_file() and _line(out / name, name) in listed


def _require_listed(out: Path, names: list[str], listed: set[str]) -> None:
    foreign = [name for name in names if os.path.lexists(out / name) and not _is_listed(out, name, listed)]
    if foreign:
        others = f" and {len(foreign) - 1:,} more" if len(foreign) > 1 else ""
        raise BadInput(
            f"the report would overwrite {out / foreign[0]}{others}, which it did not make or which changed since; "
            "move that away, or choose another --out"
        )


def _require_folder(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise BadInput(f"the report needs the folder {out}, which is a file; choose another --out")


def _lock() -> filelock.BaseFileLock:
    """Held while a manifest is in use. It is in the cache, which a run's jobs share, to leave nothing in a report."""
    return filelock.FileLock(cache_directory() / "runs" / "report.lock")


def require_own_report(out: Path) -> None:
    """An early look at the page alone, since the other files' names are known only once they are made."""
    _require_folder(out)
    if os.path.lexists(out / PAGE):
        with _lock():
            _require_listed(out, [PAGE], _listed(out))


def _write_manifest(out: Path, lines: set[str]) -> None:
    files.write_text(out / MANIFEST, "".join(f"{line}\n" for line in sorted(lines)))


def _publish(staged: Path, out: Path, superseded: set[str]) -> None:
    names = sorted(str(path.relative_to(staged)) for path in staged.rglob("*") if path.is_file())
    made = {_line(staged / name, name) for name in names}
    listed = _listed(out)
    _require_listed(out, names, listed | made)
    # Both versions are listed while files are replaced, so that an interrupted report can be made again.
    _write_manifest(out, listed | made)
    for name in names:
        (out / name).parent.mkdir(exist_ok=True)
        (staged / name).replace(out / name)
    for name in superseded.difference(names):
        if _is_listed(out, name, listed):
            (out / name).unlink()
    outdated = superseded.union(names)
    _write_manifest(out, made | {line for line in listed if line.partition("  ")[2] not in outdated})


@contextlib.contextmanager
def report_folder(out: Path, supersedes: Iterable[str] = ()) -> Iterator[Path]:
    """An empty folder to write in. Its files then go to `out`: all of them, or none if one is in the way.

    A file of `supersedes` that is not written again is removed, if a report made it and it is unchanged.
    """
    _require_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=files.PARTIAL, dir=out) as name:
        staged = out / Path(name).name
        yield staged
        with _lock():
            _publish(staged, out, set(supersedes))
