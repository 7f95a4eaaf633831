import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, cryptosweep, records

from scripts import environments
from scripts.sweep import build


@pytest.mark.parametrize("source", ["folder", "wheel", "git"])
def test_the_installed_command_runs_quick_far_from_the_checkout(source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    requirement = ROOT
    if source == "git":
        if not (ROOT / ".git").exists():
            pytest.skip("this is not a git checkout")
        requirement = f"git+{ROOT.as_uri()}"
    elif source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", ROOT], check=True)
        (requirement,) = Path().glob("*.whl")
    venv = Path("a venv").absolute()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    subprocess.run([*pip, "--python", venv / "bin" / "python", "install", requirement], check=True)

    Path("empty").mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "CRYPTOSWEEP_FAMILIES"}
    subprocess.run([venv / "bin" / "cryptosweep", "run"], cwd="empty", env=environment, check=True)
    assert {record["status"] for record in records("empty/results/local")} == {"ok"}
    assert Path("empty/results/local/report/index.html").exists()
    assert os.listdir("empty") == ["results"]

    # The drivers were in the cache already, so show that the package could have built them.
    (package,) = venv.glob("lib/*/site-packages/cryptosweep")
    configure = 'from scripts.sweep.build import built\nwith built(["cryptosweep-mpi"]) as folder: print(folder)'
    folder = subprocess.check_output([sys.executable, "-c", configure], cwd=package, env=environment, text=True)
    shutil.rmtree(folder.strip())


def test_the_build_uses_none_of_the_machines_own_tools():
    with build.built(["build.ninja"]) as folder:
        rules = (folder / "CMakeFiles" / "rules.ninja").read_text()
    programs = set(re.findall(r"(?:command =|&&) (?:\$\{\w+\})*(/\S+|\w+-NOTFOUND)", rules))
    assert any(program.endswith("-ar") for program in programs)
    assert all(Path(program).is_relative_to(environments.cache_directory()) for program in programs), programs


def test_the_cache_can_be_moved(monkeypatch, tmp_path):
    monkeypatch.delenv("CRYPTOSWEEP_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert environments.prefix_of("main").is_relative_to(tmp_path / "cryptosweep")
    monkeypatch.setenv("CRYPTOSWEEP_CACHE", "elsewhere")
    assert environments.prefix_of("main").is_relative_to(tmp_path / "elsewhere")


def test_a_cache_that_conda_cannot_use_is_refused():
    assert "set CRYPTOSWEEP_CACHE" in cryptosweep("list", status=1, env={"CRYPTOSWEEP_CACHE": "a b"}).stderr


def test_micromamba_is_fetched_through_pip(tmp_path):
    environments.fetch_micromamba(tmp_path / "micromamba", tmp_path / "log")
    assert subprocess.run([tmp_path / "micromamba", "--version"], capture_output=True).stdout.startswith(b"2.")


def test_a_downloaded_micromamba_must_match_its_checksum(tmp_path):
    release = tmp_path / f"micromamba-linux-{platform.machine().replace('x86_', '')}"
    release.write_bytes(b"a program")
    Path(f"{release}.sha256").write_text(hashlib.sha256(b"a program").hexdigest() + "\n")
    assert environments.download_micromamba(tmp_path.as_uri(), tmp_path).read_bytes() == b"a program"
    release.write_bytes(b"half a pro")
    with pytest.raises(OSError, match="checksum"):
        environments.download_micromamba(tmp_path.as_uri(), tmp_path)
