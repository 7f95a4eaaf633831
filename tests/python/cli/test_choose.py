"""`choose` as a user runs it. tests/python/report/test_report_choose.py has the rules of ranking."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from support import records

from cryptosweep.analysis.cells import Records
from cryptosweep.analysis.choose import measuring
from cryptosweep.cli.app import main
from cryptosweep.families import forget_families
from cryptosweep.report.chapters import own_sections
from cryptosweep.store.store import Store
from cryptosweep.store.sweep_list import read_sweep_list
from cryptosweep.toolchain.sources import build_id

#: None of our own schemes has both, so none is measured.
ONLY_MINE = ("inner-product", "length=7", "post_quantum=true", "hides_function=true")
DRIVER = """
import json, sys, time

LABEL = {"bits": 128, "collusion": "unbounded", "post_quantum": True, "hides_function": True, "standing": "sound"}
SCHEMES = {  # the seconds of encrypting, the ciphertext's bytes, the label and the estimate
    "quick": (1, 900, LABEL, 0.1),
    "small": (5, 100, LABEL, 0.1),
    "silent": (0.1, 1, {}, 0.1),
    "crashing": (1, 1, LABEL, 0.1),
    "hanging": (1, 1, LABEL, 0.1),
    "dear": (0.1, 1, LABEL, 1000),
}
NUMBER = {"type": "integer", "default": 10}
DESCRIBED = {
    "function_class": "inner-product",
    "parameters": {"length": NUMBER, "bound": NUMBER},
    "metrics": {"encrypt_total": {"unit": "s"}, "ciphertext": {"unit": "B"}},
}
if sys.argv[1] == "describe":
    print(json.dumps({"protocol": 1, "experiments": dict.fromkeys(SCHEMES, DESCRIBED)}))
elif sys.argv[1] == "estimate":
    for line in sys.stdin:
        print(json.dumps({"seconds": SCHEMES[json.loads(line)["experiment"]][3]}), flush=True)
else:
    name = json.loads(sys.stdin.readline())["experiment"]
    seconds, size, label, _ = SCHEMES[name]
    assert name != "crashing"
    time.sleep(1000 * (name == "hanging"))
    metrics = {"encrypt_total": {"samples": [seconds] * 5}, "ciphertext": {"value": size}}
    print(json.dumps({"status": "ok", "security": label, "metrics": metrics}))
"""


@pytest.fixture
def choose(capsys):
    def run(*words, status=0):
        forget_families()
        build_id.cache_clear()
        outcome, printed = main(["choose", *words]), capsys.readouterr()
        assert outcome == status, printed.err
        return printed

    yield run
    forget_families()
    build_id.cache_clear()


def family(folder, source):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "family.yaml").write_text("command: [python3, driver.py]\n")
    Path(folder, "driver.py").write_text(source)
    return folder


def parsed(printed):
    answer = json.loads(printed.out)
    return answer["ranking"], {each["experiment"]: each["reason"] for each in answer["excluded"]}


def test_a_users_schemes_are_measured_once_within_the_budget_and_none_stops_the_answer(choose):
    families = ["--family", family("mine", DRIVER), "--family", family("unwritten", "raise SystemExit('not yet')")]
    words = (*ONLY_MINE, "--budget", "seconds=15")
    ranking, excluded = parsed(choose(*words, *families, "--json"))
    assert [each["experiment"] for each in ranking] == ["quick", "small"]
    assert ranking[0]["params"].items() >= {"length": 7, "bound": 1000, "security": 128}.items()
    assert (ranking[0]["security"]["bits"], ranking[0]["metrics"]["ciphertext"]["value"]) == (128, 900)
    for name, reason in {
        "silent": "does not state its bits",
        "crashing": "it failed",
        "hanging": "passed its budget",
        "dear": "about 16.7 min",
        "unwritten": "not yet",
        "ipfe-ddh-ec": "not post-quantum",
        "ipfe-ring-lwe": "a key shows its function",
        "ss": "only 1 key",
    }.items():
        assert reason in excluded[name]
    stored = records()
    assert {each["experiment"] for each in stored} == {"quick", "small", "silent", "crashing", "hanging"}
    assert sum(each["provenance"]["budget"]["seconds"] for each in stored) == pytest.approx(15, abs=0.1)
    assert "quick" in Path("results/local/measurements.csv").read_text()
    # The records of a run that the store does not know could bring a paper into its report.
    assert read_sweep_list([Path("results/local")]).runs == [*{each["provenance"]["run"] for each in stored}]

    again = choose(*words, "--by", "ciphertext-size")  # the store remembers the family
    assert (again.err, records()) == ("", stored)
    text = " ".join(again.out.split())
    assert text.startswith("For inner products of length 7 and entries up to 1,000, with 128-bit security, unbounded")
    assert "use small. It has the smallest ciphertext of 2 (100 B), and next is quick at 900 B." in text
    assert "2 candidates that might qualify went unmeasured." in text  # dear and hanging
    assert "fastest encryption: quick, 1.00 s against 5.00 s" in text
    (command,) = (line for line in again.out.splitlines() if "run it" in line)
    assert shlex.split(command)[3:] == [
        "one",
        "small",
        "length=7",
        "bound=1000",
        "security=128",
        "--family",
        str(Path("mine").resolve()),
    ]
    assert all(len(line) <= 80 for line in again.out.splitlines() if line != command and "/" not in line)


def test_a_record_without_the_level_is_reused_and_a_stale_one_is_not(choose):
    source = DRIVER.replace("dict.fromkeys(SCHEMES,", "dict.fromkeys(['quick', 'silent'],")
    ranking, _ = parsed(choose(*ONLY_MINE, "security=any", "--family", family("mine", source), "--json"))
    assert "security" not in ranking[0]["params"] or ranking[0]["params"]["security"] is None
    printed = choose(*ONLY_MINE, "--json")
    assert (printed.err, parsed(printed)[0][0]["id"]) == ("", ranking[0]["id"])
    family("mine", source.replace('"quick": (1,', '"quick": (2,'))
    assert parsed(choose(*ONLY_MINE, "--json"))[0][0]["cost"]["value"] == 2


def test_the_report_ranks_a_users_own_scheme_even_if_it_states_no_security(choose):
    source = DRIVER.replace("dict.fromkeys(SCHEMES,", "dict.fromkeys(['quick', 'small', 'silent'],")
    choose(*ONLY_MINE, "--family", family("mine", source))
    best, *_ = own_sections("choose", Records(Store(Path("results/local")).read().records))
    assert [words for _, words, _ in best.preface.rows] == [
        "quick for encryption; small for ciphertext",
        "silent (security unstated) for encryption and ciphertext",
    ]


def test_a_user_learns_how_to_bring_in_each_scheme_of_their_own(choose):
    others = """
SCHEMES = {
    "weak": (1, 1, LABEL | {"bits": 112, "collusion": 2}, 0.1),
    "toy": (1, 1, LABEL | {"bits": 40}, 0.1),
    "unsure": (1, 1, LABEL | {"collusion": None}, 0.1),
    "broken": (1, 1, LABEL | {"standing": "broken"}, 0.1),
}
ALL = dict.fromkeys(SCHEMES, DESCRIBED)
ALL |= {"classless": DESCRIBED | {"function_class": ""}, "boundless": DESCRIBED | {"parameters": {"length": NUMBER}}}
if sys.argv[1] == "describe":"""
    source = DRIVER.replace('if sys.argv[1] == "describe":', others).replace(
        "dict.fromkeys(SCHEMES, DESCRIBED)}", "ALL}"
    )
    _, excluded = parsed(choose(*ONLY_MINE, "--family", family("mine", source), "--json"))
    for name, words in {"weak": "security=112 collusion=2", "toy": "security=any", "unsure": "security=any"}.items():
        assert excluded[name].endswith(f"; it takes part with {words}")
        ranking, _ = parsed(choose(*ONLY_MINE, *words.split(), "--json"))
        assert name in {each["experiment"] for each in ranking}
    assert excluded["broken"].endswith("the scheme is broken")
    assert "no function_class; give it inner-product" in excluded["classless"]
    assert "no parameter bound; add that" in excluded["boundless"]
    shutil.move("mine", "moved")
    assert "name its folder with --family" in parsed(choose(*ONLY_MINE, "--json"))[1]["mine"]


def test_an_interrupt_keeps_what_was_measured_and_the_command_has_a_raised_budget(choose, monkeypatch):
    def interrupted(*arguments, measure_batch=measuring.measure_batch, **options):
        yield from measure_batch(*arguments, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(measuring, "measure_batch", interrupted)
    source = DRIVER.replace("dict.fromkeys(SCHEMES,", "dict.fromkeys(['dear'],")
    words = (*ONLY_MINE, "--budget", "seconds=3000", "--json")
    choose(*words, "--family", family("mine", source), status=1)
    assert "dear" in Path("results/local/measurements.csv").read_text()
    assert parsed(choose(*words))[0][0]["command"].endswith(" --budget seconds=3000")


def test_where_nothing_qualifies_nothing_is_measured(choose):
    printed = choose(*ONLY_MINE)
    assert printed.out.startswith("No scheme qualifies for inner products")
    assert ": not post-quantum" in printed.out
    assert not Path("results").exists()


def test_our_attribute_based_schemes_meet_under_one_policy(choose, drivers):
    ranking, excluded = parsed(choose("key-policy", "attributes=3", "--by", "key", "--json"))
    assert [each["experiment"] for each in ranking] == ["fabeo-kp", "gpsw", "kpabe"]
    assert ranking[2]["params"]["policy"] == "x1 and x2 and x3"
    assert excluded["fame"] == excluded["circl-tkn20"] == "its policy is in the ciphertext"


@pytest.mark.full
def test_bounded_schemes_take_part_at_the_asked_bound(choose, drivers):
    words = ("inner-product", "length=2", "bound=2^16", "collusion=2", "post_quantum=true", "--json")
    ranking, excluded = parsed(choose(*words))
    assert {each["experiment"] for each in ranking} >= {"stateful", "gvw", "gvw-balanced", "ipfe-ring-lwe"}
    assert all(each["security"]["bits"] >= 126 for each in ranking)
    assert "only 1 key" in excluded["ss"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name a function class first"),
        ("inner-products", "did you mean 'inner-product'"),
        ("abe length=5", "unknown abe key 'length'"),
        ("inner-product policy=key", "unknown inner-product key 'policy'"),
        ("inner-product length=0", "length: give a number from 1 up"),
        ("inner-product collusion=many", "give a number or 'unbounded'"),
        ("inner-product length=1 length=2", "repeated"),
        ("abe --by encrypt+ciphertext", "a time and a size cannot be added"),
        ("abe --by encrpyt", "did you mean 'encrypt'"),
    ],
)
def test_bad_input_is_refused_before_any_work(choose, words, message):
    assert message in choose(*words.split(), status=2).err
    assert not Path("results").exists()
