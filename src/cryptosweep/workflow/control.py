"""The folder that Snakemake works in. It sees a store through links, so that the user's paths reach no shell."""

import atexit
import hashlib
import shutil
import tempfile
from pathlib import Path

from ..environments import ROOT, cache_directory
from . import files
from .store import Store
from .workspace import Request, Workspace


def control_folder(store: Store) -> Path:
    return cache_directory() / "runs" / hashlib.sha256(bytes(store.directory.resolve())).hexdigest()[:16]


def link_to(work: Workspace, folder: Path) -> None:
    for name, target in (("work", work.folder), ("logs", work.store.logs), ("project", ROOT)):
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(target.resolve())
    (folder / "Snakefile").write_text('config["opened"] = True\n\n\ninclude: "project/Snakefile"\n')


def make_control_folder(work: Workspace) -> None:
    folder = control_folder(work.store)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    link_to(work, folder)


def preview_folder(request: Request) -> Path:
    """Linked to a throw-away store, so that Snakemake can work out its jobs without touching the real one."""
    runs = cache_directory() / "runs"
    runs.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="preview-", dir=runs))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    work = Workspace(Store(folder / "store"))
    files.write_json(work.folder / "request.json", request.to_json())
    link_to(work, folder)
    return folder
