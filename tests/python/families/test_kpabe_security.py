"""The lattice ABE family's labels, old and new, and the attack on the paper's encryption."""

import pytest
from family_support import plot_script, stored, typed
from support import RELEASED, cryptosweep, one, records, refusal, sweep_of

from cryptosweep.analysis.cells import Records
from cryptosweep.inputs import published
from cryptosweep.store.labels import corrected, security_of

pytestmark = pytest.mark.usefixtures("drivers")
ATTACKED = [2, 4, 8, 32]


def values(record):
    return {name: metric.value for name, metric in record.metrics.items()}


def paper_sizes():
    paper = published.paper("kpabe")
    rows = [row.parameters for row in paper.rows(paper.items["table-VII"])]
    return {int(row["attributes"]): {"n": int(row["n"]), "modulus_bits": int(row["k"])} for row in rows}


def test_a_hard_lattice_gives_no_more_bits_than_the_seed():
    record = typed(one("kpabe", "attributes=2", "n=8192", "gadget_base=1024", "repeats=1"))
    assert record.security.bits == values(record)["security_bits"] == 128
    assert values(record)["lattice_bits"] > 500
    assert record.security.standing == "sound"


def test_old_records_get_the_bits_of_todays_model():
    by_n = {record.derived["n"]: record for record in stored("kpabe", RELEASED / "packed")}
    assert {n: int(record.security.bits) for n, record in by_n.items()} == {
        256: 43,
        1024: 99,
        2048: 138,
        4096: 130,
        8192: 879,
    }
    levels = {n: security_of(record).level for n, record in by_n.items()}
    assert levels == {256: "0 (toy)", 1024: "96", 2048: "128", 4096: "127", 8192: "128"}
    shown = {n: values(corrected(record))["security_bits"] for n, record in by_n.items()}
    assert shown == {256: 0, 1024: 96, 2048: 128, 4096: 127, 8192: 128}


def test_an_old_records_metrics_are_shown_as_a_new_ones():
    old = next(record for record in stored("kpabe-parameters", RELEASED / "packed") if record.params["n"] == 4096)
    new = typed(one("kpabe-parameters"))
    assert values(old)["security_bits"] > 128
    for name in ("security_bits", "lattice_bits"):
        assert values(corrected(old))[name] == pytest.approx(values(new)[name])
    assert corrected(new) == new


def test_the_report_does_not_show_an_old_point_that_asked_for_128_bits_as_having_them():
    asked = [record for record in stored("kpabe") if record.params["security"] == 128]
    for section in plot_script("kpabe").own_sections(Records({record.id: record for record in asked})):
        for _, _, n, k, level in section.table.rows:
            assert level == ("127" if (n, k) == ("4096", "110") else "128")


@pytest.mark.parametrize(
    ("point", "cause"),
    [
        ({"experiment": "kpabe", "policy": "a and not a and b", "n": 256}, "found no attributes"),
        (
            {"experiment": "kpabe-parameters", "depth": 0, "modulus_bits": 20, "modulus_kind": "composite"}
            | {"measure_noise": True},
            "composite modulus",
        ),
        ({"experiment": "kpabe-attack", "attributes": 3}, "power of two"),
    ],
)
def test_a_sweep_is_refused_before_any_point_runs(point, cause):
    params = {name: value for name, value in point.items() if name != "experiment"}
    assert cause in cryptosweep("run", sweep_of(params, experiment=point["experiment"]), status=2).stderr
    assert records() == []


@pytest.mark.parametrize("attributes", [2, *(pytest.param(count, marks=pytest.mark.full) for count in ATTACKED[1:])])
def test_the_attack_reads_the_papers_ciphertext_and_not_ours(attributes):
    record = typed(one("kpabe-attack", f"attributes={attributes}", "repeats=1"))
    assert (record.status, record.output, record.security.standing) == ("ok", "recovered", "broken")
    assert record.derived == paper_sizes()[attributes]
    assert values(record)["wrong_bits_printed"] == 0
    assert values(record)["wrong_bits_repaired"] == pytest.approx(record.derived["n"] / 2, rel=0.2)


def test_the_attack_is_not_claimed_at_the_papers_other_sizes():
    others = {attributes: sizes for attributes, sizes in paper_sizes().items() if attributes not in ATTACKED}
    assert len(others) == 6
    for attributes, sizes in others.items():
        m = sizes["modulus_bits"] + 2
        counts = f"{2 * m + m * (m - 1) // 2} unknowns and only n={sizes['n']} equations"
        assert counts in refusal("one", "kpabe-attack", f"attributes={attributes}")
