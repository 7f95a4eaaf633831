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

import msgspec

from ..execution import slurm
from ..execution.activity import job_logs
from ..locations import ROOT, cache_directory
from ..model.errors import BadInput
from ..processes import tied_to_this_process
from ..store.store import Store
from .invocation import Invocation
from .options import RunOptions
from .progress import Progress
from .run import Run

#: What a step writes to its log before its last words: for bad input, and for any other error.
REFUSAL, ERROR = "Refused: ", "cryptosweep: "
_PLAIN_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")
_ALMOST_FULL = 2**20


def _environment() -> dict[str, str]:
    unwanted = ("SNAKEMAKE_PROFILE", "PYTHONPATH", "PYTHONHOME")
    environment = {name: value for name, value in os.environ.items() if name not in unwanted}
    for name in environment.keys() & {"CRYPTOSWEEP_CACHE", "CRYPTOSWEEP_FAMILIES"}:  # Snakemake works elsewhere
        paths = filter(None, environment[name].split(os.pathsep))
        environment[name] = os.pathsep.join(os.path.abspath(os.path.expanduser(path)) for path in paths)
    return environment | {"PYTHONNOUSERSITE": "1"}


@contextlib.contextmanager
def _command(options: RunOptions, invocation: Invocation, extra: list[str]) -> Iterator[list[str]]:
    """Snakemake works in the cache and sees the store through a link, so that no odd path reaches a shell."""
    store = Path(options.out).resolve()
    folder = cache_directory() / "runs" / hashlib.sha256(bytes(store)).hexdigest()[:16]
    link = options.out if _PLAIN_PATH.fullmatch(options.out) else "store"
    (folder / link).parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        (folder / link).symlink_to(store)
    config = folder / f"{options.run_id}.json"
    config.write_bytes(msgspec.json.encode(msgspec.structs.replace(options, out=link, start_folder=os.getcwd())))
    command = [
        sys.executable,
        "-I",
        "-m",
        "snakemake",
        "--snakefile",
        str(ROOT / "Snakefile"),
        "--directory",
        str(folder),
    ]
    command += ["--configfile", str(config), "--profile", str(invocation.profiles[0])]
    if invocation.options.get("executor") == "slurm":
        command += [] if slurm.has_accounting() else ["--slurm-status-command", "squeue"]
        command += [] if "slurm-logdir" in invocation.options else ["--slurm-logdir", f"{link}/logs/slurm"]
    try:
        yield [*command, "--no-hooks", "--nocolor", *extra]
    finally:
        config.unlink()


def inspect(options: RunOptions, invocation: Invocation, extra: list[str]) -> int:
    """As with `run -- -n`. The store, and any run that holds it, are left alone."""
    with _command(options, invocation, extra) as command:
        return min(abs(subprocess.call(command, env=_environment())), 1)


def execute(
    run: Run, options: RunOptions, invocation: Invocation, extra: list[str], once_planned: Callable[[], None] | None
) -> bool:
    """Whether Snakemake succeeded. Its own output goes to a log, unless the user gave it arguments."""
    is_shown = bool(extra) and not once_planned
    progress = Progress(run.store, run.options.run_id, in_place=sys.stderr.isatty() and not extra and not once_planned)
    tie = tied_to_this_process()

    def in_child() -> None:
        os.setpgid(0, 0)
        tie()

    with _command(options, invocation, extra) as command, (run.store.logs / "snakemake.log").open("w") as log:
        output = None if is_shown else log
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=_environment(), preexec_fn=in_child
        )
        try:
            while True:
                progress.update()
                if once_planned and progress.plan:
                    once_planned()
                    once_planned = None
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return process.wait(timeout=0.2) == 0
        finally:
            progress.close()
            if process.poll() != 0:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
                run.mark_outdated()
                run.cancel_jobs()


def why_it_stopped(store: Store) -> str:
    """From the failed jobs' logs. A step's refusal is raised again."""
    logs = [log.read_text(errors="replace") for log in sorted(job_logs(store).rglob("*.log"))]
    for prefix in (REFUSAL, ERROR):
        for text in logs:
            if last_words := f"\n{text}".partition(f"\n{prefix}")[2].strip():
                if prefix == REFUSAL:
                    raise BadInput(last_words)
                return last_words
    if shutil.disk_usage(store.directory).free < _ALMOST_FULL:
        return f"No space left on the disk of {store.directory}"
    log = store.logs / "snakemake.log"
    pattern = r"^.*sbatch failed.*|^(?:cryptosweep|Error|snakemake: error): .*"
    errors = re.findall(pattern, log.read_text(errors="replace"), re.MULTILINE)
    return f"{errors[-1].strip().removeprefix(ERROR) if errors else 'a job did not finish'}; see {log}"
