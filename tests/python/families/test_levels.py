"""`security=` picks each scheme's parameters, or skips it with the reason."""

import json
from pathlib import Path

import pytest
from support import NO_REPORT, ROOT, cryptosweep, records, refusal

from cryptosweep import BadInput, api
from cryptosweep.analysis.compare.export import label_of
from cryptosweep.analysis.compare.results import result_of
from cryptosweep.families import default_families, experiments, is_outside
from cryptosweep.inputs.points import make_point
from cryptosweep.inputs.targets import read_points
from cryptosweep.inputs.words import point_from_words, point_like
from cryptosweep.model.budget import Budget
from cryptosweep.model.point import Estimate
from cryptosweep.store.commands import words_of
from cryptosweep.store.store import Store
from cryptosweep.toolchain.driver import Driver

pytestmark = pytest.mark.usefixtures("drivers")

OWN = [each for each in experiments().values() if each.family in default_families() and not is_outside(each.family)]
SCHEMES = [each for each in OWN if each.is_scheme]
#: The smallest sizes, for the schemes that have these parameters.
SMALL = {"repeats": 1, "length": 2, "attributes": 2, "punctures": 10, "trials": 0, "tables": False, "patients": 1}
SMALL |= {"travellers": 2, "side": 2, "images": 1, "epochs": 1, "tickets": 5}


def point(words):
    return point_from_words(words.split(), {})


def planned(*points):
    """Each point's estimate, or why it is skipped."""
    answers = Driver.on_host(points[0].experiment.family, "conda").estimate(list(points))
    return [each if isinstance(each, Estimate) else each.reason for each in answers]


def once(words):
    experiment, *assignments = words.split()
    return api.one(experiment, repeats=1, **dict(word.split("=") for word in assignments))


def test_only_rates_counts_and_attacks_are_no_schemes():
    assert {each.name for each in OWN if not each.is_scheme} == {
        *("aes-rate", "circuit-block", "circuit-size", "gvw-cover", "gvw-intersection", "gaussian", "pairing-rate"),
        *("kpabe-attack", "kpabe-parameters", "ring-multiplication", "bfe-parameters", "pairing-group"),
        *("mmap", "mmap-parameters", "program-sizes"),
    }
    assert all("security" in each.parameters for each in experiments().values() if each.is_scheme)


@pytest.mark.parametrize("level", [80, 112, 128, 192])
def test_planning_skips_just_the_schemes_that_cannot_reach_a_level(level):
    for family in {each.family for each in SCHEMES}:
        points = [make_point(each, {"security": level}, Budget()) for each in SCHEMES if each.family == family]
        for each, answer in zip(points, planned(*points), strict=True):
            if level > 128 or family == "fivegen":
                assert answer.startswith(f"cannot reach security={level}: "), each
            else:
                assert isinstance(answer, Estimate), (each, answer)


#: A search for safe primes, a large lattice, training, or another build of the driver.
SLOW = ("paillier", "framingham", "ipfe-lwe", "kpabe-", "mnist", "ibbe")


@pytest.mark.parametrize(
    ("experiment", "level"),
    [
        pytest.param(
            each,
            level,
            id=f"{each.name}-{level}",
            marks=[pytest.mark.full] * (level < 128 or any(part in each.name for part in SLOW)),
        )
        for each in SCHEMES
        if each.family != "fivegen"
        for level in (80, 112, 128)
    ],
)
def test_every_scheme_has_a_label_that_reaches_its_level(experiment, level):
    small = {name: value for name, value in SMALL.items() if name in experiment.parameters}
    further = {"gates": 10, "outputs": 2} if "outputs" in experiment.parameters else {}
    record = api.one(experiment.name, security=level, **small | further)
    assert record.is_ok, record.reason
    label = record.security
    assert label.standing == "sound"
    if record.params.get("curve") == "bls-381" or experiment.name.startswith("tls13"):  # or X25519
        assert label.bits >= min(level, 125)
    else:
        assert label.bits >= level


@pytest.mark.parametrize(
    ("words", "chosen"),
    [
        ("ipfe-ddh security=80", {}),
        ("ipfe-ddh security=112", {}),
        ("ipfe-paillier security=113", {"modulus_bits": 3072}),
        ("ipfe-paillier security=112", {}),
        ("ipfe-paillier security=112 bound_bits=1400", {"modulus_bits": "auto"}),
        ("fame security=100", {"curve": "bn-254"}),
        ("fame security=128", {}),
        ("pairing-rate security=80", {"curve": "bn-254"}),
        ("ibbe security=112", {}),
        ("ibbe security=128", {"curve": "bls-446"}),
        ("bfe security=128", {}),
        ("bfe security=128 construction=broadcast", {"curve": "bls-446"}),
        ("tls13-pprf security=128", {}),
        ("tls13-pprf security=128 prf=rsa", {"modulus_bits": 3072}),
        ("cfe security=128", {"cipher": "rsa3072"}),
        ("ipfe-lwe security=128", {"n": "auto"}),
        ("gvw security=128", {}),
        ("kpabe security=128", {}),
        ("fame security=80 curve=bls-381", {}),
    ],
)
def test_what_a_level_chooses(words, chosen):
    typed = {word.partition("=")[0] for word in words.split()}
    assert {name: value for name, value in point(words).given.items() if name not in typed} == chosen
    assert isinstance(planned(point(words))[0], Estimate)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("ipfe-ddh modulus_bits=2048 security=128", "modulus_bits=2048 is accepted for 112 bits"),
        ("sgp curve=bn-382 security=128", "curve=bn-382 is accepted for 123 bits"),
        ("pairing-rate security=192", "no curve is accepted for more than 128 bits"),
        ("ipfe-lwe n=256 security=80", "give 0 bits"),
        ("ipfe-lwe n=1024 security=128", "give 120"),
        ("ibbe curve=bls-381 security=128", "give 117 bits"),
        ("ss rekey=false security=128", "give 114.6 bits"),
        ("ss cipher=rsa2048 encoding=affine security=128", "give 112 bits"),
        ("gvw cipher=rsa2048 security=128", "give 112 bits"),
        ("gvw rekey=false security=128", "give 104."),
        ("gvw-balanced rekey=false security=128", "give 103."),
        ("ipfe-paillier bound_bits=100 modulus_bits=2048 security=128", "modulus_bits=2048 is accepted for 112 bits"),
        ("gvw-balanced cipher=rsa1024 security=112", "give 80 bits"),
        ("gvw N=210 t=14 security=80", "N=210 and t=14 give 23.7"),
        ("kpabe n=2048 modulus_bits=60 security=128", "leave n out"),
        ("kpabe n=4096 modulus_bits=110 security=128", "leave n out"),
        ("kpabe security=129", "seeds of 128 bits"),
        ("ore security=1", "broken or experimental"),
    ],
)
def test_planning_says_why_a_point_misses_its_level(words, cause):
    (reason,) = planned(point(words))
    assert reason.startswith(f"cannot reach {words.split()[-1]}: ") and cause in reason


def test_a_mistake_is_still_refused():
    with pytest.raises(BadInput, match="power of two"):
        planned(point("kpabe n=3000 security=128"))


@pytest.mark.parametrize(
    ("words", "rekey"),
    [
        *[("ss", 0), ("ss length=1000", 1), ("cfe", 0), ("cfe length=100000", 1)],
        *[("gvw length=1 encoding=affine", 0), ("gvw length=1", 1), ("gvw-balanced-sizes q=16 encoding=affine", 1)],
    ],
)
def test_rekey_is_turned_on_only_where_the_level_needs_it(words, rekey):
    record = once(f"{words} security=112")
    assert (record.params["rekey"], record.derived["rekey"], record.security.bits >= 112) == ("auto", rekey, True)


def test_a_level_that_needs_no_rekey_keeps_the_bytes_of_one_aes_key():
    by_level, without = (once(f"gvw length=1 security=80 {more}") for more in ("", "rekey=false"))
    assert by_level.digests and by_level.digests == without.digests


def test_a_released_gvw_point_with_a_level_keeps_its_id():
    released = Store(ROOT / "results" / "reference").read().records
    assert point("gvw security=128 length=1").id in released


@pytest.mark.parametrize(
    ("words", "modulus_bits"),
    [
        ("bound_bits=1023 security=112", 2048),
        pytest.param("bound_bits=1024 security=112", 3072, marks=pytest.mark.full),
        pytest.param("bound_bits=1 security=113", 3072, marks=pytest.mark.full),
    ],
)
def test_paillier_takes_the_least_modulus_that_reaches_the_level_and_holds_the_results(words, modulus_bits):
    record = once(f"ipfe-paillier length=1 tables=false {words}")
    assert record.is_ok and record.derived["modulus_bits"] == modulus_bits
    assert record.security.bits == {2048: 112, 3072: 128}[modulus_bits]


def test_lwe_takes_the_least_dimension_that_reaches_the_level():
    record = once("ipfe-lwe length=1 bound=1 security=80")
    n = record.derived["n"]
    assert record.security.bits >= 80
    at_n, below = planned(*(point(f"ipfe-lwe length=1 bound=1 security=80 n={each}") for each in (n, n - 1)))
    assert isinstance(at_n, Estimate) and "cannot reach" in below


@pytest.mark.parametrize("words", ["ipfe-ddh modulus_bits=2048 security=128", "sgp curve=bls-381 security=80"])
def test_a_default_that_was_given_is_in_the_command_that_repeats_the_record(words):
    record = once(f"{words} length=1")
    assert point_from_words(words_of(record), {}).id == point_like(record, [], {}).id == record.id
    assert point(label_of(result_of(record))).id == record.id


def test_a_record_can_be_repeated_at_another_level():
    record = once("sgp length=1 security=80")
    assert point_like(record, ["security=128"], {}).id == point("sgp length=1 repeats=1 security=128").id


def test_set_exclude_and_point_lists_see_the_chosen_values():
    Path("points.csv").write_text("modulus_bits,security\n,128\n2048,128\n")
    Path("sweep.yaml").write_text(
        "experiments:\n  - {experiment: ipfe-ddh, points: points.csv}\n"
        "  - {experiment: [ipfe-paillier, fame], grid: {security: [80, 128]}, exclude: [{curve: bn-254}]}\n"
    )
    assert list(map(str, read_points(["sweep.yaml"], [], {}))) == [
        "ipfe-ddh modulus_bits=3072 security=128",
        "ipfe-ddh modulus_bits=2048 security=128",
        "ipfe-paillier security=80",
        "ipfe-paillier modulus_bits=3072 security=128",
        "fame security=128",
    ]
    assert list(map(str, read_points(["sweep.yaml"], ["security=112"], {}))) == [
        f"{name} security=112" for name in ("ipfe-ddh", "ipfe-paillier", "fame")
    ]


def test_a_sweep_goes_on_past_the_schemes_that_it_skips():
    entry = {"experiment": ["ipfe-ddh", "ore", "gaussian", "gvw"], "grid": {"repeats": 1}}
    sweep = {"defaults": {"security": 128}, "experiments": [entry]}
    Path("sweep.yaml").write_text(json.dumps(sweep))
    assert "every multilinear map" in cryptosweep("run", "sweep.yaml", "--dry-run").stdout
    cryptosweep("run", "sweep.yaml", *NO_REPORT)
    found = {
        each["experiment"]: (each["status"], each["security"]["bits"], bool(each["metrics"])) for each in records()
    }
    assert found == {
        "ipfe-ddh": ("ok", 128, True),
        "gaussian": ("ok", None, True),
        "gvw": ("ok", 128, True),
        "ore": ("skipped", None, False),
    }


@pytest.mark.parametrize(
    ("words", "cause"), [("ipfe-ddh modulus_bits=2048", "accepted for 112"), ("ss rekey=false", "114.6 bits")]
)
def test_a_party_is_refused_keys_that_miss_the_level(words, cause):
    assert cause in refusal("party", "setup", *words.split(), "security=128", "--out", "keys")
    assert not Path("keys").exists()


@pytest.mark.parametrize("words", ["ss", "gvw encoding=affine"])
def test_parties_agree_on_what_the_driver_chose(words):
    setup = cryptosweep("party", "setup", *words.split(), "length=2", "security=128", "--out", "keys")
    assert "128.0 bits" in setup.stderr
    cryptosweep("party", "keygen", "keys", "y=4,5", "--out", "key")
    cryptosweep("party", "encrypt", "keys", "x=1,2", "--out", "ciphertext")
    assert cryptosweep("party", "decrypt", "keys/public", "key", "ciphertext").stdout == "14\n"
