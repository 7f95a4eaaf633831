"""Verdicts follow the records, which are made up here."""

from dataclasses import replace

import pytest
from test_report_views import made_up

from scripts.plot.cells import Records
from scripts.plot.claims import CLAIMS, DOES_NOT_HOLD, HOLDS, NOT_MEASURED, claims_of, judge, rows_of
from scripts.sweep import published


def claim_that(paper, words):
    (claim,) = (each for each in claims_of(paper) if words in each.says)
    return claim


def records_for(claim, value_of):
    records = {}
    for row in (row for rows in rows_of(claim) for row in rows):
        (source,) = row.sources
        record = records.setdefault(source.point.id, made_up(source.point))
        record["metrics"][source.metric] = {"value": value_of(row), "unit": "s", "basis": "measured"}
    return records


def fame_with(exponent):
    claim = claim_that("fentec", "FAME")
    return claim, records_for(claim, lambda row: int(row.parameters["attributes"]) ** exponent)


@pytest.mark.parametrize("paper", sorted(path.stem for path in CLAIMS.glob("*.yaml")))
def test_every_claim_finds_its_rows_and_none_holds_for_an_empty_store(paper):
    for claim in claims_of(paper):
        assert claim.at_least > float("-inf") or claim.at_most < float("inf")
        assert set(claim.items) <= published.paper(paper).items.keys()
        judgement = judge(claim, Records({}))
        assert (judgement.ours.verdict, judgement.remark) == (NOT_MEASURED, "")


@pytest.mark.parametrize(
    ("exponent", "verdict", "is_explained"), [(2, HOLDS, False), (1, DOES_NOT_HOLD, True), (3, DOES_NOT_HOLD, False)]
)
def test_an_exponent_follows_the_records_and_only_a_faster_curve_is_explained(exponent, verdict, is_explained):
    claim, records = fame_with(exponent)
    judgement = judge(claim, Records(records))
    assert (judgement.ours.verdict, judgement.ours.value) == (verdict, pytest.approx(exponent))
    assert (judgement.published.verdict, judgement.published.value) == (HOLDS, pytest.approx(1.94, abs=0.01))
    assert bool(judgement.remark) == is_explained


@pytest.mark.parametrize(("speed_up", "verdict"), [(1.9, HOLDS), (1.1, DOES_NOT_HOLD)])
def test_a_ratio_follows_the_records(speed_up, verdict):
    claim = claim_that("bfe", "scales with the cores")
    records = records_for(claim, lambda row: speed_up if row.parameters["threads"] == "1" else 1)
    ours = judge(claim, Records(records)).ours
    assert (ours.verdict, ours.value) == (verdict, pytest.approx(speed_up))


def test_a_paper_can_fail_on_its_own_numbers():
    claim = claim_that("kpabe", "cuFFT")
    found = judge(claim, Records({})).published
    assert (found.verdict, found.value) == (DOES_NOT_HOLD, pytest.approx(7.62 / 0.94))
    assert judge(replace(claim, at_least=8), Records({})).published.verdict == HOLDS


@pytest.mark.parametrize(
    ("part", "change"),
    [
        (None, {"status": "wrong", "reason": "it decrypted to 3"}),
        ("provenance", {"cpu": "another"}),
        ("provenance", {"build": "another"}),
        ("params", {"threads": 2}),
    ],
)
def test_one_wrong_or_unlike_point_withholds_the_verdict(part, change):
    claim, records = fame_with(2)
    record = next(iter(records.values()))
    (record[part] if part else record).update(change)
    assert judge(claim, Records(records)).ours.verdict == NOT_MEASURED


def test_our_cpu_never_judges_a_claim_about_a_gpu():
    claim = claim_that("kpabe", "685")
    assert judge(claim, Records(records_for(claim, lambda _: 1))).ours.verdict == NOT_MEASURED


def test_rows_that_are_not_one_curve_are_refused():
    claim = claim_that("fentec", "FAME")
    with pytest.raises(ValueError, match="not one curve"):
        rows_of(replace(claim, rows={"item": "table-26"}))


def test_a_curve_that_the_paper_only_plots_is_judged_on_ours_alone():
    claim = claim_that("bfe", "linear in the number of punctures")
    judgement = judge(claim, Records(records_for(claim, lambda row: int(row.parameters["punctures"]))))
    assert (judgement.published.verdict, judgement.ours.verdict) == (NOT_MEASURED, HOLDS)
