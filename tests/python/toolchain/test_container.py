import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from cluster import slurm_profile, srun_of_two_ranks
from support import NO_REPORT, cryptosweep, one, records, refusal, sweep_of

from cryptosweep.model.errors import BadInput
from cryptosweep.toolchain import container
from cryptosweep.toolchain.driver import Driver

GVW = {"N": 210, "t": 14, "length": 3}


@pytest.fixture(scope="module")
def image(tmp_path_factory, drivers):
    """From CRYPTOSWEEP_TEST_IMAGE, or built on a base that debootstrap makes, so that no registry is needed."""
    if "CRYPTOSWEEP_TEST_IMAGE" in os.environ:
        return Path(os.environ["CRYPTOSWEEP_TEST_IMAGE"])
    if os.geteuid() != 0 or not shutil.which("debootstrap"):
        pytest.skip("making a base image needs root and debootstrap")
    folder = tmp_path_factory.mktemp("image")
    base = folder / "base"
    subprocess.run(["debootstrap", "--variant=minbase", "--include=ca-certificates", "bookworm", base], check=True)
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", base / "etc/ssl/certs")
    shutil.copytree("/usr/local/share/ca-certificates", base / "usr/local/share/ca-certificates", dirs_exist_ok=True)
    # An unprivileged build can copy neither devices nor other users' files.
    subprocess.run(["find", base / "dev", "-mindepth", "1", "-delete"], check=True)
    subprocess.run(["chown", "-hR", "root:root", base], check=True)
    cryptosweep("image", folder / "cryptosweep.sif", "--base", base)
    return folder / "cryptosweep.sif"


@pytest.mark.full
@pytest.mark.parametrize("where", ["local", "slurm"])
def test_points_are_measured_inside_the_image(image, where, request):
    folder = Path('odd, "folder": a')
    folder.mkdir()
    (folder / "and.txt").write_text("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND\n")
    sweeps = [
        sweep_of(GVW, GVW | {"ranks": 2}, experiment="gvw"),
        sweep_of({"circuit": "bristol", "file": str(folder / "and.txt")}, experiment="ss", name="file.yaml"),
    ]
    profile = slurm_profile(slurm_extra="'--ntasks-per-node=1'") if where == "slurm" else ()
    prefix = request.getfixturevalue("cluster").prefix if where == "slurm" else ()
    cryptosweep("run", *sweeps, "--container", image, "--scratch", folder, *profile, *NO_REPORT, prefix=prefix)
    digest = hashlib.sha256(image.read_bytes()).hexdigest()
    stored = records()
    assert [(record["status"], record["provenance"]["container"]) for record in stored] == [
        ("ok", f"sha256:{digest}")
    ] * 3
    assert sorted(record["provenance"]["ranks"] for record in stored) == [1, 1, 2]
    assert stored[0]["digests"] == stored[1]["digests"] == one("gvw", "N=210", "t=14", "length=3")["digests"]


@pytest.mark.full
def test_a_rank_in_the_image_sees_the_pmix_folder_of_slurm(image, cluster):
    """Without it, PMIx does without its shared memory at best."""
    srun, _ = srun_of_two_ranks()
    shell = Driver("sh", "", [container._apptainer(), str(image)]).command(set())
    assert cluster.ask(*srun, *shell, "-c", 'test -d "$PMIX_SERVER_TMPDIR" && echo seen').split() == ["seen"] * 2


def test_only_gpu_points_get_the_hosts_gpu():
    driver = Driver("/driver", "build", ["apptainer", "image.sif"])
    assert "--nv" in driver.command(set(), gpu=True)
    assert "--nv" not in driver.command(set())


def test_an_image_offers_the_drivers_of_its_manifest(monkeypatch, tmp_path):
    Path("apptainer").write_text("#!/bin/sh\nexec cat drivers.json\n")
    Path("apptainer").chmod(0o755)
    monkeypatch.setattr(container, "_apptainer", lambda: str(tmp_path / "apptainer"))
    monkeypatch.setenv("CRYPTOSWEEP_CACHE", str(tmp_path))
    image = Path("image.sif")
    image.touch()
    container.write_manifest({"kpabe": Driver("/inside/driver", "its build")})

    (driver,) = container.drivers_in(image, ["kpabe"], on_gpu=set()).values()
    assert (driver.path, driver.build) == ("/inside/driver", "its build")
    assert driver.image_hash == f"sha256:{hashlib.sha256().hexdigest()}"
    with pytest.raises(BadInput, match="no GPU kernels"):
        container.drivers_in(image, ["kpabe"], on_gpu={"kpabe"})
    with pytest.raises(BadInput, match="other fife experiments"):
        container.drivers_in(image, ["fife"], on_gpu=set())


def test_a_missing_image_is_refused():
    assert f"there is no image {Path.cwd()}/absent.sif" in refusal("run", "--container", "absent.sif")
