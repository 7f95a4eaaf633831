"""FIFE's security labels, its circuit files, and what it refuses at planning."""

import json
import random
import subprocess
from math import comb, log2
from pathlib import Path

import pytest
from family_support import plot_script, stored, typed
from support import RELEASED, cryptosweep, one, records, sweep_of

from cryptosweep.analysis.cells import Records
from cryptosweep.families import experiments
from cryptosweep.store.labels import corrected, security_of
from cryptosweep.toolchain import build

pytestmark = pytest.mark.usefixtures("drivers")
#: Of the garbled inner product of length 10 mod 8123: two for each of 1,840 ANDs, 1,690 half-gates and 13 outputs.
ROWS = 2 * 1840 + 1690 + 13
SCHEMES = ("ss", "stateful", "gvw", "gvw-instance")


def once(point):
    return one(*point.split(), "repeats=1")


def ask(request, *words):
    done = subprocess.run([build.ensure_driver("fife"), *words], input=request, capture_output=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("point", "bits"),
    [
        ("ss", 127 - log2(ROWS)),
        ("ss cipher=aes256", 127 - log2(ROWS)),
        ("stateful q=8", 124 - log2(ROWS)),
        ("ss encoding=affine", 128 - log2(2 * 130)),
        ("ss encoding=affine singleton=true", 128 - log2(4 * 130)),
        ("ss encoding=affine cipher=aes256", 128),
        ("ss encoding=affine rekey=true", 128),
        ("ss rekey=true", 128),
        ("ss rekey=true length=1 cipher=ml-kem", 128),
        ("ss rekey=true length=1 cipher=x25519", 126),
        ("stateful q=8 rekey=true encoding=garbled-thesis", 128),
        ("gvw-instance S=24 v=12 rekey=true", 128),
        ("gvw N=1500 t=100 length=1", 127 - log2(1500 * 646)),
        ("gvw N=1500 t=100 length=1 rekey=true", 128),
    ],
)
def test_bits_are_the_least_of_all_limits(point, bits):
    assert once(point)["security"]["bits"] == pytest.approx(bits)


def test_the_typed_fields():
    label = once("gvw q=3 security=5 length=1 modulus=211 encoding=affine")["security"]
    assert label | {"bits": int(label["bits"]), "note": ""} == {
        "bits": 5,
        "note": "",
        "keys": "secret",
        "collusion": 3,
        "notion": None,
        "assumption": "AES",
        "post_quantum": True,
        "hides_function": False,
        "standing": "toy",
    }
    label = once("ss length=1 cipher=x25519")["security"]
    names = ("keys", "collusion", "assumption", "post_quantum", "standing")
    assert [label[name] for name in names] == ["public", 1, "CDH, ideal cipher", False, "sound"]


def test_6000_keys_at_the_thesis_s_n_have_no_security():
    record = once("gvw N=210 t=14 length=1 issued=6000")
    assert record["metrics"]["intersection_bits"]["value"] == pytest.approx(23.759344 - log2(comb(6000, 2)), abs=1e-5)
    assert (record["security"]["bits"], record["security"]["standing"]) == (0, "toy")
    assert record["digests"] == once("gvw N=210 t=14 length=1")["digests"]
    assert (
        "among 6000 issued keys, less than security=20"
        in one("gvw", "N=210", "t=14", "issued=6000", "security=20")["reason"]
    )


def test_the_searches_cover_every_coalition():
    sets = "q=3 security=20 issued=100"
    scheme = once(f"gvw {sets} simulation=true length=1 encoding=affine")
    assert 20 <= scheme["security"]["bits"] < 21
    for experiment, universe, size in (("gvw-intersection", "N", "t"), ("gvw-cover", "S", "v")):
        found = once(f"{experiment} {sets}")
        count, subset = found["derived"][universe], found["derived"][size]
        assert (scheme["derived"][universe], scheme["derived"][size]) == (count, subset)
        one_coalition = once(f"{experiment} q=3 {universe}={count} {size}={subset}")["metrics"]
        for name in ("security_bits", "thesis_bits"):
            assert found["metrics"][name]["value"] == pytest.approx(one_coalition[name]["value"] - log2(comb(100, 3)))
        smaller = once(f"{experiment} q=3 issued=100 {universe}={count - 1}")
        assert smaller["security"]["bits"] < 20 <= found["security"]["bits"]


def test_old_records_get_their_true_bits():
    for experiment in SCHEMES:
        for record in stored(experiment):
            label = security_of(record)
            assert 0 < label.bits <= record.security.bits
            assert label.bits <= 127 or record.params["encoding"] == "affine"
            assert label.keys == ("secret" if record.params["cipher"].startswith("aes") else "public")
    (record,) = [each for each in stored("stateful") if each.params["q"] == 850]
    assert (security_of(record).bits, security_of(record).collusion) == (pytest.approx(127 - log2(850 * ROWS)), 850)


def test_an_old_record_pairs_with_a_new_one_in_the_other_encoding():
    old = stored("ss", RELEASED / "packed")
    (garbled,) = [each for each in old if each.params["encoding"] == "garbled" and each.params["cipher"] == "aes128"]
    affine = typed(once("ss length=2 encoding=affine"))
    (section,) = plot_script("fife").own_sections(
        Records({record.id: corrected(record) for record in (garbled, affine)})
    )
    assert len(section.table.rows) == 1


def test_the_figure_finds_where_load_balancing_overtakes_and_tells_computed_from_measured():
    points = [f"gvw-balanced-sizes security=20 q={q} {buckets}" for q in (14, 15) for buckets in ("", "buckets=1")]
    points += ["gvw security=20 q=14", "stateful q=15"]
    made = [typed(once(f"{point} length=1 modulus=2^31-1 encoding=affine")) for point in points]
    (section,) = plot_script("fife_balancing").own_sections(Records({record.id: record for record in made}))
    assert "load balancing overtakes at q = 15" in section.remark
    assert {name: [cell.basis for _, cell in sorted(curve)] for name, curve in section.figure[0].series.items()} == {
        "GVW": ["measured", "computed"],
        "load-balanced GVW": ["computed", "computed"],
        "stateful": ["measured"],
    }


OLDER_ADDER = "4 8\n2 2 2\n\n2 1 0 2 4 AND\n2 1 1 3 5 XOR\n2 1 0 2 6 XOR\n2 1 5 4 7 XOR\n"
WIDE_COPY = "70 141\n70 1 70\n" + "".join(f"2 1 {i} 70 {71 + i} AND\n" for i in range(70))


@pytest.mark.parametrize(
    ("text", "inputs", "output"),
    [
        (OLDER_ADDER, "x=1 y=1", "2"),
        (OLDER_ADDER, "x=0x1 y=2", "0x3"),
        ("1 3\n2 1 1\n1 1\n\n2 1 0 1 2 OR\n", "x=1 y=0", "1"),
        (WIDE_COPY, f"x={2**69 + 5} y=1", str(2**69 + 5)),
        (WIDE_COPY, "x=0xab y=1", "0x0000000000000000ab"),
    ],
    ids=["older", "older-hex", "or", "wide-decimal", "wide-hex"],
)
def test_circuit_files(text, inputs, output):
    Path("c.txt").write_text(text)
    assert once(f"ss circuit=bristol file=c.txt {inputs}")["output"] == output


@pytest.mark.parametrize(
    ("experiment", "point", "cause"),
    [
        ("circuit-block", {"bits": 5}, "bits has no effect on component=zero-one"),
        ("gvw-cover", {"S": 2048}, "limit of 512"),
        ("gvw-intersection", {"N": 10**6}, "limit of 512"),
        ("gvw-intersection", {"q": 32, "D": 64, "security": 256}, "more than N=100000000"),
        ("gvw", {"q": 32, "D": 64}, "more than N=100000000"),
        ("gvw-cover", {"q": 3, "issued": 2}, "fewer than the q=3"),
        ("stateful", {"q": 10**8, "length": 2**24}, "2^60 bytes"),
        ("ss", {"encoding": "affine", "cipher": "x25519", "rekey": True}, "rekey has no effect"),
    ],
)
def test_planning_refuses(experiment, point, cause):
    (plan,) = ask(json.dumps({"experiment": experiment, "params": point}), "estimate")
    assert cause in plan["error"]


def test_a_sweep_is_refused_before_any_point():
    done = cryptosweep("run", sweep_of({}, {"S": 2048}, experiment="gvw-cover"), status=2)
    assert "limit of 512" in done.stderr
    assert records() == []


def test_what_passes_planning_runs():
    chosen = random.Random(1)
    small = [1, 2, 3, 5, 7, 13, 32]

    def drawn(experiment):
        params = {"repeats": 1}
        for name, parameter in experiment.parameters.items():
            if name in ("repeats", "threads", "ranks", "backend", "cipher") or chosen.random() < 0.6:
                continue
            if parameter.type == "integer":
                params[name] = max(chosen.choice(small[:3] if name in ("q", "D") else small), parameter.range[0])
            elif parameter.type in ("choice", "boolean"):
                params[name] = chosen.choice([*parameter.choices, *[True] * (parameter.type == "boolean")])
        return json.dumps({"experiment": experiment.name, "params": params})

    points = [drawn(each) for each in experiments().values() if each.family == "fife" for _ in range(12)]
    plans = ask("\n".join(points), "estimate")
    passed = [point for point, plan in zip(points, plans, strict=True) if plan.get("seconds", 1) < 0.2]
    assert 30 < len(passed) < len(points)
    for point in passed:
        assert ask(point, "run", "1")[0]["status"] == "ok", point
