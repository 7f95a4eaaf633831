"""Makes the conda environments of envs/ in the user's cache.

This runs before any environment exists, so it keeps to the standard library of Python 3.6.
"""

import contextlib
import fcntl
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Dict, Iterator, List, Optional

from ..locations import ROOT, cache_directory

_RATTLER = "py-rattler>=0.25.0,<=0.30.0"  # the older one is the last for Python 3.8 and 3.9
_INSTALL_MICROMAMBA = """
import asyncio, os, sys
from pathlib import Path
sys.path.insert(0, sys.argv[1])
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


def definition(name: str) -> Path:
    return ROOT / "envs" / f"{name}.yaml"


def prefix_of(name: str, pins: Optional[bytes] = None) -> Path:
    """Named after its definition, so that a changed pin makes a new environment."""
    digest = hashlib.sha256(pins or definition(name).read_bytes()).hexdigest()[:10]
    return cache_directory() / "envs" / f"{name}-{digest}"


def python_command() -> List[str]:
    """The `cryptosweep` command on the pinned Python, isolated from the user's PYTHONPATH and site-packages."""
    return [str(prefix_of("main") / "bin" / "python"), "-I", str(ROOT / "cryptosweep")]


def step_command() -> str:
    """For a shell. `exec` makes the shell's caller the step's parent, so the step ends with it, even by kill -9."""
    return "exec " + " ".join(map(shlex.quote, python_command())) + " step --parent $PPID"


@contextlib.contextmanager
def exclusively(lock: Path) -> Iterator[None]:
    """Waits for other processes and threads that are making the same thing in the cache."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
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


def ensure(name: str, pins: Optional[bytes] = None) -> Path:
    """The prefix of envs/<name>.yaml, or of the definition `pins`. It is made if it is missing or half made."""
    prefix = prefix_of(name, pins)
    ready = prefix / ".ready"
    if not ready.exists():
        with exclusively(prefix.parent / ".lock"):
            if not ready.exists():
                _create(name, prefix, pins or definition(name).read_bytes())
                ready.touch()
    return prefix


def _create(name: str, prefix: Path, pins: bytes) -> None:
    cache = cache_directory()
    if any(character.isspace() for character in str(prefix)):
        raise SetupError(
            f"conda's compilers cannot live under a path with spaces ({cache}); "
            "set CRYPTOSWEEP_CACHE to a directory without any"
        )
    print(f"Making the {name} environment in {prefix} (once)", file=sys.stderr)
    log = cache / "logs" / f"{prefix.name}.log"
    shutil.rmtree(prefix, ignore_errors=True)
    client = _conda_client(log)
    # Downloads follow the cache, because home quotas are small.
    environment = {"MAMBA_ROOT_PREFIX": str(cache / "mamba"), "CONDA_PKGS_DIRS": str(cache / "packages")}
    environment.update(os.environ, CONDA_ALWAYS_YES="true", MAMBA_ALWAYS_YES="true")
    environment.update(PYTHONNOUSERSITE="1", PIP_NO_CACHE_DIR="1", PYTHONPATH="", PIP_USER="0")
    with tempfile.TemporaryDirectory(dir=cache) as work:
        # The clients write beside the file, and an installed package may be read-only.
        copy = Path(work, f"{name}.yaml")
        copy.write_bytes(pins)
        run_logged([client, "env", "create", "-p", str(prefix), "-f", str(copy)], log, environment)
    if name == "main":
        # Compiling halves Snakemake's start-up. Some packages ship files that are not meant to compile.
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


def _python_with_pip(work: str, log: Path) -> str:
    """Debian's python3 has neither pip nor the ensurepip that a venv needs, until one of them is installed."""
    if not importlib.util.find_spec("ensurepip"):
        return sys.executable
    run_logged([sys.executable, "-m", "venv", os.path.join(work, "venv")], log)
    return os.path.join(work, "venv", "bin", "python")


def fetch_micromamba(target: Path, log: Path) -> None:
    """From conda-forge, with a conda client that pip can install."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as work:
        install = ["install", "--no-cache-dir", "--no-user", "--only-binary=:all:", "--target", work, _RATTLER]
        try:
            run_logged([_python_with_pip(work, log), "-I", "-m", "pip", *install], log)
            run_logged([sys.executable, "-I", "-c", _INSTALL_MICROMAMBA, work], log)
        except SetupError as error:
            raise SetupError(
                f"cannot fetch micromamba through pip (see {log}); that takes Python 3.8 or later with venv or pip, "
                "or else put micromamba, mamba or conda on PATH"
            ) from error
        Path(work, "prefix", "bin", "micromamba").replace(target)
