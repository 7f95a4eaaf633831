"""Puts a report's files in a folder that may hold the user's own, and never overwrites one of those."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import filelock

from .. import files
from ..families import experiments
from ..locations import cache_directory
from ..model.errors import BadInput
from .chapters import ITEMS_PAGE, PAGE, figure_files, is_report_name, table_files

#: A line for each file that a report wrote, as sha256sum prints it.
MANIFEST = "cryptosweep-manifest"
_TITLE = b"<h1>cryptosweep report</h1>"


def _line(path: Path, name: str) -> str:
    return f"{files.file_hash(path)}  {name}"


def _name_in(line: str) -> str:
    return line.partition("  ")[2]


def files_in(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def _of_first_release(out: Path) -> list[str]:
    """Its report has no manifest. The files are those that its page links to, or that have a report's names."""
    page = (out / PAGE).read_bytes() if (out / PAGE).is_file() else b""
    if _TITLE not in page:
        return []
    linked = set(re.findall(r'(?:href|src)="([^"#]+)', page.decode(errors="replace")))
    linked |= {f"records/{name}.html" for name in experiments()}
    for stem in filter(is_report_name, {path.stem for path in out.glob("[tf]*/*.*")}):
        linked.update(table_files(stem), figure_files(stem))
    found = (path for part in ("tables", "figures", "records") for path in out.glob(f"{part}/*.*"))
    made = (out / PAGE).stat().st_mtime  # the page was written last, so a newer file is not the report's
    names = (str(path.relative_to(out)) for path in found if path.is_file() and path.stat().st_mtime <= made + 60)
    return [PAGE, *linked.intersection(names)]


def _listed(out: Path) -> set[str]:
    if not (out / MANIFEST).exists():
        return {_line(out / name, name) for name in _of_first_release(out)}
    lines = (out / MANIFEST).read_text(errors="replace").splitlines()
    # The folder may be anyone's, and a listed file may be removed.
    return {line for line in lines if not {"", ".."} & set(_name_in(line).split("/"))}


def holds_site(out: Path) -> bool:
    """Of any release, rather than nothing or a page of a few items, which holds its records itself."""
    return any(name.startswith("records/") and (out / name).is_file() for name in map(_name_in, _listed(out)))


def page_to_open(out: Path, is_for_items: bool) -> Path:
    """Of a finished report."""
    return out / (ITEMS_PAGE if is_for_items and holds_site(out) else PAGE)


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


def _remove(out: Path, name: str) -> None:
    """With the folders that it leaves empty."""
    (out / name).unlink()
    with contextlib.suppress(OSError):
        for folder in list(Path(name).parents)[:-1]:
            (out / folder).rmdir()


def _publish(staged: Path, out: Path, is_superseded: Callable[[str], bool]) -> None:
    names = files_in(staged)
    made = {_line(staged / name, name) for name in names}
    listed = _listed(out)
    _require_listed(out, names, listed | made)
    # Both versions are listed while files are replaced, so that an interrupted report can be made again.
    _write_manifest(out, listed | made)
    for name in names:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (staged / name).replace(out / name)
    superseded = set(filter(is_superseded, map(_name_in, listed)))
    for name in superseded.difference(names):
        if _is_listed(out, name, listed):
            _remove(out, name)
    outdated = superseded.union(names)
    _write_manifest(out, made | {line for line in listed if _name_in(line) not in outdated})


@contextlib.contextmanager
def report_folder(out: Path, is_superseded: Callable[[str], bool] = lambda _: False) -> Iterator[Path]:
    """An empty folder to write in. Its files then go to `out`: all of them, or none if one is in the way.

    A superseded file that is not written again is removed, if a report made it and it is unchanged.
    """
    _require_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=files.PARTIAL, dir=out) as name:
        staged = out / Path(name).name
        yield staged
        with _lock():
            _publish(staged, out, is_superseded)
