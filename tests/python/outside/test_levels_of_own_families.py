"""A family of one's own takes `security` with no work, and may choose its parameters by it."""

import csv
import re
from pathlib import Path

import pytest
from outside_support import PAD, SORT, code_in, command_family, python_family
from support import ROOT, cryptosweep

from cryptosweep import BadInput, api
from cryptosweep.families import experiments
from cryptosweep.model import protocol

LABELS = [
    ({}, None),
    ({"bits": 126, "accepted_bits": 128}, None),
    ({"bits": 126}, "these parameters give 126 bits"),
    ({"standing": "toy"}, "these parameters are a toy"),
    ({"bits": 128, "standing": "broken", "note": "it leaks x"}, "the scheme is broken; it leaks x"),
]


def python_scheme(label):
    return "pad", python_family(
        PAD.replace('"bits": 128, ', "").replace('"note": "for one message only"', f"**{label}")
    )


def command(label):
    return "sort", command_family(SORT.replace('"status": "ok",', f'"status": "ok", "security": {label},'))


@pytest.mark.parametrize("written", [python_scheme, command])
@pytest.mark.parametrize(("label", "cause"), LABELS)
def test_its_own_label_decides(written, label, cause):
    name, folder = written(label)
    record = api.one(name, family=folder, security=128, repeats=1)
    assert record.security.bits == label.get("bits")
    if cause:
        assert (record.status, record.reason, record.metrics) == ("skipped", f"cannot reach security=128: {cause}", {})
    else:
        assert record.is_ok and record.metrics


@pytest.mark.parametrize(("asked", "bits"), [({}, 80), ({"security": 150}, 150), ({"security": 192}, None)])
def test_a_constructor_gets_the_level(asked, bits):
    record = api.one("levelled-pad", family=python_family(f"{PAD}\n{code_in('python-schemes.md', 2)}"), **asked)
    assert (record.is_ok, record.security.bits) == (bits is not None, bits)
    assert experiments()["levelled-pad"].function_class == "inner-product"


@pytest.mark.usefixtures("drivers")
def test_a_scheme_without_a_label_gets_its_figure_and_table_beside_ours_at_one_level():
    python_family(re.sub(r".*self\.security = .*\n", "", (ROOT / "examples/toy/schemes.py").read_text()))
    Path("sweep.yaml").write_text(
        """
families: [mine]
defaults: {security: 128}
experiments:
  - experiment: [toy, ipfe-ddh-ec]
    grid: {length: [2, 4, 8], bound: 10, repeats: 2}
figures:
  - {name: encrypt, x: length, y: [encrypt, ciphertext], series: experiment, fit: true, page: lncs}
tables:
  - {name: costs, rows: [experiment, length], columns: [encrypt, decrypt, ciphertext], page: lncs}
"""
    )
    cryptosweep("run", "sweep.yaml", "--out", "store")
    assert Path("store/report/figures/encrypt.pdf").read_bytes().startswith(b"%PDF")
    assert "ciphertext: exponent" in Path("store/report/figures/encrypt.svg").read_text()
    assert "security=128" in Path("store/report/tables/costs.tex").read_text()
    with open("store/report/tables/costs.csv") as file:
        rows = [(row["experiment"], row["caveats"], row["ciphertext (B) ours"]) for row in csv.DictReader(file)]
    assert rows[:3] == [("toy", "security unstated", str(8 * (length + 1))) for length in (2, 4, 8)]
    assert [row[:2] for row in rows[3:]] == [("ipfe-ddh-ec", "")] * 3


@pytest.mark.usefixtures("drivers")
def test_a_family_keeps_its_own_parameter_named_security():
    assert api.one("own-default").is_ok
    assert api.one("own-default", security=30).is_ok
    assert api.one("own-default", security=128).reason == "cannot reach security=128: these parameters give 30 bits"
    assert api.one("own-words", security="high").is_ok


def test_a_commands_levels_choose_its_parameter():
    levels = '"levels": [{"bits": 80, "value": 10}, {"bits": 128, "value": 20}],'
    folder = command_family(SORT.replace('"default": 1000,', f'"default": 1000, {levels}'))
    assert api.one("sort", family=folder, security=100).params["count"] == 20
    assert "count=10 is accepted for 80 bits" in api.one("sort", family=folder, security=100, count=10).reason


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"security": {"type": "integer", "default": 128, "levels": [{"bits": 80, "value": 1}]}}, "with no default"),
        ({"n": {"type": "integer", "levels": [{"bits": 80, "value": "x"}]}}, "not one that it takes"),
        ({"n": {"type": "integer", "levels": [{"bits": 80, "value": 1, "when": {"m": [1]}}]}}, "names 'm'"),
    ],
)
def test_a_mistake_in_the_levels_is_named(parameters, cause):
    with pytest.raises(BadInput, match=cause):
        protocol.experiments_in({"protocol": 1, "experiments": {"mine": {"parameters": parameters}}})
