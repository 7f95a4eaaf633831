"""The checks of one machine: this one, or a node that runs them as a job."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import msgspec

from ..execution.machines import Machines
from ..execution.mounts import Mount, mount_of
from ..locations import cache_directory
from ..model.budget import Budget
from ..model.quantities import format_size, plural
from ..store.store import Store
from ..toolchain import environments
from .finding import Finding

#: Starts a finding's line, among whatever else a job prints.
_MARK = "finding: "
_BYTES_FOR_A_BUILD = 2**30


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")))


def _needed_glibc() -> str:
    """Conda chose the packages, and the C library to build against, by the machine that made the environments."""
    lists = [path for name in ("main", "toolchain") for path in environments.prefix_of(name).glob("conda-meta/*.json")]
    versions = [found for path in lists for found in re.findall(r'"__glibc >=([\d.]+\d)', path.read_text())]
    return max(versions, key=_version, default="2.17")


def check_glibc(present: str, needed: str) -> Finding:
    if _version(present) >= _version(needed):
        return Finding("ok", "glibc", f"{present}, and the environments need {needed}")
    mend = "set CRYPTOSWEEP_CACHE to a new folder, and run `setup` on a machine with this older glibc"
    return Finding("FAILED", "glibc", f"{present}, and the environments need {needed}; {mend}")


def check_hardware(machines: Machines) -> Finding:
    memory = machines.limits.memory
    held = f", which is all that {memory.source} allows" if memory.source else ""
    gpu = "an NVIDIA driver" if machines.has_gpu else "no GPU"
    return Finding(
        "ok",
        "machine",
        f"{plural(machines.max_cores, 'core')}, {gpu}, {format_size(machines.max_memory)} of memory{held}",
    )


def check_cache() -> Finding:
    folder = cache_directory()
    free, mend = shutil.disk_usage(folder).free, "set CRYPTOSWEEP_CACHE to another folder"
    if not os.access(folder, os.W_OK):
        return Finding("FAILED", "cache", f"{folder} cannot be written to; {mend}")
    if free < _BYTES_FOR_A_BUILD:
        return Finding("warning", "cache", f"{folder} has only {format_size(free)} free; {mend}")
    return Finding("ok", "cache", f"{folder} has {format_size(free)} free")


def check_locks(mount: Mount, is_lock_seen: bool) -> Finding:
    """Some mounts keep each machine's locks to itself, which no test on one machine can show."""
    mend = "two runs could spoil one store. Choose --out on another file system"
    if not is_lock_seen:
        return Finding("FAILED", "locks", f"the store's lock is not seen here, on {mount.kind}, so {mend}")
    if local := mount.options & {"nolock", "local_lock=all", "local_lock=posix", "localflock", "nobrl"}:
        reason = f"{mount.kind} is mounted with {min(local)}, which hides locks from other machines"
        return Finding("warning", "locks", f"{reason}, so {mend}, or start every run on one machine")
    return Finding("ok", "locks", f"the store's lock holds against another process, on {mount.kind}")


def check_scratch(scratch: str | None) -> Finding:
    folder, mend = scratch or tempfile.gettempdir(), "give --scratch a folder on a local disk"
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(bytes(2**20))
            os.fsync(file.fileno())
    except OSError as error:
        return Finding("FAILED", "scratch", f"cannot write in {folder} ({error.strerror}); {mend}")
    mount, free = mount_of(folder), shutil.disk_usage(folder).free
    state = f"{folder} has {format_size(free)} free, on {mount.kind}"
    if mount.is_memory:
        return Finding("warning", "scratch", f"{state}, so its files count as a point's memory; {mend}")
    if mount.is_networked:
        return Finding("warning", "scratch", f"{state}, so large points wait for the network; {mend}")
    if free < Budget().disk:
        return Finding("warning", "scratch", f"{state}, and a point that needs more is skipped; {mend} with more room")
    return Finding("ok", "scratch", state)


def print_findings(store: Store, scratch: str | None) -> None:
    """Runs in a process of its own, while the doctor holds the store's lock."""
    present = (os.confstr("CS_GNU_LIBC_VERSION") or "").split()[-1]
    for finding in (
        check_glibc(present, _needed_glibc()),
        check_locks(mount_of(store.directory), store.holder() is not None),
        check_scratch(scratch),
    ):
        print(_MARK + msgspec.json.encode(finding).decode())


def script_to_examine(store: Path, scratch: str | None) -> str:
    """For a shell. Its output is for `findings_in`."""
    return f"{environments.step_command()} examine -- {shlex.join([str(store), scratch or ''])}"


def findings_in(output: str) -> list[Finding]:
    lines = [line.removeprefix(_MARK) for line in output.splitlines() if line.startswith(_MARK)]
    return [msgspec.json.decode(line, type=Finding) for line in lines]


def examine_here(store: Path, scratch: str | None) -> list[Finding]:
    done = subprocess.run(script_to_examine(store, scratch), shell=True, capture_output=True, text=True)
    return findings_in(done.stdout) or [Finding("FAILED", "machine", done.stderr[-300:])]
