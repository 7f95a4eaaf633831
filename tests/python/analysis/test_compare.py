"""`compare`, on synthetic and stored records: nothing here is timed."""

import copy
import csv
import json
import math
import random
from pathlib import Path
from statistics import median

import msgspec
import numpy as np
import pytest
from support import ROOT, refusal

from cryptosweep.analysis.compare.comparison import Comparison, Side
from cryptosweep.analysis.compare.noise import _spread_around, _spread_around_each
from cryptosweep.analysis.compare.pairing import pair_results
from cryptosweep.analysis.compare.results import result_of
from cryptosweep.analysis.compare.statistics import combined, critical_t, two_sided_p, variance_of_median
from cryptosweep.cli.app import main
from cryptosweep.model.record import Record
from cryptosweep.store.store import Store

METRICS = ("setup", "keygen", "encrypt", "decrypt")
SETTINGS = {"repeats": 5, "seed": 1, "threads": 1, "ranks": 1, "backend": "auto", "oversubscribe": False}


def timing(samples):
    return {"value": median(samples), "unit": "s", "basis": "measured", "samples": samples}


def record(experiment="alpha", status="ok", inputs=None, **params):
    params = SETTINGS | params
    metrics = {name: timing([0.1 + 0.001 * k for k in range(params["repeats"])]) for name in METRICS}
    metrics["ciphertext"] = {"value": 1000, "unit": "B", "basis": "measured"}
    metrics["peak_memory"] = {"value": 10**7, "unit": "B", "basis": "measured"}
    return {
        "format": 1,
        "id": f"{random.Random(repr((experiment, params))).getrandbits(64):016x}",
        "experiment": experiment,
        "params": params,
        "derived": {},
        "status": status,
        "reason": None if status == "ok" else "a reason",
        "output": "42",
        "digests": {"ciphertext": "ab" * 32},
        "security": {},
        "metrics": metrics if status == "ok" else {},
        "provenance": {"host": "node7", "cpu": "Z80", "commit": "c0ffee", "build": "b1d", "inputs": inputs or {}},
    }


def run_of(seed, points=8, drift=0.01, speed=lambda chance: 1, **settings):
    """A point's samples share its drift, and are far more alike than two runs of it."""
    chance = random.Random(seed)
    records = [record(name, n=n, **settings) for name in ("alpha", "beta", "gamma") for n in range(points)]
    for each in records:
        level = speed(chance) * chance.lognormvariate(0, drift)
        for name in METRICS:
            own = level * chance.lognormvariate(0, 0.01 + drift / 10)
            samples = [0.1 * own * chance.lognormvariate(0, 0.005) for _ in range(each["params"]["repeats"])]
            each["metrics"][name] = timing(samples)
    return records


def scaled(records, factor, where=lambda record, metric: True):
    def times(record):
        chosen = {name: each for name, each in record["metrics"].items() if each["unit"] == "s" and where(record, name)}
        return {
            name: each | {"value": each["value"] * factor, "samples": [x * factor for x in each.get("samples", [])]}
            for name, each in chosen.items()
        }

    return [each | {"metrics": each["metrics"] | times(each)} for each in records]


def results(*records):
    return [result_of(msgspec.convert(each, Record)) for each in records]


def compared(a, b, **options):
    sides = (Side(Path("store"), results(*records), {}) for records in (a, b))
    return Comparison.of(*sides, **options)


def changed_scopes(comparison):
    return {scope for scope, findings in comparison.findings.items() if findings.has_change}


def changes(comparison, scope):
    return [finding for finding in comparison.findings[scope] if finding.verdict in ("slower", "faster")]


@pytest.fixture
def compare(capsys, tmp_path_factory):
    def run(a, b, *words, status=0):
        folders = [tmp_path_factory.mktemp("store") for _ in "ab"]
        for folder, records in zip(folders, (a, b), strict=True):
            (folder / "points").mkdir()
            (folder / "points" / "all.jsonl").write_text("\n".join(map(json.dumps, records)))
        outcome = main(["compare", *map(str, folders), *words])
        printed = "".join(capsys.readouterr())
        assert outcome == status, printed
        return printed

    return run


@pytest.mark.parametrize(
    ("p", "freedom", "t"), [(0.05, 1, 12.7062), (0.05, 4, 2.7764), (0.01, 10, 3.1693), (0.001, 30, 3.646), (0.5, 1, 1)]
)
def test_students_t_has_its_tabulated_values(p, freedom, t):
    assert critical_t(p, freedom) == pytest.approx(t, rel=1e-4)
    assert two_sided_p(t, freedom) == pytest.approx(p, rel=1e-3)


def test_far_tails_and_sums_of_variances_match_their_closed_forms():
    assert two_sided_p(1000, 2) == pytest.approx(1 - 1000 / math.sqrt(2 + 1000**2), rel=1e-6)
    assert two_sided_p(0, 5) == 1
    assert combined((1, 4), (1, 4)) == (math.sqrt(2), 8)
    assert combined((1, 4), (3, math.inf)) == (2, 64)
    assert variance_of_median(np.array([1, 2, 3, 4, 500])) == pytest.approx(math.pi / 2 * 1.4826**2 / 5)


@pytest.mark.parametrize(
    "machine",
    [
        {},
        {"drift": 0.08},
        {"drift": 0.18},
        {"drift": 0.18, "points": 2},
        {"speed": lambda chance: chance.uniform(1, 2)},
        {"drift": 0.03, "speed": lambda chance: 2 if chance.random() < 0.25 else 1},
    ],
    ids=["steady", "drifting", "wild", "wild and small", "up to 2x", "two speeds"],
)
def test_false_alarms_are_rare(machine):
    runs = [run_of(seed, **machine) for seed in range(41)]
    assert sum(bool(changed_scopes(compared(runs[k], runs[k + 1]))) for k in range(40)) <= 2


PLANTS = {
    "time": lambda record, metric: (record["experiment"], record["params"]["n"], metric) == ("beta", 3, "encrypt"),
    "point": lambda record, metric: (record["experiment"], record["params"]["n"]) == ("beta", 3),
    "metric": lambda record, metric: metric == "encrypt",
    "experiment": lambda record, metric: record["experiment"] == "beta",
    "store": lambda record, metric: True,
}


@pytest.mark.parametrize("scope", PLANTS)
def test_a_planted_slowdown_is_caught_where_it_is(scope):
    noisy = run_of(1, drift=0.2)
    for a, b, factor in ((noisy, noisy, 1.3), (run_of(1), run_of(2), 1.5)):
        comparison = compared(a, scaled(b, factor, PLANTS[scope]))
        slower = changes(comparison, scope)
        assert slower
        by_id = {each["id"]: each for each in b}
        assert all(finding.low < factor < finding.high for finding in slower)
        assert all(PLANTS[scope](by_id[finding.pair.b.id], finding.metric) for finding in slower)
        assert comparison.failures(0.1)
        assert not comparison.failures(0.7)
        assert not compared(scaled(b, factor, PLANTS[scope]), a).failures(0.1)


def test_drift_hides_neither_one_slower_metric_nor_a_large_shift():
    a, b = run_of(1, drift=0.15), run_of(2, drift=0.15)
    assert "metric" in changed_scopes(compared(a, scaled(b, 1.7, PLANTS["metric"])))
    assert "store" in changed_scopes(compared(a, scaled(b, 3)))


def test_a_gain_in_one_experiment_does_not_hide_a_loss_in_another():
    a = run_of(1)
    b = scaled(scaled(a, 1.3, PLANTS["experiment"]), 0.1, lambda record, metric: record["experiment"] == "alpha")
    verdicts = [finding.verdict for finding in compared(a, b).findings["experiment"]]
    assert verdicts == ["faster", "slower", "unclear"]


def test_a_median_that_moves_without_the_fastest_sample_is_no_slowdown():
    a = run_of(1)
    b = copy.deepcopy(a)
    first, *rest = b[0]["metrics"]["setup"]["samples"]
    b[0]["metrics"]["setup"] = timing([first, *(2 * each for each in rest)])
    assert not changed_scopes(compared(a, b))


def test_lower_noise_gives_a_sharper_answer(compare):
    a = run_of(1)
    compare(a, scaled(a, 1.08), "--fail-slower", "5%")
    compare(a, scaled(a, 1.08), "--fail-slower", "5%", "--noise", "1%", status=1)


def test_one_metric_of_one_stored_point_is_found_among_thousands():
    stored = [json.loads(entry.text) for entry in Store(ROOT / "results" / "reference").read().current.values()]
    chosen = next(each for each in stored if len(each["metrics"].get("encrypt", {}).get("samples", [])) == 5)
    comparison = compared(stored, scaled(stored, 1.3, lambda record, metric: record is chosen and metric == "encrypt"))
    (found,) = changes(comparison, "time")
    assert (found.pair.a.id, found.metric) == (chosen["id"], "encrypt")
    assert len(comparison.pairing.pairs) == len(stored)
    assert not comparison.differences


def test_pairs_are_exact_first_and_then_nearest_in_their_settings():
    a = [record(threads=1), record(threads=2), record(threads=4)]
    b = [record(threads=2, repeats=3), record(threads=4), record(threads=1, repeats=3), record(n=2)]
    pairing = pair_results(results(*a), results(*b))
    assert [pair.settings for pair in pairing.pairs] == [{}, {"repeats": (5, 3)}, {"repeats": (5, 3)}]
    assert pairing.only_b == results(record(n=2))


def test_several_candidates_are_never_paired(compare):
    a, b = [record(n=1), record(threads=2), record(threads=4)], [record(n=1, backend="cuda"), record(threads=8)]
    printed = compare(a, b, "--fail-slower", "10%")
    assert "1 paired across settings: backend auto -> cuda" in printed
    assert "several candidates: 3 points" in printed
    assert "several candidates" in compare(a[1:], b[1:], status=2)
    compare(a, [b[0], record(threads=8, status="wrong")], "--fail-slower", "10%", status=1)


def test_input_files_pair_by_their_contents():
    a = [record(file="a/x", inputs={"file": "1"}), record(file="y", inputs={"file": "2"})]
    b = [record(file="b/x", inputs={"file": "1"}), record(file="y", inputs={"file": "3"})]
    assert [[pair.a, pair.b] for pair in pair_results(results(*a), results(*b)).pairs] == [results(a[0], b[0])]


@pytest.mark.parametrize("status", ["wrong", "failed", "timeout", "out-of-memory", "skipped"])
def test_a_point_that_is_not_ok_is_never_fast(compare, status):
    a, b = [record(n=1), record(n=2)], [record(n=1), scaled([record(n=2)], 0.01)[0] | {"status": status}]
    result = json.loads(compare(a, b, "--json", "--fail-slower", "10%", status=int(status != "skipped")))
    assert {finding["ratio"] for finding in result["findings"]} == {1}
    assert [(each["kind"], each["b"]) for each in result["differences"]] == [("status", status)]
    compare(b, a, "--fail-slower", "10%")
    assert "no time could be tested" in compare(a[1:], b[1:], "--fail-slower", "10%", status=1)


def test_missing_and_damaged_points_are_reported(compare):
    a = [record(n=1), record(n=2)]
    assert "not compared: 1 point ok in A" in compare(a, a[:1], "--fail-slower", "10%")
    assert "could not be read" in compare(a, [a[0], {"format": 1}], "--fail-slower", "10%", status=1)
    assert "in common" in compare(a, [record("beta")], "--fail-slower", "10%", status=2)


def test_a_changed_output_fails_the_gate(compare):
    assert "the output of 1 point changed" in compare(
        [record()], [record() | {"output": "43"}], "--fail-slower", "10%", status=1
    )
    compare([record()], [record(seed=2) | {"output": "43"}], "--fail-slower", "10%")


def test_one_sample_has_no_test(compare):
    lone, tested = [record(n=1, repeats=1)], [record(n=2)]
    assert "No test for 4 of 4 times" in compare(lone, lone)
    compare(lone, lone, "--fail-slower", "10%", status=1)
    compare(lone + tested, scaled(lone, 2) + tested, "--fail-slower", "10%")
    assert "with one sample" in compare(lone + tested, scaled(lone, 3) + tested, "--fail-slower", "10%", status=1)


def test_sizes_outputs_and_digests_are_compared_exactly():
    b = record() | {"output": "43", "digests": {"ciphertext": "cd" * 32}}
    b["metrics"]["ciphertext"]["value"] += 1
    b["metrics"]["peak_memory"]["value"] += 4096
    del b["metrics"]["setup"]
    found = [(each.kind, each.name) for each in compared([record()], [b]).differences]
    assert found == [("output", "output"), ("digest", "ciphertext"), ("value", "setup"), ("value", "ciphertext")]
    b["metrics"]["peak_memory"]["value"] *= 2
    assert [each.kind for each in compared([record(seed=2)], [b]).differences] == ["value", "value", "memory"]


def test_the_table_stays_short_unless_all_is_asked_for(compare):
    a = run_of(1, points=40)
    short, whole = (compare(a, scaled(a, 2), *words) for words in ((), ("--all",)))
    assert len(short.splitlines()) < 60 < 480 < len(whole.splitlines())
    assert all(fact in short for fact in ("node7", "Z80", "c0ffee", "b1d", "--all shows them"))


def test_a_records_text_stays_text(compare):
    a, b = record() | {"output": "=1+1"}, record() | {"output": "\x1b[2J"}
    assert "\\x1b[2J" in compare([a], scaled([b], 2), "--csv", "out.csv")
    with open("out.csv", newline="") as file:
        rows = {row["kind"]: row for row in csv.DictReader(file)}
    assert rows["output"]["a"] == "'=1+1"
    assert float(rows["time"]["ratio"]) == pytest.approx(2)


def test_bad_input_is_refused(compare):
    for words in (["--fail-slower", "10"], ["--fail-slower=-5%"], ["--noise", "0%"], ["--csv", "."], ["--al"]):
        compare([record()], [record()], *words, status=2)
    garbled = record()
    garbled["metrics"]["setup"]["samples"] = ["fast"]
    assert "does not have a record's form" in compare([record()], [garbled], status=2)
    assert "is not a store" in refusal("compare", "here", "there")


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 6, 31, 32])
def test_the_drift_around_every_point_at_once_is_that_around_each_alone(count):
    chance = np.random.default_rng(count)
    for levels in (chance.normal(size=count), chance.integers(3, size=count) / 10):
        alone = [_spread_around(levels, np.array([point])) for point in range(count)]
        assert _spread_around_each(levels) == pytest.approx(np.array(alone), abs=1e-7)
