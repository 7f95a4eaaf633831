"""Plain `snakemake --config sweep=... out=...`, where the Snakefile has no controller before it."""

from pathlib import Path

from . import control
from .errors import BadInput, error_context
from .profile import read_profile
from .store import Store
from .summary import summarize
from .values import boolean
from .workflow import Wishes, announce_stale, open_run, prepare_run, read_sweep
from .workspace import Workspace

_KEYS = ("sweep", "out", "profile", "keep_stale")


class PlainRun:
    """Reading the Snakefile only reads the store, because a dry run, --dag and --lint read the Snakefile too."""

    def __init__(self, config: dict[str, object], is_job: bool) -> None:
        if unknown := config.keys() - set(_KEYS):
            raise BadInput(f"unknown config key {min(unknown)!r}; choose from {', '.join(_KEYS)}")
        with error_context("keep_stale"):
            keep_stale = boolean(str(config.get("keep_stale", False)))
        store = Store(Path(str(config.get("out", "results/local"))).absolute())
        if is_job:  # it reads the Snakefile where the user did, and then its step does so in the control folder
            is_step = Path.cwd().parent == control.control_folder(store).parent
            self.folder = Path.cwd() if is_step else control.control_folder(store)
            return
        profile = read_profile(str(config.get("profile", "local")))
        self.wishes = Wishes([str(config.get("sweep", "quick"))], store, profile, keep_stale=keep_stale)
        self.sweep = read_sweep(self.wishes)
        self.prepared = prepare_run(self.wishes, self.sweep, store.read())
        announce_stale(self.prepared)
        self.folder = control.preview_folder(self.prepared.request)

    def start(self) -> Workspace:
        """For when Snakemake is really about to run jobs."""
        work, _ = open_run(self.wishes, lambda _: self.prepared)
        control.link_to(work, self.folder)
        if self.wishes.profile.uses_slurm:  # the jobs' logs must outlive the preview folder
            (work.store.logs / "slurm").mkdir(exist_ok=True)
            (self.folder / ".snakemake" / "slurm_logs").symlink_to(work.store.logs / "slurm")
        return work

    def finish(self) -> None:
        if not summarize(Workspace(self.wishes.store), self.sweep):
            raise SystemExit(1)
