import csv
import itertools
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from family_support import stored, typed
from support import NO_REPORT, ROOT, cryptosweep, one, records, refusal, sample, sweep_of

from cryptosweep import families
from cryptosweep.execution import measure, profile
from cryptosweep.execution.machines import Machines
from cryptosweep.execution.records import new_record
from cryptosweep.inputs import published, targets
from cryptosweep.inputs.words import point_from_words
from cryptosweep.model.budget import Budget
from cryptosweep.store.labels import security_of
from cryptosweep.toolchain.driver import Driver

pytestmark = pytest.mark.usefixtures("drivers")
PROGRAMS = ROOT / "config" / "programs"
TOY = ("lambda=20", "repeats=1")
PARITY = {
    "steps": [
        {"position": "0", "0": [[1, 0]], "1": [[0, 1]]},
        {"1": [[False, True], [True, False]], "position": "1", "0": [[1, 0], [0, 1]]},
        {"position": "0", "0": [[1, 0], [0, 1]], "1": [[0, 1], [1, 0]]},
    ],
    "outputs": [["even", "odd"]],
}


def value(record, metric):
    return record["metrics"][metric]["value"]


def written(program, name="program.json"):
    Path(name).write_text(program if isinstance(program, str) else json.dumps(program))
    return f"program={name}"


@pytest.mark.parametrize(("mmap", "variant"), [("clt", "dc"), ("gghlite", "mc"), ("dummy", "dc")])
def test_ore_gives_the_order_of_the_users_numbers(mmap, variant):
    for x, y, output in ((5, 999, "<"), (999, 999, "="), (1, 0, ">")):
        assert (
            one("ore", f"mmap={mmap}", f"variant={variant}", "domain=1e3", f"x={x}", f"y={y}", *TOY)["output"] == output
        )


@pytest.mark.parametrize(
    ("point", "output"),
    [
        ("3dnf x=0x0101 y=0x0110 z=0x1100", "1"),
        ("3dnf x=0x0101 y=0x0110 z=0x1011", "0"),
        ("point-obfuscation input_bits=80 base=7 secret=2^79 input=2^79", "0"),
        ("point-obfuscation input_bits=80 base=7 secret=2^79 input=0", "1"),
        ("obfuscation formula=x10&!x2 input=01", "1"),
        ("obfuscation formula=x10&!x2 input=1,1", "0"),
        ("zimmerman input_bits=3 secret=110 input=110", "0"),
        ("zimmerman formula=(x0^y0)&x1 secret=1 input=01", "1"),
        ("ore-basic domain=1000 x=7 y=7", "="),
    ],
)
def test_the_output_is_the_function_of_what_was_given(point, output):
    assert one(*point.split(), *TOY)["output"] == output


def test_zimmerman_takes_a_bristol_circuit():
    Path("c.txt").write_text("3 6\n2 2 1\n1 1\n\n2 1 0 2 3 XOR\n1 1 1 4 INV\n2 1 3 4 5 AND\n")
    for secret, output in (("0", "1"), ("1", "0")):
        assert one("zimmerman", "circuit=c.txt", f"secret={secret}", "input=10", *TOY)["output"] == output


def test_zimmerman_needs_a_higher_degree_and_more_room_than_a_branching_program():
    record = one("zimmerman", "input_bits=16", *TOY)
    assert value(record, "kappa") == 33 > value(record, "branching_kappa")
    assert value(record, "obfuscation_size") > value(record, "branching_size")


def test_the_sample_programs_evaluate_as_they_are():
    ore = f"program={sample('mbp/base-2-length-2-compressed-ore.json')}"
    assert [one("mife", ore, f"inputs=2,{y}", *TOY)["output"] for y in (1, 2, 3)] == [">", "=", "<"]
    ternary = f"program={sample('mbp/comparison-base3.json')}"
    assert one("mife", ternary, "inputs=7,8", "mmap=gghlite", *TOY)["output"] == '"<"'
    assert one("obfuscation", ternary, "input=10100101", *TOY)["output"] == '"="'
    point = f"program={sample('mbp/point-5.json')}"
    assert one("mife", point, "inputs=1,1,0,1,0", *TOY)["output"] == "11010"
    record = one("obfuscation", point, "input=11010", *TOY)
    assert (record["output"], value(record, "encodings")) == ("11010", 32)
    assert record["security"]["standing"] == "experimental"
    assert one("obfuscation", point, "column=11010", *TOY)["security"]["standing"] == "broken"


def test_steps_of_a_numbered_position_read_one_variable_unless_told_otherwise():
    assert one("obfuscation", written(PARITY), "input=11", *TOY)["output"] == "odd"
    assert one("obfuscation", written(PARITY), "reads=separate", "input=110", *TOY)["output"] == "even"
    Path("p.cry").write_text('main : [3] -> Bit\nmain x = x == 0b110\ngrouping = ["0", "1"]\n')
    assert one("obfuscation", "program=p.cry", "input=110", *TOY)["output"] == "True"


def test_no_column_goes_while_a_rare_input_may_give_two_outputs():
    """A always, and B as well if 14 bits, each read twice, are all set."""
    keep_or_drop = {"0": [[1, 0], [0, 0]], "1": [[1, 0], [0, 1]]}
    steps = [{"position": "99", "0": [[1, 1]]}, *({"position": str(i % 14), **keep_or_drop} for i in range(28))]
    program = written({"steps": steps, "outputs": [["A", "B"]]})
    record = one("obfuscation", program, f"input={'1' * 14}0", *TOY)
    assert (record["output"], record["derived"]["answers_checked"]) == ("A and B", 2)


def test_the_estimate_of_a_wide_program_counts_kilians_matrices():
    steps = [{"position": "a", "0": [[1] + [0] * 2047]}, {"position": "b", "0": [[1, 0]] * 2048}]
    assert one("mife", written({"steps": steps, "outputs": [["A", "B"]]}), *TOY)["status"] == "skipped"


@pytest.mark.parametrize(
    ("experiment", "source"),
    [("ore", "comparison.cry"), ("ore variant=mc base=10", "comparison-mc.cry"), ("3dnf", "3dnf.cry")],
)
def test_a_built_in_program_is_the_one_that_the_compiler_makes(experiment, source):
    built_in = one(*experiment.split(), "x=40000", "y=54321", *(["z=65535"] if "3dnf" in source else []), "mmap=dummy")
    inputs = "inputs=40000,54321" + (",65535" if "3dnf" in source else "")
    assert one("mife", f"program={PROGRAMS / source}", inputs, "mmap=dummy")["digests"] == built_in["digests"]


def test_a_sweep_compiles_its_programs_and_notices_a_changed_import():
    Path("secret.cry").write_text("module secret where\nsecret = 0b1010\n")
    Path("my program.cry").write_text("import secret\nmain x = x == secret\n")
    sweep = sweep_of({"program": "my program.cry", "input": "1010", "lambda": 20}, experiment="obfuscation")
    for secret, outputs in (("0b1010", ["True"]), ("0b1011", ["False", "True"])):
        Path("secret.cry").write_text(f"module secret where\nsecret = {secret}\n")
        cryptosweep("run", sweep, *NO_REPORT)
        assert sorted(record["output"] for record in records()) == outputs
    Path("secret.cry").write_text("module secret where\n\nsecret = 0b1010 +\n")
    assert "secret.cry:" in cryptosweep("run", sweep, status=2).stderr
    assert len(records()) == 2


@pytest.mark.parametrize(
    "point", ["ore domain=1000", "3dnf input_bits=6 mmap=gghlite", "point-obfuscation input_bits=9", "zimmerman"]
)
def test_digests_are_equal_across_threads_ranks_and_back_ends(point):
    expected = one(*point.split(), "lambda=30", "repeats=1")["digests"]
    assert len(expected) == 2
    for setting in ("threads=3", "ranks=3 threads=2", "backend=portable"):
        assert (
            one(*point.split(), "lambda=30", "repeats=1", *setting.split(), "oversubscribe=true")["digests"] == expected
        )


def test_a_large_ciphertext_is_streamed_and_has_the_estimated_size():
    record = one("ore", "mmap=gghlite", "lambda=34", "repeats=1")
    estimate = one("program-sizes", "mmap=gghlite", "lambda=34", "base=4")
    assert 1 <= value(record, "ciphertext") / value(estimate, "size") < 1.01
    assert value(record, "peak_memory") < value(record, "ciphertext") / 2


@pytest.mark.parametrize("folder", ["scratch", "keep"])
def test_a_disk_without_room_is_found_out_before_the_work(monkeypatch, folder):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=2**30 if path == folder else 2**40))
    monkeypatch.setattr(subprocess, "Popen", None)
    Path("scratch").mkdir()
    Path("keep").mkdir()
    point = point_from_words(["ore", "mmap=gghlite"], {})
    conditions = measure.Conditions(profile.Profile(), Machines.local(), 9 * 2**30, "scratch", "keep")
    driver = Driver.on_host("fivegen", "conda")
    record = measure.measure(new_record(point, driver, None, None), point, driver, conditions).record
    assert record.status == "skipped"
    assert f"{folder} has 1.00 GiB free" in record.reason


def test_the_default_budget_takes_every_row_at_lambda_40_and_none_at_80():
    paper = published.paper("fivegen")
    rows = paper.rows_printed_in(["table-8.1", "table-8.2", "table-8.3"])
    points = list({row.sources[0].point.id: row.sources[0].point for row in rows}.values())
    assert len(points) == 14
    for point, estimate in zip(points, Driver.on_host("fivegen", "conda").estimate(points), strict=True):
        fits = all(getattr(estimate, name) <= limit for name, limit in Budget().as_limits().items())
        assert fits == (point.params["lambda"] == 40), (str(point), estimate)
        assert estimate.memory < 4e9
    assert targets.read_points(["fivegen"], [], {})


def test_the_estimates_give_the_numbers_of_the_text():
    cryptosweep("run", "fivegen:figure-6.2", "--out", "store")
    with open("store/report/tables/fivegen-figure-6.2-text.csv") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 11
    for row in rows:
        ours, printed = (next(float(row[key]) for key in row if key.endswith(part)) for part in ("ours", "published"))
        assert ours == pytest.approx(printed, rel=1e-3), row


def test_the_best_bases_of_a_point_function_are_the_papers():
    for (bits, mmap), base in zip(itertools.product((40, 80), ("gghlite", "clt")), (9, 6, 19, 8), strict=True):
        record = one("program-sizes", "application=point", f"mmap={mmap}", f"lambda={bits}", f"input_bits={bits}")
        assert value(record, "best_base") == base


def test_every_experiment_on_a_map_says_that_it_is_broken():
    for name, experiment in families.experiments().items():
        if "mmap" in experiment.parameters:
            assert "broken" in experiment.security_note, name


def test_a_record_on_a_map_claims_no_bits_and_says_what_it_aims_at():
    label = one("ore", "domain=64", *TOY)["security"]
    assert "every evaluation publishes top-level zeros" in label.pop("note")
    assert label == {
        "bits": None,
        "keys": "secret",
        "collusion": 1,
        "notion": "adaptive",
        "assumption": "generic multilinear map",
        "post_quantum": False,
        "hides_function": False,
        "standing": "experimental",
    }
    assert "lambda says nothing" in one("mmap", "n=2", *TOY)["security"]["note"]
    assert "for benchmarks only" in cryptosweep("one", "mmap", "mmap=gghlite", *TOY).stdout


@pytest.mark.parametrize(
    ("point", "bits", "standing", "hides_function"),
    [
        ("ore domain=4", None, "broken", False),
        ("ore domain=64 mmap=gghlite", None, "broken", False),
        ("program-sizes base=4 domain=4", None, "broken", False),
        ("obfuscation formula=a&b", None, "broken", True),
        ("obfuscation formula=a|b", None, "experimental", True),
        ("point-obfuscation mmap=dummy", 0, "broken", False),
        ("ore-basic domain=16", 10, "toy", None),
        ("ore-basic domain=2^14", 6, "toy", None),
    ],
)
def test_the_standing_follows_the_map_and_its_use(point, bits, standing, hides_function):
    label = one(*point.split(), *TOY)["security"]
    assert (label["bits"], label["standing"], label["hides_function"]) == (bits, standing, hides_function)


def test_no_reference_record_of_the_family_passes_for_secure():
    levels = {
        (record.params.get("mmap"), security_of(record).level)
        for name in ("mmap", "ore", "3dnf", "point-obfuscation", "zimmerman", "ore-basic")
        for record in stored(name)
    }
    assert levels == {("clt", "experimental"), ("gghlite", "broken"), (None, "40 (toy)")}


def test_an_old_record_of_a_program_gets_the_worse_standing():
    record = one("mife", written(PARITY), *TOY)
    assert record["security"]["standing"] == "experimental"
    old = record | {"security": {"bits": None, "note": "experimental"}, "checksum": None}
    assert security_of(typed(old)).standing == "broken"


@pytest.mark.parametrize(
    ("point", "words"),
    [
        ("ore domain=100 x=100", "x must be one number from 0 to 99"),
        ("ore y=-1", "y must be one number"),
        ("ore length=20", "this domain needs 20 in base 4"),
        ("ore variant=mc length=41", "is even"),
        ("3dnf base=3", "power of two"),
        ("mife", "needs program=FILE"),
        ("obfuscation", "either program=FILE or formula=TEXT"),
        ("obfuscation formula=a&(b", "formula: expected"),
        ("obfuscation formula=a&b input=101", "each of the 2 variables"),
        ("obfuscation formula=a&b input=1,2", "digit 2"),
        ("zimmerman mmap=gghlite", "unknown value 'gghlite'"),
        ("zimmerman formula=y0&y1", "no public input"),
        ("mmap mmap=gghlite crt=flat", "crt has no effect"),
        ("mmap mmap=gghlite n=1000", "power of two"),
        ("mmap lambda=128 kappa=4096", "the limit is 2^29"),
        ("mmap mmap=gghlite lambda=128 kappa=4096", "the limits are"),
        ("program-sizes application=point domain=5", "domain has no effect"),
    ],
)
def test_a_bad_point_is_refused(point, words):
    assert words in refusal("one", *point.split())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"0": [[1, 0]]', '"0": [[2, 0]]', "neither 0 nor 1"),
        ('"0": [[1, 0]]', '"0": [[1, 0, 0]]', "is not 1 by 3"),
        ('"0": [[1, 0]]', '"1": [[1, 0]]', "the key '1' is repeated"),
        ('[[1, 0]], "1": [[0, 1]]', '[[1]], "1": [[0]]', "step 2 has 2 rows, and needs 1"),
        ('"position": "1", ', "", "step 2 needs a position"),
        ('"even", ', "", "there are 1 outputs"),
        ("]]}]", "]]},]", "not JSON: parse error at line 1"),
        ("{", "# TEST 11 0\n{", "fails its own test 11"),
    ],
)
def test_a_bad_program_is_refused(old, new, words):
    assert words in refusal("one", "obfuscation", written(json.dumps(PARITY).replace(old, new, 1)))


def test_inputs_that_do_not_fit_a_program_are_refused():
    assert "takes 2 inputs, not 1" in refusal("one", "mife", written(PARITY), "inputs=1")
    assert "(position '1') must be from 0 to 1" in refusal("one", "mife", written(PARITY), "inputs=3,2")
