import json
import os
import subprocess
from pathlib import Path

import pytest
from support import one, refusal, sample

from cryptosweep.families import DESCRIPTION, default_families, family_folders
from cryptosweep.report.experiments import REFERENCE, reference_page
from cryptosweep.toolchain import build, sources
from cryptosweep.toolchain.descriptions import description_of

pytestmark = pytest.mark.usefixtures("drivers")


@pytest.mark.parametrize(
    ("point", "output"),
    [
        ("ss x=1,2,3 y=4,5,6", "32"),
        ("ss x=8122,2 y=8122,0x10 encoding=garbled-thesis", "33"),
        ("ss circuit=parity x=1,1,1 y=1,0,0", "1"),
        ("ss circuit=hamming x=1,1,0,0 y=0,1,1,1 encoding=affine", "3"),
        ("ss x=1 y=1 modulus=2 cipher=rsa2048 repeats=1", "1"),
        ("ss x=3 y=5 cipher=x25519 singleton=true", "15"),
        ("stateful q=4 x=7 y=6", "42"),
        ("gvw x=7 y=6 q=3 security=20", "42"),
        ("gvw circuit=polynomial x=2,3 y=1,0,0,1,10,100 security=20 encoding=affine", "965"),
    ],
)
def test_given_inputs(point, output):
    record = one(*point.split())
    assert (record["status"], record["output"]) == ("ok", output)
    assert record["params"]["length"] == record["params"]["x"].count(",") + 1


def test_the_record_keeps_to_its_format():
    record = one("gvw", "N=210", "t=14", "length=1", "repeats=3", "--keep", "kept")
    assert (record["format"], record["reason"], record["series"]) == (1, None, {})
    assert record["derived"] == {"N": 210, "t": 14, "modulus": 8123}
    assert record["params"]["cipher"] == "aes128"
    assert record["security"]["bits"] == pytest.approx(23.759344)
    assert [record["security"][name] for name in ("keys", "collusion", "standing")] == ["secret", 2, "toy"]
    for name in ("setup", "keygen", "encrypt", "decrypt"):
        metric = record["metrics"][name]
        assert (metric["unit"], metric["basis"], metric["value"]) == ("s", "measured", sorted(metric["samples"])[1])
    for name in ("master_secret_key", "master_public_key", "function_key", "ciphertext"):
        assert record["metrics"][name]["value"] == Path("kept", name).stat().st_size
        assert len(record["digests"][name]) == 64
    provenance = record["provenance"]
    assert (provenance["threads"], provenance["ranks"], provenance["build"]) == (1, 1, sources.build_id("fife"))
    assert provenance["backend"] in ("portable", "avx2", "avx512")
    assert all(provenance[name] for name in ("compiler", "libraries", "host", "cpu", "started"))


@pytest.mark.parametrize(
    "point",
    [
        "gvw N=431 t=9 length=1",
        "gvw security=20 length=2 simulation=true encoding=affine",
        "stateful q=5",
        pytest.param("gvw-balanced buckets=5 N=7 t=3 length=1", marks=pytest.mark.full),
        "gvw N=43 t=9 length=1 rekey=true",
    ],
)
def test_digests_are_equal_across_threads_ranks_and_backends(point):
    words = [*point.split(), "repeats=1", "oversubscribe=true"]
    expected = one(*words, "--keep", "alone")
    assert len(expected["digests"]) == 4
    for settings in ("threads=3", "ranks=2", "ranks=3 threads=2", "backend=portable", "backend=avx2", "backend=avx512"):
        record = one(*words, *settings.split(), "--keep", settings)
        if record["status"] == "skipped" and "avx" in settings:
            continue  # the C++ tests report what this CPU lacks
        assert (record["digests"], record["output"]) == (expected["digests"], expected["output"]), settings
        for name, value in (setting.split("=") for setting in settings.split()):
            assert str(record["provenance"][name]) == value
        for name in expected["digests"]:
            assert Path(settings, name).read_bytes() == Path("alone", name).read_bytes()
    assert not set(one(*words, "seed=2")["digests"].values()) & set(expected["digests"].values())


def test_the_record_names_the_aes_kernels_that_ran():
    assert "aes_register_bits" not in one("aes-rate", "backend=portable", "repeats=1")["provenance"]
    record = one("aes-rate", "backend=avx2", "repeats=1")
    if record["status"] == "skipped":
        pytest.skip("this CPU lacks AVX2")
    has_vaes = "vaes" in Path("/proc/cpuinfo").read_text().split()
    assert record["provenance"]["aes_register_bits"] == (256 if has_vaes else 128)


def test_no_digests_where_openssl_draws_the_randomness():
    assert one("ss", "cipher=rsa1024", "length=1", "repeats=1")["digests"] == {}


def test_bristol_known_answers():
    aes = ("circuit=bristol", f"file={sample('bristol/aes_128.txt')}")
    inputs = ("x=0x000102030405060708090a0b0c0d0e0f", "y=0x00112233445566778899AABBCCDDEEFF")
    for encoding in ("garbled", "garbled-thesis"):
        assert one("ss", *aes, *inputs, f"encoding={encoding}")["output"] == "0x69c4e0d86a7b0430d8cdb78070b4c55a"
    adder = ("circuit=bristol", f"file={sample('bristol/adder64.txt')}")
    assert one("stateful", *adder, "x=0xffffffffffffffff", "y=0x1")["output"] == "0x0000000000000000"


def test_bristol_with_several_key_inputs_and_outputs():
    Path("c.txt").write_text("2 5\n3 1 1 1\n2 1 1\n2 1 0 1 3 AND\n2 1 0 2 4 AND\n")
    for y in ("y=0x0,0x1", "y=0x2"):
        assert one("ss", "circuit=bristol", "file=c.txt", "x=0x1", y)["output"] == "0x0,0x1"


def test_gvw_chooses_its_parameters():
    assert one("gvw", "q=3", "security=20", "length=1")["derived"] == {"N": 594, "t": 12, "modulus": 8123, "rekey": 0}
    assert one("gvw", "N=9000", "t=3", "length=1", "encoding=affine")["derived"]["modulus"] == 9001
    masked = one("gvw", "circuit=polynomial", "length=2", "security=20")
    assert (masked["derived"]["S"], masked["derived"]["v"], masked["derived"]["monomials"]) == (24, 12, 6)
    assert masked["security"]["bits"] >= 20


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ("ss lenght=3", "'lenght'; did you mean 'length'?"),
        ("gwv", "did you mean 'gvw'?"),
        ("ss cipher=aes129", "did you mean 'aes128'?"),
        ("ss length=3 length=4", "repeated"),
        ("ss length", "expected key=value"),
        ("ss length=0", "must be from 1"),
        ("ss length=2^40", "must be from 1"),
        ("ss length=1.5", "not a whole number"),
        ("ss modulus=8124", "composite"),
        ("ss x=1,2,3 y=4,5", "y has the wrong length"),
        ("ss length=10 x=1,2,3", "x has the wrong length"),
        ("ss x=1,-2", "entry 2 of x is -2"),
        ("ss x=1,,2", "not a number"),
        ("ss circuit=parity x=2", "from 0 to 1"),
        ("ss circuit=parity modulus=7", "modulus has no effect"),
        ("ss ranks=2", "ss does not use ranks"),
        ("ss backend=cuda", "unknown value 'cuda'"),
        ("gvw-cover threads=2", "does not use threads"),
        ("gvw-cover backend=avx2", "does not use backend"),
        ("gvw-cover S=3 v=4", "more than S=3"),
        ("stateful q=2 ranks=3", "more than the 2 instances"),
        ("gvw N=210", "both N and t"),
        ("gvw N=210 t=14 modulus=199", "the prime 211 would do"),
        ("gvw S=24 v=12", "without simulation=true"),
        ("gvw circuit=polynomial D=8 length=100 N=100 t=2", "monomials"),
        ("ss circuit=bristol", "needs file="),
        ("ss circuit=bristol file=absent.txt", "cannot read"),
        ("ss circuit=bristol file=truncated.txt", "truncated"),
        ("ss circuit=bristol file=huge.txt", "claims 1099511627776 gates"),
        ("ss circuit=bristol file=and.txt encoding=affine", "needs a built-in circuit"),
        ("ss circuit=bristol file=and.txt x=0x2", "x has 2 bits"),
        ("ss circuit=bristol file=and.txt x=-1", "from 0 up"),
        ("ss --budget second=1", "did you mean 'seconds'?"),
        ("ss --like absent.json", "cannot read"),
    ],
)
def test_bad_input(point, cause):
    Path("and.txt").write_text("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND\n")
    Path("truncated.txt").write_text("2 4\n2 1 1\n1 1\n2 1 0 1 2 AND\n")
    Path("huge.txt").write_text(f"{2**40} {2**40}\n2 1 1\n1 1\n")
    assert cause in refusal("one", *point.split())


@pytest.mark.parametrize(
    ("point", "need"),
    [
        ("gvw threads=4096", "needs 4096 cores"),
        ("ss cipher=rsa4096 length=10000", "(seconds), over the budget"),
        ("ss length=1e4 --budget disk=1M", "(disk), over the budget"),
        ("faulty backend=avx2", "needs hardware"),
    ],
)
def test_skips_say_what_they_need(point, need):
    record = one(*point.split())
    assert (record["status"], record["metrics"]) == ("skipped", {})
    assert need in record["reason"]


def test_like_repeats_a_record_and_notices_a_changed_input():
    first = one("ss", "x=1,2", "y=3,4", "seed=9")
    Path("record.json").write_text(json.dumps(first))
    again = one("--like", "record.json")
    assert (again["id"], again["digests"]) == (first["id"], first["digests"])
    assert one("--like", "record.json", "x=5", "y=5")["output"] == "25"

    Path("c.txt").write_text("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND\n")
    Path("record.json").write_text(json.dumps(one("ss", "circuit=bristol", "file=c.txt")))
    Path("c.txt").write_text("1 3\n2 1 1\n1 1\n2 1 0 1 2 XOR\n")
    assert "has changed" in refusal("one", "--like", "record.json")


def test_a_driver_in_a_world_of_another_size_says_so():
    request = json.dumps({"experiment": "faulty", "params": {"ranks": 2}})
    environment = os.environ | {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    done = subprocess.run(
        [build.ensure_driver("faulty"), "run", "2"], input=request, capture_output=True, text=True, env=environment
    )
    assert done.returncode != 0
    assert "ranks=2 was asked for, but the MPI world size is 1" in json.loads(done.stdout)["reason"]


def test_the_committed_descriptions_are_current():
    for family in default_families():
        assert (family_folders()[family] / DESCRIPTION).read_text() == description_of(family), (
            "run ./cryptosweep describe"
        )
    assert REFERENCE.read_text() == reference_page(), "run ./cryptosweep describe"
