"""Puts a report's files in a folder that may hold the user's own, and never overwrites one of those."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..environments import cache_directory, exclusively
from . import files
from .errors import BadInput

#: A line for each file that a report wrote, as sha256sum prints it.
MANIFEST = "cryptosweep-manifest"
_PAGE = "index.html"
_TITLE = b"<h1>cryptosweep report</h1>"


def _line(path: Path, name: str) -> str:
    return f"{files.file_hash(path)}  {name}"


def _listed(out: Path) -> set[str]:
    if (out / MANIFEST).exists():
        return set((out / MANIFEST).read_text().splitlines())
    if not (out / _PAGE).is_file() or _TITLE not in (out / _PAGE).read_bytes():
        return set()
    # A report of ef8f73c has no manifest. Its page was written last, so a newer file is not the report's.
    made = (out / _PAGE).stat().st_mtime
    found = [out / _PAGE, *(path for part in ("tables", "figures", "records") for path in out.glob(f"{part}/*.*"))]
    return {_line(path, str(path.relative_to(out))) for path in found if path.stat().st_mtime <= made + 60}


def _require_listed(out: Path, names: list[str], listed: set[str]) -> None:
    present = [name for name in names if os.path.lexists(out / name)]
    foreign = [name for name in present if not (out / name).is_file() or _line(out / name, name) not in listed]
    if foreign:
        others = f" and {len(foreign) - 1:,} more" if len(foreign) > 1 else ""
        raise BadInput(
            f"the report would overwrite {out / foreign[0]}{others}, which it did not make or which changed since; "
            "move that away, or choose another --out"
        )


def require_own_report(out: Path) -> None:
    """An early look at the page alone, since the other files' names are known only once they are made."""
    if out.exists() and not out.is_dir():
        raise BadInput(f"the report needs the folder {out}, which is a file; choose another --out")
    _require_listed(out, [_PAGE], _listed(out))


def _publish(staged: Path, out: Path) -> None:
    names = sorted(str(path.relative_to(staged)) for path in staged.rglob("*") if path.is_file())
    made = {_line(staged / name, name) for name in names}
    listed = _listed(out)
    _require_listed(out, names, listed | made)
    # Both versions are listed while files are replaced, so that an interrupted report can be made again.
    files.write_text(out / MANIFEST, "".join(f"{line}\n" for line in sorted(listed | made)))
    for name in names:
        (out / name).parent.mkdir(exist_ok=True)
        (staged / name).replace(out / name)
    kept = {line for line in listed if line.partition("  ")[2] not in names}
    files.write_text(out / MANIFEST, "".join(f"{line}\n" for line in sorted(kept | made)))


@contextlib.contextmanager
def report_folder(out: Path) -> Iterator[Path]:
    """An empty folder to write in. Its files then go to `out`: all of them, or none if one is in the way."""
    require_own_report(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=files.PARTIAL, dir=out) as staged:
        yield Path(staged)
        with exclusively(cache_directory() / "runs" / "report.lock"):  # two reports may share a folder
            _publish(Path(staged), out)
