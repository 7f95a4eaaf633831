"""A number belongs to the code that the user has now."""

import os
import shutil
from pathlib import Path

import pytest
from support import NO_REPORT, ROOT, by_n, cryptosweep, history, one, records, refusal, rewrite_provenance, sweep_of

from cryptosweep import api
from cryptosweep.families import add_families, default_families, forget_families
from cryptosweep.locations import PACKAGE
from cryptosweep.store.staleness import is_stale
from cryptosweep.toolchain import programs, sources


@pytest.mark.usefixtures("drivers")
def test_stale_points_are_measured_again_unless_they_are_to_be_kept():
    sweep = sweep_of({"n": 1}, {"n": 2})
    cryptosweep("run", sweep, *NO_REPORT)
    today = by_n()[1]["provenance"]["build"]
    rewrite_provenance(f"results/local/points/faulty/{by_n()[1]['id']}.json", build="older", wall_seconds=90)
    before = by_n()
    assert "1 record from another build" in cryptosweep("status").stdout
    assert "stale           1 (measured again; 90.0 s last time)" in cryptosweep("run", sweep, "--dry-run").stdout

    assert "Stale: the numbers of 1 point" in cryptosweep("run", sweep, "--keep-stale", *NO_REPORT).stdout
    assert by_n() == before
    assert "give one of them" in refusal("run", sweep, "--keep-stale", "--rerun", "stale")

    done = cryptosweep("run", sweep, *NO_REPORT)
    assert "1 stale point will be measured again, which took 90.0 s" in done.stderr
    assert "2 ok (1 already stored)" in done.stdout
    assert (by_n()[1]["provenance"]["build"], by_n()[2], history()) == (today, before[2], [before[1]])


@pytest.fixture
def toy(tmp_path):
    folder = tmp_path / "toy"
    folder.mkdir()
    (folder / "CMakeLists.txt").touch()
    add_families([folder])
    yield folder
    forget_families()


@pytest.mark.parametrize(
    "name", ["a.cpp", "a.h", "a.c", "a.cc", "a.S", "deep/a.inc", "a.h.in", "table.txt", "../far.h"]
)
def test_the_build_id_follows_every_source(toy, name):
    (toy / "deep").mkdir()
    (toy / "uses.cpp").write_text('#include "table.txt"\n#  include <../far.h>\n')
    ids = []
    for text in ("int a;", "int b;", "int a;"):
        (toy / name).write_text(text)
        ids.append(sources.build_id.__wrapped__("toy"))
    assert ids[0] == ids[2] != ids[1]


def test_sweeps_notes_and_results_in_a_familys_folder_leave_its_build_id(toy):
    before = sources.build_id.__wrapped__("toy")
    for name in (
        "sweep.yaml",
        "README.md",
        "experiments.json",
        "labels.py",
        ".#scheme.cpp",
        "scheme.cpp~",
    ):
        (toy / name).write_text("text")
    assert sources.build_id.__wrapped__("toy") == before


def test_the_build_id_follows_the_compilers_pins_and_not_pythons(toy):
    inputs = sources.inputs_of("toy").keys()
    assert {ROOT / "envs" / "toolchain.yaml", PACKAGE / "toolchain" / "cmake.py"} <= inputs
    assert ROOT / "envs" / "main.yaml" not in inputs


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CMakeLists.txt", "cryptosweep_family(cryptosweep::fife)"),
        ("a.h", '#include "drivers/fife/schemes/scheme.hpp"'),
    ],
)
def test_the_build_id_covers_the_libraries_that_a_family_uses(toy, name, text):
    used = {ROOT / "drivers/fife/schemes/gvw.cpp", ROOT / "kernels/garble/half_gates.cpp"}
    assert not used & sources.hashes_of("toy").keys()
    (toy / name).write_text(text)
    assert used <= sources.hashes_of("toy").keys()


@pytest.mark.parametrize("family", default_families())
@pytest.mark.usefixtures("drivers")
def test_our_own_builds_read_nothing_that_the_scan_misses(family):
    """Or their ids would depend on what this machine's cache has learned."""
    assert sources._learned(family) == []


MINE = """
#include "drivers/harness/run.hpp"
#include "near.h"
#include <far.h>

using namespace cryptosweep::harness;
extern "C" int from_c();

const Registration mine({.name = "mine", .summary = "", .metrics = {{"sum", "count", ""}},
                         .run = [](Run& run) {
                           dprintf(1, "a scheme may print");
                           run.computed("sum", cryptosweep::u64(NEAR + FAR + from_c()));
                         }});
"""


@pytest.mark.xdist_group("programs")  # they share the build folder
@pytest.mark.usefixtures("drivers")
def test_an_edit_to_any_input_of_a_build_is_measured():
    files = {
        "mine/experiments/mine.cpp": MINE,
        "mine/experiments/near.h": "#define NEAR 1\n",
        "elsewhere/far.h": "#define FAR 10\n",
        "elsewhere/part.c": "int from_c(void) { return 100; }\n",
        "mine/CMakeLists.txt": "include_directories(../elsewhere)\nadd_library(part ../elsewhere/part.c)\n"
        "cryptosweep_family(part)\n",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    env = {"CRYPTOSWEEP_FAMILIES": os.path.abspath("mine")}
    cryptosweep("describe", env=env)
    sweep = sweep_of({}, experiment="mine")

    def edit(name):
        """As `cp -p` or `tar` would: the file's date does not show it."""
        state = os.stat(name)
        Path(name).write_text(files[name].replace("1", "2"))
        os.utime(name, ns=(state.st_atime_ns, state.st_mtime_ns))

    cryptosweep("run", sweep, *NO_REPORT, env=env)
    edit("elsewhere/part.c")
    assert one("mine", env=env)["metrics"]["sum"]["value"] == 211
    edit("elsewhere/far.h")
    assert one("mine", env=env)["metrics"]["sum"]["value"] == 221
    edit("mine/experiments/near.h")
    cryptosweep("run", sweep, *NO_REPORT, env=env)
    assert [record["metrics"]["sum"]["value"] for record in history() + records()] == [111, 222]


@pytest.mark.usefixtures("drivers")
def test_a_cryptol_point_is_stale_once_the_compiler_changes(monkeypatch, tmp_path):
    Path("five.cry").write_text("main : [3] -> Bit\nmain bits = bits == 5\n")
    cryptosweep("compile", "five.cry")
    from_source, from_json = (api.one("obfuscation", program=f"five.{kind}", mmap="dummy") for kind in ("cry", "json"))
    assert not is_stale(from_source)

    copy = shutil.copytree(PACKAGE / "cryptol", tmp_path / "cryptol")
    (copy / "prelude.cry").write_text((copy / "prelude.cry").read_text() + "\nanother = 1\n")
    monkeypatch.setattr(programs, "PACKAGE", tmp_path)
    monkeypatch.setattr(programs, "compiler_id", programs.compiler_id.__wrapped__)
    assert is_stale(from_source)
    assert not is_stale(from_json)
