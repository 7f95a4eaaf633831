"""Packs what a GPU machine without a network lacks: the kpabe driver, and the Python packages that its records need."""

import argparse
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct

from cryptosweep import files
from cryptosweep.execution.records import current_commit
from cryptosweep.toolchain import build, cmake, sources
from cryptosweep.toolchain.environments import SetupError

_PACKAGES = ("charset-normalizer", "msgspec", "pyyaml")


class Origin(Struct):
    """Of a kit's driver. The checkout that it meets may have other sources, and no git."""

    build: str
    commit: str | None


def origin_file(driver: Path) -> Path:
    return driver.with_suffix(".json")


def _copy_stripped(driver: Path, folder: Path) -> Path:
    strip = next(cmake.tool("").glob("*-linux-gnu-strip"))
    subprocess.run([strip, "--strip-debug", "-o", folder / driver.name, driver], check=True)
    return folder / driver.name


def pack_driver(folder: Path, is_simulated: bool) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if is_simulated:
        with build.built(["cryptosweep-kpabe-simulated"]) as built:
            driver = _copy_stripped(built / "bin" / "cryptosweep-kpabe-simulated", folder)
    else:
        driver = _copy_stripped(build.ensure_driver("kpabe", cuda="conda"), folder)
    files.write_struct(origin_file(driver), Origin(sources.build_id("kpabe"), current_commit()))
    return driver


def pack_packages(folder: Path, python: str) -> None:
    """At the versions of our own environment, as wheels for the other machine's Python."""
    target = folder / f"python{python}"
    shutil.rmtree(target, ignore_errors=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
    install += ["--root-user-action=ignore", f"--python-version={python}", f"--target={target}"]
    subprocess.run([*install, *(f"{name}=={version(name)}" for name in _PACKAGES)], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="pack.sh", description=__doc__)
    parser.add_argument("--kit", type=Path, default=Path(__file__).with_name("kit"), metavar="DIR")
    parser.add_argument("--python", default="3.12", help="the version of the GPU machine's python3; 3.10 or later")
    parser.add_argument("--simulated", action="store_true", help="for run.sh --simulated, on this machine")
    options = parser.parse_args()
    try:
        pack_driver(options.kit, options.simulated)
        pack_packages(options.kit, options.python)
    except (SetupError, OSError, subprocess.CalledProcessError) as error:
        print(f"pack.sh: {error}", file=sys.stderr)
        return 1
    print(options.kit)
    return 0


if __name__ == "__main__":
    sys.exit(main())
