"""The policy language through each attribute-based scheme. tests/cpp/policy_access_test.cpp has the language itself."""

from pathlib import Path

import pytest
from support import NO_REPORT, cryptosweep, one, records, refusal, sweep_of

pytestmark = pytest.mark.usefixtures("drivers")
QUICK = {
    "fame": ("tables=false", "repeats=1"),
    "gpsw": ("tables=false", "repeats=1"),
    "kpabe": ("n=256", "gadget_base=64", "fold=false", "repeats=1"),
}
each_scheme = pytest.mark.parametrize("scheme", QUICK)


def answer(scheme, policy, have=None):
    record = one(scheme, f"policy={policy}", *([] if have is None else [f"have={have}"]), *QUICK[scheme])
    assert record["status"] == "ok", record["reason"]
    return record["output"]


@each_scheme
@pytest.mark.parametrize(
    ("policy", "granted", "denied"),
    [
        ("a && (b || c)", "a,c", "b,c"),
        ('"Head Nurse" and ward:3', "Head Nurse,ward:3", "Head Nurse,ward:4"),
        ("a b c 2of3", "a,c", "b"),
        ("level >= 3 and staff", "level=5,staff", "level=2,staff"),
        ("floor in (2-5)", "floor=4", "floor=5"),
        ("date < 2027-01-31", "date=2026-12-29", "date=2027-01-31"),
        ("“pay grade” ≤ 3", None, "visitor"),
    ],
)
def test_each_form_is_enforced(scheme, policy, granted, denied):
    assert answer(scheme, policy, granted) == "granted"
    assert answer(scheme, policy, denied) == "denied"


@each_scheme
def test_brackets_around_each_of_300_ands(scheme):
    policy = "(" * 299 + "x0" + "".join(f" and x{i})" for i in range(1, 300))
    assert answer(scheme, policy, ",".join(f"x{i}" for i in range(300))) == "granted"


def test_only_the_lattice_scheme_has_negation():
    assert [answer("kpabe", "a && !b", have) for have in ("a", "a,b")] == ["granted", "denied"]
    for scheme in ("fame", "gpsw"):
        assert "monotone" in refusal("one", scheme, "policy=a && !b", "have=a")


@each_scheme
def test_a_near_miss_stops_a_sweep_before_its_first_point(scheme):
    policy = "doctor and not intern" if scheme == "kpabe" else "doctor and intern"
    sweep = sweep_of({"policy": "a and b"}, {"policy": policy, "have": "doctor,Intern"}, experiment=scheme)
    assert "'Intern' is not in the policy; did you mean 'intern'?" in refusal("run", sweep)
    assert not records()


def test_a_point_list_with_no_attributes_and_a_remark():
    Path("p.csv").write_text('policy,have,Remarks\na and b,"",nobody\n')
    Path("s.yaml").write_text("defaults: {repeats: 1}\nexperiments: [{experiment: fame, points: p.csv}]")
    assert cryptosweep("run", "s.yaml", *NO_REPORT).stderr.count("left out the column 'Remarks'") == 1
    assert [record["output"] for record in records()] == ["denied"]
