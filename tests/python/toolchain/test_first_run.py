"""A newcomer's first run: no root, no conda, an empty home, and a checkout that belongs to someone else."""

import os
import pwd
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import ROOT, records, sweep_of

#: How a machine reaches the package registries: its proxies, certificates and mirrors.
NETWORK_SETTINGS = re.compile(
    r"\w+_(proxy|ca_bundle)|ssl_cert_\w+|pip_(cert|index_url|\w*timeout)|(conda|mamba)_(ssl_verify|channel_alias)", re.I
)


def git(folder, *words):
    return subprocess.run(["git", "-C", folder, *words], capture_output=True, text=True, check=True).stdout


def clone_into(checkout):
    """With the edits that are not committed yet."""
    git(ROOT, "clone", "--quiet", "--depth=1", ROOT.as_uri(), checkout)
    for name in git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, checkout / name)


def link_system_programs_into(folder):
    folder.mkdir()
    programs = {path.name: path for each in os.defpath.split(os.pathsep) for path in Path(each).iterdir()}
    for name in programs.keys() - {"conda", "mamba", "micromamba"}:
        (folder / name).symlink_to(programs[name])


@pytest.fixture
def public_folder():
    """Pytest's own are closed to other users."""
    with tempfile.TemporaryDirectory(prefix="first-run-", dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.mark.full
def test_a_first_run_needs_no_root_no_conda_and_nothing_in_the_home(public_folder):
    checkout, home, programs = (public_folder / name for name in ("checkout", "home", "bin"))
    clone_into(checkout)
    link_system_programs_into(programs)
    if not (programs / "python3").exists():
        pytest.skip("the system has no python3 of its own")
    home.mkdir()
    sweep = sweep_of({}, {"ranks": 2, "oversubscribe": True}, name=public_folder / "sweep.yaml")
    user, as_user = pwd.getpwuid(os.getuid()), []
    if user.pw_uid == 0:
        user = pwd.getpwnam("nobody")
        os.chown(home, user.pw_uid, user.pw_gid)
        as_user = ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
    environment = {name: value for name, value in os.environ.items() if NETWORK_SETTINGS.fullmatch(name)}
    environment |= {"HOME": home, "PATH": str(programs), "CRYPTOSWEEP_FAMILIES": checkout / "tests/families/faulty"}
    before = git(checkout, "status", "--porcelain")

    command = [*as_user, checkout / "cryptosweep", "run", sweep]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=3000)

    assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
    assert "Fetching micromamba" in done.stderr
    store = home / "results" / "local"
    assert (store / "report" / "index.html").stat().st_uid == user.pw_uid != 0
    assert [record["status"] for record in records(store)] == ["ok", "ok"]
    for record in records(store):
        assert str(record["provenance"]["commit"])[:12] == git(checkout, "rev-parse", "HEAD")[:12]
    assert git(checkout, "status", "--porcelain") == before
    # Home quotas are small, so all that is large must follow CRYPTOSWEEP_CACHE.
    elsewhere = [path for path in home.rglob("*") if not path.is_relative_to(home / ".cache" / "cryptosweep")]
    assert sum(path.lstat().st_size for path in elsewhere if not path.is_relative_to(store)) < 2**22
