"""`compare`, on synthetic and stored records: nothing here is timed."""

import csv
import json
import random
from statistics import median

import msgspec
import numpy as np
import pytest
from support import ROOT, refusal

from cryptosweep.analysis.compare.comparison import compare_records
from cryptosweep.analysis.compare.pairing import pair_results
from cryptosweep.analysis.compare.results import result_of
from cryptosweep.cli.app import main
from cryptosweep.model.record import Record
from cryptosweep.store.store import Store

METRICS = ("setup", "keygen", "encrypt", "decrypt")
SETTINGS = {"repeats": 5, "seed": 1, "threads": 1, "ranks": 1, "backend": "auto", "oversubscribe": False}
#: Each experiment's points and repeats.
SHAPE = {"alpha": (8, 5), "beta": (4, 5), "gamma": (2, 3), "lone": (1, 5), "once": (1, 1), "delta": (6, 5)}


def timing(samples):
    interval = {"interval": [min(samples), max(samples)]} if len(samples) > 1 else {}
    time = {"value": median(samples), "unit": "s", "basis": "measured", "samples": samples}
    return time | interval | {"quality": "steady", "cpu": time["value"]}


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


def run_of(seed, shape=SHAPE, drift=0.005, outliers=0.01):
    """The machine, each process and each operation in it have an offset that the samples do not show."""
    chance = np.random.default_rng(seed)
    machine, records = chance.uniform(0.98, 1.02), []
    for experiment, (points, repeats) in shape.items():
        for n in range(points):
            each = record(experiment, n=n, repeats=repeats)
            process, samples = machine * np.exp(drift * chance.standard_t(5)), {}
            for name in (*METRICS, "store", "load"):
                own = np.exp(0.01 * chance.standard_t(4))
                own *= chance.uniform(1.1, 1.25) if chance.random() < outliers else 1
                samples[name] = 0.01 * process * own * chance.lognormal(0, 0.015, repeats)
            samples["encrypt_total"] = samples["encrypt"] + samples["store"]
            samples["decrypt_total"] = samples["decrypt"] + samples["load"]
            each["metrics"] |= {name: timing(own.tolist()) for name, own in samples.items()}
            records.append(each)
    return records


def everywhere(record, metric):
    return True


def in_experiment(name):
    return lambda record, metric: record["experiment"] == name


def edited(records, change, where=everywhere):
    def times(record):
        metrics = record["metrics"].items()
        return {name: change(each) for name, each in metrics if each["unit"] == "s" and where(record, name)}

    return [each | {"metrics": each["metrics"] | times(each)} for each in records]


def scaled(records, factor, where=everywhere):
    def change(time):
        lists = {key: [x * factor for x in time[key]] for key in ("samples", "interval") if key in time}
        return time | lists | {"value": time["value"] * factor}

    return edited(records, change, where)


def disturbed(records, where=everywhere, cpu_share=1):
    return edited(records, lambda time: time | {"quality": "disturbed", "cpu": time["value"] * cpu_share}, where)


def older(records):
    return edited(records, lambda time: {key: time[key] for key in time.keys() - {"interval", "quality", "cpu"}})


def results(*records):
    return [result_of(msgspec.convert(each, Record)) for each in records]


def compared(a, b):
    return compare_records(*(msgspec.convert(records, list[Record]) for records in (a, b)))


def slower(a, b):
    return {(each.scope, each.experiment) for each in compared(a, b).having("slower")}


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


@pytest.mark.parametrize("drift", [0.005, 0.1], ids=["steady", "drifting"])
def test_runs_of_one_build_raise_no_alarm(drift):
    pairs = [(run_of(2 * k, drift=drift), run_of(2 * k + 1, drift=drift)) for k in range(20)]
    alarms = sum(bool(slower(a, b)) for a, b in pairs)
    assert alarms <= (0 if drift < 0.01 else 3)  # 22 points tell a wide spread only roughly


@pytest.mark.parametrize("experiment", ["alpha", "gamma", "lone", "once"])
def test_a_tenth_more_in_one_experiment_is_found_nine_times_in_ten(experiment):
    found = 0
    for k in range(10):
        comparison = compared(run_of(2 * k), scaled(run_of(2 * k + 1), 1.1, in_experiment(experiment)))
        verdicts = {(each.scope, each.experiment) for each in comparison.having("slower")}
        assert {name for _, name in verdicts} <= {experiment}
        found += bool(("experiment", experiment) in verdicts and comparison.failures(0.05))
    assert found >= 9


def test_the_times_of_one_trace_do_not_confirm_each_other():
    lone = in_experiment("lone")
    a, b = (edited(run_of(seed), lambda time: time | {"cpu": None}, lone) for seed in (0, 1))
    assert slower(run_of(0), scaled(run_of(1), 1.2, lone)) == {("experiment", "lone")}
    assert slower(a, scaled(b, 1.2, lone)) == set()
    assert ("experiment", "lone") in slower(a, scaled(b, 1.5, lone))


PLANTS = {
    "time": lambda record, metric: (record["experiment"], record["params"]["n"], metric) == ("beta", 3, "encrypt"),
    "point": lambda record, metric: (record["experiment"], record["params"]["n"]) == ("beta", 3),
    "metric": lambda record, metric: metric == "encrypt",
    "experiment": in_experiment("beta"),
    "store": everywhere,
}


@pytest.mark.parametrize(
    ("scope", "factor"), [("time", 2), ("point", 1.4), ("metric", 1.4), ("experiment", 1.15), ("store", 1.15)]
)
def test_a_planted_slowdown_is_caught_where_it_is(scope, factor):
    a, b = run_of(1), scaled(run_of(2), factor, PLANTS[scope])
    comparison, by_id = compared(a, b), {each["id"]: each for each in b}
    found = [finding for finding in comparison.having("slower") if finding.scope == scope]
    assert found
    assert all(1 < finding.low < factor < finding.high for finding in found)
    assert all(PLANTS[scope](by_id[finding.pair.b.id], finding.metric) for finding in found)
    assert comparison.failures(0.05)
    assert not comparison.failures(1.5)
    assert scope in {finding.scope for finding in compared(b, a).having("faster")}
    assert not compared(b, a).failures(0.05)


def test_a_verdict_is_given_just_where_the_interval_leaves_out_one():
    for drift, factor in ((0.005, 1.07), (0.05, 1.3), (0.05, 0.5)):
        comparison = compared(run_of(1, drift=drift), scaled(run_of(2, drift=drift), factor, in_experiment("alpha")))
        for each in (each for scope in comparison.findings.values() for each in scope if each.p is not None):
            assert each.verdict == ("slower" if each.low > 1 else "faster" if each.high < 1 else "unclear")


def test_a_change_within_the_noise_has_no_verdict():
    a = run_of(1)
    assert not slower(a, scaled(a, 1.06))
    assert slower(a, scaled(a, 1.08, in_experiment("lone"))) == {("experiment", "lone")}


def test_gains_elsewhere_neither_make_nor_hide_a_slowdown():
    a = run_of(1)
    b = scaled(a, 0.5, lambda record, metric: record["experiment"] not in ("beta", "lone"))
    found = compared(a, scaled(b, 1.1, in_experiment("beta"))).findings["experiment"]
    assert {each.experiment: each.verdict for each in found if each.verdict != "faster"} == {
        "beta": "slower",
        "lone": "unclear",
    }


def test_one_slow_process_does_not_speak_for_its_experiment():
    a = run_of(1)
    assert not slower(
        a, scaled(a, 1.2, lambda record, metric: record["experiment"] == "gamma" and record["params"]["n"])
    )


def test_a_large_change_stands_out_however_much_the_points_differ():
    assert "store" in {scope for scope, _ in slower(run_of(1, drift=1), scaled(run_of(2, drift=1), 20))}


def test_a_wide_interval_withholds_a_verdict():
    a = run_of(1)
    b = scaled(a, 2, PLANTS["time"])
    assert slower(a, b) == {("time", "beta")}
    wide = edited(b, lambda time: time | {"interval": [time["value"] / 2, time["value"] * 2]}, PLANTS["time"])
    assert not slower(a, wide)


def test_an_interval_of_few_samples_is_not_taken_for_a_known_deviation():
    a = run_of(1)
    b = scaled(a, 2.3, PLANTS["time"])  # by 5.5 standard errors
    wide = edited(b, lambda time: time | {"interval": [time["value"] / 1.3, time["value"] * 1.3]}, PLANTS["time"])
    assert not slower(a, wide)
    assert slower(a, scaled(wide, 2, PLANTS["time"])) == {("time", "beta")}


def test_a_disturbed_time_counts_only_beyond_what_disturbance_explains():
    a, where = run_of(1), in_experiment("beta")
    assert not slower(a, disturbed(scaled(a, 2, where), where))
    assert ("experiment", "beta") in slower(a, disturbed(scaled(a, 5, where), where))
    assert not slower(a, disturbed(scaled(a, 5, where), where, cpu_share=0.3))


def test_disturbed_times_are_left_out_where_there_are_others():
    def most(record, metric):
        return record["experiment"] == "beta" and record["params"]["n"] > 0

    a = run_of(1)
    b = disturbed(scaled(scaled(a, 1.1, in_experiment("beta")), 1.7, most), most)
    (found,) = compared(a, b).having("slower")
    assert (found.scope, found.times, found.disturbed, found.ratio) == ("experiment", 8, 24, pytest.approx(1.1))


def test_disturbed_times_are_marked_and_cannot_pass_the_gate_alone(compare):
    a = [record(n=1), record(n=2)]
    b = a[:1] + disturbed(a[1:])
    printed = compare(a, b, "--all", "--fail-slower", "5%", "--csv", "out.csv")
    assert printed.count("unclear (disturbed)") == 4
    assert all(text in printed for text in ("(4 disturbed)", "4 times disturbed", "5%; disturbed: 4 times"))
    with open("out.csv", newline="") as file:
        assert [row["disturbed"] for row in csv.DictReader(file) if row["kind"] == "time"] == [*"00001111"]
    for sides in ((a, disturbed(a)), (disturbed(a), a)):
        assert "with --rerun disturbed" in compare(*sides, "--fail-slower", "5%", status=1)


def test_a_time_that_is_worked_out_from_a_disturbed_one_is_marked_too():
    (own,) = disturbed([record()], lambda record, metric: metric == "setup")
    own["metrics"]["break_even"] = {"value": 0.5, "unit": "s", "basis": "computed"}
    assert results(own)[0].disturbed == ("setup", "break_even")


def test_older_records_compare_with_both_kinds_and_may_hide_disturbance(compare):
    a, b = run_of(1), scaled(run_of(2), 1.2, in_experiment("lone"))
    assert slower(a, b)
    assert slower(a, edited(b, lambda time: time | {"quality": None}, PLANTS["metric"]))  # it is no older record
    for sides in ((older(a), older(b)), (older(a), b), (a, older(b))):
        assert not slower(*sides)
        assert ("experiment", "alpha") in slower(sides[0], scaled(sides[1], 1.4, in_experiment("alpha")))
    result = json.loads(compare(older(a), b, "--json", "--fail-slower", "5%"))
    assert (result["a"]["without_quality"], result["b"]["without_quality"]) == (22, 0)
    assert compare(older(a), b).count("unknown in 22 older records") == 1


def test_an_older_times_interval_leaves_out_the_outliers_of_many_samples():
    def verdict(samples):
        a = record() | {"metrics": {"encrypt": timing(samples)}}
        return next(iter(compared(older([a]), scaled(older([a]), 2)).findings["time"])).verdict

    assert (verdict([1] * 7 + [9]), verdict([1] * 8 + [9])) == ("unclear", "slower")


def test_only_like_times_are_held_against_each_other(compare):
    a, b = record(), scaled([record(precision=0.02)], 9, lambda record, metric: metric == "encrypt")[0]
    b["metrics"]["encrypt"] |= {"includes": ["storing"], "quality": "disturbed"}
    b["metrics"]["encrypt_total"] = timing([1, 1, 1])
    assert [each.metric for each in compared([a], [b]).findings["time"]] == ["setup", "keygen", "decrypt"]
    printed = compare([a], [b], "--fail-slower", "5%")
    assert all(text in printed for text in ("encrypt (disturbed)", "s with storing", "absent", "No size, output"))
    assert "encrypt" in [each.metric for each in compared([b], [b]).findings["time"]]
    against_older = compared(older([a]), [b])
    assert "encrypt" in [each.metric for each in against_older.findings["time"]]
    assert [each.name for each in against_older.differences] == ["encrypt_total"]


def test_a_slower_probe_is_reported_and_rescales_nothing(compare):
    a, b = record(), scaled([record()], 1.25)[0]
    a["provenance"]["probe_seconds"], b["provenance"]["probe_seconds"] = 2e-5, 2.5e-5
    assert "The probe took 25% more time in B" in compare([a], [b], "--fail-slower", "10%", status=1)
    assert "The probe took" not in compare([a], [a])


def test_lower_noise_gives_a_sharper_answer(compare):
    a = run_of(1)
    compare(a, scaled(a, 1.06), "--fail-slower", "5%")
    compare(a, scaled(a, 1.06), "--fail-slower", "5%", "--noise", "1%", status=1)


def test_one_metric_of_one_stored_point_is_found_among_thousands():
    stored = [json.loads(entry.text) for entry in Store(ROOT / "results" / "reference").read().current.values()]
    chosen = next(each for each in stored if len(each["metrics"].get("encrypt", {}).get("samples", [])) == 5)
    comparison = compared(stored, scaled(stored, 2, lambda record, metric: record is chosen and metric == "encrypt"))
    (found,) = comparison.having("slower")
    assert (found.scope, found.pair.a.id, found.metric) == ("time", chosen["id"], "encrypt")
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
    for size, factor, status in ((1, 2, 0), (0.05, 3, 0), (1, 3, 1)):  # too small a ratio, too small a loss, neither
        a = scaled(lone, size)
        b = scaled(a, factor, lambda record, metric: metric == "setup")
        assert ("with one sample," in compare(a + tested, b + tested, "--fail-slower", "10%", status=status)) == status
    compare(lone + tested, disturbed(b) + tested, "--fail-slower", "10%")
    assert ("point", "alpha") in slower(lone + tested, scaled(lone, 1.5) + tested)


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
    a = run_of(1, {"alpha": (60, 5)})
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
