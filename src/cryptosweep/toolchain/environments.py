"""Make the conda environments of envs/ in the user's cache.

This runs before any environment exists, so it keeps to the standard library of Python 3.6.
"""

import contextlib
import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Dict, Iterator, List, Optional

ROOT = Path(__file__).resolve().parents[1]
MICROMAMBA_RELEASE = "https://github.com/mamba-org/micromamba-releases/releases/download/2.3.2-0"

_INSTALL_WITH_RATTLER = """
import asyncio, os, sys
from pathlib import Path
import rattler
async def main(work):
    gateway = rattler.Gateway(cache_dir=work / "index")
    found = await rattler.solve(["conda-forge"], ["micromamba 2.*"], gateway=gateway,
                                virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(found, work / "prefix", cache_dir=work / "packages", show_progress=False)
asyncio.run(main(Path(sys.argv[1])))
os._exit(0)  # rattler's threads can crash an interpreter that is shutting down
"""


class SetupError(Exception):
    """An environment or a build could not be made."""


def cache_directory() -> Path:
    chosen = os.environ.get("CRYPTOSWEEP_CACHE")
    if chosen:
        return Path(chosen).expanduser().resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "cryptosweep"


def python_command(python: Path) -> List[str]:
    """The command line, isolated from the user's PYTHONPATH and site packages."""
    return [str(python), "-I", str(ROOT / "scripts" / "main.py")]


def definition(name: str) -> Path:
    return ROOT / "envs" / f"{name}.yaml"


def prefix_of(name: str) -> Path:
    """Named after its definition, so that a changed pin makes a new environment."""
    digest = hashlib.sha256(definition(name).read_bytes()).hexdigest()[:10]
    return cache_directory() / "envs" / f"{name}-{digest}"


@contextlib.contextmanager
def exclusively(lock: Path) -> Iterator[None]:
    """Wait for other processes that are making the same thing."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as file:
        fcntl.lockf(file, fcntl.LOCK_EX)
        yield


def run_logged(
    command: List[str],
    log: Path,
    environment: Optional[Dict[str, str]] = None,
    in_child: Optional[Callable[[], None]] = None,
) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab") as file:
        status = subprocess.call(
            command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, env=environment, preexec_fn=in_child
        )
    if status != 0:
        tail = "\n".join(log.read_text(errors="replace").splitlines()[-25:])
        ending = f"was ended by signal {-status}" if status < 0 else "failed"
        raise SetupError(f"{Path(command[0]).name} {ending}; the end of {log}:\n{tail}")


def ensure(name: str) -> Path:
    """The prefix of envs/<name>.yaml, made first if it is missing or was left half made."""
    prefix = prefix_of(name)
    ready = prefix / ".ready"
    if not ready.exists():
        with exclusively(prefix.parent / ".lock"):
            if not ready.exists():
                _create(name, prefix)
                ready.touch()
    return prefix


def _create(name: str, prefix: Path) -> None:
    if any(character.isspace() for character in str(prefix)):
        raise SetupError(
            f"conda's compilers cannot live under a path with spaces ({cache_directory()}); "
            "set CRYPTOSWEEP_CACHE to a directory without any"
        )
    print(f"Making the {name} environment in {prefix} (once)", file=sys.stderr)
    cache = cache_directory()
    log = cache / "logs" / f"{prefix.name}.log"
    shutil.rmtree(prefix, ignore_errors=True)
    client = _conda_client(log)
    # Downloads follow the cache, because home quotas are small.
    environment = {"MAMBA_ROOT_PREFIX": str(cache / "mamba"), "CONDA_PKGS_DIRS": str(cache / "packages")}
    environment.update(os.environ, CONDA_ALWAYS_YES="true", MAMBA_ALWAYS_YES="true")
    environment.update(PYTHONNOUSERSITE="1", PIP_NO_CACHE_DIR="1", PYTHONPATH="", PIP_USER="0")
    with tempfile.TemporaryDirectory(dir=cache) as work:
        # The clients write beside the file, and an installed package may be read-only.
        copy = shutil.copy(definition(name), work)
        run_logged([client, "env", "create", "-p", str(prefix), "-f", str(copy)], log, environment)
    if name == "main":
        # Halves Snakemake's start-up. Some packages ship files that are not meant to compile.
        compile_all = [str(prefix / "bin" / "python"), "-I", "-m", "compileall", "-qq", "-j0"]
        libraries = [str(path) for path in prefix.glob("lib/python3.??")]
        subprocess.call([*compile_all, "-x", "/tests?/", *libraries], stderr=subprocess.DEVNULL)


def _conda_client(log: Path) -> str:
    for name in ("micromamba", "mamba", "conda"):
        found = shutil.which(name) or os.environ.get(f"{name.upper()}_EXE")
        if found:
            return found
    own = cache_directory() / "micromamba" / "bin" / "micromamba"
    if not own.exists():
        print("Fetching micromamba", file=sys.stderr)
        fetch_micromamba(own, log)
    return str(own)


def fetch_micromamba(target: Path, log: Path) -> None:
    """From conda-forge where pip can be had, else from the micromamba project's own release."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        work = Path(name)
        try:
            fetched = _micromamba_through_pip(work, log)
        except SetupError:
            release = os.environ.get("CRYPTOSWEEP_MICROMAMBA_RELEASE", MICROMAMBA_RELEASE)
            try:
                fetched = download_micromamba(release, work)
            except OSError as error:
                raise SetupError(
                    f"cannot fetch micromamba through pip (see {log}) or from {release} ({error}); "
                    "put micromamba, mamba or conda on PATH"
                ) from error
        fetched.replace(target)


def _micromamba_through_pip(work: Path, log: Path) -> Path:
    python = sys.executable
    # Debian's Python has no venv of its own; the machine's pip may still be there.
    with contextlib.suppress(SetupError):
        run_logged([python, "-m", "venv", str(work / "venv")], log)
        python = str(work / "venv" / "bin" / "python")
    site = str(work / "site")
    install = ["install", "--no-cache-dir", "--only-binary=:all:", "--target", site]
    run_logged([python, "-m", "pip", *install, "py-rattler==0.30.0"], log)
    run_logged([python, "-c", _INSTALL_WITH_RATTLER, str(work)], log, dict(os.environ, PYTHONPATH=site))
    return work / "prefix" / "bin" / "micromamba"


def download_micromamba(release: str, work: Path) -> Path:
    from urllib.request import urlopen  # slow to import, and nearly never needed

    system = {"x86_64": "64"}.get(platform.machine(), platform.machine())
    address = f"{release}/micromamba-linux-{system}"
    with urlopen(address, timeout=60) as reply:
        program = reply.read()
    with urlopen(address + ".sha256", timeout=60) as reply:
        if hashlib.sha256(program).hexdigest().encode() not in reply.read().split():
            raise OSError("the download does not match its checksum")
    fetched = work / "micromamba"
    fetched.write_bytes(program)
    fetched.chmod(0o755)
    return fetched
