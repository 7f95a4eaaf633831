"""Calls Snakemake for `cryptosweep run`, and does what the Snakefile's hooks do, with its own output in a log."""

import contextlib
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from .. import files
from ..execution.activity import ERROR, GIVEN_UP, REFUSAL, job_logs, read_notices
from ..execution.slurm.commands import SlurmError
from ..locations import ROOT, cache_directory
from ..model.errors import BadInput, warn
from ..processes import tied_to_this_process
from ..store.store import Store
from . import stamps
from .invocation import Invocation
from .progress import Progress
from .run import Run

#: The one config key that the Snakefile reads under `cryptosweep run`.
CONFIG_KEY = "cryptosweep_run"
#: One that neither Snakemake's wildcards nor a shell can misread.
_PLAIN_PATH = re.compile(r"/?\w[\w.-]*(/\w[\w.-]*)*")
_LOG_TAIL_BYTES = 2**16
_ALMOST_FULL = 2**20


def _environment() -> dict[str, str]:
    unwanted = ("SNAKEMAKE_PROFILE", "PYTHONPATH", "PYTHONHOME")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    for name in environment.keys() & {"CRYPTOSWEEP_CACHE", "CRYPTOSWEEP_FAMILIES"}:  # Snakemake works elsewhere
        paths = filter(None, environment[name].split(os.pathsep))
        environment[name] = os.pathsep.join(os.path.abspath(os.path.expanduser(path)) for path in paths)
    return environment | {"PYTHONNOUSERSITE": "1"}


def _store_as_seen(out: str, folder: Path, works_there: bool) -> str:
    """As the user typed it where that can be, so that targets have the same names as under plain Snakemake."""
    is_plain = _PLAIN_PATH.fullmatch(out)
    if is_plain and (os.path.isabs(out) or not works_there):
        return out
    link = folder / (out if is_plain else "store")
    link.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(Path(out).resolve())
    return out if is_plain else str(link)


def working_folder(out: str) -> Path:
    """Snakemake works in the cache, so that it leaves no files beside the user's."""
    key = repr((Path(out).resolve(), out))
    return cache_directory() / "runs" / hashlib.sha256(key.encode()).hexdigest()[:16]


@contextlib.contextmanager
def _command(run: Run, invocation: Invocation, extra: list[str]) -> Iterator[list[str]]:
    folder = working_folder(run.options.out)
    works_there = run.profile.executor in ("local", "slurm")  # another's commands may have relative paths
    out = _store_as_seen(run.options.out, folder, works_there)
    request, config = folder / f"request-{run.id}.json", folder / f"config-{run.id}.json"
    run.save(request, out)
    files.write_struct(config, {CONFIG_KEY: {"out": out, "request": str(request)}})
    command = [sys.executable, "-I", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile"), "--no-hooks"]
    command += ["--workflow-profile", str(ROOT / "profiles" / "default"), "--profile", str(invocation.profiles[0])]
    command += ["--directory", str(folder) if works_there else "."]
    try:
        yield [*command, "--nocolor", *extra, "--configfile", str(config)]
    finally:
        request.unlink()
        config.unlink()


def inspect(run: Run, invocation: Invocation, extra: list[str]) -> int:
    """As with `run -- -n`. The store, and any run that holds it, are left alone."""
    with _command(run, invocation, extra) as command:
        return min(abs(subprocess.call(command, env=_environment())), 1)


def execute(run: Run, invocation: Invocation, extra: list[str], once_planned: Callable[[], None] | None) -> bool:
    """Whether Snakemake succeeded. Its own output goes to a log, unless the user gave it arguments."""
    is_shown = bool(extra) and not once_planned
    progress = Progress(run.store, run.id, in_place=sys.stderr.isatty() and not extra and not once_planned)
    tie = tied_to_this_process()

    def in_child() -> None:
        os.setpgid(0, 0)
        tie()

    with _command(run, invocation, extra) as command, (run.store.logs / "snakemake.log").open("w") as log:
        output = None if is_shown else log
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=_environment(), preexec_fn=in_child
        )
        try:
            while True:
                progress.update()
                if run.profile.is_remote:  # or Snakemake would submit each refused job again and again
                    _raise_any_refusal(run.store)
                if once_planned and progress.plan:
                    once_planned()
                    once_planned = None
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return process.wait(timeout=2 if run.profile.is_remote else 0.2) == 0
        finally:
            progress.close()
            if process.poll() != 0:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                stamps.outdate(run.store)  # see WorkflowState.on_error
                try:
                    run.cancel_jobs(patience=0)
                except SlurmError as error:
                    warn(f"the next run cancels any jobs that are left ({error})")


def _last_words(store: Store, prefix: str) -> str:
    """Of the first job whose log has any."""
    for log in sorted(job_logs(store).rglob("*.log")):
        with contextlib.suppress(FileNotFoundError), log.open("rb") as file:  # a retry removes it
            file.seek(max(0, log.stat().st_size - _LOG_TAIL_BYTES))
            if words := f"\n{file.read().decode(errors='replace')}".partition(f"\n{prefix}")[2].strip():
                return words
    return ""


def _raise_any_refusal(store: Store) -> None:
    if words := _last_words(store, REFUSAL):
        raise BadInput(words)


def why_it_stopped(store: Store) -> str:
    """From the failed jobs' logs. A step's refusal is raised again."""
    _raise_any_refusal(store)
    if given_up := [line.removeprefix(GIVEN_UP) for line in read_notices(store) if line.startswith(GIVEN_UP)]:
        return given_up[0]
    if words := _last_words(store, ERROR):
        return words
    if shutil.disk_usage(store.directory).free < _ALMOST_FULL:
        return f"No space left on the disk of {store.directory}"
    log = store.logs / "snakemake.log"
    pattern = r"^(?:cryptosweep|Error|\S+: error): .*"
    errors = re.findall(pattern, log.read_text(errors="replace"), re.MULTILINE)
    return f"{errors[-1].strip().removeprefix(ERROR) if errors else 'a job did not finish'}; see {log}"
