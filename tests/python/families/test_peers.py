"""The peers themselves, which take Rust and Go to build."""

import csv
import re
from pathlib import Path

import pytest
from support import cryptosweep, one, records, refusal

from cryptosweep import families
from cryptosweep.toolchain import build, sources
from cryptosweep.toolchain.descriptions import description_of

COMPILED = sorted(path.parent.name for path in families.PEERS.glob("*/CMakeLists.txt"))
SCHEMES = {"circl-tkn20": ("circl", "1.6.5"), "rabe-fame": ("rabe", "0.4.2")}
SCHEMES |= {"covercrypt": ("cosmian_cover_crypt", "16.0.1")}
POLICY = 'policy=("Head Nurse" and ward:3) or (doctor and (day or night))'


def full(test):
    """One after another, since they share their builds."""
    return pytest.mark.full(pytest.mark.xdist_group("peers")(test))


def checked(*words):
    record = one(*words, "repeats=2")
    assert record["status"] == "ok", record["reason"]
    return record


@pytest.mark.parametrize("family", COMPILED)
def test_a_peers_build_id_has_its_lock_files_and_the_shared_adapters(family):
    inputs = sources.inputs_of(family)
    common = families.PEERS / "common"
    own = {path for pattern in ("*.rs", "*.go", "Cargo.*", "go.*") for path in (families.PEERS / family).glob(pattern)}
    assert own | {path for path in common.rglob("*") if path.is_file()} <= inputs.keys()


@full
@pytest.mark.parametrize("family", COMPILED)
def test_a_peer_builds_outside_its_folder_and_its_description_is_current(family):
    before = sorted(families.PEERS.rglob("*"))
    expected = sources.build_id(family)
    build.ensure_driver(family)
    assert sources.build_id(family) == expected  # the build found no input that the scan had missed
    assert [path for path in sorted(families.PEERS.rglob("*")) if "__pycache__" not in path.parts] == [
        path for path in before if "__pycache__" not in path.parts
    ]
    assert (families.PEERS / family / families.DESCRIPTION).read_text() == description_of(family)


@full
@pytest.mark.parametrize("experiment", SCHEMES)
@pytest.mark.parametrize(
    ("have", "answer"),
    [
        ('"Head Nurse",ward:3', "granted"),
        ("night,doctor,visitor", "granted"),
        ('"Head Nurse",day,night', "denied"),
        ("doctor,ward:3", "denied"),
        ("visitor", "denied"),
        ("", "denied"),
    ],
)
def test_a_scheme_opens_just_for_attributes_that_fit(experiment, have, answer):
    record = checked(experiment, POLICY, f"have={have}")
    library, version = SCHEMES[experiment]
    assert (record["output"], record["provenance"]["libraries"][library]) == (answer, version)
    assert record["security"]["standing"] == ("broken" if experiment == "rabe-fame" else "sound")
    assert record["metrics"]["ciphertext"]["value"] > 1024
    assert record["digests"] == {}


@full
@pytest.mark.parametrize("experiment", SCHEMES)
@pytest.mark.parametrize("payload", [0, 5_000_000])
def test_a_scheme_takes_one_attribute_and_any_payload(experiment, payload):
    size = checked(experiment, "attributes=1", f"payload={payload}")["metrics"]["ciphertext"]["value"]
    assert payload < size < payload + 5000


@full
@pytest.mark.parametrize("experiment", ["circl-tkn20", "covercrypt"])
@pytest.mark.parametrize(("have", "answer"), [("a,c", "granted"), ("b", "denied")])
def test_a_threshold_is_expanded(experiment, have, answer):
    assert checked(experiment, "policy=2 of (a, b, c)", f"have={have}")["output"] == answer


@full
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("rabe-fame", "policy=2 of (a, b, c)"), "each attribute once"),
        (("circl-tkn20", "policy=a and not b"), "monotone"),
        (("covercrypt", "attributes=13"), "million rights"),
        (("tfhe-ntt", "n=1000"), "power of two"),
        (("our-ntt", "modulus_bits=40"), "30 or 50"),
    ],
)
def test_what_a_peer_cannot_do_is_refused(words, cause):
    build.ensure_driver(families.experiments()[words[0]].family)
    assert cause in refusal("one", *words)


@full
@pytest.mark.parametrize("experiment", SCHEMES)
def test_a_peers_scheme_has_no_parties(experiment):
    build.ensure_driver(families.experiments()[experiment].family)
    assert "it is a peer" in refusal("party", "setup", experiment, "--out", "keys")
    assert not Path("keys").exists()


@full
def test_covercrypts_hybrid_mode_says_so_and_costs_more_bytes():
    classic, hybrid = (checked("covercrypt", "policy=a or b or c", f"mode={mode}") for mode in ("classic", "hybrid"))
    assert (classic["security"]["post_quantum"], hybrid["security"]["post_quantum"]) == (False, True)
    assert classic["derived"]["rights"] == 5  # one dimension
    assert hybrid["metrics"]["ciphertext"]["value"] >= classic["metrics"]["ciphertext"]["value"] + 3 * 768


@full
@pytest.mark.parametrize(
    "words",
    [
        *(
            f"{side}-bls12-381 {sizes}"
            for side in ("our", "blst", "gnark")
            for sizes in ("batch=1 terms=1 pairings=1", "batch=17 terms=300 pairings=19")
        ),
        *(f"{side} length={length}" for side in ("our-p256", "dalek-ristretto255") for length in (1, 200)),
        *(
            f"{side}-ntt n={n} modulus_bits={bits}"
            for side in ("our", "tfhe")
            for n in (128, 8192)
            for bits in (30, 50)
        ),
        "our-ntt backend=portable",
    ],
)
def test_every_primitive_is_timed_and_exact(words):
    record = checked(*words.split())
    declared = set(families.experiments()[record["experiment"]].metrics)
    assert set(record["metrics"]) == declared - ({"product"} if "modulus_bits=30" in words else set())
    assert record["output"] == "exact"


WRONG = """
#include "drivers/peers/common/ntt.hpp"
using namespace cryptosweep::peers;
const cryptosweep::harness::Registration idle(ntt_experiment("idle-ntt", "nothing", [](const auto&) {
  return [](const auto&, const std::vector<Bytes>& inputs) { return Primitive{[] {}, [=] { return inputs[1]; }}; };
}));
"""


@full
def test_a_primitive_with_a_wrong_result_gets_no_time():
    Path("idle/experiments").mkdir(parents=True)
    Path("idle/experiments/idle.cpp").write_text(WRONG)
    lines = [f'include("{families.PEERS}/common/peers.cmake")', "peers_part(ntt)", "cryptosweep_family(peers_ntt)"]
    Path("idle/CMakeLists.txt").write_text("\n".join(lines))
    record = one("idle-ntt", "--family", "idle", status=1)
    assert (record["status"], record["metrics"]) == ("wrong", {})
    assert "forward" in record["reason"]


@full
def test_the_sweep_ends_with_one_table_whose_times_are_those_of_the_records():
    printed = cryptosweep("run", "peers", "--set", "repeats=2").stdout
    assert len(re.findall(r"^work +peer +unit +theirs +ours +ratio +low +high$", printed, re.MULTILINE)) == 1
    assert "took no turns" not in printed
    stored = {record["id"]: record for record in records()}
    with open("results/local/report/tables/peers-ratios.csv") as file:
        rows = list(csv.DictReader(file))
    assert len({row["peer"] for row in rows}) == 8
    for row in rows:
        assert re.fullmatch(r"\S+ \d+(\.\d+)+", row["peer"])
        assert row["work"] in printed
        assert float(row["low value"]) <= float(row["ratio value"]) <= float(row["high value"])
        for side in ("theirs", "ours"):
            seconds = float(row[f"{side} value"]) * {"us": 1e-6, "ms": 1e-3, "s": 1}[row["unit"]]
            assert pytest.approx(seconds) in [
                each["value"] for each in stored[row[f"{side} record"]]["metrics"].values()
            ]
