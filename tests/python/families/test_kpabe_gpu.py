"""The GPU check, on a GPU that is simulated on the CPU."""

import importlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ROOT, cryptosweep

from cryptosweep.analysis.cells import Records
from cryptosweep.inputs import published
from cryptosweep.inputs.words import point_from_words
from cryptosweep.report.chapters import own_sections, script_of
from cryptosweep.report.sections import item_section
from cryptosweep.store.integrity import parse_record
from cryptosweep.store.store import Store
from cryptosweep.toolchain import environments, sources

GPU_CHECK = ROOT / "tests" / "gpu"
RENAME = "s/simulated on the CPU/Made-up GPU/"
#: Simulating is slow, so each point runs once, with one repeat on one thread, and its answer is kept.
STAND_IN = r"""#!/bin/bash
[ "$1" = run ] || exec "{driver}" "$@"
{first}
request=$(sed -E 's/"(repeats|threads)": [0-9]+/"\1": 1/g')
answer="{driver}-$(grep -o 'prime\|composite' <<<"${{request%%scratch*}}")"
[ -s "$answer" ] || "{driver}" "$@" <<<"$request" >"$answer"
sed '{change}' "$answer"
"""
pytestmark = pytest.mark.xdist_group("gpu")  # so that the driver is packed once


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(GPU_CHECK)
        return importlib.import_module("kit").pack_driver(tmp_path_factory.mktemp("kit"), is_simulated=True)


def stand_in(driver, change="", first=""):
    """Runs the shell command `first` before each point, and changes the driver's answer by a script for sed."""
    script = Path("driver")
    script.write_text(STAND_IN.format(driver=driver, change=change, first=first))
    script.chmod(0o755)
    shutil.copy(driver.with_suffix(".json"), "driver.json")
    return script


def check(driver, seconds=480, attributes=2, status=0):
    command = [sys.executable, GPU_CHECK / "table_seven.py", driver, "gpu", str(seconds), str(attributes)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT / "src")})
    assert done.returncode == status, done.stderr[-3000:]
    return done


def stored(store="gpu"):
    paths = Path(store).glob("points/**/*.json*")
    return [json.loads(line) for path in paths for line in path.read_text().splitlines()]


def test_merge_takes_a_gpus_records_and_no_simulation_replaces_them(simulated):
    printed = check(stand_in(simulated, RENAME)).stdout
    measured = stored()
    assert len(measured) == 2
    for record in measured:
        words = "kpabe attributes=2 n=1024 modulus_bits=38 assignment=costliest fold=false backend=cuda"
        words += " modulus_kind={modulus_kind} threads={threads}".format_map(record["params"])
        assert record["id"] == point_from_words(words.split(), {}).id
        assert (record["status"], len(record["metrics"]["eval_ct_pk"]["samples"])) == ("ok", 1)
        origin = record["provenance"]
        assert (origin["build"], origin["backend"], origin["gpu"]) == (sources.build_id("kpabe"), "cuda", "Made-up GPU")
    assert "\n2,1024,38,eval_ct_pk," in printed
    assert check(stand_in(simulated, first="exit 1")).stdout == printed  # it measures nothing twice
    assert "Added 2 records" in cryptosweep("merge", "gpu", "--into", "all").stdout

    shutil.rmtree("gpu")
    assert check(stand_in(simulated)).stdout.count("\n") == 1
    assert {(each["status"], len(each["metrics"]), len(each["digests"])) for each in stored()} == {("skipped", 0, 6)}
    assert "Added 2 records" in cryptosweep("merge", "gpu", "--into", "all").stdout
    assert {each["checksum"] for each in stored("all")} == {each["checksum"] for each in measured}

    times = {each["params"]["modulus_kind"]: 1000 * each["metrics"]["encrypt"]["value"] for each in measured}
    merged, paper = Store(Path("all")).read().records, published.paper("kpabe")
    item = paper.items["table-VII"]
    rows = item_section(paper, item, script_of("kpabe").layout_of(item), Records(merged)).table.rows
    assert {key[3]: rows[key]["encrypt"].value for key in rows if key[0] == "2"} == pytest.approx(times)
    lines = (ROOT / "results/reference/points/kpabe.jsonl").read_bytes().splitlines()
    with_the_cpus = Records(merged | {each.id: each for each in map(parse_record, lines)})
    rows = next(each for each in own_sections("kpabe", with_the_cpus) if each.name == "kpabe-gpu").table.rows
    assert {key[-1]: rows[key]["encrypt"].value for key in rows} == pytest.approx(times)


def test_a_digest_that_is_not_the_cpus_is_wrong(simulated):
    other_bytes = stand_in(simulated, RENAME + '; s/"ciphertext":"/&0/')
    assert "its ciphertext differed from the CPU's" in check(other_bytes, status=1).stderr
    assert {(each["status"], len(each["metrics"])) for each in stored()} == {("wrong", 0)}


def test_it_ends_in_time_and_says_what_it_left_out(simulated):
    start = time.monotonic()
    left_out = check(stand_in(simulated, first="exec sleep 600"), seconds=18, attributes=1024).stderr.splitlines()
    assert time.monotonic() - start < 100
    assert left_out[:-1] == [
        f"Left out: {2**depth} attributes, {modulus} modulus: the GPU check had too little time left"
        for modulus in ("composite", "prime")
        for depth in range(1, 11)
    ]
    assert [each["status"] for each in stored()] == ["skipped"] * 20


def test_a_build_that_hangs_is_stopped():
    Path("cmake").write_text("#!/bin/sh\nexec sleep 600\n")
    Path("cmake").chmod(0o755)
    environment = os.environ | {"PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    command = [GPU_CHECK / "run.sh", "--seconds", "10", "--kit", "none"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=100)
    assert done.returncode == 2
    assert "Left out: the comparison" in done.stderr
    assert "tests/gpu/pack.sh --python" in done.stderr


@pytest.mark.parametrize("words", [["--seconds", "8m"], ["--out"], ["many"], ["1"], ["--fast"]])
def test_bad_words_are_refused_before_the_build(words):
    done = subprocess.run([GPU_CHECK / "run.sh", *words], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert words[-1] in done.stderr.partition("usage")[0]


@pytest.mark.full
def test_the_whole_check_runs_with_no_package_but_the_kits():
    """run.sh starts Python without its site-packages."""
    subprocess.run([GPU_CHECK / "pack.sh", "--simulated", "--kit", "kit"], check=True)
    path = [Path(sys.executable).parent, environments.ensure("toolchain") / "bin", os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(map(str, path)), "CMAKE_GENERATOR": "Ninja"}
    command = [GPU_CHECK / "run.sh", "--simulated", "--kit", "kit", "--out", "gpu", "--seconds", "3000", "4"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    assert "agree with the CPU" in done.stderr
    assert done.stderr.count("it passed its checks") == 4
    assert "Added 4 records" in cryptosweep("merge", "gpu", "--into", "all").stdout
