import csv
import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from support import NO_REPORT, ROOT, cryptosweep, one, records, refusal, sweep_of

from cryptosweep.execution.machines import Machines
from cryptosweep.inputs import published
from cryptosweep.toolchain import build, environments

pytestmark = pytest.mark.usefixtures("drivers")
POLICY = "policy=(developer and project) or (employee and not intern)"
HAS_GPU = Machines.local().has_gpu
GPU_CHECK = ROOT / "tests" / "gpu"
SMALL = ("n=256", "gadget_base=64", "repeats=1")


@pytest.mark.parametrize(
    ("have", "output"),
    [
        ("developer,project", "granted"),
        ("employee, visitor", "granted"),
        ("employee,intern,developer", "denied"),
        ("visitor,project", "denied"),
        ("", "denied"),
    ],
)
def test_the_output_says_whether_the_message_came_back(have, output):
    record = one("kpabe", POLICY, f"have={have}", *SMALL)
    assert (record["status"], record["output"]) == ("ok", output)
    Path("record.json").write_text(json.dumps(record))
    assert one("--like", "record.json")["digests"] == record["digests"]


@pytest.mark.parametrize("circuit", ["attributes=7", "attributes=16", "policy=2 of (a, b, not c) and (d or a) and e"])
def test_digests_are_equal_across_threads_ranks_and_back_ends(circuit):
    expected = one("kpabe", circuit, *SMALL)["digests"]
    assert expected.keys() >= {"ciphertext", "function_key", "evaluated_key", "evaluated_ciphertext"}
    for setting in ("threads=3", "ranks=2", "ranks=3 threads=2", "backend=portable", "backend=avx2"):
        record = one("kpabe", circuit, *SMALL, *setting.split(), "oversubscribe=true")
        if "this CPU cannot" not in (record["reason"] or ""):
            assert record["digests"] == expected, setting


def test_without_have_a_policy_of_many_thresholds_is_satisfied():
    policy = " and ".join(f"2 of (a{i}, b{i}, c{i})" for i in range(40))
    assert one("kpabe", f"policy={policy}", *SMALL)["output"] == "granted"


def test_every_record_states_its_security_and_its_noise_is_as_predicted():
    paper = one("kpabe", "n=2048", "modulus_bits=60", "assignment=costliest", "repeats=1")
    assert paper["security"]["bits"] == pytest.approx(119.2, abs=0.05)  # as the lattice estimator gives
    assert "MATZOV" in paper["security"]["note"]
    metrics = {name: metric["value"] for name, metric in paper["metrics"].items()}
    assert metrics["noise"] == pytest.approx(metrics["noise_bound"], abs=0.25)
    assert metrics["noise_margin"] > 0
    cheapest = one("kpabe", "gadget_base=AUTO", "repeats=1")
    assert cheapest["security"]["bits"] == 128
    assert cheapest["derived"]["gadget_base"] > 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["attributes=2", "n=1024", "modulus_bits=36"], "it needs 38"),
        (["attributes=1025"], "from 2 to 1024"),
        (["n=3000"], "power of two"),
        (["gadget_base=6"], "power of two or auto"),
        (["gadget_base=atuo"], "auto"),
        (["gadget_base=4", "decomposition=binary"], "needs gadget_base=2"),
        (["policy=(a and b"], "bracket"),
        (["policy=a and b c"], "'c'"),
        (["policy="], "policy"),
        (["policy=20 of (" + ",".join(f"x{i}" for i in range(60)) + ")"], "4096"),
        (["policy=a and not a and b", *SMALL], "found no attributes"),
        (["have=developer"], "x1 to x8"),
        (["attributes=2", "policy=a or b or c"], "more than 2"),
    ],
)
def test_bad_input_names_its_cause(words, cause):
    assert cause in refusal("one", "kpabe", *words)


def test_a_sweep_mixes_auto_with_numbers():
    points = [{"gadget_base": base, "attributes": 2, "n": 256, "repeats": 1} for base in ("auto", 4, "2^4", 64)]
    cryptosweep("run", sweep_of(*points, experiment="kpabe"))
    assert sorted(str(record["params"]["gadget_base"]) for record in records()) == ["16", "4", "64", "auto"]
    assert Path("results/local/report/figures/experiment-kpabe.svg").exists()
    assert "gives the message away without a key" in Path("results/local/report/experiments/kpabe.html").read_text()


def test_the_computed_items_come_out_as_the_paper_prints_them():
    paper = published.paper("kpabe")
    assert len(paper.items) == 6
    cryptosweep("run", "kpabe:table-VIII", "kpabe:table-IX", "kpabe:figure-3")

    def table(name):
        with open(f"results/local/report/tables/kpabe-{name}.csv") as file:
            return list(csv.DictReader(file))

    for row in table("table-VIII"):
        for column in ("log2 of the mean (bits)", "log2 of the deviation (bits)"):
            assert float(row[f"{column} ours"]) == pytest.approx(float(row[f"{column} published"]), abs=0.011)
        assert -3 < float(row["real noise (bits) ours"]) - float(row["our prediction (bits) ours"]) < 1
    for row in table("table-IX"):
        exact = ["binary k (bits)", "binary n", *(["NAF k (bits)", "NAF n"] if row["depth"] != "5" else [])]
        assert all(row[f"{column} ours"] == row[f"{column} published"] for column in exact), row
    assert len(table("figure-3")) == 35


def test_the_papers_counts_of_crt_primes_follow_from_its_limits():
    paper = published.paper("kpabe")
    rows = [row for row in paper.rows(paper.items["table-VII"]) if row.metric.startswith("crt_primes")]
    points = [row.sources[0].point for row in rows]
    cryptosweep("run", sweep_of(*(point.given for point in points), experiment="kpabe-parameters"), *NO_REPORT)
    stored = {record["id"]: record["metrics"] for record in records()}
    ours = [stored[point.id][row.metric]["value"] for row, point in zip(rows, points, strict=True)]
    assert len(rows) == 40
    # Two composite rows need one prime more than they have; see the errata.
    assert ours == [int(row.value) + bool(row.our_note) for row in rows]
    assert {row.parameters["k"] for row in rows if row.our_note} == {"92", "112"}


def gpu_architectures(program):
    """From the headers of its fat binaries: sm_N for native code, and compute_N for PTX."""
    found = set()
    for start in re.finditer(rb"\x50\xed\x55\xba\x01\x00\x10\x00", program):
        place = start.end() + 8
        end = place + struct.unpack_from("<Q", program, start.end())[0]
        while place < end:
            kind, header_bytes, code_bytes, architecture = struct.unpack_from("<H2xIQ12xI", program, place)
            found.add(f"{'compute' if kind == 1 else 'sm'}_{architecture}")
            place += header_bytes + code_bytes
    return found


def with_cuda_tools():
    tools = [str(environments.ensure(name) / "bin") for name in ("cuda", "toolchain")]
    return os.environ | {"PATH": os.pathsep.join([*tools, os.environ["PATH"]]), "CMAKE_GENERATOR": "Ninja"}


@pytest.mark.parametrize(
    ("version", "architectures"),
    [("12.6.85", "70-real;80-real;90"), ("13.0.48", "75-real;80-real;90;100-real;120-real")],
)
def test_a_sites_nvcc_is_asked_only_for_architectures_that_it_knows(version, architectures):
    script = f'include("{ROOT}/kernels/instruction_sets.cmake")\ncryptosweep_gpu_architectures({version} found)\n'
    Path("ask.cmake").write_text(script + 'message("${found}")')
    cmake = environments.ensure("toolchain") / "bin" / "cmake"
    assert subprocess.run([cmake, "-P", "ask.cmake"], capture_output=True, text=True).stderr.strip() == architectures


def test_the_gpu_check_includes_none_of_the_projects_libraries():
    """Read from the sources: our compiler finds the environment's headers, which a GPU machine lacks."""
    configure = ["cmake", "-S", GPU_CHECK, "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, env=with_cuda_tools(), check=True)
    files = [Path(entry["file"]) for entry in json.loads(Path("build/compile_commands.json").read_text())]
    outside = set()
    for file in files:  # grows by the project's headers
        for name in re.findall(r'^#include [<"](.+?)[>"]', file.read_text(), re.MULTILINE):
            header = next((folder / name for folder in (file.parent, ROOT) if (folder / name).is_file()), None)
            if header is None:
                outside.add(name)
            elif header not in files:
                files.append(header)
    beyond_the_standard = {name for name in outside if "." in name}
    assert "cuda_runtime.h" in beyond_the_standard
    everywhere = {"cuda_runtime.h", "fcntl.h", "immintrin.h", "omp.h", "sys/file.h", "sys/mman.h", "unistd.h"}
    assert beyond_the_standard - everywhere == set()


@pytest.mark.skipif(not HAS_GPU, reason="this machine has no GPU")
def test_a_gpu_gives_the_digests_of_the_cpu():
    record = one("kpabe", *SMALL, "backend=cuda")
    assert record["provenance"]["gpu"]
    assert record["digests"] == one("kpabe", *SMALL)["digests"]


@pytest.mark.skipif(HAS_GPU, reason="this machine has a GPU")
class TestWithoutAGpu:
    def test_a_cuda_point_is_skipped(self):
        record = one("kpabe", "backend=cuda")
        assert (record["status"], record["reason"]) == ("skipped", "needs a GPU, and this machine has none")
        assert not record["metrics"]

    def test_the_cuda_driver_can_be_carried_and_skips_too(self):
        driver = shutil.copy(build.ensure_driver("kpabe", cuda="conda"), "driver")
        libraries = subprocess.check_output(["ldd", driver], text=True)
        assert set(re.findall(r"^\s*(lib\w+)", libraries, re.MULTILINE)) <= {
            "libc",
            "libm",
            "libdl",
            "librt",
            "libpthread",
        }
        assert gpu_architectures(Path(driver).read_bytes()) == {
            "compute_90",
            *(f"sm_{n}" for n in (70, 80, 90, 100, 120)),
        }

        def result(**params):
            request = json.dumps({"experiment": "kpabe", "params": params})
            return json.loads(
                subprocess.run(["./driver", "run", "1"], input=request, capture_output=True, text=True).stdout
            )

        assert result(backend="cuda")["status"] == "skipped"
        assert result(n=256, gadget_base=64, repeats=1)["digests"] == one("kpabe", *SMALL)["digests"]

    @pytest.mark.full
    def test_the_gpu_check_builds_by_itself_and_says_that_it_cannot_run(self):
        done = subprocess.run([GPU_CHECK / "run.sh"], env=with_cuda_tools(), capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (77, ""), done.stderr[-3000:]
        assert "skipped: needs a GPU" in done.stderr
